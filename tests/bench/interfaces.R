# Times the R package beside base R, matrixStats and the bare C call, and prints Markdown tables.
# Run it as: Rscript tests/bench/interfaces.R
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- normalizePath(file.path(dirname(script), "..", ".."))

setup <- 'source "$1/examples/r/setup.sh" && need r-cran-matrixstats && use_r_package'
stopifnot(system2("bash", shQuote(c("-c", setup, "setup", root))) == 0)
library(softmax, lib.loc = file.path(root, "build-r", "library"))

# The package's own copy of the library, called with nothing but the allocation of its result.
setwd(tempdir())
invisible(file.copy(file.path(root, "tests", "bench", "bare.c"), "."))
Sys.setenv(
  PKG_CPPFLAGS = shQuote(paste0("-I", root, "/include")),
  PKG_LIBS = shQuote(getLoadedDLLs()$softmax[["path"]])
)
stopifnot(system2("R", "CMD SHLIB bare.c", stdout = FALSE) == 0)
bare <- getNativeSymbolInfo(c("compute", "logsumexp", "cpu_seconds"), dyn.load("bare.so"))

# The best microseconds of processor time for each call, over interleaved rounds.
microseconds <- function(calls, number, rounds) {
  time <- function(call) {
    gc(full = FALSE)
    start <- .Call(bare$cpu_seconds)
    for (i in seq_len(number)) call()
    .Call(bare$cpu_seconds) - start
  }
  apply(matrix(replicate(rounds, sapply(calls, time)), length(calls)), 1, min) / number * 1e6
}

print_row <- function(...) cat("|", paste(c(...), collapse = " | "), "|\n")

print_head <- function(...) {
  print_row(...)
  print_row("---", rep("--:", ...length() - 1))
}

figure <- function(value) vapply(signif(value, 3), format, "", big.mark = ",", scientific = FALSE)

row_log_sum_exps <- matrixStats::rowLogSumExps
log_sum_exp <- matrixStats::logSumExp
row_maxs <- matrixStats::rowMaxs
base_maxs <- function(x) x[cbind(seq_len(nrow(x)), max.col(x, "first"))]

base_row <- function(x) {
  e <- exp(x - max(x))
  e / sum(e)
}

softmax_by <- function(maxs, x) {
  e <- exp(x - maxs(x))
  e / rowSums(e)
}

base_log_sum_exps <- function(x) {
  top <- base_maxs(x)
  top + log(rowSums(exp(x - top)))
}

# Each case is ours, base R's and matrixStats', which must agree unless they draw.
on_matrix <- function(x, chosen = sample(ncol(x), nrow(x), replace = TRUE)) {
  cases <- list(
    compute = c(
      function() softmax_compute(x), function() softmax_by(base_maxs, x),
      function() softmax_by(row_maxs, x)
    ),
    logsumexp = c(
      function() softmax_logsumexp(x), function() base_log_sum_exps(x),
      function() row_log_sum_exps(x)
    ),
    log_likelihood = c(
      function() softmax_log_likelihood(x, chosen),
      function() x[cbind(seq_along(chosen), chosen)] - base_log_sum_exps(x),
      function() x[cbind(seq_along(chosen), chosen)] - row_log_sum_exps(x)
    )
  )
  setNames(cases, sprintf("`%s`, %s × %s", names(cases), figure(nrow(x)), figure(ncol(x))))
}

print_cases <- function(cases, number, rounds) {
  for (name in names(cases)) {
    results <- lapply(cases[[name]], function(call) call())
    if (!is.integer(results[[1]])) for (other in results) stopifnot(all.equal(other, results[[1]]))
    us <- microseconds(cases[[name]], number, rounds)
    print_row(name, figure(us), sprintf("%.1f×", min(us[-1]) / us[1]))
  }
}

set.seed(1)
scores <- function(rows, cols) matrix(rnorm(rows * cols, sd = 3), rows)
x <- c(0.1, 0, 0.2)
print_head(paste("µs,", softmax_backend()), "Package", "Base R", "matrixStats", "Speed-up")
print_cases(list(
  "`compute`, 3 options" = c(
    function() softmax_compute(x), function() base_row(x), function() exp(x - log_sum_exp(x))
  ),
  "`choice`, 3 options" = c(
    function() softmax_choice(x), function() sample.int(3, 1, prob = base_row(x)),
    function() sample.int(3, 1, prob = exp(x - log_sum_exp(x)))
  )
), 2000, 15)
print_cases(on_matrix(scores(8, 3)), 500, 15)
print_cases(c(on_matrix(scores(250000, 4)), on_matrix(scores(1000, 1000))), 1, 7)

# The bare C call gets the same numbers as doubles, in R's column-major order and in packed rows.
cat("\n")
print_head(
  "A million elements", "`compute`, µs", "Over C", "Over packed C", "`logsumexp`, µs", "Over C",
  "Over packed C"
)
print_shape <- function(kind, x) {
  plain <- if (is.double(x)) x else as.matrix(x) + 0
  cells <- Map(function(ours, theirs) {
    stopifnot(as.vector(ours(x)) == .Call(theirs, plain, FALSE))
    calls <- c(
      function() ours(x), function() .Call(theirs, plain, FALSE),
      function() .Call(theirs, plain, TRUE)
    )
    # In runs of one call, since an input of this size takes several passes to settle in the cache.
    us <- apply(replicate(3, sapply(calls, function(call) microseconds(c(call), 1, 10))), 1, min)
    c(figure(us[1]), sprintf("%.2f×", us[1] / us[-1]))
  }, c(softmax_compute, softmax_logsumexp), bare[1:2])
  print_row(trimws(paste(kind, paste(figure(as.double(dim(x))), collapse = " × "))), unlist(cells))
}
print_shape("vector", scores(1, 1e6)[1, ])
for (rows in c(2, 10, 1000, 50000, 500000)) print_shape("matrix", scores(rows, 1e6 / rows))
for (rows in c(1000, 250000)) {
  x <- scores(rows, 1e6 / rows)
  print_shape("data frame", as.data.frame(x))
  print_shape("integer matrix", `storage.mode<-`(x, "integer"))
}
