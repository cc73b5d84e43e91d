/* sample, mode and entropy: the operations on weights. */
#ifndef SOFTMAX_KERNELS_WEIGHTS_H
#define SOFTMAX_KERNELS_WEIGHTS_H

#include "draw.h"
#include "logs.h"

INLINE tally weight_or_infinity(const state *s, spot at) {
    (void)s;
    vec weight = input(at);
    return (tally){.extra = where(at_most(zeros(), weight), weight, splat(INFINITY))};
}
SWEEP(largest_weight, weight_or_infinity, EXTRA_MAX | UNROLL)

INLINE void find_largest_weight(tile *t, state *s) {
    s->peak = largest_weight(t, s).extra;
    reject(t, rows_in(t, equal(s->peak, splat(INFINITY))), SOFTMAX_BAD_WEIGHT);
    reject(t, rows_in(t, equal(s->peak, zeros())), SOFTMAX_ZERO_WEIGHTS);
    s->lift = where(below(s->peak, splat((real)0x1p-40)), splat(two_to(MAX_POWER - 20)), splat(1));
}

/* Floats are summed in double, which has room for any of them. */
INLINE tally summable_weight(const state *s, spot at) {
    return (tally){.sum = REAL_BITS == 32 ? input(at) : input(at) * s->lift};
}
DRAW(draw_by_weight, summable_weight, 0)

INLINE void sample(tile *t, state *s) {
    find_largest_weight(t, s);
    s->lift = where(below(splat(two_to(MAX_POWER - 33)), s->peak), splat((real)0x1p-33), s->lift);
    draw_by_weight(t, s);
}

/* The last vector may overlap the one before, in which nothing matched. */
INLINE int32_t first_equal(const real *weights, size_t cols, real wanted) {
    for (size_t next = 0; next < cols; next += LANES) {
        size_t col = cols < LANES ? 0 : least(next, cols - LANES);
        unsigned found = lane_bits(equal(load(weights + col, 1, cols), splat(wanted)));
        if (found) {
            return (int32_t)col + __builtin_ctz(found);
        }
    }
    return -1;
}

INLINE void mode(tile *t, state *s) {
    find_largest_weight(t, s);
    block *b = t->block;
    int32_t *index = t->job->index + t->first;
    if (shape_of(t) == ROWS || shape_of(t) == TINY) {
        for (size_t row = 0; row < t->rows; row++) {
            index[row] = first_equal(b->in + offset_of(b->in_strides, row, 0), b->cols,
                                     lane_of(&s->peak, row));
        }
        return;
    }
    vec first = zeros();
    for (size_t col = b->cols; col-- > 0;) {
        vec weight = shape_of(t) == STAGED ? b->scores[col] : input(across(b, col, 0));
        first = where(equal(weight, s->peak), from_bits(splat_word((word)col)), first);
    }
    word each[LANES];
    memcpy(each, &first, sizeof each);
    int32_t narrowed[LANES];
    for (size_t row = 0; row < LANES; row++) {
        narrowed[row] = (int32_t)each[row];
    }
    copy_per_row(t, index, narrowed, sizeof *index);
}

/* Scaled so that the largest is about 2^HEADROOM. */
INLINE vec relative_weight(const state *s, vec weight) { return weight * s->lift * s->unit; }

INLINE tally weight_and_surprise(const state *s, spot at) {
    vec weight = input(at);
    tally parts = split_at_peak(s, weight, relative_weight(s, weight));
    parts.extra = parts.sum * logarithm((unbounded){relative_weight(s, weight), splat(-HEADROOM)});
    return parts;
}
SWEEP(sum_surprises, weight_and_surprise, SUM | EXTRA_SUM | COUNT)

/* -sum p log p = -log p[peak] - sum p log(weight / peak), in which nothing cancels. */
INLINE void entropy(tile *t, state *s) {
    find_largest_weight(t, s);
    s->unit = two_to(HEADROOM) / (s->peak * s->lift);
    tally sums = sum_surprises(t, s);
    partition z = with_ties(sums, relative_weight(s, s->peak));
    put_per_row(t, t->job->value, 0 - log_top_share(z) - sums.extra / z.total);
}

#endif
