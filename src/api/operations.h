/* The public operations in one precision: each gathers its arguments into a job. */
#ifndef SOFTMAX_API_OPERATIONS_H
#define SOFTMAX_API_OPERATIONS_H

#include "call.h"

#define FORM(name) BY_PRECISION(name##_f32, name)
#define JOB(...) ((softmax_job){__VA_ARGS__})

softmax_status FORM(softmax_compute)(const softmax_policy *policy, const real *x, size_t n,
                                     real *probs) {
    return compute_row(n, JOB(.policy = policy, .in = {x}, .out = {probs}));
}

softmax_status FORM(softmax_compute_batch)(const softmax_policy *policy, const real *x,
                                           const softmax_batch *batch, real *probs) {
    return compute_batch(batch, JOB(.policy = policy, .in = {x}, .out = {probs}));
}

softmax_status FORM(softmax_irreducible_noise)(const softmax_policy *policy, const real *x,
                                               size_t n, real *probs) {
    return irreducible_noise_row(n, JOB(.policy = policy, .in = {x}, .out = {probs}));
}

softmax_status FORM(softmax_irreducible_noise_batch)(const softmax_policy *policy, const real *x,
                                                     const softmax_batch *batch, real *probs) {
    return irreducible_noise_batch(batch, JOB(.policy = policy, .in = {x}, .out = {probs}));
}

softmax_status FORM(softmax_choice)(const softmax_policy *policy, const real *x, size_t n,
                                    const softmax_rng *rng, int32_t *action) {
    return choice_row(n, JOB(.policy = policy, .in = {x}, .rng = rng, .index = action));
}

softmax_status FORM(softmax_choice_batch)(const softmax_policy *policy, const real *x,
                                          const softmax_batch *batch, const softmax_rng *rng,
                                          int32_t *action) {
    return choice_batch(batch, JOB(.policy = policy, .in = {x}, .rng = rng, .index = action));
}

softmax_status FORM(softmax_categorical)(double min_prob, double max_prob, const real *logits,
                                         size_t n, real *probs) {
    return categorical_row(
        n, JOB(.min_prob = min_prob, .max_prob = max_prob, .in = {logits}, .out = {probs}));
}

softmax_status FORM(softmax_categorical_batch)(double min_prob, double max_prob, const real *logits,
                                               const softmax_batch *batch, real *probs) {
    return categorical_batch(
        batch, JOB(.min_prob = min_prob, .max_prob = max_prob, .in = {logits}, .out = {probs}));
}

softmax_status FORM(softmax_sample)(const real *weights, size_t n, const softmax_rng *rng,
                                    int32_t *index) {
    return sample_row(n, JOB(.in = {weights}, .rng = rng, .index = index));
}

softmax_status FORM(softmax_sample_batch)(const real *weights, const softmax_batch *batch,
                                          const softmax_rng *rng, int32_t *index) {
    return sample_batch(batch, JOB(.in = {weights}, .rng = rng, .index = index));
}

softmax_status FORM(softmax_mode)(const real *weights, size_t n, int32_t *index) {
    return mode_row(n, JOB(.in = {weights}, .index = index));
}

softmax_status FORM(softmax_mode_batch)(const real *weights, const softmax_batch *batch,
                                        int32_t *index) {
    return mode_batch(batch, JOB(.in = {weights}, .index = index));
}

softmax_status FORM(softmax_entropy)(const real *weights, size_t n, real *nats) {
    return entropy_row(n, JOB(.in = {weights}, .value = {nats}));
}

softmax_status FORM(softmax_entropy_batch)(const real *weights, const softmax_batch *batch,
                                           real *nats) {
    return entropy_batch(batch, JOB(.in = {weights}, .value = {nats}));
}

softmax_status FORM(softmax_logsumexp)(double beta, const real *x, size_t n, real *value) {
    return logsumexp_row(n, JOB(.policy = &(softmax_policy){beta, 0}, .in = {x}, .value = {value}));
}

softmax_status FORM(softmax_logsumexp_batch)(double beta, const real *x, const softmax_batch *batch,
                                             real *value) {
    return logsumexp_batch(batch,
                           JOB(.policy = &(softmax_policy){beta, 0}, .in = {x}, .value = {value}));
}

softmax_status FORM(softmax_log_probs)(const softmax_policy *policy, const real *x, size_t n,
                                       real *log_probs) {
    return log_probs_row(n, JOB(.policy = policy, .in = {x}, .out = {log_probs}));
}

softmax_status FORM(softmax_log_probs_batch)(const softmax_policy *policy, const real *x,
                                             const softmax_batch *batch, real *log_probs) {
    return log_probs_batch(batch, JOB(.policy = policy, .in = {x}, .out = {log_probs}));
}

softmax_status FORM(softmax_log_likelihood)(const softmax_policy *policy, const real *x, size_t n,
                                            int32_t action, real *value, real *d_beta, real *d_xi,
                                            real *d_x) {
    return log_likelihood_row(n, JOB(.policy = policy, .in = {x}, .actions = &action,
                                     .value = {value, d_beta, d_xi}, .out = {d_x}));
}

softmax_status FORM(softmax_log_likelihood_batch)(const softmax_policy *policy, const real *x,
                                                  const softmax_batch *batch, const int32_t *action,
                                                  real *value, real *d_beta, real *d_xi,
                                                  real *d_x) {
    return log_likelihood_batch(batch, JOB(.policy = policy, .in = {x}, .actions = action,
                                           .value = {value, d_beta, d_xi}, .out = {d_x}));
}

softmax_status FORM(softmax_categorical_log_prob)(double min_prob, double max_prob,
                                                  const real *logits, size_t n, int32_t category,
                                                  real *value, real *d_logits) {
    return categorical_log_prob_row(n,
                                    JOB(.min_prob = min_prob, .max_prob = max_prob, .in = {logits},
                                        .actions = &category, .value = {value}, .out = {d_logits}));
}

softmax_status FORM(softmax_categorical_log_prob_batch)(double min_prob, double max_prob,
                                                        const real *logits,
                                                        const softmax_batch *batch,
                                                        const int32_t *category, real *value,
                                                        real *d_logits) {
    return categorical_log_prob_batch(batch, JOB(.min_prob = min_prob, .max_prob = max_prob,
                                                 .in = {logits}, .actions = category,
                                                 .value = {value}, .out = {d_logits}));
}

softmax_status FORM(softmax_top)(const softmax_policy *policy, const softmax_cut *cut,
                                 const real *x, size_t n, int32_t *count, int32_t *ids,
                                 real *log_probs) {
    return top_row(n, JOB(.policy = policy, .cut = cut, .in = {x}, .index = count,
                          .ranked_ids = ids, .ranked_values = log_probs));
}

softmax_status FORM(softmax_top_batch)(const softmax_policy *policy, const softmax_cut *cut,
                                       const real *x, const softmax_batch *batch, int32_t *count,
                                       int32_t *ids, real *log_probs) {
    return top_batch(batch, JOB(.policy = policy, .cut = cut, .in = {x}, .index = count,
                                .ranked_ids = ids, .ranked_values = log_probs));
}

softmax_status FORM(softmax_top_choice)(const softmax_policy *policy, const softmax_cut *cut,
                                        const real *x, size_t n, const softmax_rng *rng,
                                        int32_t *action) {
    return top_choice_row(
        n, JOB(.policy = policy, .cut = cut, .in = {x}, .rng = rng, .index = action));
}

softmax_status FORM(softmax_top_choice_batch)(const softmax_policy *policy, const softmax_cut *cut,
                                              const real *x, const softmax_batch *batch,
                                              const softmax_rng *rng, int32_t *action) {
    return top_choice_batch(
        batch, JOB(.policy = policy, .cut = cut, .in = {x}, .rng = rng, .index = action));
}

softmax_status FORM(softmax_act)(const softmax_policy *policy, const real *x, size_t n,
                                 const softmax_rng *rng, int32_t *action, real *log_prob,
                                 real *entropy) {
    return act_row(n, JOB(.policy = policy, .in = {x}, .rng = rng, .index = action,
                          .value = {log_prob, entropy}));
}

softmax_status FORM(softmax_act_batch)(const softmax_policy *policy, const real *x,
                                       const softmax_batch *batch, const softmax_rng *rng,
                                       int32_t *action, real *log_prob, real *entropy) {
    return act_batch(batch, JOB(.policy = policy, .in = {x}, .rng = rng, .index = action,
                                .value = {log_prob, entropy}));
}

softmax_status FORM(softmax_evaluate)(const softmax_policy *policy, const real *x, size_t n,
                                      int32_t action, real log_prob_weight, real entropy_weight,
                                      real *log_prob, real *entropy, real *d_x) {
    return evaluate_row(n, JOB(.policy = policy, .in = {x}, .actions = &action,
                               .loss_weights = {&log_prob_weight, &entropy_weight},
                               .value = {log_prob, entropy}, .out = {d_x}));
}

softmax_status FORM(softmax_evaluate_batch)(const softmax_policy *policy, const real *x,
                                            const softmax_batch *batch, const int32_t *action,
                                            const real *log_prob_weight, const real *entropy_weight,
                                            real *log_prob, real *entropy, real *d_x) {
    return evaluate_batch(batch, JOB(.policy = policy, .in = {x}, .actions = action,
                                     .loss_weights = {log_prob_weight, entropy_weight},
                                     .value = {log_prob, entropy}, .out = {d_x}));
}

softmax_status FORM(softmax_backward)(double beta, const real *probs, const real *d_probs, size_t n,
                                      real *d_x) {
    return backward_row(
        n, JOB(.policy = &(softmax_policy){beta, 0}, .in = {probs, d_probs}, .out = {d_x}));
}

softmax_status FORM(softmax_backward_batch)(double beta, const real *probs, const real *d_probs,
                                            const softmax_batch *batch, real *d_x) {
    return backward_batch(
        batch, JOB(.policy = &(softmax_policy){beta, 0}, .in = {probs, d_probs}, .out = {d_x}));
}

softmax_status FORM(softmax_kl)(double beta, const real *x, const real *y, size_t n, real *value,
                                real *d_x, real *d_y) {
    return kl_row(n, JOB(.policy = &(softmax_policy){beta, 0}, .in = {x, y}, .value = {value},
                         .out = {d_x, d_y}));
}

softmax_status FORM(softmax_kl_batch)(double beta, const real *x, const real *y,
                                      const softmax_batch *batch, real *value, real *d_x,
                                      real *d_y) {
    return kl_batch(batch, JOB(.policy = &(softmax_policy){beta, 0}, .in = {x, y}, .value = {value},
                               .out = {d_x, d_y}));
}

#endif
