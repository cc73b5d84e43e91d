/* log_likelihood. With a the action and w = (1 - xi) s[a] / p[a]:
 *   d_beta = w sum_j s[j] (x[a] - x[j])
 *   d_xi   = (1 / m - s[a]) / p[a]
 *   d_x[j] = w beta ([j = a] - s[j]) */
#ifndef SOFTMAX_KERNELS_LIKELIHOOD_H
#define SOFTMAX_KERNELS_LIKELIHOOD_H

#include "logs.h"

typedef struct trials {
    vec chosen; /* x[a], if there is such an option */
    mask missed;
    unsigned out_of_range;
} trials;

OUTLINE vec chosen_scores(const block *b, const int32_t *actions, words action) {
    vec chosen = zeros();
    if (LANES > 1 && b->shape == STAGED) {
        for (size_t col = 0; col < b->cols; col++) {
            chosen = where(equal_words(action, splat_word((word)col)), b->scores[col], chosen);
        }
        return chosen;
    }
    for (size_t row = 0; row < b->rows; row++) {
        if ((uint32_t)actions[row] < b->cols) {
            vec x = splat(b->in[offset_of(b->in_strides, row, (size_t)actions[row])]);
            chosen = where(equal_words(lane_numbers(), splat_word((word)row)), x, chosen);
        }
    }
    return chosen;
}

INLINE words load_actions(const tile *t, const int32_t *actions) {
    int32_t given[LANES] = {0};
    copy_per_row(t, given, actions, sizeof *actions);
    word each[LANES];
    for (size_t row = 0; row < LANES; row++) {
        each[row] = (word)given[row];
    }
    words all;
    memcpy(&all, each, sizeof all);
    return all;
}

INLINE mask is_negative(words v) { return equal_words(v >> (REAL_BITS - 1), splat_word(1)); }

INLINE trials read_actions(const tile *t, state *s) {
    const block *b = t->block;
    const int32_t *actions = t->job->actions + t->first;
    bool lone = t->lone;
    words action = lone ? splat_word((word)*actions) : load_actions(t, actions);
    vec chosen = lone ? splat(b->in[(uint32_t)*actions < b->cols ? *actions : 0])
                      : chosen_scores(b, actions, action);
    s->action = from_bits(action);
    mask missed = is_negative(action);
    return (trials){chosen, missed,
                    rows_in(t, negated(missed | is_negative(action - (word)b->cols)))};
}

INLINE unbounded chosen_term(const tile *t, const state *s, trials given) {
    return RARELY(t->general) ? unbounded_term(s, given.chosen, GENERAL)
                              : unbounded_term(s, given.chosen, 0);
}

INLINE void check_trials(tile *t, trials given, vec total) {
    check_total(t, total, lane_bits(given.missed));
    reject(t, given.out_of_range, SOFTMAX_BAD_ACTION);
}

INLINE mask is_action(const state *s, spot at) {
    return equal_words(at.column, bits_of(s->action));
}

/* The sum of the terms other than `own`. Only the peak's can be over half of the total. */
INLINE vec other_terms(partition z, mask is_peak, vec own) {
    return where(is_peak, z.rest, z.total - own);
}

INLINE tally term_and_moment(const state *s, spot at) {
    vec x = input(at);
    vec value = term(s, x, at.flags);
    tally parts = split_at_peak(s, x, value);
    parts.extra = value * smaller(mul_add(x, -s->lead_scale, s->chosen), splat(REAL_MAX));
    return parts;
}
TERM_SWEEP(sum_with_moment, term_and_moment, SUM | COUNT | EXTRA_SUM | MAY_STORE | UNROLL | AHEAD)

/* The terms of a missed trial may be NaN, so its zeros are selected, not multiplied. */
INLINE tally as_gradient(const state *s, vec gradient) {
    return (tally){.result = only(below(zeros(), s->counts), gradient)};
}

INLINE tally score_gradient(const state *s, spot at) {
    vec share = where(is_action(s, at), s->own_slope, output(at) * s->per_term);
    vec gradient = share * s->slope;
    return as_gradient(s, at.flags & GENERAL ? gradient * s->regrow * s->regrow : gradient);
}
TERM_SWEEP(write_score_gradients, score_gradient, STORE | STORED | UNROLL)

/* Leads x[a] - x[j] are halved, so that they cannot overflow. Their sum with the terms as weights
 * still can, unless beta and the action's gap bound them. Then a trial run finds the rows that
 * must scale them further. */
INLINE void scale_leads(const tile *t, state *s, trials given) {
    s->lead_scale = splat((real)0.5);
    s->chosen = given.chosen * s->lead_scale;
    mask bounded = below(magnitude(s->peak - given.chosen), splat((real)0x1p40)) &
                   at_most(splat((real)0.5), s->shrink);
    if (RARELY(t->job->d_beta && rows_in(t, negated(bounded)))) {
        t->block->keeps_terms = false;
        mask fits = below(magnitude(sum_with_moment(t, s).extra), splat(INFINITY));
        s->lead_scale = where(fits, s->lead_scale, splat(two_to(-HEADROOM - 34)));
        s->chosen = given.chosen * s->lead_scale;
    }
}

INLINE void log_likelihood(tile *t, state *s) {
    const softmax_job *job = t->job;
    trials given = read_actions(t, s);
    vec offered = find_peak(t, s, t->noisy || job->d_xi);
    scale_leads(t, s, given);
    t->block->keeps_terms = t->writes;
    tally sums = job->d_beta ? sum_with_moment(t, s) : sum_but_peak(t, s);
    partition z = with_ties(sums, peak_term(t, s));
    check_trials(t, given, z.total);

    mask is_peak = equal(given.chosen, s->peak);
    mask counts = on_offer(given.chosen) & negated(given.missed);
    unbounded e = {0};
    if (t->noisy || job->d_xi || t->writes) {
        e = chosen_term(t, s, given);
    }
    vec own = scaled(e.fraction, e.power + HEADROOM);

    /* Without noise, log p[a] = beta (x[a] - peak) + log s[peak], which has no limit of range. */
    unbounded p = {z.top / z.total, zeros()}, noisy = p;
    vec complement = z.rest / z.total, gap = gap_to_peak(s, given.chosen, GENERAL), w = splat(1);
    if (t->noisy || job->d_xi) {
        vec noisy_complement = prepare_noise(s, z, offered);
        noisy = noisy_probability(s, e);
        if (t->noisy) {
            unbounded part = deliberate_part(s, e);
            mask m = is_noisy(s);
            w = where(m, rounded_to_real(part.fraction / noisy.fraction, part.power - noisy.power),
                      w);
            p = (unbounded){where(m, noisy.fraction, p.fraction), only(m, noisy.power)};
            complement = where(m, where(is_peak, noisy_complement, splat(1)), complement);
            gap = where(m, zeros(), gap);
        }
    }
    vec not_counted = where(given.missed, zeros(), splat(-INFINITY));
    put_per_row(t, job->value, where(counts, gap + log_probability(p, complement), not_counted));

    if (job->d_beta) {
        vec half_mean = sums.extra / (z.total * (2 * s->lead_scale));
        put_per_row(t, job->d_beta, only(counts, w * half_mean * 2 + 0)); /* never -0 */
    }
    if (job->d_xi) {
        vec excess = 1 / offered - own / z.total;
        put_per_row(t, job->d_xi,
                    only(counts, rounded_to_real(excess / noisy.fraction, -noisy.power)));
    }
    if (t->writes) {
        s->counts = only(counts, splat(1));
        s->own_slope = other_terms(z, is_peak, own) / z.total;
        s->per_term = -1 / z.total;
        /* Only a huge beta has factors that must wait, lest the slope overflow. */
        mask huge = at_most(splat(1), s->shrink);
        s->regrow = where(huge, s->grow, splat(1));
        s->slope = w * s->beta * where(huge, s->shrink, s->shrink * s->grow * s->grow);
        write_score_gradients(t, s);
    }
}

#endif
