# libsoftmax for R. A vector is one row of options; a matrix has a row per trial.
# Options count from 1. beta, xi and actions are one value or one per row.

# exp(beta x) over its sum. A score of -Inf is an option that is not on offer.
softmax_compute <- function(x, beta = 1) .Call(c_compute, x, beta)

# The policy with a share xi spread evenly over the options on offer.
softmax_irreducible_noise <- function(x, beta = 1, xi = 0) .Call(c_irreducible_noise, x, beta, xi)

# The logarithm of softmax_irreducible_noise, accurate where that underflows or rounds to 1.
softmax_log_probs <- function(x, beta = 1, xi = 0) .Call(c_log_probs, x, beta, xi)

# Draws an action per row from softmax_irreducible_noise, with R's generator.
softmax_choice <- function(x, beta = 1, xi = 0) .Call(c_choice, x, beta, xi)

# log sum exp(beta x), with one beta for all rows.
softmax_logsumexp <- function(x, beta = 1) .Call(c_logsumexp, x, beta)

# The log-probability of each action; NA is a missed trial and gives 0.
# With gradient = TRUE, a list of value, d_beta, d_xi and d_x.
softmax_log_likelihood <- function(x, action, beta = 1, xi = 0, gradient = FALSE) {
  .Call(c_log_likelihood, x, action, beta, xi, gradient)
}

# Draws an index per row in proportion to the weights, with R's generator.
softmax_sample <- function(weights) .Call(c_sample, weights)

# The index of each row's largest weight; the first of equals.
softmax_mode <- function(weights) .Call(c_mode, weights)

# The entropy in nats of each row's normalised weights.
softmax_entropy <- function(weights) .Call(c_entropy, weights)

# The softmax of the logits, clamped to the bounds and then renormalised.
softmax_categorical <- function(logits, min_prob = 0, max_prob = 1) {
  .Call(c_categorical, logits, min_prob, max_prob)
}

# The log of each category's probability under softmax_categorical; NA gives 0.
# With gradient = TRUE, a list of value and d_logits.
softmax_categorical_log_prob <- function(logits, category, min_prob = 0, max_prob = 1,
                                         gradient = FALSE) {
  .Call(c_categorical_log_prob, logits, category, min_prob, max_prob, gradient)
}

# What shapr takes from vaeac_categorical_parse_params: probs, the log_prob of category (or else of
# the draw), a sample and the mode.
softmax_distribution <- function(logits, min_prob = 0, max_prob = 1, category = NULL) {
  probs <- softmax_categorical(logits, min_prob, max_prob)
  drawn <- softmax_sample(probs)
  if (is.null(category)) category <- drawn
  list(
    probs = probs,
    log_prob = softmax_categorical_log_prob(logits, category, min_prob, max_prob),
    sample = drawn,
    mode = softmax_mode(probs)
  )
}

# The library's version and the instruction set in use.
softmax_version <- function() .Call(c_version)
softmax_backend <- function() .Call(c_backend)
