/* sum_j s[j] log(s[j] / t[j]), for the policies s of x and t of y:
 *   d_x[j] = beta s[j] (log(s[j] / t[j]) - the divergence)
 *   d_y[j] = beta (t[j] - s[j])
 * Each logarithm is a gap to the peak plus that of the peak's share, which cancels in d_x. */
#ifndef SOFTMAX_OPS_KL_H
#define SOFTMAX_OPS_KL_H

#include "../passes/partition.h"

/* Half of the gap to the peak, times `unit`, for the options that have a share of x's policy. */
INLINE vec weighed_gap(const cursor *at, const terms *e, size_t which, vec unit, vec s) {
    vec half = half_gap(at->view, e, level_of(at->view, e, input(at, which)));
    return only(below(zeros(), s), half * of_row(at, unit));
}

INLINE void kl(tile *t, const policy *p) {
    terms ex, ey;
    vec slope = p->slope, more = p->beta_more;
    find_peak(t, p, 0, &ex);
    find_peak(t, p, 1, &ey);
    partition zx = find_partition(t, &ex, 0, true), zy = find_partition(t, &ey, 1, true);
    reject(t, rows_in(t, negated(at_most(zeros(), zy.total))), SOFTMAX_BAD_SCORE);
    check_total(t, zx.total, 0);
    check_total(t, zy.total, 0);

    /* In rows where y's gaps overflow, their mean is taken before the slope goes in. */
    vec per_x = two_to(LIFT) / zx.total, per_y = two_to(LIFT) / zy.total, unit = slope;
    COPY_TERMS(gy, &ey); /* measures those gaps */
    tally mean_x, mean_y, strays;
    mask finite;
    bool retried = false;
    for (;; retried = true) {
        start(&mean_x, SUMS), start(&mean_y, SUMS), start(&strays, COUNTS);
        EACH_OPTION_COMPACT(at, t, (&mean_x, &mean_y, &strays), {
            vec s = lowered(term_again(at, &ex, 0) * of_row(at, per_x));
            add(at, &mean_x, s * weighed_gap(at, &ex, 0, slope, s));
            add(at, &mean_y,
                s * larger(weighed_gap(at, &gy, 1, unit, s),
                           splat(retried ? -REAL_MAX : -INFINITY)));
            count(at, &strays, on_offer(input(at, 0)) & negated(on_offer(input(at, 1))));
        });
        finite = equal_words(bits_of(strays.value), splat_word(0));
        mask overflows = finite & negated(is_finite(mean_y.value));
        if (!RARELY(!retried && rows_in(t, overflows))) {
            break;
        }
        unit = where(overflows, splat(1), unit);
        vec magnified = where(overflows, larger(magnitude(ey.scale), splat(1)), splat(1));
        gy.scale /= magnified;
        gy.peak /= magnified;
        gy.stretch = smaller(gy.stretch * magnified, splat(two_to(MAX_POWER)));
    }
    vec rest = slope / unit;
    vec value = mul_add(mean_x.value, ex.stretch, log_top_share(t, zx)) -
                mul_add(mean_y.value * rest, gy.stretch, log_top_share(t, zy));
    put_values(t, t->job->value[0], where(finite, larger(value, zeros()), splat(INFINITY)));
    if (!t->out[0] && !t->out[1]) {
        return;
    }

    /* Some of a large beta goes in first, lest a product underflow that the rest would restore. */
    vec first = smaller(larger(magnitude(p->beta), splat(1)), splat((real)0x1p16)),
        then = p->beta / first;
    bool may_overflow = retried || p->unusual;
    EACH_OPTION_COMPACT(at, t, (NULL), {
        vec s = rounded(lowered(term_again(at, &ex, 0) * of_row(at, per_x)) * of_row(at, first));
        vec rival =
            rounded(lowered(term_again(at, &ey, 1) * of_row(at, per_y)) * of_row(at, first));
        vec by_x = (rounded(weighed_gap(at, &ex, 0, slope, s)) - of_row(at, mean_x.value)) *
                   of_row(at, ex.stretch / 2) * s;
        vec excess =
            larger(weighed_gap(at, &gy, 1, unit, s), splat(-REAL_MAX)) - of_row(at, mean_y.value);
        vec whole = excess * of_row(at, rest) * of_row(at, gy.stretch / 2), by_y = whole * s;
        if (RARELY(may_overflow)) {
            by_y = where(is_finite(whole), by_y,
                         excess * s * of_row(at, rest) * of_row(at, gy.stretch / 2));
        }
        vec half = rounded(by_x) - rounded(by_y);
        vec d_x = mul_add(half * of_row(at, then), of_row(at, 2 * more), zeros());
        if (t->out[0]) {
            output(at, 0, only(holds(at, finite), d_x));
        }
        if (t->out[1]) {
            output(at, 1,
                   only(holds(at, finite), (rival - s) * of_row(at, then) * of_row(at, more)));
        }
    });
}

#endif
