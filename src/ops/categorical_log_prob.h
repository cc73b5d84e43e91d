/* log q[a] for the category a. A class is free where the clamp leaves it alone. With C the sum of
 * the clamped s, U that of s over the free classes and V that over the others:
 *   d_logits[j] = [a is free] ([j = a] - s[j]) + s[j] (j is free ? -V : U) / C */
#ifndef SOFTMAX_OPS_CATEGORICAL_LOG_PROB_H
#define SOFTMAX_OPS_CATEGORICAL_LOG_PROB_H

#include "../passes/bounds.h"
#include "../passes/trial.h"

/* The term as it is, and boosted. */
INLINE pair both_terms(const cursor *at, const terms *e, const bounds *b) {
    vec term = term_again(at, e, 0);
    return (pair){term, RARELY(b->boosts) ? boosted_term(at, e, b) : term};
}

INLINE void categorical_log_prob(tile *t, const policy *p) {
    trial given = read_trial(t);
    terms e;
    find_peak(t, p, 0, &e);
    partition z = find_partition(t, &e, has_room(t, 0));
    check_trial(t, given, z.total);
    bounds b = bounds_of(t, z.total);

    TALLY(others, SUMS);
    TALLY(free, SUMS);
    TALLY(held, SUMS);
    EACH_OPTION_COMPACT(at, t, (&others, &free, &held), {
        pair term = both_terms(at, &e, &b);
        vec c = clamped(at, &b, term.low);
        add(at, &others, where(is_action(at, given), zeros(), c));
        add(at, &free, only(equal(c, term.low), c));
        add(at, &held, where(equal(c, term.low), zeros(), term.high));
    });

    /* The category's own term is clamped at its own power, which may be far under real's. */
    unbounded least = as_unbounded(t->job->min_prob), most = as_unbounded(t->job->max_prob);
    exponent exact = exponent_of(AS_IS, &e, given.score, true);
    vec power = smaller(larger(power_under_peak(exact), least.power), most.power);
    vec unclamped = exp2_shifted(exact, -power);
    vec low = scaled(least.fraction, least.power - power) * z.total;
    vec high = scaled(most.fraction, smaller(most.power - power, splat(32))) * z.total;
    vec own = smaller(larger(unclamped, low), high),
        in_range = rounded(scaled(own, power + b.boost));
    vec total = others.value + in_range;

    /* Past the reach of that too, log s[a] = (x[a] - x[peak]) + log s[peak]. */
    mask far = equal(own, zeros()), tiny = below(in_range, splat(1));
    vec part = where(far, z.top, where(tiny, own, in_range));
    vec log_part = log_ratio(part, total, where(tiny, part - total, -others.value),
                             only(tiny, where(far, b.boost, power + b.boost)));
    vec value = plus_gap(AS_IS, &e, only(far, half_gap(AS_IS, &e, given.score)), log_part);
    put_values(t, t->job->value[0], where(given.missed, zeros(), value));

    if (t->out[0]) {
        mask counts = (on_offer(given.score) | negated(far)) & negated(given.missed);
        vec passes = only(equal(own, unclamped), splat(1));
        vec inverse = two_to(LIFT) / z.total;
        vec not_own =
            other_terms(z, equal(given.score, e.peak), term_beside_total(unclamped, power));
        vec own_slope = passes * (not_own * inverse);
        /* These two share the lift, as either may be tiny. */
        vec held_share = held.value / (z.total * two_to(-HEADROOM));
        vec per_clamped = two_to(LIFT - HEADROOM) / total, free_share = free.value / total;
        EACH_OPTION_COMPACT(at, t, (NULL), {
            pair term = both_terms(at, &e, &b);
            vec c = clamped(at, &b, term.low), s = term.high * of_row(at, inverse);
            vec direct =
                where(is_action(at, given), of_row(at, own_slope), s * of_row(at, -passes));
            mask is_free = equal(c, term.low);
            vec slope =
                mul_add(where(is_free, c * of_row(at, per_clamped), s),
                        where(is_free, of_row(at, -held_share), of_row(at, free_share)), direct);
            output(at, 0, only(holds(at, counts), lowered_with_sign(slope)));
        });
    }
}

#endif
