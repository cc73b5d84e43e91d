/* The operations as data, and one way to call any of their forms. */
#ifndef TESTS_INVOKE_H
#define TESTS_INVOKE_H

#include "operation_list.h"

#include <softmax.h>
#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef enum result {
    /* One value per option. */
    EACH,
    EACH_Y,
    /* One per row. INDEX is also the count that top gives. */
    VALUE,
    NATS,
    D_BETA,
    D_XI,
    INDEX,
    /* One per option that survives a cut. */
    IDS,
    LISTED,
    RESULTS
} result;

typedef enum input {
    POLICY = 1 << 0,
    BETA = 1 << 1,
    BOUNDS = 1 << 2,
    WEIGHTS = 1 << 3, /* x holds weights and not scores */
    ACTION = 1 << 4,
    RNG = 1 << 5,
    CUT = 1 << 6,
    SECOND = 1 << 7, /* y, laid out as x is */
    LOSS_WEIGHTS = 1 << 8,
} input;

typedef struct signature {
    unsigned inputs;
    struct {
        const char *name; /* NULL if the operation has no such result */
        int bound;        /* in ULP */
        bool optional;    /* its pointer may be NULL */
    } results[RESULTS];
} signature;

extern const signature signatures[OPERATIONS];

static inline bool takes(operation op, unsigned inputs) { return signatures[op].inputs & inputs; }
static inline bool gives(operation op, result r) { return signatures[op].results[r].name; }
static inline bool is_optional(operation op, result r) {
    return signatures[op].results[r].optional;
}
static inline bool is_per_option(result r) { return r == EACH || r == EACH_Y; }
static inline bool is_ranked(result r) { return r == IDS || r == LISTED; }
static inline bool is_integer(result r) { return r == INDEX || r == IDS; }

/* The arguments as the library gets them. Each operation uses those that it has. */
typedef struct call {
    operation op;
    bool f32, row_form; /* the row form takes batch->cols as n, and the first action and weights */
    const softmax_policy *policy;
    double min_prob, max_prob;
    const softmax_cut *cut;
    const void *x, *y;
    const softmax_batch *batch;
    const int32_t *action;
    const void *log_prob_weight, *entropy_weight;
    const softmax_rng *rng;
    void *out[RESULTS];
} call;

softmax_status invoke(const call *c);

#endif
