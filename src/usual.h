/* The policies that a precision holds without scaling. */
#ifndef SOFTMAX_USUAL_H
#define SOFTMAX_USUAL_H

#include "job.h"
#include "simd/real.h"

/* Any other valid policy takes a slower way, and never the kernel for one short row. */
#define LEAST_USUAL_BETA 0x1p-40
#define MOST_USUAL_BETA (REAL_BITS == 32 ? 0x1p93 : 0x1p122)
#define LEAST_USUAL_XI 0x1p-50

INLINE bool is_usual(softmax_policy given) {
    return (is_between(LEAST_USUAL_BETA, unsigned_part(given.beta), MOST_USUAL_BETA) ||
            is_zero(given.beta)) &&
           (is_zero(given.xi) || is_between(LEAST_USUAL_XI, given.xi, 1));
}

#endif
