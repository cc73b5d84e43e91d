/* p[j] = (1 - xi) s[j] + xi / m */
#ifndef SOFTMAX_OPS_IRREDUCIBLE_NOISE_H
#define SOFTMAX_OPS_IRREDUCIBLE_NOISE_H

#include "../passes/terms.h"

INLINE void irreducible_noise(tile *t, const policy *p) {
    terms e;
    find_peak(t, p, 0, &e);
    TALLY(total, SUMS);
    TALLY(offered, COUNTS);
    EACH_OPTION(at, t, (&total, &offered), {
        vec x = input(at, 0), term = term_at(at, &e, x);
        look_ahead(at, 0);
        add(at, &total, term);
        count(at, &offered, on_offer(x));
        keep(at, 0, where(on_offer(x), term, splat(NAN))); /* which is lowered to 0 */
    });
    check_total(t, total.value, 0);

    pair inverse = reciprocal(total.value, LIFT);
    vec high = inverse.high * p->keep, low = inverse.low * p->keep;
    vec lapse = p->lapse * two_to(LIFT - HEADROOM) / to_real(bits_of(offered.value));
    EACH_OPTION(at, t, (NULL), {
        vec term = kept(at, 0), least = mul_add(term, of_row(at, low), of_row(at, lapse));
        output(at, 0, lowered(mul_add(term, of_row(at, high), least)));
    });
}

#endif
