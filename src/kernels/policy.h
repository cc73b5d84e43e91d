/* compute and irreducible_noise. */
#ifndef SOFTMAX_KERNELS_POLICY_H
#define SOFTMAX_KERNELS_POLICY_H

#include "terms.h"

INLINE tally share_of_total(const state *s, spot at) {
    vec value = output(at);
    vec p = times_reciprocal(value, s->inverse);
    if (at.flags & NOISY) {
        mask masked = equal_words(bits_of(value), bits_of(splat((real)-0.0)));
        p = where(masked, zeros(), mul_add(p, s->keep, s->lapse));
    }
    return (tally){.result = p};
}
SWEEP(normalise, share_of_total, STORE | UNROLL)
SWEEP(normalise_with_noise, share_of_total, STORE | NOISY)

INLINE void compute(tile *t, state *s) {
    s->inverse = reciprocal(store_terms(t, s, false).sum);
    normalise(t, s);
}

INLINE void irreducible_noise(tile *t, state *s) {
    tally total = store_terms(t, s, true);
    s->inverse = reciprocal(total.sum);
    s->lapse = scaled(s->xi.fraction, s->xi.power, zeros()) / to_real(total.count);
    normalise_with_noise(t, s);
}

#endif
