/* Runs any operation: R's values in, the library's batch function, R's values out. */
#ifndef SOFTMAX_R_CALL_H
#define SOFTMAX_R_CALL_H

#include "r_results.h"

typedef struct operation {
    const argument *arguments;
    result results[MOST_RESULTS];
    softmax_status (*run)(const arguments *a, const block *b, const softmax_rng *rng,
                          void *const *out);
    bool draws;
} operation;

/* values is a pairlist, in the order of op->arguments. */
SEXP call_operation(const operation *op, SEXP values);

#endif
