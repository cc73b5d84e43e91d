/* Covers arrays of any number of dimensions with calls of a batch function. Needs no Python. */
#ifndef SOFTMAX_PYTHON_WALK_H
#define SOFTMAX_PYTHON_WALK_H

#include "operand.h"

#include <math.h>

enum { MAX_OPERANDS = MAX_ARGUMENTS, OUT_OF_MEMORY = -1 };

typedef struct job {
    caller *function;
    double min_prob, max_prob;
    softmax_cut cut;
    softmax_rng rng; /* unless there is a UNIFORM operand */
    ptrdiff_t rows;
    const operand *x;    /* the first input with a value per option */
    const operand *mark; /* the first result, which shows a bad row as NaN or -1 */
    const operand *beta, *xi;
    int count;
    operand operands[MAX_OPERANDS];
} job;

typedef struct outcome {
    int status;    /* a softmax_status, or OUT_OF_MEMORY */
    ptrdiff_t row; /* the first bad row, or -1 if no row is to blame */
} outcome;

static inline softmax_status check_policy(softmax_policy policy) {
    return !isfinite(policy.beta)             ? SOFTMAX_BAD_BETA
           : policy.xi >= 0 && policy.xi <= 1 ? SOFTMAX_OK
                                              : SOFTMAX_BAD_XI;
}

static inline bool blames_a_row(int status) {
    return status == SOFTMAX_BAD_BETA || status == SOFTMAX_BAD_XI ||
           (status >= SOFTMAX_BAD_SCORE && status <= SOFTMAX_BAD_GRADIENT);
}

/* A softmax_rng's function, whose state is a pointer that it moves through an array of uniforms. */
double replay_uniform(void *cursor);

/* Computes rows [first, last). A bad beta or xi makes bad rows, even if it is the only one. */
outcome walk(const job *j, ptrdiff_t first, ptrdiff_t last);

#endif
