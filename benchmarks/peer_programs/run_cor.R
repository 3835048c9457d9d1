# CorScor from whole matrices by cor(). Prints its CPU seconds, then its best scores.
files <- commandArgs(trailingOnly = TRUE)
y <- scan(files[2], quiet = TRUE)
X <- matrix(scan(files[1], quiet = TRUE), nrow = length(y), byrow = TRUE)
used <- system.time({
  score <- abs(cor(X[y == 0, ]) + cor(X[y == 1, ]) - 1.5 * cor(X))
  score <- -score[upper.tri(score)]
  best <- -sort(sort(score, partial = 1000)[1:1000])
})
cat(used[["user.self"]] + used[["sys.self"]], format(best, digits = 15), "\n")
