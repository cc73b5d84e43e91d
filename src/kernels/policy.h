/* compute and irreducible_noise. */
#ifndef SOFTMAX_KERNELS_POLICY_H
#define SOFTMAX_KERNELS_POLICY_H

#include "terms.h"

/* With the low part of the inverse, an option that has all the weight gets exactly 1. */
INLINE tally share_of_total(const state *s, spot at) {
    vec value = output(at);
    if (!(at.flags & NOISY)) {
        return (tally){.result = mul_add(value, s->inverse.high, value * s->inverse.low)};
    }
    vec p = mul_add(value, s->inverse.high, mul_add(value, s->inverse.low, s->lapse));
    return (tally){.result = where(equal_words(bits_of(value), bits_of(splat((real)-0.0))), zeros(),
                                   p * (1 / LIFT))};
}
SWEEP(normalise, share_of_total, STORE | STORED | UNROLL)
SWEEP(normalise_with_noise, share_of_total, STORE | STORED | NOISY | UNROLL)

INLINE void compute(tile *t, state *s) {
    s->inverse = ratio(splat(1), store_terms(t, s, false).sum);
    normalise(t, s);
}

INLINE pair noisy_inverse(const state *s, vec total) {
    pair inverse = ratio(s->keep * LIFT, total);
    return (pair){inverse.high, inverse.low * (1 / LIFT)};
}

INLINE vec lifted_lapse(const state *s, vec offered) { return lifted_xi(s) / offered; }

INLINE void irreducible_noise(tile *t, state *s) {
    tally total = store_terms(t, s, true);
    s->inverse = noisy_inverse(s, total.sum);
    s->lapse = lifted_lapse(s, to_real(total.count));
    normalise_with_noise(t, s);
}

#endif
