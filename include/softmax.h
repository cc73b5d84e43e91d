/* libsoftmax turns scores into choices. SPDX-License-Identifier: MIT
 *
 * For a row of scores x with m options on offer:
 *
 *   policy       s[i] = exp(beta x[i]) / sum_j exp(beta x[j])
 *   with noise   p[i] = (1 - xi) s[i] + xi / m
 *   categorical  q[i] = c[i] / sum_j c[j], where c[i] = clamp(s[i], min_prob, max_prob), beta = 1
 *
 * Forms. Each operation has four: NAME takes one row of n doubles, NAME_f32 one row of floats, and
 * NAME_batch and NAME_batch_f32 the rows that a softmax_batch describes.
 *
 * Masks. A score of -INFINITY is an option that is not on offer, whatever the sign of beta. It has
 * probability 0, log-probability -INFINITY and gradient 0, is never chosen, and is not part of m.
 *
 * Errors. A bad argument fails the call before anything is written or drawn. A bad row gets NaN or
 * -1 as its results, the other rows are computed, and the first bad row's status is returned.
 *
 * In place. A result with a value per option may be the input array, with the same strides. Arrays
 * must not overlap in any other way.
 *
 * Accuracy. At any row length, probabilities are within 8 ULP of the exact function of the
 * arguments; log-probabilities and entropy within 16 ULP; logsumexp and gradients within 16 ULP of
 * the sum of their terms' magnitudes. A value under 1024 times the smallest normal number may be
 * off by that much. A row gives the same bits alone, in any batch and under any executor.
 *
 * Embedding. Every function is thread-safe, needs no set-up and uses at most 8 KiB of stack. None
 * allocates, does I/O, starts a thread or sets errno. The floating-point mode must round to
 * nearest, may trap exceptions, and is left as it was.
 */
#ifndef SOFTMAX_H
#define SOFTMAX_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SOFTMAX_BUILDING_DLL)
#define SOFTMAX_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SOFTMAX_API __attribute__((visibility("default")))
#else
#define SOFTMAX_API
#endif

#define SOFTMAX_VERSION "0.2.0"
#define SOFTMAX_ABI_VERSION 0

/* A row whose largest beta x is beyond plus or minus this is shifted by its maximum. The result is
 * the same function, as accurate, on both sides. */
#define SOFTMAX_SHIFT_THRESHOLD 700.0

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are fixed; new ones are only appended. */
typedef enum softmax_status {
    SOFTMAX_OK = 0,
    /* Bad arguments. A per-row policy's beta or xi spoils only its own row. */
    SOFTMAX_NULL_POINTER = 1,      /* a required pointer or callback is NULL */
    SOFTMAX_BAD_LENGTH = 2,        /* n or cols is 0 or above INT32_MAX */
    SOFTMAX_BAD_BETA = 3,          /* beta is NaN or infinite */
    SOFTMAX_BAD_XI = 4,            /* xi is outside [0, 1] */
    SOFTMAX_BAD_BOUNDS = 5,        /* not 0 <= min_prob <= max_prob <= 1 with max_prob > 0 */
    SOFTMAX_BAD_STRIDES = 6,       /* rows and strides reach past PTRDIFF_MAX bytes */
    SOFTMAX_OVERLAP = 7,           /* results share an element, or in place with other strides */
    SOFTMAX_BAD_POLICY_STRIDE = 8, /* policy_stride is neither 0 nor 1 */
    /* Bad rows. A row with several faults reports the lowest number. */
    SOFTMAX_BAD_SCORE = 9,         /* a score is NaN or +INFINITY */
    SOFTMAX_NOTHING_ON_OFFER = 10, /* every score is -INFINITY */
    SOFTMAX_BAD_WEIGHT = 11,       /* a weight is negative, NaN or infinite */
    SOFTMAX_ZERO_WEIGHTS = 12,     /* every weight is 0 */
    SOFTMAX_BAD_ACTION = 13,       /* the action or category is n or more */
    SOFTMAX_BAD_UNIFORM = 14,      /* the generator returned a value outside [0, 1] */
    SOFTMAX_BAD_GRADIENT = 15,     /* d_probs, or a weight of evaluate, is NaN or infinite */
    /* A bad argument. */
    SOFTMAX_BAD_CUT = 16 /* top_p is outside (0, 1], or min_p outside [0, 1] */
} softmax_status;

typedef struct softmax_policy {
    double beta; /* inverse temperature, any finite value: 0 is uniform, negative prefers small x */
    double xi;   /* irreducible noise (lapse rate), in [0, 1] */
} softmax_policy;

/* Which options survive truncation. Those on offer are ranked by score, the likeliest first and the
 * lower index first among equals; then the three limits apply in order. The leader always survives,
 * and xi plays no part. {.top_p = 1} cuts nothing. */
typedef struct softmax_cut {
    size_t top_k;    /* keep this many, ties or not; 0: no limit */
    double top_p;    /* of those, the fewest whose share reaches this, in (0, 1]; 1: no limit */
    double min_p;    /* of those, the ones this likely beside the leader, in [0, 1]; 0: no limit */
    int before_beta; /* 0: measure at the policy's beta; otherwise at beta = 1 */
} softmax_cut;

/* A source of uniforms in [0, 1]. It is called exactly once per row, bad rows included, in row
 * order, on the calling thread. */
typedef struct softmax_rng {
    double (*uniform)(void *state);
    void *state;
} softmax_rng;

/* The caller's parallel-for: run calls task(arg, i) once for each i < count, in any order and on
 * any threads, and returns when all are done. A batch too small to gain does not use it. */
typedef struct softmax_executor {
    void (*run)(void *context, void (*task)(void *arg, size_t index), void *arg, size_t count);
    void *context;
} softmax_executor;

/* Option j of row i is at pointer[i * row + j * col]; strides count elements and may be negative.
 * {0, 0} stands for packed row-major, {1, rows} is column-major, and an input of {0, 1} repeats
 * one row. */
typedef struct softmax_strides {
    ptrdiff_t row, col;
} softmax_strides;

/* {.rows = r, .cols = k} is a complete batch. One of 0 rows succeeds and touches nothing. Actions,
 * and results with one value per row, are packed arrays of `rows`. */
typedef struct softmax_batch {
    size_t rows, cols;
    softmax_strides in;               /* of each input with one value per option */
    softmax_strides out;              /* of each result with one value per option */
    size_t policy_stride;             /* 0: one policy for all rows; 1: an array with one per row */
    const softmax_executor *executor; /* NULL: the calling thread */
} softmax_batch;

/* The built-in generator, xoshiro256++. Seed it before use, and give each thread its own. */
typedef struct softmax_prng {
    uint64_t state[4];
} softmax_prng;

/* The policy s. xi is checked but not applied. */
SOFTMAX_API softmax_status softmax_compute(const softmax_policy *policy, const double *x, size_t n,
                                           double *probs);
SOFTMAX_API softmax_status softmax_compute_f32(const softmax_policy *policy, const float *x,
                                               size_t n, float *probs);
SOFTMAX_API softmax_status softmax_compute_batch(const softmax_policy *policy, const double *x,
                                                 const softmax_batch *batch, double *probs);
SOFTMAX_API softmax_status softmax_compute_batch_f32(const softmax_policy *policy, const float *x,
                                                     const softmax_batch *batch, float *probs);

/* The policy with noise, p. */
SOFTMAX_API softmax_status softmax_irreducible_noise(const softmax_policy *policy, const double *x,
                                                     size_t n, double *probs);
SOFTMAX_API softmax_status softmax_irreducible_noise_f32(const softmax_policy *policy,
                                                         const float *x, size_t n, float *probs);
SOFTMAX_API softmax_status softmax_irreducible_noise_batch(const softmax_policy *policy,
                                                           const double *x,
                                                           const softmax_batch *batch,
                                                           double *probs);
SOFTMAX_API softmax_status softmax_irreducible_noise_batch_f32(const softmax_policy *policy,
                                                               const float *x,
                                                               const softmax_batch *batch,
                                                               float *probs);

/* Draws an action from p, counting from 0, by the rule of softmax_sample. */
SOFTMAX_API softmax_status softmax_choice(const softmax_policy *policy, const double *x, size_t n,
                                          const softmax_rng *rng, int32_t *action);
SOFTMAX_API softmax_status softmax_choice_f32(const softmax_policy *policy, const float *x,
                                              size_t n, const softmax_rng *rng, int32_t *action);
SOFTMAX_API softmax_status softmax_choice_batch(const softmax_policy *policy, const double *x,
                                                const softmax_batch *batch, const softmax_rng *rng,
                                                int32_t *action);
SOFTMAX_API softmax_status softmax_choice_batch_f32(const softmax_policy *policy, const float *x,
                                                    const softmax_batch *batch,
                                                    const softmax_rng *rng, int32_t *action);

/* The categorical distribution q. It is clamped once and renormalised once, so a result can end
 * outside the bounds. The 0 of a masked class is clamped like any other probability. */
SOFTMAX_API softmax_status softmax_categorical(double min_prob, double max_prob,
                                               const double *logits, size_t n, double *probs);
SOFTMAX_API softmax_status softmax_categorical_f32(double min_prob, double max_prob,
                                                   const float *logits, size_t n, float *probs);
SOFTMAX_API softmax_status softmax_categorical_batch(double min_prob, double max_prob,
                                                     const double *logits,
                                                     const softmax_batch *batch, double *probs);
SOFTMAX_API softmax_status softmax_categorical_batch_f32(double min_prob, double max_prob,
                                                         const float *logits,
                                                         const softmax_batch *batch, float *probs);

/* Draws the first i with u * total < weights[0] + ... + weights[i], summed in double, as NumPy's
 * choice does. A weight of 0 is never drawn, and u = 1 gives the last positive one. Weights are
 * finite and non-negative, at least one is positive, and they need not sum to 1. */
SOFTMAX_API softmax_status softmax_sample(const double *weights, size_t n, const softmax_rng *rng,
                                          int32_t *index);
SOFTMAX_API softmax_status softmax_sample_f32(const float *weights, size_t n,
                                              const softmax_rng *rng, int32_t *index);
SOFTMAX_API softmax_status softmax_sample_batch(const double *weights, const softmax_batch *batch,
                                                const softmax_rng *rng, int32_t *index);
SOFTMAX_API softmax_status softmax_sample_batch_f32(const float *weights,
                                                    const softmax_batch *batch,
                                                    const softmax_rng *rng, int32_t *index);

/* The index of the largest weight; the first of equals. */
SOFTMAX_API softmax_status softmax_mode(const double *weights, size_t n, int32_t *index);
SOFTMAX_API softmax_status softmax_mode_f32(const float *weights, size_t n, int32_t *index);
SOFTMAX_API softmax_status softmax_mode_batch(const double *weights, const softmax_batch *batch,
                                              int32_t *index);
SOFTMAX_API softmax_status softmax_mode_batch_f32(const float *weights, const softmax_batch *batch,
                                                  int32_t *index);

/* The entropy of the normalised weights, in nats. */
SOFTMAX_API softmax_status softmax_entropy(const double *weights, size_t n, double *nats);
SOFTMAX_API softmax_status softmax_entropy_f32(const float *weights, size_t n, float *nats);
SOFTMAX_API softmax_status softmax_entropy_batch(const double *weights, const softmax_batch *batch,
                                                 double *nats);
SOFTMAX_API softmax_status softmax_entropy_batch_f32(const float *weights,
                                                     const softmax_batch *batch, float *nats);

/* log sum_j exp(beta x[j]). With nothing on offer it is -INFINITY, and succeeds. */
SOFTMAX_API softmax_status softmax_logsumexp(double beta, const double *x, size_t n, double *value);
SOFTMAX_API softmax_status softmax_logsumexp_f32(double beta, const float *x, size_t n,
                                                 float *value);
SOFTMAX_API softmax_status softmax_logsumexp_batch(double beta, const double *x,
                                                   const softmax_batch *batch, double *value);
SOFTMAX_API softmax_status softmax_logsumexp_batch_f32(double beta, const float *x,
                                                       const softmax_batch *batch, float *value);

/* log p, accurate where p underflows and where it rounds to 1. */
SOFTMAX_API softmax_status softmax_log_probs(const softmax_policy *policy, const double *x,
                                             size_t n, double *log_probs);
SOFTMAX_API softmax_status softmax_log_probs_f32(const softmax_policy *policy, const float *x,
                                                 size_t n, float *log_probs);
SOFTMAX_API softmax_status softmax_log_probs_batch(const softmax_policy *policy, const double *x,
                                                   const softmax_batch *batch, double *log_probs);
SOFTMAX_API softmax_status softmax_log_probs_batch_f32(const softmax_policy *policy, const float *x,
                                                       const softmax_batch *batch,
                                                       float *log_probs);

/* log p[action], and its derivatives by beta, xi and each score. Any gradient pointer may be NULL.
 * A negative action is a missed trial: its scores are ignored and its results are 0. An action that
 * is not on offer gives -INFINITY and zero gradients. A gradient that overflows is infinite. */
SOFTMAX_API softmax_status softmax_log_likelihood(const softmax_policy *policy, const double *x,
                                                  size_t n, int32_t action, double *value,
                                                  double *d_beta, double *d_xi, double *d_x);
SOFTMAX_API softmax_status softmax_log_likelihood_f32(const softmax_policy *policy, const float *x,
                                                      size_t n, int32_t action, float *value,
                                                      float *d_beta, float *d_xi, float *d_x);
SOFTMAX_API softmax_status softmax_log_likelihood_batch(const softmax_policy *policy,
                                                        const double *x, const softmax_batch *batch,
                                                        const int32_t *action, double *value,
                                                        double *d_beta, double *d_xi, double *d_x);
SOFTMAX_API softmax_status softmax_log_likelihood_batch_f32(const softmax_policy *policy,
                                                            const float *x,
                                                            const softmax_batch *batch,
                                                            const int32_t *action, float *value,
                                                            float *d_beta, float *d_xi, float *d_x);

/* log q[category], and its derivative by each logit unless d_logits is NULL. The gradient passes
 * through the renormalisation, and through the clamp where min_prob <= s[i] <= max_prob. A negative
 * category is a missed trial. A category with q = 0 gives -INFINITY and zero gradients. */
SOFTMAX_API softmax_status softmax_categorical_log_prob(double min_prob, double max_prob,
                                                        const double *logits, size_t n,
                                                        int32_t category, double *value,
                                                        double *d_logits);
SOFTMAX_API softmax_status softmax_categorical_log_prob_f32(double min_prob, double max_prob,
                                                            const float *logits, size_t n,
                                                            int32_t category, float *value,
                                                            float *d_logits);
SOFTMAX_API softmax_status softmax_categorical_log_prob_batch(double min_prob, double max_prob,
                                                              const double *logits,
                                                              const softmax_batch *batch,
                                                              const int32_t *category,
                                                              double *value, double *d_logits);
SOFTMAX_API softmax_status softmax_categorical_log_prob_batch_f32(double min_prob, double max_prob,
                                                                  const float *logits,
                                                                  const softmax_batch *batch,
                                                                  const int32_t *category,
                                                                  float *value, float *d_logits);

/* Lists the options that survive the cut, by rank. ids and log_probs are packed, with
 * min(top_k, n) entries a row, or n if top_k is 0; those past the row's count are unspecified.
 * log_probs may be NULL. It gets what softmax_log_probs gives those options on the uncut row. A bad
 * row has a count of -1. batch->out is not used. */
SOFTMAX_API softmax_status softmax_top(const softmax_policy *policy, const softmax_cut *cut,
                                       const double *x, size_t n, int32_t *count, int32_t *ids,
                                       double *log_probs);
SOFTMAX_API softmax_status softmax_top_f32(const softmax_policy *policy, const softmax_cut *cut,
                                           const float *x, size_t n, int32_t *count, int32_t *ids,
                                           float *log_probs);
SOFTMAX_API softmax_status softmax_top_batch(const softmax_policy *policy, const softmax_cut *cut,
                                             const double *x, const softmax_batch *batch,
                                             int32_t *count, int32_t *ids, double *log_probs);
SOFTMAX_API softmax_status softmax_top_batch_f32(const softmax_policy *policy,
                                                 const softmax_cut *cut, const float *x,
                                                 const softmax_batch *batch, int32_t *count,
                                                 int32_t *ids, float *log_probs);

/* Draws as softmax_choice would with -INFINITY in place of each option that is cut. */
SOFTMAX_API softmax_status softmax_top_choice(const softmax_policy *policy, const softmax_cut *cut,
                                              const double *x, size_t n, const softmax_rng *rng,
                                              int32_t *action);
SOFTMAX_API softmax_status softmax_top_choice_f32(const softmax_policy *policy,
                                                  const softmax_cut *cut, const float *x, size_t n,
                                                  const softmax_rng *rng, int32_t *action);
SOFTMAX_API softmax_status softmax_top_choice_batch(const softmax_policy *policy,
                                                    const softmax_cut *cut, const double *x,
                                                    const softmax_batch *batch,
                                                    const softmax_rng *rng, int32_t *action);
SOFTMAX_API softmax_status softmax_top_choice_batch_f32(const softmax_policy *policy,
                                                        const softmax_cut *cut, const float *x,
                                                        const softmax_batch *batch,
                                                        const softmax_rng *rng, int32_t *action);

/* The action that softmax_choice draws, its log p, and the entropy of p. Either of the last two
 * pointers may be NULL. */
SOFTMAX_API softmax_status softmax_act(const softmax_policy *policy, const double *x, size_t n,
                                       const softmax_rng *rng, int32_t *action, double *log_prob,
                                       double *entropy);
SOFTMAX_API softmax_status softmax_act_f32(const softmax_policy *policy, const float *x, size_t n,
                                           const softmax_rng *rng, int32_t *action, float *log_prob,
                                           float *entropy);
SOFTMAX_API softmax_status softmax_act_batch(const softmax_policy *policy, const double *x,
                                             const softmax_batch *batch, const softmax_rng *rng,
                                             int32_t *action, double *log_prob, double *entropy);
SOFTMAX_API softmax_status softmax_act_batch_f32(const softmax_policy *policy, const float *x,
                                                 const softmax_batch *batch, const softmax_rng *rng,
                                                 int32_t *action, float *log_prob, float *entropy);

/* log p[action] and the entropy of p, in the same bits as softmax_act, and the derivative by each
 * score of log_prob_weight * log_prob + entropy_weight * entropy. Any result pointer may be NULL,
 * and in a batch a NULL array of weights stands for zeros. A negative action is a missed row: its
 * scores and weights are ignored and its results are 0. An action that is not on offer has a log p
 * of -INFINITY and adds nothing to d_x. */
SOFTMAX_API softmax_status softmax_evaluate(const softmax_policy *policy, const double *x, size_t n,
                                            int32_t action, double log_prob_weight,
                                            double entropy_weight, double *log_prob,
                                            double *entropy, double *d_x);
SOFTMAX_API softmax_status softmax_evaluate_f32(const softmax_policy *policy, const float *x,
                                                size_t n, int32_t action, float log_prob_weight,
                                                float entropy_weight, float *log_prob,
                                                float *entropy, float *d_x);
SOFTMAX_API softmax_status softmax_evaluate_batch(const softmax_policy *policy, const double *x,
                                                  const softmax_batch *batch, const int32_t *action,
                                                  const double *log_prob_weight,
                                                  const double *entropy_weight, double *log_prob,
                                                  double *entropy, double *d_x);
SOFTMAX_API softmax_status softmax_evaluate_batch_f32(const softmax_policy *policy, const float *x,
                                                      const softmax_batch *batch,
                                                      const int32_t *action,
                                                      const float *log_prob_weight,
                                                      const float *entropy_weight, float *log_prob,
                                                      float *entropy, float *d_x);

/* The backward pass of softmax_compute: d_x[j] = beta s[j] (g[j] - sum_k s[k] g[k]), with s = probs
 * and g = d_probs. Each s[j] is finite and non-negative. Where it is 0, so is d_x[j], and g[j] is
 * ignored. d_x may be either input. */
SOFTMAX_API softmax_status softmax_backward(double beta, const double *probs, const double *d_probs,
                                            size_t n, double *d_x);
SOFTMAX_API softmax_status softmax_backward_f32(double beta, const float *probs,
                                                const float *d_probs, size_t n, float *d_x);
SOFTMAX_API softmax_status softmax_backward_batch(double beta, const double *probs,
                                                  const double *d_probs, const softmax_batch *batch,
                                                  double *d_x);
SOFTMAX_API softmax_status softmax_backward_batch_f32(double beta, const float *probs,
                                                      const float *d_probs,
                                                      const softmax_batch *batch, float *d_x);

/* The divergence sum_j s[j] log(s[j] / t[j]) of the policies s of x and t of y, and its derivatives
 * unless their pointers are NULL; each may be either input. It is never negative, and 0 for equal
 * rows. An option masked in x adds 0; one masked in y alone gives INFINITY and zero gradients. The
 * value is within 16 ULP of sum_j s[j] (|log s[j]| + |log t[j]|). */
SOFTMAX_API softmax_status softmax_kl(double beta, const double *x, const double *y, size_t n,
                                      double *value, double *d_x, double *d_y);
SOFTMAX_API softmax_status softmax_kl_f32(double beta, const float *x, const float *y, size_t n,
                                          float *value, float *d_x, float *d_y);
SOFTMAX_API softmax_status softmax_kl_batch(double beta, const double *x, const double *y,
                                            const softmax_batch *batch, double *value, double *d_x,
                                            double *d_y);
SOFTMAX_API softmax_status softmax_kl_batch_f32(double beta, const float *x, const float *y,
                                                const softmax_batch *batch, float *value,
                                                float *d_x, float *d_y);

/* A static sentence that names the cause and the valid range. Never NULL. */
SOFTMAX_API const char *softmax_status_message(softmax_status status);

/* The SOFTMAX_VERSION of the library that is linked. */
SOFTMAX_API const char *softmax_version(void);

/* The instruction set in use: "avx512", "avx2", "neon" or "portable". */
SOFTMAX_API const char *softmax_backend(void);

/* Fills the state from seed with SplitMix64. Does nothing if prng is NULL. */
SOFTMAX_API void softmax_prng_seed(softmax_prng *prng, uint64_t seed);

/* The next multiple of 2^-53 in [0, 1) from a softmax_prng, or NaN if prng is NULL:
 *   softmax_rng rng = {softmax_prng_uniform, &prng}; */
SOFTMAX_API double softmax_prng_uniform(void *prng);

#ifdef __cplusplus
}
#endif

#endif
