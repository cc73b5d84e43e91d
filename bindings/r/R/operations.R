# Each function hands its arguments over in the order that src/r_operations.c lists.

softmax_compute <- function(x, beta = 1) .External(c_compute, x, beta)

softmax_irreducible_noise <- function(x, beta = 1, xi = 0) {
  .External(c_irreducible_noise, x, beta, xi)
}

softmax_log_probs <- function(x, beta = 1, xi = 0) .External(c_log_probs, x, beta, xi)

softmax_logsumexp <- function(x, beta = 1) .External(c_logsumexp, x, beta)

softmax_choice <- function(x, beta = 1, xi = 0) .External(c_choice, x, beta, xi)

softmax_log_likelihood <- function(x, action, beta = 1, xi = 0, gradient = FALSE) {
  .External(c_log_likelihood, x, action, beta, xi, gradient)
}

softmax_sample <- function(weights) .External(c_sample, weights)

softmax_mode <- function(weights) .External(c_mode, weights)

softmax_entropy <- function(weights) .External(c_entropy, weights)

softmax_categorical <- function(logits, min_prob = 0, max_prob = 1) {
  .External(c_categorical, logits, min_prob, max_prob)
}

softmax_categorical_log_prob <- function(logits, category, min_prob = 0, max_prob = 1,
                                         gradient = FALSE) {
  .External(c_categorical_log_prob, logits, category, min_prob, max_prob, gradient)
}

softmax_top <- function(x, beta = 1, xi = 0, top_k = 0, top_p = 1, min_p = 0,
                        before_beta = FALSE) {
  .External(c_top, x, beta, xi, top_k, top_p, min_p, before_beta)
}

softmax_top_choice <- function(x, beta = 1, xi = 0, top_k = 0, top_p = 1, min_p = 0,
                               before_beta = FALSE) {
  .External(c_top_choice, x, beta, xi, top_k, top_p, min_p, before_beta)
}

softmax_act <- function(x, beta = 1, xi = 0) .External(c_act, x, beta, xi)

softmax_evaluate <- function(x, action, beta = 1, xi = 0, log_prob_weight = 1, entropy_weight = 0,
                             gradient = FALSE) {
  .External(c_evaluate, x, action, beta, xi, log_prob_weight, entropy_weight, gradient)
}

softmax_backward <- function(probs, d_probs, beta = 1) .External(c_backward, probs, d_probs, beta)

softmax_kl <- function(x, y, beta = 1, gradient = FALSE) .External(c_kl, x, y, beta, gradient)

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

softmax_version <- function() .Call(c_version)

softmax_backend <- function() .Call(c_backend)
