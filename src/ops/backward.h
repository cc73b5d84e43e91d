/* d_x[j] = beta s[j] (g[j] - sum_k s[k] g[k]) */
#ifndef SOFTMAX_OPS_BACKWARD_H
#define SOFTMAX_OPS_BACKWARD_H

#include "../passes/weights.h"

/* 0 wherever the probability is. */
INLINE vec upstream(const cursor *at) { return only(below(zeros(), input(at, 0)), input(at, 1)); }

/* Halved, the difference cannot overflow. */
INLINE vec plain_slope(const cursor *at, pair beta, vec mean) {
    vec half = mul_add(upstream(at), splat((real)0.5), of_row(at, mean * (real)-0.5));
    return input(at, 0) * half * of_row(at, beta.high) * of_row(at, beta.low * 2);
}

/* For a tile with rows that are bad, or have numbers so large that powers must be kept apart. */
INLINE void backward_with_care(tile *t, pair plain_beta, vec plain_mean) {
    enum { DOWN = (MAX_POWER + 35) / 2 };
    TALLY(mean, SUMS);
    TALLY(small_mean, SUMS);
    TALLY(worst_s, MAXIMA);
    TALLY(worst_g, MAXIMA);
    EACH_OPTION_SELDOM(at, t, (&mean, &small_mean, &worst_s, &worst_g), {
        vec s = input(at, 0), g = upstream(at);
        add(at, &mean, s * g);
        add(at, &small_mean, (s * two_to(-DOWN)) * (g * two_to(-DOWN)));
        add(at, &worst_s, weight_or_infinity(s));
        add(at, &worst_g, weight_or_infinity(magnitude(g)));
    });
    reject(t, rows_in(t, negated(is_finite(worst_s.value))), SOFTMAX_BAD_WEIGHT);
    reject(t, rows_in(t, negated(is_finite(worst_g.value))), SOFTMAX_BAD_GRADIENT);

    mask fits = is_finite(mean.value);
    vec down = where(fits, splat((real)0.5), splat(two_to(-DOWN)));
    vec centre = where(fits, mean.value / 4, small_mean.value);
    unbounded beta = as_unbounded(t->job->policy->beta);
    vec power = beta.power - 2 * split(down).power;
    EACH_OPTION_SELDOM(at, t, (NULL), {
        vec scale = of_row(at, down);
        unbounded s = split(input(at, 0));
        unbounded excess = split(mul_add(upstream(at) * scale, scale, of_row(at, -centre)));
        vec slope = times_two_to(s.fraction * excess.fraction * of_row(at, beta.fraction),
                                 s.power + excess.power + of_row(at, power));
        output(at, 0,
               where(holds(at, is_finite(plain_mean)), plain_slope(at, plain_beta, plain_mean),
                     slope));
    });
}

INLINE void backward(tile *t, const policy *p) {
    pair beta = {p->beta, p->beta_more};
    TALLY(mean, SUMS);
    EACH_OPTION(at, t, (&mean), {
        vec s = input(at, 0);
        look_ahead(at, 0);
        look_ahead(at, 1);
        mask plain = at_most(zeros(), s) & at_most(s, splat(1));
        add(at, &mean, where(plain, s * upstream(at), splat(NAN)));
    });
    if (RARELY(rows_in(t, negated(is_finite(mean.value))))) {
        backward_with_care(t, beta, mean.value);
    } else {
        EACH_OPTION(at, t, (NULL), { output(at, 0, plain_slope(at, beta, mean.value)); });
    }
}

#endif
