/* An index drawn in proportion to the weights. */
#ifndef SOFTMAX_OPS_SAMPLE_H
#define SOFTMAX_OPS_SAMPLE_H

#include "../passes/weights.h"
#include "../walk/draw.h"

/* Floats are summed in double, which has room for any of them. */
INLINE vec summable_weight(const cursor *at, const void *scale, vec weight) {
    return REAL_BITS == 32 ? weight : weight * of_row(at, *(const vec *)scale);
}

INLINE void sample(tile *t, const policy *unused) {
    (void)unused;
    vec largest = find_largest_weight(t);
    mask may_overflow = below(splat(two_to(MAX_POWER - 33)), largest);
    vec scale = where(may_overflow, splat((real)0x1p-33), lift_for(largest));
    check_uniforms(t);
    put_indexes(t, t->job->index, draw(t, summable_weight, &scale));
}

#endif
