/* Finds where a cut falls, without sorting: by bisection between the scores, a bounded number of
 * walks. */
#ifndef SOFTMAX_PASSES_CUT_H
#define SOFTMAX_PASSES_CUT_H

#include "terms.h"

/* Options rank by their `key`, which is the score times a sign. Those over this key survive, and
 * those that equal it up to the index `last`. */
typedef struct boundary {
    vec sign, key;
    words last;
} boundary;

INLINE vec key_of(vec x, vec sign) { return where(on_offer(x), x * sign, x); }

INLINE mask survives(const cursor *at, const boundary *b, vec x) {
    vec key = key_of(x, of_row(at, b->sign)), least = of_row(at, b->key);
    return below(least, key) |
           (equal(least, key) & negated(precedes(words_of_row(at, b->last), at->option)));
}

/* The keys on offer. A bad row has a `highest` that is infinite, and no span. */
typedef struct range {
    vec sign, lowest, highest;
} range;

INLINE range find_range(const tile *t, vec sign) {
    TALLY(highest, MAXIMA);
    TALLY(lowest, MAXIMA);
    EACH_OPTION_COMPACT(at, t, (&highest, &lowest), {
        vec x = input(at, 0), key = x * of_row(at, sign);
        add(at, &highest, where(is_finite(x), key, where(equal(x, x), x, splat(INFINITY))));
        add(at, &lowest, where(on_offer(x), -key, x));
    });
    return (range){sign, where(is_finite(highest.value), -lowest.value, highest.value),
                   highest.value};
}

INLINE boundary down_to(const range *r, vec key) {
    return (boundary){r->sign, key, splat_word(INT32_MAX)};
}

/* Keys as unsigned numbers in the same order, and back. */
INLINE words ordered(words bits) { return bits ^ (SIGN_BIT | (0 - (bits >> (REAL_BITS - 1)))); }
INLINE words unordered(words bits) { return bits ^ (SIGN_BIT | ((bits >> (REAL_BITS - 1)) - 1)); }

/* From low to under high. Halving the values suits real scores, and halving the bits, which every
 * other late step does, bounds the steps. */
INLINE vec pivot_between(vec low, vec high, size_t step) {
    words halfway = ordered(bits_of(low)) / 2 + ordered(bits_of(high)) / 2;
    vec pivot = step >= 16 && step % 2 ? from_bits(unordered(halfway))
                                       : mul_add(low, splat((real)0.5), high / 2);
    return where(at_most(low, pivot) & below(pivot, high), pivot, low);
}

/* The index of the option that is the nth to have this score. */
OUTLINE int32_t nth_equal(const real *x, ptrdiff_t step, size_t cols, real score, int32_t nth) {
    size_t col = 0;
    while (col + 1 < cols && (nth -= x[(ptrdiff_t)col * step] == score) > 0) {
        col++;
    }
    return (int32_t)col;
}

/* The boundary of the first `wanted` options or, given terms, of the fewest whose terms add up to
 * `mass`. */
INLINE boundary find_boundary(const tile *t, const range *r, words wanted, const terms *e,
                              vec mass) {
    vec low = r->lowest, high = r->highest, sign = r->sign, mass_above = zeros();
    for (size_t step = 0; rows_in(t, below(low, high)); step++) {
        vec pivot = pivot_between(low, high, step);
        TALLY(sum, e ? SUMS : COUNTS);
        TALLY(under, MAXIMA);
        TALLY(over, MAXIMA);
        EACH_OPTION_COMPACT(at, t, (&sum, &under, &over), {
            vec key = key_of(input(at, 0), of_row(at, sign));
            mask is_over = below(of_row(at, pivot), key);
            e ? add(at, &sum, only(is_over, term_again(at, e, 0))) : count(at, &sum, is_over);
            add(at, &under, where(is_over, splat(-INFINITY), key));
            add(at, &over, where(is_over, -key, splat(-INFINITY)));
        });
        mask short_of = e ? below(sum.value, mass) : precedes(bits_of(sum.value), wanted);
        mask open = below(low, high);
        low = where(open & negated(short_of), -over.value, low);
        high = where(open & short_of, under.value, high);
        mass_above = where(open & short_of, sum.value, mass_above);
    }

    /* The options that have the boundary's key share what is still wanted, in index order. */
    TALLY(ties, COUNTS);
    EACH_OPTION_SELDOM(at, t, (&ties),
                       { count(at, &ties, equal(input(at, 0), of_row(at, low * sign))); });
    words tied = bits_of(ties.value);
    vec share =
        e ? (mass - mass_above) / term_of(AS_IS, e, level_of(AS_IS, e, low * sign)) : zeros();
    wanted -= bits_of(mass_above);
    mask parted = e ? precedes(splat_word(1), tied) & at_most(share, to_real(tied) - 1)
                    : precedes(wanted, tied);
    boundary b = down_to(r, low);
    for (unsigned rows = rows_in(t, parted & is_finite(low)); RARELY(rows); rows &= rows - 1) {
        size_t row = (size_t)__builtin_ctz(rows);
        real needed = lane_of(larger(smaller(share, splat((real)0x1.fffffep30)), zeros()), row);
        int32_t nth =
            e ? (int32_t)needed + ((real)(int32_t)needed < needed) : index_in_lane(wanted, row);
        int32_t last = nth_equal(t->in[0] + offset_of(t->in_strides, row, 0), t->in_strides.col,
                                 t->cols, lane_of(low * sign, row), nth > 1 ? nth : 1);
        b.last = where_words(is_lane(row), splat_word((word)last), b.last);
    }
    return b;
}

/* Keeps the first `wanted` options, or all if that is 0, and returns the leader's key. */
PASS vec cut_by_count(const tile *restrict t, vec sign, size_t wanted, boundary *b) {
    range r = find_range(t, sign);
    *b = wanted && wanted < t->cols ? find_boundary(t, &r, splat_word((word)wanted), NULL, zeros())
                                    : down_to(&r, r.lowest);
    return r.highest;
}

INLINE void tighten(boundary *b, boundary other) {
    mask stays =
        below(other.key, b->key) | (equal(b->key, other.key) & precedes(b->last, other.last));
    b->key = where(stays, b->key, other.key);
    b->last = where_words(stays, b->last, other.last);
}

/* The terms by which a cut is measured, given the leader's key. */
INLINE void measure(const tile *t, const policy *p, vec highest, terms *e) {
    policy unit;
    share_usual_policy(&unit, (softmax_policy){1, 0});
    bool before_beta = t->job->cut->before_beta;
    before_beta ? start_terms(e, &unit) : start_terms(e, p);
    highest = rescaled(highest, magnitude(e->scale));
    before_beta ? set_peak(t, &unit, e, highest) : set_peak(t, p, e, highest);
}

/* The key of the last option whose term is min_p times the leader's, however small that is. */
PASS vec last_likely_key(const tile *restrict t, const policy *p, vec sign, vec highest) {
    terms e;
    measure(t, p, highest, &e);
    unbounded share = as_unbounded(t->job->cut->min_p);
    vec needed = share.fraction * term_of(AS_IS, &e, e.peak);
    TALLY(lowest, MAXIMA);
    EACH_OPTION_SELDOM(at, t, (&lowest), {
        vec x = input(at, 0), level = level_of(at->view, &e, x);
        vec term = exp2_shifted(exponent_of(at->view, &e, level, true), -share.power);
        add(at, &lowest,
            where(at_most(of_row(at, needed), term), x * of_row(at, -sign), splat(-INFINITY)));
    });
    return smaller(-lowest.value, highest);
}

/* The sum of the survivors' terms. Keeps all the terms where there is room. */
INLINE vec sum_survivors(const tile *t, const terms *e, const boundary *b) {
    TALLY(total, SUMS);
    EACH_OPTION_SELDOM(at, t, (&total), {
        vec x = input(at, 0), term = term_at(at, e, x);
        add(at, &total, only(survives(at, b, x), term));
        if (at->room[0]) {
            keep(at, 0, term);
        }
    });
    return total.value;
}

PASS vec measure_survivors(const tile *restrict t, const policy *p, vec highest,
                           const boundary *b) {
    terms e;
    measure(t, p, highest, &e);
    return sum_survivors(t, &e, b);
}

PASS void cut_by_mass(const tile *restrict t, const policy *p, vec highest, vec mass, boundary *b) {
    terms e;
    measure(t, p, highest, &e);
    range r = {b->sign, where(is_finite(highest), b->key, highest), highest};
    tighten(b, find_boundary(t, &r, splat_word(0), &e, mass));
}

INLINE bool cuts_by_count(const softmax_cut *cut, size_t cols) {
    return cut->top_k && cut->top_k < cols;
}
INLINE bool cuts_by_mass(const softmax_cut *cut) {
    return double_bits(cut->top_p) != double_bits(1);
}

/* A beta of 0 ranks as a positive one. */
INLINE vec sign_of(const softmax_cut *cut, const policy *p) {
    return cut->before_beta ? splat(1) : where(below(p->scale, zeros()), splat(-1), splat(1));
}

/* Returns the leader's key, which is infinite in a bad row. Where the tile holds only a row's
 * leaders and top_p is a share of the whole row, `whole_total` is that row's; otherwise it is 0. */
INLINE vec find_cut(const tile *t, const policy *p, vec whole_total, boundary *b) {
    const softmax_cut *cut = t->job->cut;
    vec highest = cut_by_count(t, sign_of(cut, p), cut->top_k, b), total = whole_total;
    if (cuts_by_mass(cut)) {
        total = larger(measure_survivors(t, p, highest, b), total);
    }
    if (!is_zero(cut->min_p)) {
        tighten(
            b, (boundary){b->sign, last_likely_key(t, p, b->sign, highest), splat_word(INT32_MAX)});
    }
    if (cuts_by_mass(cut)) {
        cut_by_mass(t, p, highest, total * (real)cut->top_p, b);
    }
    return highest;
}

#endif
