/* The results of one call: R's vectors, named after the input and counting from 1. */
#ifndef SOFTMAX_R_RESULTS_H
#define SOFTMAX_R_RESULTS_H

#include "r_block.h"

typedef enum result_shape {
    PER_OPTION,
    PER_ROW,
    INDEX,
    COUNT,
    /* These two have a value per rank, and follow a COUNT. */
    RANKED_INDEX,
    RANKED_VALUE
} result_shape;

typedef struct result {
    const char *name;
    result_shape shape;
    bool is_gradient; /* given only on request; these come last */
} result;

enum { MOST_RESULTS = 4 };

typedef struct results {
    const result *kinds;
    int count;
    size_t ranks;
    SEXP values[MOST_RESULTS];
    void *out[MOST_RESULTS]; /* where the library writes the block; NULL if not wanted */
    double *per_option;      /* one such result, if there is any */
} results;

/* Leaves r->count values on R's protection stack. */
void allocate_results(results *r, const result *kinds, const arguments *a);

/* Points r->out at the rows from `first`. */
void aim_results(results *r, size_t first);

/* The first row of the block that the library marked as bad. */
size_t first_bad_row(const results *r, const block *b);

/* Turns what the library wrote for the block into R's form. */
void collect_results(const results *r, const block *b, const table *x);

/* The only result, or a named list of several. */
SEXP finish_results(const results *r, const table *x);

#endif
