/* What each operation should give, worked out from its definition in wider arithmetic. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "bounds.h"
#include "validity.h"

#include <float.h>

/* Exact values are held as long double, which must have more range and digits than double. */
#define REFERENCE_IS_USABLE (LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP > DBL_MAX_EXP)

typedef struct exact {
    long double value;
    long double ulp;   /* the unit of error; 0 if the value must be met exactly */
    long double slack; /* the absolute error that underflow excuses */
} exact;

/* Options with equal values are of one kind and are worked out once, which makes long rows quick.
 */
typedef struct truth {
    softmax_status status;
    uint32_t *kind_of; /* by option */
    exact *each;   /* by kind; for a draw the probabilities, and for top their logarithms, uncut */
    exact *second; /* by kind: EACH_Y, or for act the log-probabilities */
    exact single[RESULTS];
    uint32_t *ranked;    /* under a cut, the options on offer by rank */
    size_t fewest, most; /* that may survive it */
    double flushed;      /* an absolute error allowed in every result; see form */
} truth;

/* For the first row of p. */
truth truth_of(const problem *p);
void free_truth(truth *t);

static inline exact exactly(long double value) { return (exact){.value = value}; }

static inline long double chance_of(const truth *t, size_t option) {
    return t->each[t->kind_of[option]].value;
}

/* The size under which a value may be off by that much. */
static inline long double underflow_limit(bool f32) {
    return UNDERFLOW_FACTOR * (long double)(f32 ? FLT_MIN : DBL_MIN);
}

#endif
