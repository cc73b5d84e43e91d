/* p[j] = (1 - xi) s[j] + xi / m */
#ifndef SOFTMAX_OPS_IRREDUCIBLE_NOISE_H
#define SOFTMAX_OPS_IRREDUCIBLE_NOISE_H

#include "../passes/terms.h"

typedef struct census {
    vec total, offered;
} census;

/* NaN for an option that is not on offer, which is lowered to 0. */
INLINE vec marked(const cursor *at, vec term) {
    return where(on_offer(input(at, 0)), term, splat(NAN));
}

INLINE census take_census(const tile *t, const terms *e) {
    bool keeps = !is_crowded(t);
    TALLY(total, SUMS);
    TALLY(offered, COUNTS);
    EACH_OPTION_AFTER(at, t, (&total, &offered), UNROLL, power, exponent_at, e, 0, {
        vec term = exp2_of(power);
        look_ahead(at, 0);
        add(at, &total, term);
        count(at, &offered, on_offer(input(at, 0)));
        if (keeps) {
            keep(at, 0, marked(at, term));
        }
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
    vec high = rounded(inverse.high * p->keep);
    vec low = mul_add(inverse.low, p->keep, exact_mul_add(inverse.high, p->keep, -high));
    vec lapse = raised_xi(p) * two_to(LIFT - HEADROOM) / c.offered;
    EACH_OPTION(at, t, (NULL), {
        vec term = in_crowded_tile(at) ? marked(at, term_at(at, &e, input(at, 0))) : kept(at, 0);
        vec least = mul_add(term, of_row(at, low), of_row(at, lapse));
        output(at, 0, lowered(mul_add(term, of_row(at, high), least)));
    });
}

#endif
