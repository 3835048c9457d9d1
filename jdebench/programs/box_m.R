# Box's M (1949) for a pair of genes: do the two classes have the same covariance matrix?
#   M = (n - 2) log|S| - sum_c (n_c - 1) log|S_c|,  S the pooled covariance.
# After Box's correction, M is close to chi-squared with 3 degrees of freedom on normal data.
# `ridge` times each gene's pooled variance is added to the diagonals, so that no determinant is 0.

box_m <- function(X, y, pairs, ridge) {
  a <- pairs[, 1]
  b <- pairs[, 2]
  df <- c(sum(y == 0), sum(y == 1)) - 1
  within <- list(cov(X[y == 0, ]), cov(X[y == 1, ]))
  pooled <- (df[1] * within[[1]] + df[2] * within[[2]]) / sum(df)
  added <- ridge * ifelse(diag(pooled) > 0, diag(pooled), 1)

  log_det <- function(S) {
    variance <- diag(S) + added
    log(variance[a] * variance[b] - S[pairs]^2)
  }
  M <- sum(df) * log_det(pooled) - df[1] * log_det(within[[1]]) - df[2] * log_det(within[[2]])
  score <- M * (1 - 13 / 18 * (sum(1 / df) - 1 / sum(df)))
  list(score = score, p_value = pchisq(score, df = 3, lower.tail = FALSE))
}
