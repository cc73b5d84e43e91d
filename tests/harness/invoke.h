/* The eleven operations as data, and one way to call any of their forms. */
#ifndef TESTS_INVOKE_H
#define TESTS_INVOKE_H

#include <softmax.h>
#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef enum operation {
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
} operation;

/* EACH has a value per option, the others one per row. */
typedef enum result { EACH, VALUE, D_BETA, D_XI, INDEX, RESULTS } result;

typedef enum input { POLICY = 1, BETA = 2, BOUNDS = 4, WEIGHTS = 8, ACTION = 16, RNG = 32 } input;

typedef struct signature {
    const char *name;
    unsigned inputs;
    struct {
        const char *name; /* NULL if the operation has no such result */
        int bound;        /* in ULP */
    } results[RESULTS];
} signature;

extern const signature signatures[OPERATIONS];

static inline bool takes(operation op, unsigned inputs) { return signatures[op].inputs & inputs; }
static inline bool gives(operation op, result r) { return signatures[op].results[r].name; }
static inline bool is_gradient(operation op, result r) {
    return gives(op, r) && takes(op, ACTION) && r != VALUE;
}

/* The arguments as the library gets them. Each operation uses those that it has. */
typedef struct call {
    operation op;
    bool f32, row_form; /* the row form takes batch->cols as n, and *action */
    const softmax_policy *policy;
    double min_prob, max_prob;
    const void *x;
    const softmax_batch *batch;
    const int32_t *action;
    const softmax_rng *rng;
    void *out[RESULTS];
} call;

softmax_status invoke(const call *c);

#endif
