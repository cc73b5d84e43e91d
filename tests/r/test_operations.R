# Every operation against its definition.
source("definitions.R", local = TRUE)

# Values
expect_equal(round(softmax_compute(c(0.1, 0, 0.2), 5), 8), c(0.30719589, 0.18632372, 0.50648039))
expect_equal(round(softmax_irreducible_noise(c(0.4, 0.9), 1.5, 0.1), 8), c(0.33873917, 0.66126083))
close_to(softmax_compute(x, beta), noisy(x, beta, 0))
close_to(softmax_irreducible_noise(x, 2, xi), noisy(x, 2, xi))
close_to(softmax_log_probs(x, beta, 0.1), log(noisy(x, beta, 0.1)))
close_to(softmax_categorical(x, 0.01, 0.8), clamped(x, 0.01, 0.8))
close_to(softmax_logsumexp(x, 2), log(rowSums(exp(2 * x))))
close_to(softmax_entropy(w), nats(w / rowSums(w)))
expect_identical(softmax_mode(w), apply(w, 1, which.max))
close_to(softmax_compute(c(3, -Inf, 3)), c(0.5, 0, 0.5))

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

# Learning a policy
p <- noisy(x, beta, xi)
set.seed(2)
step <- softmax_act(x, beta, xi)
drawn <- invert(p, u[1:rows])
close_to(step, list(action = drawn, log_prob = log(pick(p, drawn)), entropy = nats(p)))
expect_identical(softmax_evaluate(x, step$action, beta, xi), step[-1])

loss <- function(x) w[, 1] * log_p(x, beta, xi) - 0.3 * nats(noisy(x, beta, xi))
close_to_slope(softmax_evaluate(x, action, beta, xi, w[, 1], -0.3, TRUE)$d_x, slopes(loss, x))
close_to_slope(
  softmax_evaluate(x, action, gradient = TRUE)$d_x, slopes(function(x) log_p(x, 1, 0), x)
)
close_to_slope(
  softmax_backward(noisy(x, 0.7, 0), w, 0.7), slopes(function(x) rowSums(noisy(x, 0.7, 0) * w), x)
)

kl <- function(x, y) rowSums(noisy(x, 0.7, 0) * log(noisy(x, 0.7, 0) / noisy(y, 0.7, 0)))
fit <- softmax_kl(x, w, 0.7, gradient = TRUE)
close_to(softmax_kl(x, w, 0.7), kl(x, w))
close_to(fit$value, kl(x, w))
close_to_slope(fit$d_x, slopes(function(x) kl(x, w), x))
close_to_slope(fit$d_y, slopes(function(y) kl(x, y), w))

# Truncation
survivors <- function(scores, top_k, top_p, min_p) {
  ids <- head(order(-scores), top_k)
  e <- exp(scores[ids])
  ids[seq_along(ids) <= which(cumsum(e) >= top_p * sum(e))[1] & e >= min_p * e[1]]
}
for (before_beta in c(FALSE, TRUE)) {
  measured <- if (before_beta) x else beta * x
  ids <- t(apply(measured, 1, function(scores) survivors(scores, 4, 0.9, 0.2)[1:4]))
  top <- softmax_top(x, beta, xi, 4, 0.9, 0.2, before_beta)
  expect_identical(top$count, as.integer(rowSums(!is.na(ids))))
  expect_identical(top$ids, ids)
  close_to(top$log_probs, apply(ids, 2, function(id) log(pick(p, id))))

  kept <- t(apply(ids, 1, function(id) 1:5 %in% id))
  e <- exp(beta * x) * kept
  set.seed(2)
  expect_identical(
    softmax_top_choice(x, beta, xi, 4, 0.9, 0.2, before_beta),
    invert((1 - xi) * e / rowSums(e) + xi * kept / rowSums(kept), u[1:rows])
  )
}
for (no_limit in c(0, 5, 6, 1e30, Inf)) {
  expect_identical(softmax_top(x, top_k = no_limit)$ids, t(apply(-x, 1, order)))
}
close_to(
  softmax_top(log(c(a = 0.1, b = 0.6, c = 0.3)), top_p = 0.8),
  list(count = 2L, ids = c(b = 2L, c = 3L), log_probs = log(c(b = 0.6, c = 0.3)))
)
