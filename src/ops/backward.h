/* d_x[j] = beta s[j] (g[j] - sum_k s[k] g[k]) */
#ifndef SOFTMAX_OPS_BACKWARD_H
#define SOFTMAX_OPS_BACKWARD_H

#include "../passes/weights.h"

/* For an s under 2, a quarter of the difference leaves room for the product. */
INLINE vec plain_slope(const cursor *at, vec g, vec mean, vec beta) {
    vec quarter = mul_add(g, splat((real)0.25), of_row(at, mean * (real)-0.25));
    return mul_add(quarter * input(at, 0), of_row(at, beta * 4), zeros());
}

/* 0 wherever the probability is. */
INLINE vec upstream(const cursor *at) { return only(below(zeros(), input(at, 0)), input(at, 1)); }

/* For a tile with numbers that are not finite, or so large that powers must be kept apart. */
PASS void backward_with_care(tile *restrict t, const policy *p) {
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
    mask plain = fits & below(worst_s.value, splat(p->unusual ? 0 : 2));
    bool all_plain = !rows_in(t, negated(plain));
    vec down = where(fits, splat((real)0.5), splat(two_to(-DOWN)));
    vec centre = where(fits, mean.value / 4, small_mean.value);
    unbounded beta = as_unbounded(t->job->policy->beta);
    vec power = beta.power - 2 * split(down).power;
    EACH_OPTION_SELDOM(at, t, (NULL), {
        vec slope = plain_slope(at, upstream(at), mean.value, p->beta);
        if (!all_plain) {
            vec scale = of_row(at, down);
            unbounded s = split(input(at, 0));
            unbounded excess = split(mul_add(upstream(at) * scale, scale, of_row(at, -centre)));
            slope = where(holds(at, plain), slope,
                          times_two_to(s.fraction * excess.fraction * of_row(at, beta.fraction),
                                       s.power + excess.power + of_row(at, power)));
        }
        output(at, 0, slope);
    });
}

INLINE void backward(tile *t, const policy *p) {
    TALLY(mean, SUMS);
    words seen_bits = splat_word(0); /* the top two are 0 while every s is from 0 to under 2 */
    EACH_OPTION(at, t, (&mean), {
        vec s = input(at, 0);
        look_ahead(at, 0);
        look_ahead(at, 1);
        seen_bits |= bits_of(s);
        add(at, &mean, s * input(at, 1));
    });
    mask small = equal_words(seen_bits >> (REAL_BITS - 2), splat_word(0));
    if (RARELY(lane_bits(negated(small)) || rows_in(t, negated(is_finite(mean.value))) ||
               p->unusual)) {
        backward_with_care(t, p);
    } else {
        vec beta = p->beta;
        EACH_OPTION(at, t, (NULL),
                    { output(at, 0, plain_slope(at, input(at, 1), mean.value, beta)); });
    }
}

#endif
