/* The arguments of one call, as R gave them. */
#ifndef SOFTMAX_R_ARGUMENTS_H
#define SOFTMAX_R_ARGUMENTS_H

#include "r_table.h"

#include <softmax.h>

/* An operation's first argument is one of the first four. */
typedef enum argument {
    ARG_X,
    ARG_LOGITS,
    ARG_WEIGHTS,
    ARG_PROBS,
    ARG_Y,
    ARG_D_PROBS,
    ARG_ACTION,
    ARG_CATEGORY,
    ARG_BETA,
    ARG_ONE_BETA,
    ARG_XI,
    ARG_LOG_PROB_WEIGHT,
    ARG_ENTROPY_WEIGHT,
    ARG_MIN_PROB,
    ARG_MAX_PROB,
    ARG_TOP_K,
    ARG_TOP_P,
    ARG_MIN_P,
    ARG_BEFORE_BETA,
    ARG_GRADIENT
} argument;

/* One value for all rows (a stride of 0), or one for each. The name is NULL if it was not given. */
typedef struct per_row {
    const char *name;
    numbers values;
    size_t stride;
} per_row;

typedef struct arguments {
    table x, y;
    per_row action, beta, xi, log_prob_weight, entropy_weight;
    double one_beta, min_prob, max_prob;
    softmax_cut cut;
    bool gradient;
    int protected_count; /* what reading left on R's protection stack */
} arguments;

void read_argument(arguments *a, argument which, SEXP value);

#endif
