/* p[j] = (1 - xi) s[j] + xi / m */
#ifndef SOFTMAX_OPS_IRREDUCIBLE_NOISE_H
#define SOFTMAX_OPS_IRREDUCIBLE_NOISE_H

#include "../passes/terms.h"

typedef struct census {
    vec total, offered;
} census;

/* Keeps the terms, with NaN for the options that are not on offer, which is lowered to 0. */
INLINE census take_census(const tile *t, const terms *e) {
    TALLY(total, SUMS);
    TALLY(offered, COUNTS);
    EACH_OPTION_AFTER(at, t, (&total, &offered), UNROLL, power, exponent_at, e, 0, {
        vec x = input(at, 0), term = exp2_of(power);
        look_ahead(at, 0);
        add(at, &total, term);
        count(at, &offered, on_offer(x));
        keep(at, 0, where(on_offer(x), term, splat(NAN)));
    });
    return (census){total.value, to_real(bits_of(offered.value))};
}

OUTLINE void note_censuses(const block *restrict b) {
    EACH_TILE(t, p, b) {
        terms e;
        find_peak(t, p, 0, &e);
        census c = take_census(t, &e);
        notes_of(t)->sum = c.total, notes_of(t)->offered = c.offered;
    }
}

INLINE void irreducible_noise(tile *t, const policy *p) {
    terms e;
    find_peak(t, p, 0, &e);
    if (leads_block(t)) {
        note_censuses(t->leads);
    }
    census c =
        takes_notes(t) ? (census){notes_of(t)->sum, notes_of(t)->offered} : take_census(t, &e);
    check_total(t, c.total, 0);
    pair inverse = reciprocal(c.total, LIFT);
    vec high = inverse.high * p->keep, low = inverse.low * p->keep;
    vec lapse = raised_xi(p) * two_to(LIFT - HEADROOM) / c.offered;
    EACH_OPTION(at, t, (NULL), {
        vec term = kept(at, 0), least = mul_add(term, of_row(at, low), of_row(at, lapse));
        output(at, 0, lowered(mul_add(term, of_row(at, high), least)));
    });
}

#endif
