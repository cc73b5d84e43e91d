/* q[j] = c[j] / sum_k c[k], where c[j] = clamp(s[j], min_prob, max_prob) */
#ifndef SOFTMAX_OPS_CATEGORICAL_H
#define SOFTMAX_OPS_CATEGORICAL_H

#include "../passes/bounds.h"

INLINE void categorical(tile *t, const policy *p) {
    terms e;
    find_peak(t, p, 0, &e);
    vec total = find_total(t, &e, !needs_boost(t));
    check_total(t, total, 0);
    bounds b = bounds_of(t, total);
    if (RARELY(needs_boost(t))) {
        EACH_OPTION_SELDOM(at, t, (NULL), { keep(at, 0, boosted_term(at, &e, &b)); });
    }

    TALLY(sum, SUMS);
    EACH_OPTION(at, t, (&sum), { add(at, &sum, clamped(at, &b, kept(at, 0))); });
    divisor inverse = divisor_of(t, sum.value);
    EACH_OPTION(at, t, (NULL),
                { output(at, 0, share_of(at, clamped(at, &b, kept(at, 0)), inverse)); });
}

#endif
