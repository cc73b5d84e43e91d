# The R package against the definitions, written in base R.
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
close_to <- function(got, want) expect_equal(got, want, tolerance = 1e-13)
close_to_slope <- function(got, want) expect_equal(got, want, tolerance = 1e-7)

set.seed(1)
rows <- 37
x <- matrix(rnorm(rows * 5, sd = 2), rows)
w <- abs(x)
action <- sample(5, rows, replace = TRUE)
beta <- runif(rows, -2, 2)
xi <- runif(rows)

# Values
expect_equal(round(softmax_compute(c(0.1, 0, 0.2), 5), 8), c(0.30719589, 0.18632372, 0.50648039))
expect_equal(round(softmax_irreducible_noise(c(0.4, 0.9), 1.5, 0.1), 8), c(0.33873917, 0.66126083))
close_to(softmax_compute(x, beta), noisy(x, beta, 0))
close_to(softmax_irreducible_noise(x, 2, xi), noisy(x, 2, xi))
close_to(softmax_log_probs(x, beta, 0.1), log(noisy(x, beta, 0.1)))
close_to(softmax_categorical(x, 0.01, 0.8), clamped(x, 0.01, 0.8))
close_to(softmax_logsumexp(x, 2), log(rowSums(exp(2 * x))))
close_to(softmax_entropy(w), -rowSums(w / rowSums(w) * log(w / rowSums(w))))
expect_identical(softmax_mode(w), apply(w, 1, which.max))
close_to(softmax_compute(c(3, -Inf, 3)), c(0.5, 0, 0.5))
expect_true(grepl("^[0-9]+[.][0-9]+[.][0-9]+$", softmax_version()))
expect_true(softmax_backend() %in% c("avx512", "avx2", "neon", "portable"))

# Likelihoods
log_p <- function(x, beta, xi) log(pick(noisy(x, beta, xi), action))
fit <- softmax_log_likelihood(x, action, beta, xi, gradient = TRUE)
close_to(fit$value, log_p(x, beta, xi))
close_to(softmax_log_likelihood(x, as.double(action), beta, xi), log_p(x, beta, xi))
close_to_slope(fit$d_beta, slope(function(h) log_p(x, beta + h, xi)))
close_to_slope(fit$d_xi, slope(function(h) log_p(x, beta, xi + h)))
close_to_slope(fit$d_x, slopes(function(x) log_p(x, beta, xi), x))

log_q <- function(x) log(pick(clamped(x, 0.01, 0.8), action))
fit <- softmax_categorical_log_prob(x, action, 0.01, 0.8, gradient = TRUE)
close_to(fit$value, log_q(x))
close_to_slope(fit$d_logits, slopes(log_q, x))

for (missed in list(c(NA, 2L), c(NA, 2), c(NaN, 2))) {
  close_to(softmax_log_likelihood(rbind(c(NA, NA), c(1, 1)), missed), c(0, log(0.5)))
}
expect_identical(softmax_log_likelihood(c(1, 2), NA), 0)
for (bad in list(0, -1L, 6L, 1.5, 2^32 + 1, Inf)) {
  expect_error(softmax_log_likelihood(x, replace(action, 3, bad)), "row 3: action .* from 1 to 5")
}
expect_error(softmax_log_likelihood(x, factor(action)), "not a factor")
expect_error(softmax_log_likelihood(x, action > 0), "not logical")

# Draws take one uniform per row from R's stream, and leave it there.
set.seed(2)
u <- runif(2 * rows + 1)
set.seed(2)
expect_identical(softmax_choice(x, beta, xi), invert(noisy(x, beta, xi), u[1:rows]))
expect_identical(softmax_sample(w), invert(w, u[rows + 1:rows]))
expect_identical(runif(1), u[2 * rows + 1])

set.seed(2)
q <- clamped(x, 0.01, 0.8)
drawn <- invert(q, u[1:rows])
close_to(
  softmax_distribution(x, 0.01, 0.8, category = action),
  list(probs = q, log_prob = log_q(x), sample = drawn, mode = apply(q, 1, which.max))
)
set.seed(2)
close_to(softmax_distribution(x, 0.01, 0.8)$log_prob, log(pick(q, drawn)))

# Shapes, types and names
named <- matrix(1:6, 2, dimnames = list(c("a", "b"), c("x", "y", "z")))
close_to(softmax_compute(named), noisy(named, 1, 0))
expect_identical(softmax_mode(named), c(a = 3L, b = 3L))
close_to(softmax_compute(c(left = 1, right = 1)), c(left = 0.5, right = 0.5))
expect_identical(softmax_compute(matrix(0, 0, 3)), matrix(0, 0, 3))
close_to(softmax_compute(matrix(1:3)), matrix(1, 3, 1))
close_to(softmax_compute(x[1, , drop = FALSE]), noisy(x[1, , drop = FALSE], 1, 0))

# Errors
expect_error(softmax_compute(replace(x, rows + c(4, 9), NA)), "^row 4: a score is NaN")
expect_error(softmax_choice(replace(x, 7, Inf)), "^row 7: a score is NaN or \\+inf")
expect_error(softmax_sample(replace(w, 2, -1)), "^row 2: a weight is negative")
expect_error(softmax_compute(x, replace(beta, 5, NA)), "^row 5: beta must be")
expect_error(softmax_compute(c(1L, NA)), "^a score is NaN")
expect_error(softmax_irreducible_noise(x, 1, 2), "^xi must be in")
expect_error(softmax_categorical(x, 0.9, 0.1), "^the bounds must")
expect_error(softmax_compute(numeric()), "number of options")
expect_error(softmax_compute(x, 1:2), "beta must have one value or one per row \\(37\\), not 2")
expect_error(softmax_logsumexp(x, beta), "beta must be one number")
expect_error(softmax_compute(as.data.frame(x)), "as.matrix")
expect_error(softmax_compute("1"), "x must be numeric, not character")
expect_error(softmax_compute(NULL), "x must be numeric, not NULL")
expect_error(softmax_compute(array(0, c(2, 2, 2))), "vector or a matrix")
expect_error(softmax_log_likelihood(x, action, gradient = NA), "TRUE or FALSE")

# A collection at every allocation finds any result that the shim leaves unprotected.
gctorture(TRUE)
tortured <- softmax_log_likelihood(named, c(1, NA), c(1, 2), gradient = TRUE)
gctorture(FALSE)
expect_identical(tortured, softmax_log_likelihood(named, c(1, NA), c(1, 2), gradient = TRUE))
