/* p[j] = (1 - xi) s[j] + xi / m */
#ifndef SOFTMAX_OPS_IRREDUCIBLE_NOISE_H
#define SOFTMAX_OPS_IRREDUCIBLE_NOISE_H

#include "../passes/terms.h"

/* Keeps the terms, with NaN for the options that are not on offer. Gives their sum and m. */
INLINE pair sum_and_count(const tile *t, const terms *e) {
    TALLY(total, SUMS);
    TALLY(offered, COUNTS);
    EACH_OPTION_AFTER(at, t, (&total, &offered), UNROLL, power, exponent_at, e, 0, {
        vec x = input(at, 0), term = exp2_of(power);
        look_ahead(at, 0);
        add(at, &total, term);
        count(at, &offered, on_offer(x));
        keep(at, 0, where(on_offer(x), term, splat(NAN)));
    });
    return (pair){total.value, to_real(bits_of(offered.value))};
}

OUTLINE void note_sums_and_counts(const block *restrict b) {
    EACH_TILE(t, p, b) {
        terms e;
        find_peak(t, p, 0, &e);
        pair found = sum_and_count(t, &e);
        notes_of(t)->sum = found.high, notes_of(t)->top = found.low;
    }
}

INLINE void irreducible_noise(tile *t, const policy *p) {
    terms e;
    find_peak(t, p, 0, &e);
    if (leads_block(t)) {
        note_sums_and_counts(t->leads);
    }
    pair found = takes_notes(t) ? (pair){notes_of(t)->sum, notes_of(t)->top} : sum_and_count(t, &e);
    check_total(t, found.high, 0);
    pair inverse = reciprocal(found.high, LIFT);
    vec high = inverse.high * p->keep, low = inverse.low * p->keep;
    vec lapse = raised_xi(p) * two_to(LIFT - HEADROOM) / found.low;
    EACH_OPTION(at, t, (NULL), {
        vec term = kept(at, 0), least = mul_add(term, of_row(at, low), of_row(at, lapse));
        output(at, 0, lowered(mul_add(term, of_row(at, high), least)));
    });
}

#endif
