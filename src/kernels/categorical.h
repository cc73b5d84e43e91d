/* categorical and categorical_log_prob. Terms are clamped between min_prob and max_prob times their
 * total, which saves dividing twice. */
#ifndef SOFTMAX_KERNELS_CATEGORICAL_H
#define SOFTMAX_KERNELS_CATEGORICAL_H

#include "likelihood.h"
#include "policy.h"

/* Under a small max_prob, terms that underflow would count. Terms and bounds are then multiplied by
 * 2^boost, about 1 / max_prob. */
INLINE bool needs_boost(const softmax_job *job) { return job->max_prob < 0x1p-9; }

INLINE pair bounds_of(double low, double high, vec total) {
    return (pair){(real)high * total, (real)low * total};
}

INLINE void set_bounds(const tile *t, state *s, vec total) {
    double low = t->job->min_prob, high = t->job->max_prob;
    int power = 0;
    if (RARELY(needs_boost(t->job))) {
        /* 2^-power may be past the largest double, so it is applied in two steps. */
        high *= 0x1p64;
        power = (int)(double_bits(high) >> 52) - 1022;
        double unit = double_from_bits((uint64_t)(1023 - power) << 52);
        high *= unit;
        low = low * 0x1p64 * unit;
        power -= 64;
    }
    s->bounds = bounds_of(low, high, total);
    s->boost = splat((real)-power);
}

INLINE vec clamped(const state *s, vec value) {
    return smaller(larger(value, s->bounds.low), s->bounds.high);
}

/* With STORED, the term is in the output already and the boost is 0. */
INLINE vec boosted_term(const state *s, spot at) {
    if (at.flags & STORED) {
        return output(at);
    }
    vec x = input(at);
    exponent e = exponent_of(s, x, s->offset + s->boost, at.flags);
    e.biased = smaller(e.biased, splat(POWER_BIAS + MAX_POWER - 1)); /* still far over the bound */
    return term_of(e, x, at.flags);
}

INLINE vec unboosted_term(const state *s, spot at) {
    return at.flags & STORED ? output(at) : term(s, input(at), at.flags);
}

INLINE tally clamped_term(const state *s, spot at) {
    vec value = clamped(s, boosted_term(s, at));
    return (tally){.result = value, .sum = value};
}
SWEEP(clamp_stored, clamped_term, SUM | STORE | STORED | UNROLL)
SWEEP(clamp_afresh, clamped_term, SUM | STORE | GENERAL)

INLINE void categorical(tile *t, state *s) {
    if (RARELY(needs_boost(t->job))) {
        (void)find_peak(t, s, false);
        vec total = find_partition(t, s, false).total;
        check_total(t, total, 0);
        set_bounds(t, s, total);
        s->inverse = ratio(splat(1), clamp_afresh(t, s).sum);
    } else {
        set_bounds(t, s, store_terms(t, s, false).sum);
        s->inverse = ratio(splat(1), clamp_stored(t, s).sum);
    }
    normalise(t, s);
}

INLINE tally clamped_but_action(const state *s, spot at) {
    return (tally){.sum = where(is_action(s, at), zeros(), clamped(s, boosted_term(s, at)))};
}
SWEEP(sum_others_stored, clamped_but_action, SUM | STORED | UNROLL)
TERM_SWEEP(sum_others_afresh, clamped_but_action, SUM)

INLINE mask is_free(const state *s, vec value) { return equal(clamped(s, value), value); }

INLINE tally free_and_clamped(const state *s, spot at) {
    vec value = boosted_term(s, at);
    mask free = is_free(s, value);
    return (tally){.sum = only(free, value), .extra = where(free, zeros(), unboosted_term(s, at))};
}
SWEEP(sum_sides_stored, free_and_clamped, SUM | EXTRA_SUM | STORED | UNROLL)
SWEEP(sum_sides_afresh, free_and_clamped, SUM | EXTRA_SUM | GENERAL)

/* With C the clamped total, U the sum of s over the free classes and V that over the others:
 *   d_logits[j] = [a is free] ([j = a] - s[j]) + s[j] (j is free ? -V : U) / C */
INLINE tally logit_gradient(const state *s, spot at) {
    vec value = boosted_term(s, at), share = unboosted_term(s, at) * s->per_term;
    vec direct = where(is_action(s, at), s->own_slope, -share) * s->slope;
    vec renormalised = where(is_free(s, value), -(value * s->per_clamped) * s->clamped_share,
                             share * s->free_share);
    return as_gradient(s, direct + renormalised);
}
SWEEP(write_logit_gradients_stored, logit_gradient, STORE | STORED)
SWEEP(write_logit_gradients_afresh, logit_gradient, STORE | GENERAL)

INLINE void categorical_log_prob(tile *t, state *s) {
    trials given = read_actions(t, s);
    (void)find_peak(t, s, false);
    bool stored = !needs_boost(t->job) && (t->writes || is_copied(t));
    partition z = find_partition(t, s, stored);
    check_trials(t, given, z.total);
    set_bounds(t, s, z.total);
    vec others = (stored ? sum_others_stored(t, s) : sum_others_afresh(t, s)).sum;

    unbounded e = chosen_term(t, s, given);
    vec unclamped = scaled(e.fraction, e.power + s->boost + HEADROOM);
    vec own = clamped(s, unclamped), total = others + own;

    /* The lower clamp again, for a term or a min_prob that underflows. */
    real fraction, power;
    split_probability(t->job->min_prob, &fraction, &power);
    vec common = larger(e.power, splat(power));
    vec aligned = scaled(e.fraction, e.power - common);
    vec lowest = scaled(fraction * z.total * two_to(-HEADROOM), splat(power) - common);
    vec lifted = larger(aligned, lowest) * two_to(HEADROOM);

    /* Past the reach of that too, log s[a] = (x[a] - peak) + log s[peak]. */
    mask tiny = below(own, splat(1)), far = equal(lifted, zeros());
    unbounded p = {where(far, z.top, where(tiny, lifted, own)) / total,
                   only(tiny, where(far, s->boost, common + s->boost))};
    vec value =
        only(far, gap_to_peak(s, given.chosen, GENERAL)) + log_probability(p, others / total);
    put_per_row(t, t->job->value, where(given.missed, zeros(), value));

    if (t->writes) {
        tally sums = stored ? sum_sides_stored(t, s) : sum_sides_afresh(t, s);
        mask possible = on_offer(given.chosen) | negated(far);
        s->counts = only(possible & negated(given.missed), splat(1));
        s->slope = only(at_most(lowest, aligned) & at_most(unclamped, s->bounds.high), splat(1));
        s->per_term = 1 / z.total;
        s->own_slope =
            other_terms(z, equal(given.chosen, s->peak), scaled(e.fraction, e.power + HEADROOM)) /
            z.total;
        s->per_clamped = 1 / total;
        s->clamped_share = sums.extra / z.total;
        s->free_share = sums.sum / total;
        if (stored) {
            write_logit_gradients_stored(t, s);
        } else {
            write_logit_gradients_afresh(t, s);
        }
    }
}

#endif
