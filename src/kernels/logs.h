/* logsumexp and log_probs. The peak's term is kept out of the sum, so that the digits of
 * 1 - s[peak] survive. */
#ifndef SOFTMAX_KERNELS_LOGS_H
#define SOFTMAX_KERNELS_LOGS_H

#include "terms.h"

/* A row's terms: `top` is the peak's, and `rest` is the sum of all the others. */
typedef struct partition {
    vec top, rest, total;
} partition;

INLINE tally split_at_peak(const state *s, vec x, vec value) {
    mask is_peak = equal(x, s->peak);
    return (tally){
        .result = value, .sum = where(is_peak, zeros(), value), .count = one_if(is_peak)};
}

INLINE tally term_but_peak(const state *s, spot at) {
    vec x = input(at);
    return split_at_peak(s, x, term(s, x, at.flags));
}
TERM_SWEEP(sum_but_peak, term_but_peak, SUM | COUNT | MAY_STORE | UNROLL | AHEAD)

/* Puts the peak's ties back into what split_at_peak summed. */
INLINE partition with_ties(tally others, vec top) {
    vec rest = mul_add(to_real(others.count - 1), top, others.sum);
    return (partition){top, rest, rest + top};
}

INLINE vec peak_term(const tile *t, const state *s) {
    return RARELY(t->general) ? term(s, s->peak, GENERAL) : term(s, s->peak, 0);
}

INLINE partition find_partition(const tile *t, const state *s, bool keep_terms) {
    t->block->keeps_terms = keep_terms;
    tally others = sum_but_peak(t, s);
    return with_ties(others, peak_term(t, s));
}

INLINE vec log_top_share(partition z) {
    return log_probability((unbounded){z.top / z.total, zeros()}, z.rest / z.total);
}

/* beta (x - peak) */
INLINE vec gap_to_peak(const state *s, vec x, unsigned flags) {
    vec shrunk = mul_add(x, s->shrink, -(s->peak * s->shrink));
    return flags & GENERAL ? times_beta(s, shrunk) : shrunk * (4 * s->beta);
}

/* a + b, at the power of the larger. */
INLINE unbounded unbounded_sum(unbounded a, unbounded b) {
    vec power = larger(a.power, b.power);
    return (unbounded){scaled(a.fraction, a.power - power) + scaled(b.fraction, b.power - power),
                       power};
}

/* (1 - xi) s, for an option with the term e. */
INLINE unbounded deliberate_part(const state *s, unbounded e) {
    return (unbounded){e.fraction * s->inverse.high, e.power};
}

INLINE unbounded noisy_probability(const state *s, unbounded e) {
    return unbounded_sum(deliberate_part(s, e), (unbounded){s->lapse, s->xi.power});
}

/* Prepares noisy_probability, and returns 1 - p[peak]. */
INLINE vec prepare_noise(state *s, partition z, vec offered) {
    s->inverse.high = s->keep * two_to(HEADROOM) / z.total;
    s->lapse = s->xi.fraction / offered;
    vec lapses = lifted_xi(s) * ((offered - 1) / offered) * (1 / LIFT);
    return mul_add(s->keep, z.rest / z.total, lapses);
}

INLINE mask is_noisy(const state *s) { return below(zeros(), s->xi.fraction); }

INLINE void logsumexp(tile *t, state *s) {
    (void)find_peak(t, s, false);
    partition z = find_partition(t, s, false);
    mask empty = equal(z.total, zeros());
    check_total(t, z.total, lane_bits(empty));
    /* The order of the factors matters: a subnormal peak would lose a bit by shrinking first. */
    vec lead = where(equal(s->shrink, splat((real)0.5)), s->peak * (2 * s->beta),
                     times_beta(s, s->peak * s->shrink));
    put_per_row(t, t->job->value, where(empty, splat(-INFINITY), lead - log_top_share(z)));
}

INLINE tally log_prob(const state *s, spot at) {
    vec x = input(at);
    vec value = gap_to_peak(s, x, at.flags) + s->log_top;
    if (at.flags & NOISY) {
        vec noisy = logarithm(noisy_probability(s, unbounded_term(s, x, at.flags)));
        value = where(is_noisy(s) & negated(equal(x, s->peak)), noisy, value);
    }
    return (tally){.result = at.flags & (GENERAL | NOISY) ? where(on_offer(x), value, x) : value};
}
TERM_SWEEP(write_log_probs, log_prob, STORE | UNROLL)
TERM_SWEEP(write_noisy_log_probs, log_prob, STORE | NOISY)

INLINE void log_probs(tile *t, state *s) {
    vec offered = find_peak(t, s, t->noisy);
    partition z = find_partition(t, s, false);
    check_total(t, z.total, 0);
    s->log_top = log_top_share(z);
    if (t->noisy) {
        vec complement = prepare_noise(s, z, offered);
        unbounded top = {z.top * two_to(-HEADROOM), zeros()};
        s->log_top =
            where(is_noisy(s), log_probability(noisy_probability(s, top), complement), s->log_top);
        write_noisy_log_probs(t, s);
    } else {
        write_log_probs(t, s);
    }
}

#endif
