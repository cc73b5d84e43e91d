/* The clamp of the categorical. Terms are clamped between the bounds times their total, which saves
 * dividing twice. */
#ifndef SOFTMAX_PASSES_BOUNDS_H
#define SOFTMAX_PASSES_BOUNDS_H

#include "terms.h"

/* Under a tiny max_prob, terms that underflow would count. Terms and bounds are then multiplied by
 * 2^boost, which is about 1 / max_prob. */
typedef struct bounds {
    vec low, high, boost;
    bool boosts;
} bounds;

INLINE bool needs_boost(const tile *t) { return !is_between(0x1p-20, t->job->max_prob, 1); }

INLINE bounds bounds_of(const tile *t, vec total) {
    const double headroom = BY_PRECISION(0x1p56, 0x1p512);
    vec low = splat((real)(t->job->min_prob * headroom)), high = splat((real)t->job->max_prob);
    vec boost = zeros();
    if (RARELY(needs_boost(t))) {
        unbounded least = as_unbounded(t->job->min_prob), most = as_unbounded(t->job->max_prob);
        boost = -most.power;
        low = scaled(least.fraction, least.power + boost + HEADROOM);
        high = most.fraction;
    }
    return (bounds){low * (total * two_to(-HEADROOM)), high * total, boost, needs_boost(t)};
}

INLINE vec clamped(const cursor *at, const bounds *b, vec term) {
    return smaller(larger(term, of_row(at, b->low)), of_row(at, b->high));
}

INLINE vec boosted_term(const cursor *at, const terms *e, const bounds *b) {
    return exp2_shifted(exponent_of(at->view, e, input(at, 0), true), of_row(at, b->boost));
}

#endif
