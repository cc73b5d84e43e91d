# The definitions in base R, and the inputs that the tests share.
library(softmax)

noisy <- function(x, beta, xi) {
  e <- exp(beta * x)
  (1 - xi) * e / rowSums(e) + xi / ncol(x)
}
clamped <- function(x, low, high) {
  p <- pmin(pmax(noisy(x, 1, 0), low), high)
  p / rowSums(p)
}
pick <- function(p, action) p[cbind(seq_len(nrow(p)), action)]
invert <- function(p, u) as.integer(rowSums(t(apply(p, 1, cumsum)) <= u * rowSums(p)) + 1)
slope <- function(f) (f(1e-6) - f(-1e-6)) / 2e-6
slopes <- function(f, x) {
  sapply(seq_len(ncol(x)), function(j) slope(function(h) f(x + h * (col(x) == j))))
}
nats <- function(p) -rowSums(p * log(p))
close_to <- function(got, want) expect_equal(got, want, tolerance = 1e-13)
close_to_slope <- function(got, want) expect_equal(got, want, tolerance = 1e-7)

set.seed(1)
rows <- 37
x <- matrix(rnorm(rows * 5, sd = 2), rows)
w <- abs(x)
action <- sample(5, rows, replace = TRUE)
beta <- runif(rows, -2, 2)
xi <- runif(rows)
