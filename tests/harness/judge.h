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

/* The worst of the values `got` for one result of the first row of p. */
miss worst_miss(const problem *p, const truth *t, result r, const double *got);

#endif
