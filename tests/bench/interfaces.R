# Times the R package beside base R and the bare C call, as Markdown table rows.
# SOFTMAX_LIBRARY names the built libsoftmax.so, and SOFTMAX_ROOT the checkout.
root <- Sys.getenv("SOFTMAX_ROOT")
built <- Sys.getenv("SOFTMAX_LIBRARY")
stopifnot(dir.exists(root), file.exists(built))

# Running the example installs the package beside the library.
stopifnot(system2(file.path(root, "examples/ffi/run"), "r", stdout = FALSE) == 0)
library(softmax, lib.loc = file.path(dirname(built), "r"))

# The C call plus allocating its result, and nothing else.
setwd(tempdir())
writeLines(con = "bare.c", "
#include <Rinternals.h>
#include <softmax.h>
SEXP bare(SEXP x) {
    SEXP out = allocVector(REALSXP, XLENGTH(x));
    softmax_batch batch = {nrows(x), ncols(x), {1, nrows(x)}, {1, nrows(x)}};
    softmax_compute_batch(&(softmax_policy){1, 0}, REAL(x), &batch, REAL(out));
    return out;
}")
Sys.setenv(PKG_CPPFLAGS = shQuote(paste0("-I", root, "/include")), PKG_LIBS = shQuote(built))
stopifnot(system2("R", "CMD SHLIB bare.c", stdout = FALSE) == 0)
bare <- getNativeSymbolInfo("bare", dyn.load("bare.so"))

# The best time of each call, over interleaved rounds.
microseconds <- function(calls, number, rounds) {
  time <- function(call) {
    gc()
    start <- Sys.time()
    for (i in seq_len(number)) call()
    as.double(Sys.time() - start, units = "secs")
  }
  apply(matrix(replicate(rounds, sapply(calls, time)), length(calls)), 1, min) / number * 1e6
}

base_row <- function(x) {
  e <- exp(x - max(x))
  e / sum(e)
}

base_rows <- function(x) {
  e <- exp(x - x[cbind(seq_len(nrow(x)), max.col(x, "first"))])
  e / rowSums(e)
}

x <- c(0.1, 0, 0.2)
trials <- matrix(1, 8, 3)
pairs <- list(
  "`softmax_compute`, 3 options" = c(function() softmax_compute(x), function() base_row(x)),
  "`softmax_compute`, 8 × 3" = c(function() softmax_compute(trials), function() base_rows(trials)),
  "`softmax_choice`" = c(
    function() softmax_choice(x), function() sample.int(3, 1, prob = base_row(x))
  )
)
cat("| One small call | Package, µs | Base R, µs | Speed-up |\n|---|---|---|---|\n")
for (name in names(pairs)) {
  us <- microseconds(pairs[[name]], 5000, 9)
  cat(sprintf("| %s | %.2f | %.2f | %.1f× |\n", name, us[1], us[2], us[2] / us[1]))
}

cat("\n| `softmax_compute` | Package, µs | C and allocation, µs | Ratio | Base R, µs |\n")
cat("|---|---|---|---|---|\n")
set.seed(1)
for (cols in c(4, 1000)) {
  x <- matrix(rnorm(1e6, sd = 3), ncol = cols)
  stopifnot(all.equal(softmax_compute(x), base_rows(x)), softmax_compute(x) == .Call(bare, x))
  us <- microseconds(c(function() softmax_compute(x), function() .Call(bare, x)), 3, 21)
  base <- microseconds(c(function() base_rows(x)), 1, 5)
  cat(sprintf(
    "| %d × %d | %.0f | %.0f | %.2f× | %.0f |\n", nrow(x), cols, us[1], us[2], us[1] / us[2], base
  ))
}
