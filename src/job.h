/* The list of operations, and what an entry point hands to a back end. */
#ifndef SOFTMAX_JOB_H
#define SOFTMAX_JOB_H

#include "compiler.h"

/* What an operation takes and gives, besides its first input. */
enum {
    POLICY = 1 << 0,
    BETA = 1 << 1, /* a policy without noise, and never one per row */
    BOUNDS = 1 << 2,
    CUT = 1 << 3,
    SECOND_IN = 1 << 4,
    ACTIONS = 1 << 5,
    LOSS_WEIGHTS = 1 << 6,
    RNG = 1 << 7,
    INDEX = 1 << 8,
    RANKING = 1 << 9,
    OUT = 1 << 10,       /* out[0] is required */
    ANY_OUT = 1 << 11,   /* each of out[] may be NULL */
    VALUE = 1 << 12,     /* value[0] is required */
    ANY_VALUE = 1 << 13, /* each of value[] may be NULL */
    LOG_PROBS = 1 << 14, /* out[0] holds them */
};

/* X(name, what it takes and gives) */
#define EACH_KERNEL(X)                                                                             \
    X(compute, POLICY | OUT)                                                                       \
    X(irreducible_noise, POLICY | OUT)                                                             \
    X(choice, POLICY | RNG | INDEX)                                                                \
    X(categorical, BOUNDS | OUT)                                                                   \
    X(sample, RNG | INDEX)                                                                         \
    X(mode, INDEX)                                                                                 \
    X(entropy, VALUE)                                                                              \
    X(logsumexp, BETA | VALUE)                                                                     \
    X(log_probs, POLICY | OUT | LOG_PROBS)                                                         \
    X(log_likelihood, POLICY | ACTIONS | VALUE | ANY_VALUE | ANY_OUT)                              \
    X(categorical_log_prob, BOUNDS | ACTIONS | VALUE | ANY_OUT)                                    \
    X(top, POLICY | CUT | INDEX | RANKING)                                                         \
    X(top_choice, POLICY | CUT | RNG | INDEX)                                                      \
    X(act, POLICY | RNG | INDEX | ANY_VALUE)                                                       \
    X(evaluate, POLICY | ACTIONS | LOSS_WEIGHTS | ANY_VALUE | ANY_OUT)                             \
    X(backward, BETA | SECOND_IN | OUT)                                                            \
    X(kl, BETA | SECOND_IN | VALUE | ANY_OUT)

/* Each back end's decoder of a policy per row. Kernels reach it through the job, so that a program
 * that makes no batch does not link it. */
typedef void policy_reader(void *decoded, const softmax_policy *given, size_t rows);
typedef struct policy_readers {
    policy_reader *portable, *avx2, *avx512, *neon;
} policy_readers;

/* One call's arguments. The void pointers are to floats or doubles. Only the fields that the
 * operation takes are set. */
typedef struct softmax_job {
    size_t cols;
    const void *in[2];
    void *out[2];   /* a value per option */
    void *value[3]; /* a value per row */
    int32_t *index;
    const softmax_policy *policy;
    const policy_readers *readers; /* in a batch */
    double min_prob, max_prob;
    const softmax_cut *cut;
    const int32_t *actions;
    const void *loss_weights[2];
    const softmax_rng *rng;
    const double *uniforms; /* of the rows from first_drawn */
    size_t first_drawn;
    int32_t *ranked_ids;
    void *ranked_values;
} softmax_job;

INLINE size_t outs_of(unsigned takes) { return takes & ANY_OUT ? 2 : takes & OUT ? 1 : 0; }
INLINE size_t values_of(unsigned takes) { return takes & ANY_VALUE ? 3 : takes & VALUE ? 1 : 0; }

/* The entries that a row has in ranked_ids and ranked_values. */
INLINE size_t ranking_width(const softmax_job *job) {
    return job->cut->top_k && job->cut->top_k < job->cols ? job->cut->top_k : job->cols;
}

/* Each operation has a kernel for each of these extents. */
#define SHORT_ROW 0
#define SHORT_ROWS 1
#define LONG_ROWS 2
enum { EXTENTS = 3 };

/* A short row has to fit the scratch. Operations that agree in their bits have the same limit. */
enum { SHORT_PAIR = 24, SHORT = 32, SHORT_PLAIN = 48 };
#define LONGEST_SHORT(takes)                                                                       \
    ((takes)&SECOND_IN                             ? SHORT_PAIR                                    \
     : (takes) & (ACTIONS | RNG | CUT | LOG_PROBS) ? SHORT                                         \
                                                   : SHORT_PLAIN)

/* Computes `rows` rows from `first`, of a batch whose strides are written out in full. */
typedef softmax_status kernel(const softmax_job *job, const softmax_batch *batch, size_t first,
                              size_t rows);

#define KERNEL_NAME(name, backend, bits, extent) softmax_##name##_##backend##_f##bits##_##extent
#define KERNEL(name, backend, bits, extent) KERNEL_NAME(name, backend, bits, extent)

/* Parameters are checked by their bits: that cannot trap, and needs no hardware for doubles. */
INLINE uint64_t double_bits(double value) { return BITS_AS(uint64_t, value); }

/* For 0 <= low <= high. False for NaN and -0. */
INLINE bool is_between(double low, double value, double high) {
    return double_bits(value) - double_bits(low) <= double_bits(high) - double_bits(low);
}

INLINE bool is_zero(double value) { return !(double_bits(value) << 1); }
INLINE bool is_probability(double p) { return is_between(0, p, 1) || is_zero(p); }

INLINE double unsigned_part(double value) { return BITS_AS(double, double_bits(value) << 1 >> 1); }

INLINE softmax_status check_policy(const softmax_policy *policy) {
    if (RARELY(double_bits(policy->beta) << 1 > double_bits(DBL_MAX) << 1)) {
        return SOFTMAX_BAD_BETA;
    }
    return RARELY(!is_probability(policy->xi)) ? SOFTMAX_BAD_XI : SOFTMAX_OK;
}

#endif
