/* A row's peak, and its terms exp(beta x), which are all scaled alike and without rounding. */
#ifndef SOFTMAX_PASSES_TERMS_H
#define SOFTMAX_PASSES_TERMS_H

#include "policy.h"

/* A `level` is a score times the policy's scale, so the likeliest option has the highest. */
typedef struct terms {
    bool scales, shifts;
    vec scale, slope, stretch; /* the policy's, as the peak leaves them */
    pair rate;
    vec peak;  /* the highest level */
    vec shift; /* the peak if that is beyond SOFTMAX_SHIFT_THRESHOLD, and otherwise 0 */
    vec bias;  /* gives the peak's term the power HEADROOM */
} terms;

/* A copy whose address goes nowhere stays in registers, where the original would be read again
 * after every store. So a pass that is called gets one, and makes another. */
#define COPY_TERMS(name, from)                                                                     \
    terms name;                                                                                    \
    copy_terms(&(name), from)

INLINE void copy_terms(terms *to, const terms *from) {
    to->scales = from->scales, to->shifts = from->shifts;
    to->scale = from->scale, to->slope = from->slope, to->stretch = from->stretch;
    to->rate.high = from->rate.high, to->rate.low = from->rate.low;
    to->peak = from->peak, to->shift = from->shift, to->bias = from->bias;
}

INLINE mask on_offer(vec x) { return below(splat(-INFINITY), x); }

/* Masks and bad scores stay as they are. */
INLINE vec rescaled(vec x, vec scale) { return where(is_finite(x), x * scale, x); }

INLINE vec level_of(view v, const terms *e, vec x) {
    return RARELY(e->scales) ? rescaled(x, seen(v, e->scale)) : x;
}

/* Under a steep beta, only rows with a small peak need magnifying, or could bear it. So the peak is
 * sought without. */
INLINE mask is_steep(const policy *p) { return below(splat(1), magnitude(p->scale)); }

INLINE void start_terms(terms *e, const policy *p) {
    e->scales = p->scales;
    e->scale = p->scale;
    e->slope = p->slope;
    e->stretch = p->stretch;
    e->rate.high = p->rate.high;
    e->rate.low = p->rate.low;
    if (RARELY(p->unusual)) {
        e->scale = where(is_steep(p), e->scale * two_to(-MAGNIFICATION), e->scale);
    }
}

INLINE void set_peak(const tile *t, const policy *p, terms *e, vec highest) {
    e->peak = larger(highest, splat(-REAL_MAX));
    if (RARELY(p->unusual)) {
        vec most = where(is_steep(p), splat(two_to(MAGNIFICATION)), splat(1));
        vec magnified = where(below(magnitude(e->peak), splat(1)), most, splat(1));
        e->scale *= magnified;
        e->peak *= magnified;
        e->stretch = smaller(e->stretch * (most / magnified), splat(two_to(MAX_POWER)));
    }
    vec size = magnitude(e->peak) * e->slope;
    mask beyond = below(splat((real)SOFTMAX_SHIFT_THRESHOLD), size);
    vec bias = splat(POWER_BIAS + HEADROOM);
    e->shifts = rows_in(t, beyond);
    e->shift = zeros();
    e->bias = mul_add(-e->peak, e->rate.high, bias);
    if (RARELY(e->shifts)) {
        /* Less two bits, so that a double's gap to it is exact up to four times as far from 0. */
        words dropped = only_words(below(size, splat(4096)), splat_word(BY_PRECISION(0, 3)));
        e->shift = only(beyond, from_bits(bits_of(e->peak) & ~dropped));
        e->bias = where(beyond, bias, e->bias);
    }
}

/* A NaN may be missed. */
LIGHT_PASS vec highest_level(const tile *restrict t, vec scale, bool scales, size_t which) {
    TALLY(highest, MAXIMA);
    if (RARELY(scales)) {
        EACH_OPTION_COMPACT(at, t, (&highest),
                            { add(at, &highest, rescaled(input(at, which), of_row(at, scale))); });
    } else {
        EACH_OPTION(at, t, (&highest), { add(at, &highest, input(at, which)); });
    }
    return highest.value;
}

/* A NaN makes it infinite. */
LIGHT_PASS vec highest_or_bad(const tile *restrict t, vec scale, bool scales) {
    TALLY(highest, MAXIMA);
    EACH_OPTION(at, t, (&highest), {
        vec x = input(at, 0), level = RARELY(scales) ? rescaled(x, of_row(at, scale)) : x;
        add(at, &highest, where(equal(x, x), level, splat(INFINITY)));
    });
    return highest.value;
}

INLINE vec seek_peak(const tile *t, const policy *p, size_t which, bool strict) {
    terms e;
    start_terms(&e, p);
    return strict ? highest_or_bad(t, e.scale, e.scales)
                  : highest_level(t, e.scale, e.scales, which);
}

OUTLINE void note_peaks(const block *restrict b, bool strict) {
    EACH_TILE(t, p, b) { notes_of(t)->highest = seek_peak(t, p, 0, strict); }
}

/* Returns the highest level, which shows every bad row if `strict`. */
INLINE vec set_terms(const tile *t, const policy *p, size_t which, bool strict, terms *e) {
    if (leads_block(t)) {
        note_peaks(t->leads, strict);
    }
    vec highest = takes_notes(t) ? notes_of(t)->highest : seek_peak(t, p, which, strict);
    start_terms(e, p);
    set_peak(t, p, e, highest);
    return highest;
}

/* Leaves bad rows for the total to show. */
INLINE void find_peak(const tile *t, const policy *p, size_t which, terms *e) {
    set_terms(t, p, which, false, e);
}

INLINE void check_peak(tile *t, vec highest) {
    if (RARELY(rows_in(t, negated(is_finite(highest))))) {
        reject(t, rows_in(t, equal(highest, splat(INFINITY))), SOFTMAX_BAD_SCORE);
        reject(t, rows_in(t, equal(highest, splat(-INFINITY))), SOFTMAX_NOTHING_ON_OFFER);
    }
}

/* With `far`, it holds for a term of any size, and otherwise for one that is not 0. A float with
 * such a term is within a factor of 2 of a shift, so their difference is exact. A double's is too,
 * unless the shift is the larger, and then Dekker's sum finds what was lost. */
INLINE exponent exponent_of(view v, const terms *e, vec level, bool far) {
    pair rate = {seen(v, e->rate.high), seen(v, e->rate.low)};
    vec shift = seen(v, e->shift), gap = RARELY(e->shifts) ? level - shift : level;
    exponent power = split_product(gap, rate, seen(v, e->bias));
    if ((far || REAL_BITS == 64) && RARELY(e->shifts)) {
        vec lost = far ? two_sum(level, -shift).low : level - (gap + shift);
        power.remainder = mul_add(lost, rate.high, power.remainder);
    }
    return power;
}

/* 0 for an option not on offer, and NaN for a bad score, which the total then shows. */
INLINE vec term_of(view v, const terms *e, vec level) {
    return exp2_of(exponent_of(v, e, level, false));
}

INLINE exponent exponent_at(const cursor *at, const terms *e, vec x) {
    return exponent_of(at->view, e, level_of(at->view, e, x), false);
}

INLINE vec term_at(const cursor *at, const terms *e, vec x) {
    return exp2_of(exponent_at(at, e, x));
}

/* The term that an earlier walk kept if it had room, and otherwise a new one. */
INLINE vec term_again(const cursor *at, const terms *e, size_t which) {
    return RARELY(!at->room[which]) ? term_at(at, e, input(at, which)) : kept(at, which);
}

/* The whole power nearest to that of a term over the peak's. */
INLINE vec power_under_peak(exponent power) {
    vec whole = (power.biased - (POWER_BIAS + HEADROOM) + ROUNDER) - ROUNDER;
    return larger(whole, splat(NO_POWER));
}

/* Half of level - peak, which cannot overflow. */
INLINE vec half_gap(view v, const terms *e, vec level) {
    return mul_add(level, splat((real)0.5), seen(v, e->peak) * (real)-0.5);
}

/* addend + beta (x - the peak's x) */
INLINE vec plus_gap(view v, const terms *e, vec half, vec addend) {
    return mul_add(half * seen(v, e->slope), seen(v, e->stretch), addend);
}

/* Rejects the rows whose total shows a fault, other than those that are `ignored`. */
INLINE void check_total(tile *t, vec total, unsigned ignored) {
    if (RARELY(rows_in(t, not_below(zeros(), total)))) {
        reject(t, rows_in(t, negated(at_most(zeros(), total))) & ~ignored, SOFTMAX_BAD_SCORE);
        reject(t, rows_in(t, equal(total, zeros())) & ~ignored, SOFTMAX_NOTHING_ON_OFFER);
    }
}

/* The sum of the terms. With `keeps`, they are kept even where that overwrites the scores. */
LIGHT_PASS vec sum_terms(const tile *restrict t, const terms *given, bool keeps) {
    COPY_TERMS(e, given);
    TALLY(total, SUMS);
    EACH_OPTION_AFTER(at, t, (&total), UNROLL, power, exponent_at, &e, 0, {
        vec term = exp2_of(power);
        look_ahead(at, 0);
        add(at, &total, term);
        if (keeps) {
            keep(at, 0, term);
        }
    });
    return total.value;
}

OUTLINE void note_totals(const block *restrict b, bool keeps) {
    EACH_TILE(t, p, b) {
        terms e;
        find_peak(t, p, 0, &e);
        notes_of(t)->sum = sum_terms(t, &e, keeps);
    }
}

/* The same, of the terms that find_peak gave. */
INLINE vec find_total(const tile *t, const terms *e, bool keeps) {
    if (leads_block(t)) {
        note_totals(t->leads, keeps);
    }
    return takes_notes(t) ? notes_of(t)->sum : sum_terms(t, e, keeps);
}

PASS vec count_offered(const tile *restrict t) {
    TALLY(offered, COUNTS);
    EACH_OPTION(at, t, (&offered), { count(at, &offered, on_offer(input(at, 0))); });
    return to_real(bits_of(offered.value));
}

/* Probabilities are worked out times 2^LIFT, as subnormal products are slow. */
enum { LIFT = MAX_POWER - 7 };

INLINE vec unlifted(vec v) { return from_bits(bits_of(v) - ((word)LIFT << FRACTION_BITS)); }

/* One that is under 2^LEAST_POWER, or NaN, is lowered to 0. */
INLINE mask outlasts_lowering(vec lifted) {
    return at_most(splat(two_to(LIFT + LEAST_POWER)), lifted);
}
INLINE vec lowered(vec lifted) { return only(outlasts_lowering(lifted), unlifted(lifted)); }

/* The addend is lost in any product that counts, and keeps the others from being subnormal. */
INLINE vec lowered_product(vec a, vec b) {
    return lowered(mul_add(a, b, splat(two_to(MIN_POWER))));
}

/* Cheaper, for a result that nothing multiplies. Under the least normal number it falls to 0 twice
 * as fast as it should. */
INLINE vec lowered_at_last(vec lifted) {
    return unlifted(larger(lifted, from_bits(splat_word((word)LIFT << FRACTION_BITS))));
}

INLINE vec lowered_with_sign(vec lifted) {
    return only(outlasts_lowering(magnitude(lifted)), unlifted(lifted));
}

/* part / total, or 0 where that would be a slow subnormal. */
INLINE vec part_of(vec part, vec total) {
    return only(not_below(magnitude(part), total * two_to(MIN_POWER)), part) / total;
}

/* Divides terms by their total: a few directly, as that has the least latency, and more by a
 * reciprocal in two parts. Either way, a term that is the whole total gives exactly 1. */
typedef struct divisor {
    bool direct;
    vec high, low;
} divisor;

INLINE divisor divisor_of(const tile *t, vec total) {
    if (LANES == 1 || (!HAS_STRANDS && t->cols <= 4)) {
        return (divisor){true, total, total * two_to(LEAST_POWER)};
    }
    pair inverse = reciprocal(total, LIFT);
    return (divisor){false, inverse.high, inverse.low};
}

INLINE vec share_of(const cursor *at, vec term, divisor d) {
    return (EXTENT == SHORT_ROWS ? RARELY(d.direct) : d.direct)
               ? only(at_most(d.low, term), term) / d.high
               : lowered_at_last(mul_add(term, of_row(at, d.high), term * of_row(at, d.low)));
}

#endif
