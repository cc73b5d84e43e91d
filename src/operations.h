/* The public operations in one precision: each gathers its arguments into a job. */
#ifndef SOFTMAX_OPERATIONS_H
#define SOFTMAX_OPERATIONS_H

#include "call.h"

#define FORM(name) BY_PRECISION(name##_f32, name)
#define JOB(...) (&(softmax_job){__VA_ARGS__})

softmax_status FORM(softmax_compute)(const softmax_policy *policy, const real *x, size_t n,
                                     real *probs) {
    return call_row(COMPUTE, n, JOB(.policy = policy, .x = x, .out = probs));
}

softmax_status FORM(softmax_compute_batch)(const softmax_policy *policy, const real *x,
                                           const softmax_batch *batch, real *probs) {
    return call_batch(COMPUTE, batch, JOB(.policy = policy, .x = x, .out = probs));
}

softmax_status FORM(softmax_irreducible_noise)(const softmax_policy *policy, const real *x,
                                               size_t n, real *probs) {
    return call_row(IRREDUCIBLE_NOISE, n, JOB(.policy = policy, .x = x, .out = probs));
}

softmax_status FORM(softmax_irreducible_noise_batch)(const softmax_policy *policy, const real *x,
                                                     const softmax_batch *batch, real *probs) {
    return call_batch(IRREDUCIBLE_NOISE, batch, JOB(.policy = policy, .x = x, .out = probs));
}

softmax_status FORM(softmax_choice)(const softmax_policy *policy, const real *x, size_t n,
                                    const softmax_rng *rng, int32_t *action) {
    return call_row(CHOICE, n, JOB(.policy = policy, .x = x, .rng = rng, .index = action));
}

softmax_status FORM(softmax_choice_batch)(const softmax_policy *policy, const real *x,
                                          const softmax_batch *batch, const softmax_rng *rng,
                                          int32_t *action) {
    return call_batch(CHOICE, batch, JOB(.policy = policy, .x = x, .rng = rng, .index = action));
}

softmax_status FORM(softmax_categorical)(double min_prob, double max_prob, const real *logits,
                                         size_t n, real *probs) {
    return call_row(CATEGORICAL, n,
                    JOB(.min_prob = min_prob, .max_prob = max_prob, .x = logits, .out = probs));
}

softmax_status FORM(softmax_categorical_batch)(double min_prob, double max_prob, const real *logits,
                                               const softmax_batch *batch, real *probs) {
    return call_batch(CATEGORICAL, batch,
                      JOB(.min_prob = min_prob, .max_prob = max_prob, .x = logits, .out = probs));
}

softmax_status FORM(softmax_sample)(const real *weights, size_t n, const softmax_rng *rng,
                                    int32_t *index) {
    return call_row(SAMPLE, n, JOB(.x = weights, .rng = rng, .index = index));
}

softmax_status FORM(softmax_sample_batch)(const real *weights, const softmax_batch *batch,
                                          const softmax_rng *rng, int32_t *index) {
    return call_batch(SAMPLE, batch, JOB(.x = weights, .rng = rng, .index = index));
}

softmax_status FORM(softmax_mode)(const real *weights, size_t n, int32_t *index) {
    return call_row(MODE, n, JOB(.x = weights, .index = index));
}

softmax_status FORM(softmax_mode_batch)(const real *weights, const softmax_batch *batch,
                                        int32_t *index) {
    return call_batch(MODE, batch, JOB(.x = weights, .index = index));
}

softmax_status FORM(softmax_entropy)(const real *weights, size_t n, real *nats) {
    return call_row(ENTROPY, n, JOB(.x = weights, .value = nats));
}

softmax_status FORM(softmax_entropy_batch)(const real *weights, const softmax_batch *batch,
                                           real *nats) {
    return call_batch(ENTROPY, batch, JOB(.x = weights, .value = nats));
}

softmax_status FORM(softmax_logsumexp)(double beta, const real *x, size_t n, real *value) {
    return call_row(LOGSUMEXP, n,
                    JOB(.policy = &(softmax_policy){beta, 0}, .x = x, .value = value));
}

softmax_status FORM(softmax_logsumexp_batch)(double beta, const real *x, const softmax_batch *batch,
                                             real *value) {
    return call_batch(LOGSUMEXP, batch,
                      JOB(.policy = &(softmax_policy){beta, 0}, .x = x, .value = value));
}

softmax_status FORM(softmax_log_probs)(const softmax_policy *policy, const real *x, size_t n,
                                       real *log_probs) {
    return call_row(LOG_PROBS, n, JOB(.policy = policy, .x = x, .out = log_probs));
}

softmax_status FORM(softmax_log_probs_batch)(const softmax_policy *policy, const real *x,
                                             const softmax_batch *batch, real *log_probs) {
    return call_batch(LOG_PROBS, batch, JOB(.policy = policy, .x = x, .out = log_probs));
}

softmax_status FORM(softmax_log_likelihood)(const softmax_policy *policy, const real *x, size_t n,
                                            int32_t action, real *value, real *d_beta, real *d_xi,
                                            real *d_x) {
    return call_row(LOG_LIKELIHOOD, n,
                    JOB(.policy = policy, .x = x, .actions = &action, .value = value,
                        .d_beta = d_beta, .d_xi = d_xi, .out = d_x));
}

softmax_status FORM(softmax_log_likelihood_batch)(const softmax_policy *policy, const real *x,
                                                  const softmax_batch *batch, const int32_t *action,
                                                  real *value, real *d_beta, real *d_xi,
                                                  real *d_x) {
    return call_batch(LOG_LIKELIHOOD, batch,
                      JOB(.policy = policy, .x = x, .actions = action, .value = value,
                          .d_beta = d_beta, .d_xi = d_xi, .out = d_x));
}

softmax_status FORM(softmax_categorical_log_prob)(double min_prob, double max_prob,
                                                  const real *logits, size_t n, int32_t category,
                                                  real *value, real *d_logits) {
    return call_row(CATEGORICAL_LOG_PROB, n,
                    JOB(.min_prob = min_prob, .max_prob = max_prob, .x = logits,
                        .actions = &category, .value = value, .out = d_logits));
}

softmax_status FORM(softmax_categorical_log_prob_batch)(double min_prob, double max_prob,
                                                        const real *logits,
                                                        const softmax_batch *batch,
                                                        const int32_t *category, real *value,
                                                        real *d_logits) {
    return call_batch(CATEGORICAL_LOG_PROB, batch,
                      JOB(.min_prob = min_prob, .max_prob = max_prob, .x = logits,
                          .actions = category, .value = value, .out = d_logits));
}

#endif
