/* q[j] = c[j] / sum_k c[k], where c[j] = clamp(s[j], min_prob, max_prob) */
#ifndef SOFTMAX_OPS_CATEGORICAL_H
#define SOFTMAX_OPS_CATEGORICAL_H

#include "../passes/bounds.h"
#include "../passes/partition.h"

/* For a max_prob of 1. */
INLINE vec sum_raised(const tile *t, const bounds *b) {
    TALLY(sum, SUMS);
    EACH_OPTION(at, t, (&sum), { add(at, &sum, larger(kept(at, 0), of_row(at, b->low))); });
    return sum.value;
}

/* Counts the terms that reach the upper bound, as summing them would add to the total's error. */
INLINE vec sum_clamped(const tile *t, const bounds *b) {
    TALLY(sum, SUMS);
    TALLY(capped, COUNTS);
    EACH_OPTION_COMPACT(at, t, (&sum, &capped), {
        vec c = larger(kept(at, 0), of_row(at, b->low));
        mask under = below(c, of_row(at, b->high));
        add(at, &sum, only(under, c));
        count(at, &capped, negated(under));
    });
    return mul_add(to_real(bits_of(capped.value)), b->high, sum.value);
}

INLINE void categorical(tile *t, const policy *p) {
    terms e;
    find_peak(t, p, 0, &e);
    /* More accurate than find_total, which leaves room for the error of a second sum. */
    vec total = find_partition(t, &e, !needs_boost(t)).total;
    check_total(t, total, 0);
    bounds b = bounds_of(t, total);
    if (RARELY(b.boosts)) {
        EACH_OPTION_SELDOM(at, t, (NULL), { keep(at, 0, boosted_term(at, &e, &b)); });
    }
    bool caps = double_bits(t->job->max_prob) != double_bits(1);
    divisor inverse = divisor_of(t, caps ? sum_clamped(t, &b) : sum_raised(t, &b));
    EACH_OPTION(at, t, (NULL),
                { output(at, 0, share_of(at, clamped(at, &b, kept(at, 0)), inverse)); });
}

#endif
