/* What the entry points hand to a back end. */
#ifndef SOFTMAX_JOB_H
#define SOFTMAX_JOB_H

#include <float.h>
#include <math.h>
#include <softmax.h>
#include <stdbool.h>
#include <string.h>

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__
#error "libsoftmax relies on IEEE 754 arithmetic: compile it without -ffast-math"
#endif
#if FLT_EVAL_METHOD == 2
#error "libsoftmax cannot use x87 arithmetic: compile it with -msse2 -mfpmath=sse"
#endif

#define INLINE static inline __attribute__((always_inline, unused))
#define OUTLINE static __attribute__((noinline, unused))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

typedef enum softmax_operation {
    COMPUTE,
    IRREDUCIBLE_NOISE,
    CHOICE,
    CATEGORICAL,
    SAMPLE,
    MODE,
    ENTROPY,
    LOGSUMEXP,
    LOG_PROBS,
    LOG_LIKELIHOOD,
    CATEGORICAL_LOG_PROB,
    OPERATIONS
} softmax_operation;

enum { POLICY = 1, BETA = 2, BOUNDS = 4, OUT = 8, VALUE = 16, INDEX = 32, ACTIONS = 64, RNG = 128 };

/* What each operation requires, besides its scores. */
static const unsigned char REQUIRED[OPERATIONS] = {
    [COMPUTE] = POLICY | OUT,
    [IRREDUCIBLE_NOISE] = POLICY | OUT,
    [CHOICE] = POLICY | RNG | INDEX,
    [CATEGORICAL] = BOUNDS | OUT,
    [SAMPLE] = RNG | INDEX,
    [MODE] = INDEX,
    [ENTROPY] = VALUE,
    [LOGSUMEXP] = BETA | VALUE,
    [LOG_PROBS] = POLICY | OUT,
    [LOG_LIKELIHOOD] = POLICY | ACTIONS | VALUE,
    [CATEGORICAL_LOG_PROB] = BOUNDS | ACTIONS | VALUE,
};

/* One call's arguments. The void pointers are to floats or doubles; unused fields are zero. */
typedef struct softmax_job {
    const softmax_policy *policy;
    const void *x;
    void *out; /* a value per option */
    size_t cols;
    double min_prob, max_prob;
    const int32_t *actions;
    void *value, *d_beta, *d_xi; /* a value per row */
    int32_t *index;
    const softmax_rng *rng;
    const double *uniforms; /* that of row i is uniforms[i % DRAW_ROUND] */
} softmax_job;

static const softmax_batch ONE_ROW = {.rows = 1, .in = {0, 1}, .out = {0, 1}};

/* Draws are made this many rows at a time, as their uniforms wait on the stack. */
enum { DRAW_ROUND = 96 };

/* A batch kernel computes `rows` rows from `first`, and takes strides written out in full. A lone
 * kernel computes one packed row of at most lone_cols options. */
typedef softmax_status softmax_batch_kernel(const softmax_job *job, const softmax_batch *batch,
                                            size_t first, size_t rows);
typedef softmax_status softmax_lone_kernel(const softmax_job *job);

typedef struct softmax_kernels {
    size_t lone_cols;
    struct {
        softmax_batch_kernel *batch;
        softmax_lone_kernel *lone;
    } of[OPERATIONS];
} softmax_kernels;

INLINE uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* For 0 <= low <= high; false for NaN and -0. Integer units do this while the others are busy. */
INLINE bool is_between(double low, double value, double high) {
    return double_bits(value) - double_bits(low) <= double_bits(high) - double_bits(low);
}

INLINE bool is_probability(double p) {
    return is_between(0, p, 1) || double_bits(p) == double_bits(-0.0);
}

INLINE softmax_status check_policy(const softmax_policy *policy) {
    if (RARELY(double_bits(policy->beta) << 1 >= double_bits(INFINITY) << 1)) {
        return SOFTMAX_BAD_BETA;
    }
    return RARELY(!is_probability(policy->xi)) ? SOFTMAX_BAD_XI : SOFTMAX_OK;
}

#endif
