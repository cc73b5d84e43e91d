/* The check that operations on weights share. */
#ifndef SOFTMAX_PASSES_WEIGHTS_H
#define SOFTMAX_PASSES_WEIGHTS_H

#include "policy.h"

INLINE vec weight_or_infinity(vec weight) {
    return where(at_most(zeros(), weight), weight, splat(INFINITY));
}

INLINE vec find_largest_weight(tile *t) {
    TALLY(largest, MAXIMA);
    EACH_OPTION(at, t, (&largest), {
        look_ahead(at, 0);
        add(at, &largest, weight_or_infinity(input(at, 0)));
    });
    reject(t, rows_in(t, equal(largest.value, splat(INFINITY))), SOFTMAX_BAD_WEIGHT);
    reject(t, rows_in(t, equal(largest.value, zeros())), SOFTMAX_ZERO_WEIGHTS);
    return largest.value;
}

/* A power of two that brings a tiny largest weight, and all that count beside it, into range. */
INLINE vec lift_for(vec largest) {
    return where(below(largest, splat((real)0x1p-40)), splat(two_to(MAX_POWER - 20)), splat(1));
}

#endif
