/* What each operation should give, worked out from its definition in wider arithmetic. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "problem.h"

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
    exact *each;       /* by kind; for a draw, its probabilities */
    exact single[RESULTS];
    double flushed; /* an absolute error allowed in every result; see form */
} truth;

/* For the first row of p. */
truth truth_of(const problem *p);
void free_truth(truth *t);

static inline const exact *exact_at(const truth *t, result r, size_t option) {
    return r == EACH ? &t->each[t->kind_of[option]] : &t->single[r];
}

/* The status that the first row of p deserves. */
softmax_status status_of(const problem *p);

/* The size under which a value may be off by that much. */
long double underflow_limit(bool f32);

#endif
