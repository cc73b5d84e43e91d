/* Rows reach the library a block at a time, so that what has to be converted stays in the cache. */
#ifndef SOFTMAX_R_BLOCK_H
#define SOFTMAX_R_BLOCK_H

#include "r_arguments.h"

typedef struct block {
    size_t first, capacity; /* in rows */
    softmax_batch batch;
    const double *x, *y;
    double *x_copy, *y_copy; /* NULL where the inputs are read in place */
    double *log_prob_weight, *entropy_weight;
    int32_t *action;
    softmax_policy *policy, one_policy;
} block;

size_t rows_per_block(const arguments *a);

/* spare is NULL, or a result of x's shape, which the library may then compute in place. */
void allocate_block(block *b, const arguments *a, double *spare);

void fill_block(block *b, const arguments *a, size_t first);

#endif
