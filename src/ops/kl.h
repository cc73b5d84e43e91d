/* sum_j s[j] log(s[j] / t[j]), for the policies s of x and t of y:
 *   d_x[j] = beta s[j] (log(s[j] / t[j]) - the divergence)
 *   d_y[j] = beta (t[j] - s[j])
 * Each logarithm is a gap to the peak plus that of the peak's share, which cancels in d_x. */
#ifndef SOFTMAX_OPS_KL_H
#define SOFTMAX_OPS_KL_H

#include "../passes/partition.h"

typedef struct side {
    terms e;
    partition z;
    vec per_term; /* 2^LIFT / total */
    vec mean;     /* of its gaps, under s */
} side;

/* beta times a gap of y is (y scale - peak) / 2, times unit, rest and stretch. Only the unit goes
 * in before their mean is taken. */
typedef struct ruler {
    vec scale, peak, unit, rest, stretch;
} ruler;

typedef struct comparison {
    side x, y;
    ruler of_y;
} comparison;

LIGHT_PASS void find_side(const tile *restrict t, const policy *p, size_t which, side *restrict s) {
    find_peak(t, p, which, &s->e);
    s->z = sum_apart(t, &s->e, which, has_room(t, which));
    s->per_term = two_to(LIFT) / s->z.total;
}

INLINE vec lifted_share(const cursor *at, const side *of, size_t which) {
    return term_again(at, &of->e, which) * of_row(at, of->per_term);
}

/* These two are 0 for an option with no share of x's policy. */
INLINE vec gap_of_x(const cursor *at, const comparison *c, mask shares) {
    vec half = half_gap(at->view, &c->x.e, level_of(at->view, &c->x.e, input(at, 0)));
    return only(shares, half * of_row(at, c->x.e.slope));
}

INLINE vec gap_of_y(const cursor *at, const comparison *c, mask shares, real floor) {
    terms e = {.scales = c->y.e.scales, .scale = c->of_y.scale, .peak = c->of_y.peak};
    vec half = half_gap(at->view, &e, level_of(at->view, &e, input(at, 1)));
    return only(shares, larger(half * of_row(at, c->of_y.unit), splat(floor)));
}

/* Returns the rows in which no option is masked in y alone. */
LIGHT_PASS mask find_means(const tile *restrict t, comparison *restrict c, real floor) {
    TALLY(mean_x, SUMS);
    TALLY(mean_y, SUMS);
    TALLY(strays, COUNTS);
    EACH_OPTION_COMPACT(at, t, (&mean_x, &mean_y, &strays), {
        vec lifted = lifted_share(at, &c->x, 0), s = lowered(lifted);
        add(at, &mean_x, s * gap_of_x(at, c, outlasts_lowering(lifted)));
        add(at, &mean_y, s * gap_of_y(at, c, outlasts_lowering(lifted), floor));
        count(at, &strays, on_offer(input(at, 0)) & negated(on_offer(input(at, 1))));
    });
    c->x.mean = mean_x.value;
    c->y.mean = mean_y.value;
    return equal_words(bits_of(strays.value), splat_word(0));
}

/* For rows where y's gaps overflow: leaves out the slope, and any magnification. */
INLINE void coarsen(ruler *r, mask rows) {
    vec magnified = where(rows, larger(magnitude(r->scale), splat(1)), splat(1));
    r->rest = where(rows, r->unit, r->rest);
    r->unit = where(rows, splat(1), r->unit);
    r->scale /= magnified;
    r->peak /= magnified;
    r->stretch = smaller(r->stretch * magnified, splat(two_to(MAX_POWER)));
}

LIGHT_PASS void write_slopes(const tile *restrict t, const policy *restrict p,
                             const comparison *restrict c, bool stretches) {
    /* Some of a large beta goes in first, lest a product underflow that the rest would restore. */
    vec first = smaller(larger(magnitude(p->beta), splat(1)), splat((real)0x1p16));
    vec drop = first * two_to(-LIFT), then = p->beta / first, more = p->beta_more;
    EACH_OPTION_COMPACT(at, t, (NULL), {
        vec s = lifted_share(at, &c->x, 0), rival = lifted_share(at, &c->y, 1);
        mask shares = outlasts_lowering(s);
        s = rounded(only(shares, s) * of_row(at, drop));
        rival = rounded(only(outlasts_lowering(rival), rival) * of_row(at, drop));
        vec lead = rounded(gap_of_x(at, c, shares)) - of_row(at, c->x.mean), by_x = lead * s;
        vec excess = gap_of_y(at, c, shares, -REAL_MAX) - of_row(at, c->y.mean), by_y = excess * s;
        if (RARELY(stretches)) {
            vec rest = of_row(at, c->of_y.rest), stretch = of_row(at, c->of_y.stretch / 2);
            vec whole = excess * rest * stretch;
            by_y = where(is_finite(whole), whole * s, by_y * rest * stretch);
            by_x = lead * of_row(at, c->x.e.stretch / 2) * s;
        }
        vec half = rounded(by_x) - rounded(by_y);
        if (t->out[0]) {
            output(at, 0, mul_add(half * of_row(at, then), of_row(at, 2 * more), zeros()));
        }
        if (t->out[1]) {
            output(at, 1, (rival - s) * of_row(at, then) * of_row(at, more));
        }
    });
}

/* Other rows get no shares, and so slopes of 0. */
INLINE void keep_rows(side *s, mask rows) {
    s->per_term = only(rows, s->per_term);
    s->mean = only(rows, s->mean);
}

INLINE void kl(tile *t, const policy *p) {
    comparison c;
    find_side(t, p, 0, &c.x);
    find_side(t, p, 1, &c.y);
    reject(t, rows_in(t, negated(at_most(zeros(), c.y.z.total))), SOFTMAX_BAD_SCORE);
    check_total(t, c.x.z.total, 0);
    check_total(t, c.y.z.total, 0);

    c.of_y = (ruler){c.y.e.scale, c.y.e.peak, p->slope, splat(1), c.y.e.stretch};
    mask finite;
    bool coarse = false;
    for (;; coarse = true) {
        finite = find_means(t, &c, coarse ? -REAL_MAX : -INFINITY);
        mask overflows = finite & negated(is_finite(c.y.mean));
        if (!RARELY(!coarse && rows_in(t, overflows))) {
            break;
        }
        coarsen(&c.of_y, overflows);
    }
    vec value = mul_add(c.x.mean, c.x.e.stretch, log_top_of(c.x.z)) -
                mul_add(c.y.mean * c.of_y.rest, c.of_y.stretch, log_top_of(c.y.z));
    put_values(t, t->job->value[0], where(finite, larger(value, zeros()), splat(INFINITY)));
    if (t->out[0] || t->out[1]) {
        keep_rows(&c.x, finite);
        keep_rows(&c.y, finite);
        write_slopes(t, p, &c, coarse || p->unusual);
    }
}

#endif
