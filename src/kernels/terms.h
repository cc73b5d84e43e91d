/* The terms exp(beta x) of a row, all scaled by one power of two, which is exact. */
#ifndef SOFTMAX_KERNELS_TERMS_H
#define SOFTMAX_KERNELS_TERMS_H

#include "decode.h"
#include "sweep.h"

/* The power of two of a row's largest term is HEADROOM, or anything in a window. From its bottom, a
 * term that underflows is lost in the rounding of any result over 1024 times the smallest normal
 * number. From its top, the total and its reciprocal stay in range. */
enum { HEADROOM = BY_PRECISION(48, 512), WINDOW_BOTTOM = 16 };

INLINE int length_bits(size_t cols) { return 64 - __builtin_clzll(cols | STAGED_COLS); }
INLINE int window_top(size_t cols) { return MAX_POWER - 3 - length_bits(cols); }

/* Whether a total shows that the largest term was in the window. */
INLINE mask proves_window(vec total, size_t cols) {
    return at_most(splat(two_to(WINDOW_BOTTOM + 1 + length_bits(cols))), total) &
           at_most(total, splat(two_to(window_top(cols))));
}

INLINE mask on_offer(vec x) { return below(splat(-INFINITY), x); }

/* beta (x - shift) log2(e) + offset. The three forms agree in their bits, where they apply. */
INLINE exponent exponent_of(const state *s, vec x, vec offset, unsigned flags) {
    if (!(flags & (GENERAL | SHIFTED))) {
        return split_product(x, s->rate, offset);
    }
    pair gap = flags & GENERAL ? two_sum(x * s->shrink, -s->shift) : two_sum(x, -2 * s->shift);
    vec grow = flags & GENERAL ? s->grow : splat(1);
    exponent e = split_product(gap.high * grow, s->rate, offset);
    /* A float whose term is not 0 is within a factor of 2 of the shift, so its gap is exact. */
    if (flags & GENERAL || REAL_BITS == 64) {
        e.remainder = mul_add(gap.low * grow, s->rate.high, e.remainder);
    }
    return e;
}

/* 0 for an option not on offer. For NaN or +inf it is not finite, which the total then shows. */
INLINE vec term_of(exponent e, vec x, unsigned flags) {
    return flags & GENERAL
               ? where(below(magnitude(x), splat(INFINITY)), exp2_of(e), larger(zeros(), x))
               : exp2_of(e);
}

INLINE vec term(const state *s, vec x, unsigned flags) {
    return term_of(exponent_of(s, x, s->offset, flags), x, flags);
}

/* The term of x over 2^HEADROOM, however small. */
INLINE unbounded unbounded_term(const state *s, vec x, unsigned flags) {
    exponent e = exponent_of(s, x, s->offset - HEADROOM, flags);
    mask in_reach = below(splat(NO_POWER), whole_part(e)) & on_offer(x);
    return (unbounded){only(in_reach, exp2_fraction(e)),
                       where(in_reach, whole_part(e), splat(NO_POWER))};
}

/* A negative beta prefers small scores. Flipping their sign makes its peak a maximum too. */
INLINE vec oriented(const state *s, vec x) {
    vec flipped = from_bits(bits_of(x) ^ (bits_of(s->beta) & bits_of(splat((real)-0.0))));
    return where(on_offer(x), flipped, x);
}

INLINE tally peak_body(const state *s, spot at) {
    vec x = input(at);
    return (tally){.extra = at.flags & GENERAL ? oriented(s, x) : x, .count = one_if(on_offer(x))};
}

SWEEP(peak_alone, peak_body, EXTRA_MAX | UNROLL)
SWEEP(peak_and_count, peak_body, EXTRA_MAX | COUNT | UNROLL)
SWEEP(peak_general, peak_body, EXTRA_MAX | COUNT | GENERAL)

/* Under a huge beta, scores near a small peak differ by subnormals, which the process may flush.
 * So part of beta moves ahead of the subtraction. */
INLINE void lift_small_scores(state *s) {
    vec lift = where(below(magnitude(s->peak), splat(1)), splat((real)0x1p56), splat(1));
    vec shrink = where(at_most(splat(1), s->shrink), lift, s->shrink), moved = s->shrink / shrink;
    s->shrink = shrink;
    s->beta *= moved;
    s->rate = (pair){s->rate.high * moved, s->rate.low * moved};
}

/* Sets the peak, the shift, and the offset that gives the largest term the power HEADROOM. */
INLINE void set_peak(tile *t, state *s, vec oriented_peak) {
    s->peak = oriented_peak;
    if (RARELY(!t->ordinary)) {
        s->peak = oriented(s, oriented_peak);
        lift_small_scores(s);
    }
    vec shrunk = s->peak * s->shrink;
    mask inside = at_most(magnitude(times_beta(s, shrunk)), splat(SOFTMAX_SHIFT_THRESHOLD));
    t->general = !t->ordinary || rows_in(t, negated(inside));
    if (RARELY(t->general)) {
        s->shift = only(negated(inside) & on_offer(s->peak), shrunk);
        s->offset =
            HEADROOM - only(inside, whole_part(split_product(shrunk * s->grow, s->rate, zeros())));
    } else {
        s->shift = zeros();
        s->offset = HEADROOM - whole_part(split_product(s->peak, s->rate, zeros()));
    }
}

/* Returns m, if it is asked for. */
INLINE vec find_peak(tile *t, state *s, bool count_offered) {
    tally top = RARELY(!t->ordinary) ? peak_general(t, s)
                : count_offered      ? peak_and_count(t, s)
                                     : peak_alone(t, s);
    set_peak(t, s, top.extra);
    return to_real(top.count);
}

/* Rejects the rows whose total shows a fault, other than those that are `ignored`. */
INLINE void check_total(tile *t, vec total, unsigned ignored) {
    mask finite = below(magnitude(total), splat(INFINITY));
    reject(t, rows_in(t, negated(finite)) & ~ignored, SOFTMAX_BAD_SCORE);
    reject(t, rows_in(t, equal(total, zeros())) & ~ignored, SOFTMAX_NOTHING_ON_OFFER);
}

/* With NOISY, an option not on offer is stored as -0, to tell it from one that underflows. */
INLINE tally stored_term(const state *s, spot at) {
    vec x = input(at);
    vec value = term(s, x, at.flags);
    return (tally){.result =
                       at.flags & NOISY ? where(on_offer(x), value, splat((real)-0.0)) : value,
                   .sum = value,
                   .count = one_if(on_offer(x))};
}
TERM_SWEEP(write_terms, stored_term, SUM | STORE | UNROLL | AHEAD)
SWEEP(write_terms_shifted, stored_term, SUM | STORE | UNROLL | AHEAD | SHIFTED)
TERM_SWEEP(write_marked_terms, stored_term, SUM | STORE | UNROLL | AHEAD | COUNT | NOISY)

/* Stores the terms and returns their total.
 *
 * Most rows need no maximum: with the offset HEADROOM, their largest term is in the window. So the
 * first try skips it, and stands if the total proves the window right. The second try gives such
 * rows the same offset, and so the same bits. In place there is no second try, so it looks first.
 */
INLINE tally store_terms(tile *t, state *s, bool noisy) {
    const block *b = t->block;
    size_t cols = t->tiny ? STRANDS : b->cols;
    if (t->hopeful && t->ordinary && (is_copied(t) || b->in != b->out)) {
        s->offset = splat(HEADROOM);
        tally total = noisy ? write_marked_terms_plain(t, s) : write_terms_plain(t, s);
        if (!RARELY(rows_in(t, negated(proves_window(total.sum, cols))))) {
            return total;
        }
    }
    (void)find_peak(t, s, false);
    vec top = 2 * HEADROOM - s->offset;
    mask fits = at_most(splat(WINDOW_BOTTOM), top) & at_most(top, splat((real)window_top(cols)));
    s->offset = where(fits, splat(HEADROOM), s->offset);
    t->hopeful = !t->general && !rows_in(t, negated(fits));
    tally total = noisy                       ? write_marked_terms(t, s)
                  : t->general && t->ordinary ? write_terms_shifted(t, s)
                                              : write_terms(t, s);
    check_total(t, total.sum, 0);
    return total;
}

#endif
