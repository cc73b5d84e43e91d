/* Running totals, and how they fold into one value per row.
 *
 * The order of a sum depends on the row's length alone, so its bits do not depend on the shape or
 * the instruction set. A row is read in runs of STRANDS options, the last of which ends where the
 * row does and skips what it overlaps. The i-th option of each run belongs to strand i. A strand
 * adds four options at a time to a Kahan total. Then the strands are folded in half until one is
 * left, keeping the rounding errors if the row has over two runs. So no term meets more than five
 * uncorrected roundings, however long the row. */
#ifndef SOFTMAX_KERNELS_FOLD_H
#define SOFTMAX_KERNELS_FOLD_H

#include "tile.h"

enum { CHUNK = 4 * STRANDS, VECTORS = STRANDS / LANES };

/* What a sweep does. */
enum {
    SUM = 1,
    EXTRA_SUM = 2, /* drops its errors before the fold, to save stack */
    EXTRA_MAX = 4,
    COUNT = 8,
    STORE = 16,     /* the body's result goes to the output */
    MAY_STORE = 32, /* likewise, if the block keeps_terms */
    UNROLL = 64,    /* worth four more copies of the body */
    AHEAD = 128,    /* see fetch_ahead */
    /* These are for bodies to read. */
    GENERAL = 256, /* any beta and shift */
    SHIFTED = 512, /* an ordinary beta and any shift */
    NOISY = 1024,
    STORED = 2048 /* the terms are in the output */
};

typedef struct tally {
    vec result; /* for the option itself; the rest add up over the row */
    vec sum, extra;
    words count;
    vec error, extra_error;
} tally;

INLINE tally empty_tally(unsigned flags) {
    return (tally){.extra = splat(flags & EXTRA_MAX ? -INFINITY : 0)};
}

INLINE tally within(mask live, tally v, unsigned flags) {
    v.sum = only(live, v.sum);
    v.extra = where(live, v.extra, empty_tally(flags).extra);
    v.count = bits_of(only(live, from_bits(v.count)));
    return v;
}

INLINE tally add_tallies(tally a, tally b, unsigned flags) {
    a.sum += b.sum;
    a.extra = flags & EXTRA_MAX ? larger(b.extra, a.extra) : a.extra + b.extra;
    a.count += b.count;
    return a;
}

INLINE tally add_chunk(tally total, tally chunk, unsigned flags) {
    chunk.sum += total.error;
    if (flags & EXTRA_SUM) {
        chunk.extra += total.extra_error;
    }
    tally next = add_tallies(total, chunk, flags);
    next.error = chunk.sum - (next.sum - total.sum);
    next.extra_error = chunk.extra - (next.extra - total.extra);
    return next;
}

INLINE bool keeps_errors(size_t cols, unsigned flags) { return flags & SUM && cols > 2 * STRANDS; }

INLINE tally add_strands(tally a, tally b, unsigned flags, bool exact) {
    tally both = add_tallies(a, b, flags);
    if (exact) {
        both.error = (a.error + b.error) + two_sum(a.sum, b.sum).low;
    }
    return both;
}

INLINE tally fold_vectors(tally strands[VECTORS], unsigned flags, bool exact) {
    UNROLLED
    for (size_t half = VECTORS / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t i = 0; i < half; i++) {
            strands[i] = add_strands(strands[i], strands[i + half], flags, exact);
        }
    }
    return strands[0];
}

/* Folds the lanes of a in half, and those of b into the lanes that this frees. */
INLINE tally fold_two(tally a, tally b, size_t distance, unsigned flags, bool exact) {
    vec a_count = from_bits(a.count), b_count = from_bits(b.count);
    exchange_lanes(&a.sum, &b.sum, distance);
    exchange_lanes(&a.error, &b.error, distance);
    exchange_lanes(&a.extra, &b.extra, distance);
    exchange_lanes(&a_count, &b_count, distance);
    a.count = bits_of(a_count);
    b.count = bits_of(b_count);
    return add_strands(a, b, flags, exact);
}

/* Folds the first `count` lanes, so that each of them has their total. */
INLINE tally fold_lanes(tally a, size_t count, unsigned flags, bool exact) {
    UNROLLED
    for (size_t distance = LANES / 2; distance > 0; distance /= 2) {
        tally b = {.sum = swap_lanes(a.sum, distance),
                   .error = swap_lanes(a.error, distance),
                   .extra = swap_lanes(a.extra, distance),
                   .count = bits_of(swap_lanes(from_bits(a.count), distance))};
        if (distance < count) {
            a = add_strands(a, b, flags, exact);
        }
    }
    return a;
}

INLINE void save_tally(block *b, size_t slot, tally v, unsigned flags, bool exact) {
    if (flags & SUM) {
        b->sum[slot] = v.sum;
    }
    if (flags & SUM && exact) {
        b->error[slot] = v.error;
    }
    if (flags & (EXTRA_SUM | EXTRA_MAX)) {
        b->extra[slot] = v.extra;
    }
    if (flags & COUNT) {
        b->count[slot] = from_bits(v.count);
    }
}

INLINE tally saved_tally(const block *b, size_t slot, unsigned flags, bool exact) {
    return (tally){.sum = flags & SUM ? b->sum[slot] : zeros(),
                   .error = flags & SUM && exact ? b->error[slot] : zeros(),
                   .extra = flags & (EXTRA_SUM | EXTRA_MAX) ? b->extra[slot] : zeros(),
                   .count = bits_of(flags & COUNT ? b->count[slot] : zeros())};
}

/* Folds one saved tally per strand, more than width / 2 of them. */
INLINE tally fold_strands_within(block *b, size_t width, unsigned flags, bool exact) {
    UNROLLED
    for (size_t half = width / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t i = 0; i < half; i++) {
            tally v = saved_tally(b, i, flags, exact);
            if (exact || half < width / 2 || i == 0 || i + half < b->cols) {
                v = add_strands(v, saved_tally(b, i + half, flags, exact), flags, exact);
            }
            save_tally(b, i, v, flags, exact);
        }
    }
    return saved_tally(b, 0, flags, exact);
}

INLINE tally fold_strands(block *b, unsigned flags, bool exact) {
    if (exact || b->cols > STRANDS / 2) {
        return fold_strands_within(b, STRANDS, flags, exact);
    }
    return b->cols > 4   ? fold_strands_within(b, 8, flags, exact)
           : b->cols > 2 ? fold_strands_within(b, 4, flags, exact)
           : b->cols > 1 ? fold_strands_within(b, 2, flags, exact)
                         : saved_tally(b, 0, flags, exact);
}

/* Folds one saved tally per row, whose lanes are strands, into one whose lanes are rows. */
INLINE tally fold_some_rows(block *b, size_t count, unsigned flags, bool exact) {
    UNROLLED
    for (size_t half = LANES / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t i = 0; i < (LANES + 1) / 2; i++) {
            if (i < half && i < count) {
                tally own = saved_tally(b, i, flags, exact);
                tally other = i + half < count ? saved_tally(b, i + half, flags, exact) : own;
                save_tally(b, i, fold_two(own, other, half, flags, exact), flags, exact);
            }
        }
        count = least(count, half);
    }
    return saved_tally(b, 0, flags, exact);
}

INLINE tally fold_rows(block *b, unsigned flags, bool exact) {
    if (b->rows == 1) {
        return fold_lanes(saved_tally(b, 0, flags, exact), LANES, flags, exact);
    }
    return b->rows >= LANES ? fold_some_rows(b, LANES, flags, exact)
                            : fold_some_rows(b, b->rows, flags, exact);
}

INLINE tally rounded(tally total) {
    total.sum += total.error;
    return total;
}

/* One copy of each fold serves every sweep. */
OUTLINE vec sum_strands(block *b) {
    return keeps_errors(b->cols, SUM) ? rounded(fold_strands(b, SUM, true)).sum
                                      : fold_strands(b, SUM, false).sum;
}
OUTLINE vec sum_rows(block *b) {
    return keeps_errors(b->cols, SUM) ? rounded(fold_rows(b, SUM, true)).sum
                                      : fold_rows(b, SUM, false).sum;
}
OUTLINE vec sum_extra_strands(block *b) { return fold_strands(b, EXTRA_SUM, false).extra; }
OUTLINE vec sum_extra_rows(block *b) { return fold_rows(b, EXTRA_SUM, false).extra; }
OUTLINE vec max_rows(block *b) { return fold_rows(b, EXTRA_MAX, false).extra; }
OUTLINE words count_rows(block *b) { return fold_rows(b, COUNT, false).count; }

#endif
