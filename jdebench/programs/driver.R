# Calls a user's R function on the files that exchange.py describes.
# Rscript driver.R SCRIPT FUNCTION LEVEL FOLDER

invisible(compiler::enableJIT(0))  # see compile_functions
# Looks names up in base R alone, so that the script may define any name.
local(envir = new.env(parent = baseenv()), {
  arguments <- stats::setNames(as.list(commandArgs(TRUE)), c("script", "name", "level", "folder"))
  path <- function(name) file.path(arguments$folder, name)
  refuse <- function(...) stop(..., call. = FALSE)

  read_parameters <- function() {
    rows <- utils::read.csv(path("parameters.csv"), colClasses = "character",
                            na.strings = character(), encoding = "UTF-8")
    lapply(split(rows, rows$name), function(rows) {
      switch(rows$type[1], number = as.numeric(rows$value), logical = as.logical(rows$value),
             text = rows$value, none = NULL)
    })
  }

  read_binary <- function(name, what, size) {
    readBin(path(name), what, file.size(path(name)) / size, size, endian = "little")
  }

  all_pairs <- function(genes) {
    partners <- rev(seq_len(genes - 1))
    cbind(rep(seq_len(genes - 1), partners), sequence(partners, from = seq_len(genes - 1) + 1))
  }

  as_numbers <- function(values, count, unit) {
    if (!(is.numeric(values) || is.logical(values)) || length(values) != count) {
      refuse(arguments$name, " returned ", class(values)[1], " of length ", length(values),
             "; it must return ", count, if (count == 1) " number" else " numbers", unit, ".")
    }
    as.double(values)
  }

  parts_of <- function(result) {
    if (!is.list(result)) return(list(score = result))
    if (is.null(result[["score"]])) refuse(arguments$name, " returned a list without an element named score.")
    result[intersect(c("score", "p_value"), names(result))]
  }

  pair_by_pair <- function(f, X, y, pairs) {
    results <- lapply(seq_len(nrow(pairs)), function(k) f(a = X[, pairs[k, 1]], b = X[, pairs[k, 2]], y = y))
    results <- lapply(results, parts_of)
    sapply(names(results[[1]]), simplify = FALSE, function(part) {
      vapply(results, function(result) as_numbers(result[[part]], 1, " for a pair"), 0)
    })
  }

  from_matrix <- function(values, genes, pairs) {
    if (length(dim(values)) != 2 || any(dim(values) != genes)) {
      refuse(arguments$name, " must return a ", genes, " x ", genes, " matrix, a row and a column for each ",
             "gene. If it scores genes and not pairs, declare it with level=\"gene\".")
    }
    values <- as.matrix(values)
    if (!is.null(pairs)) return(as.double(values[pairs]))
    as.double(unlist(lapply(seq_len(genes - 1), function(a) unname(values[a, (a + 1):genes]))))
  }

  # R would compile the script's functions on their first calls, and charge that to the runtime.
  compile_functions <- function() {
    for (name in ls(globalenv())) {
      value <- get(name, globalenv())
      if (typeof(value) == "closure") assign(name, compiler::cmpfun(value), globalenv())
    }
  }

  main <- function() {
    parameters <- read_parameters()
    set.seed(parameters$seed)
    source(arguments$script, keep.source = TRUE)
    compile_functions()
    own <- get0(arguments$name, globalenv(), mode = "function", inherits = FALSE)
    if (is.null(own)) {
      refuse(basename(arguments$script), " defines no function ", arguments$name, ". It defines: ",
             toString(utils::lsf.str(globalenv())), ".")
    }
    takes <- names(formals(own))
    if (!"seed" %in% takes) parameters$seed <- NULL
    # Built as a call on symbols: do.call would print the whole matrix in every error message.
    f <- function(...) NULL
    body(f) <- as.call(c(quote(own), quote(...), parameters))

    y <- scan(path("y.txt"), integer(), quiet = TRUE)
    X <- matrix(read_binary("X.bin", "double", 8), nrow = length(y))
    dimnames(X) <- list(paste0("s", seq_len(nrow(X))), paste0("g", seq_len(ncol(X))))
    pairs <- if (file.exists(path("pairs.bin"))) {
      matrix(read_binary("pairs.bin", "integer", 4), ncol = 2, byrow = TRUE)
    }
    one_at_a_time <- arguments$level == "pair" && all(c("a", "b") %in% takes)
    takes_pairs <- arguments$level == "pair" && "pairs" %in% takes
    if (!"y" %in% takes || !(one_at_a_time || "X" %in% takes)) {
      refuse(arguments$name, " takes (", toString(takes), "). Name its arguments (X, y)",
             if (arguments$level == "pair") ", (X, y, pairs) or (a, b, y)", ".")
    }
    if (is.null(pairs) && (one_at_a_time || takes_pairs)) pairs <- all_pairs(ncol(X))

    start <- Sys.time()
    parts <- if (one_at_a_time) {
      pair_by_pair(f, unname(X), y, pairs)
    } else if (takes_pairs) {
      lapply(parts_of(f(X = X, y = y, pairs = pairs)), as_numbers, nrow(pairs), ", one for each row of pairs")
    } else if (arguments$level == "pair") {
      lapply(parts_of(f(X = X, y = y)), from_matrix, ncol(X), pairs)
    } else {
      lapply(parts_of(f(X = X, y = y)), as_numbers, ncol(X), ", one for each gene")
    }
    writeLines(sprintf("%.6f", as.numeric(Sys.time() - start, units = "secs")), path("seconds.txt"))

    files <- c(score = "scores.bin", p_value = "p_values.bin")
    for (part in names(parts)) writeBin(parts[[part]], path(files[[part]]), endian = "little")
  }

  # Only the user's files carry source references, so this shows their lines and none of ours.
  report <- function(error) {
    message("Error: ", conditionMessage(error))
    for (place in utils::tail(Filter(Negate(is.null), lapply(sys.calls(), attr, "srcref")), 3)) {
      message("  ", utils::getSrcFilename(place, full.names = TRUE), ", line ", place[1], "\n    ",
              trimws(as.character(place)[1]))
    }
    quit(save = "no", status = 1)
  }
  withCallingHandlers(main(), error = report)
})
