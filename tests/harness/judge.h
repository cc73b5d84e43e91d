/* Measures how far an answer is from the truth. */
#ifndef TESTS_JUDGE_H
#define TESTS_JUDGE_H

#include "reference.h"

typedef struct miss {
    double ulp; /* infinite for a wrong index, NaN or exact value */
    size_t option;
    double got;
    long double want;
} miss;

double ulp_error(double got, const exact *want, bool f32);

/* Value j of a result that is neither a draw nor a count, given the options that `got` names. */
exact exact_at(const problem *p, const truth *t, const answer *got, result r, size_t j);

/* The worst value of one result, for the first row of p and of `got`. */
miss worst_miss(const problem *p, const truth *t, const answer *got, result r);

#endif
