/* The numbers that softmax.h promises. */
#ifndef TESTS_BOUNDS_H
#define TESTS_BOUNDS_H

enum {
    PROBABILITY_ULP = 8,
    LOGARITHM_ULP = 16,      /* log-probabilities, likelihoods and entropy */
    SUM_OF_TERMS_ULP = 16,   /* logsumexp and gradients, in ULP of their terms' magnitudes */
    UNDERFLOW_FACTOR = 1024, /* a value under this many smallest normals may be off by that much */
    STACK_BYTES = 8192,
};

#endif
