/* One row written out with its results. These come from the definitions, by hand or in mpmath at
 * 2,400 bits, so they test the reference as well as the library. */
#ifndef TESTS_EXAMPLE_H
#define TESTS_EXAMPLE_H

#include "check.h"

typedef struct list {
    size_t count;
    const double *values;
} list;

#define LIST(...)                                                                                  \
    {                                                                                              \
        COUNT(((const double[]){__VA_ARGS__})), (const double[]) { __VA_ARGS__ }                   \
    }

typedef struct example {
    operation op;
    double beta, xi, min_prob, max_prob, u, log_prob_weight, entropy_weight;
    softmax_cut cut; /* a top_p left at 0 stands for 1 */
    int32_t action;
    list x, y; /* y defaults to zeros */
    size_t n;  /* if set, the last value of each list is repeated up to this length */
    softmax_status status;
    list each, each_y, value, nats, d_beta, d_xi, index, ids, listed;
} example;

/* Tries the row alone and in batches, in each layout that has a path of its own. */
void check_example(const example *e);

#define EXPECT(...) check_example(&(example){__VA_ARGS__})

#endif
