/* A stripe is several tiles under one policy, taken through each pass together. That hides the
 * latency of short rows, and reads several cache lines of a column at once. Sums keep the order of
 * fold.h. */
#ifndef SOFTMAX_KERNELS_STRIPE_H
#define SOFTMAX_KERNELS_STRIPE_H

#include "staging.h"

enum {
    PACKED_VECTORS = 5888 / sizeof(vec), /* of scratch, all that the stack bound leaves */
    PACKED_COLS = BY_PRECISION(45, 32),  /* fits one chunk, and one tile in the scratch */
    COLUMN_TILES = 4
};

typedef struct stripe {
    const real *in;
    real *out;
    size_t tiles, cols;
    ptrdiff_t in_stride, out_stride; /* between columns */
    pair *values;                    /* for each tile; a pass leaves its sums in `high` */
    vec *terms;                      /* of packed rows, in row-major order */
    vec *row_of;                     /* in its bits, selects the row of each term of a tile */
} stripe;

/* Divides the scratch of packed rows, and returns how many tiles it holds. */
INLINE size_t lay_out(stripe *p, vec scratch[PACKED_VECTORS]) {
    unsigned cols = (unsigned)p->cols, tiles = (PACKED_VECTORS - cols) / (cols + 2);
    p->row_of = scratch;
    p->terms = scratch + cols;
    p->values = (pair *)(p->terms + tiles * cols);
    word step = (1U << 20) / cols + 1; /* e / cols is e * step >> 20 */
    words scaled_rows = lane_numbers() * step;
    for (size_t v = 0; v < cols; v++, scaled_rows += step * LANES) {
        p->row_of[v] = from_bits(selector(scaled_rows >> 20));
    }
    return tiles;
}

/* A pass that reads STORED terms takes a pair per row: the bounds if it sums, else an inverse. */
INLINE void use_values(state *s, pair values, unsigned flags) {
    *(flags & SUM ? &s->bounds : &s->inverse) = values;
}

/* With a constant `runs`, the block dissolves into registers. */
INLINE void sum_by_rows(const stripe *p, size_t cols, size_t runs) {
    size_t overlap = runs * STRANDS - cols;
    bool exact = keeps_errors(runs * STRANDS, SUM);
    for (size_t i = 0; i < p->tiles; i++) {
        block b;
        UNROLLED
        for (size_t row = 0; row < LANES; row++) {
            const real *terms = (const real *)&p->terms[i * cols] + row * cols;
            tally strands[VECTORS];
            EACH_VECTOR(v) {
                vec sum = load(terms + v * LANES, 1, LANES);
                UNROLLED
                for (size_t run = 1; run < runs - 1; run++) {
                    sum += load(terms + run * STRANDS + v * LANES, 1, LANES);
                }
                vec last = load(terms + cols - STRANDS + v * LANES, 1, LANES);
                strands[v] = (tally){.sum = sum + only(unseen_lanes(overlap, v), last)};
            }
            save_tally(&b, row, fold_vectors(strands, SUM, exact), SUM, exact);
        }
        tally total = fold_some_rows(&b, LANES, SUM, exact);
        p->values[i].high = exact ? rounded(total).sum : total.sum;
    }
}

/* Likewise with a constant `cols`. */
INLINE void sum_by_columns(const stripe *p, size_t cols) {
    for (size_t i = 0; i < p->tiles; i++) {
        block b;
        b.cols = cols;
        b.in = (const real *)&p->terms[i * cols];
        if (cols <= 3) {
            move_packed(&b, cols, true);
        }
        UNROLLED
        for (size_t col = 0; col < cols; col++) {
            if (cols > 3 && col % PIECE == 0) {
                move_square(&b, least(col, cols - PIECE), (ptrdiff_t)cols, true);
            }
            add_to_strand(&b, col, (tally){.sum = b.scores[col]}, SUM);
        }
        p->values[i].high = fold_strands(&b, SUM, false).sum;
    }
}

OUTLINE void sum_packed(const stripe *p) {
    size_t cols = p->cols;
#define KNOWN(n)                                                                                   \
    case n:                                                                                        \
        sum_by_columns(p, n);                                                                      \
        return;
    /* clang-format off */
    switch (cols) {
        KNOWN(2) KNOWN(3) KNOWN(4) KNOWN(5) KNOWN(6) KNOWN(7) KNOWN(8) KNOWN(9)
        KNOWN(10) KNOWN(11) KNOWN(12) KNOWN(13) KNOWN(14) KNOWN(15) KNOWN(16)
    }
    /* clang-format on */
    if (cols <= 3 * STRANDS && cols > 2 * STRANDS) {
        sum_by_rows(p, cols, 3);
    } else {
        sum_by_rows(p, cols, BY_PRECISION(2, 4));
    }
}

/* Terms stay in row-major order, so only their sums need a transposition. */
INLINE tally pass_packed(const stripe *p, state *s, body *f, unsigned flags) {
    real *terms = (real *)p->terms, *to = flags & SUM ? terms : p->out;
    size_t at = 0, cols = p->cols, end = p->tiles * cols * LANES;
    tally all = empty_tally(flags);
    if (flags & STORED) {
        const vec *row_of = p->row_of;
        for (const pair *values = p->values; at < end; values++) {
            pair own = *values;
            for (size_t v = 0; v < cols; v++, at += LANES) {
                words rows = bits_of(row_of[v]);
                use_values(s, (pair){permute(own.high, rows), permute(own.low, rows)}, flags);
                store(to + at, 1, LANES, f(s, along(NULL, terms, at, flags)).result);
            }
        }
    }
    for (; !(flags & STORED) && at + 4 * LANES <= end; at += 4 * LANES) {
        UNROLLED
        for (size_t line = 0; line < 4 * LANES; line += STRANDS) {
            __builtin_prefetch(p->out + at + line, 1); /* for the last pass, which has no time to */
        }
        all =
            add_tallies(all, visit_four(s, f, along(p->in, terms, at, flags), LANES, 1, 1), flags);
    }
    for (; !(flags & STORED) && at < end; at += LANES) {
        all = add_tallies(all, visit(s, f, along(p->in, terms, at, flags)), flags);
    }
    if (flags & SUM) {
        sum_packed(p);
    }
    return all;
}

#define EACH_TILE(i)                                                                               \
    UNROLLED                                                                                       \
    for (size_t i = 0; (i) < COLUMN_TILES; (i)++)

/* Runs the body on one option of every row, and adds to each tile's tally. */
INLINE void visit_column(const stripe *p, state *s, body *f, unsigned flags, size_t col,
                         tally *sums) {
    const real *in = p->in + (ptrdiff_t)col * p->in_stride;
    real *out = p->out + (ptrdiff_t)col * p->out_stride;
    tally each[COLUMN_TILES];
    EACH_TILE(i) {
        if (flags & STORED) {
            use_values(s, p->values[i], flags);
        }
        each[i] = f(s, along(in, out, i * LANES, flags));
    }
    EACH_TILE(i) {
        put(along(in, out, i * LANES, flags), each[i].result);
        sums[i] = add_tallies(sums[i], each[i], flags);
    }
}

INLINE void sum_strand(const stripe *p, state *s, body *f, unsigned flags, size_t strand,
                       tally *totals, tally *all) {
    EACH_TILE(i) { totals[i] = empty_tally(flags); }
    for (size_t start = 0; start < p->cols && strand < p->cols; start += CHUNK) {
        tally chunks[COLUMN_TILES];
        EACH_TILE(i) { chunks[i] = empty_tally(flags); }
        for (size_t run = start; run < start + CHUNK && run < p->cols; run += STRANDS) {
            size_t col = option_in_run(p->cols, run, strand);
            if (col >= run) {
                visit_column(p, s, f, flags, col, chunks);
            }
        }
        EACH_TILE(i) {
            totals[i] = start ? add_chunk(totals[i], chunks[i], flags) : chunks[i];
            *all = add_tallies(*all, chunks[i], flags);
        }
    }
}

/* There is no room for every strand of every tile. Taken in bit-reversed order, each strand folds
 * at once with those waiting before it, as in a binary counter. */
INLINE tally pass_columns(const stripe *p, state *s, body *f, unsigned flags) {
    static const unsigned char REVERSED[16] = {0, 8, 4, 12, 2, 10, 6, 14,
                                               1, 9, 5, 13, 3, 11, 7, 15};
    tally all = empty_tally(flags), totals[COLUMN_TILES] = {0};
    if (!(flags & SUM)) {
        for (size_t col = 0; col < p->cols; col++) {
            visit_column(p, s, f, flags, col, totals);
        }
        return all;
    }
    pair waiting[5][COLUMN_TILES];
    bool exact = keeps_errors(p->cols, SUM);
    int levels = 64 - __builtin_clzll(least(p->cols, STRANDS) - 1);
    for (size_t turn = 0; turn >> levels == 0; turn++) {
        sum_strand(p, s, f, flags, REVERSED[turn] >> (4 - levels), totals, &all);
        size_t level = 0;
        for (; turn >> level & 1; level++) {
            EACH_TILE(i) {
                tally earlier = {.sum = waiting[level][i].high, .error = waiting[level][i].low};
                totals[i] = add_strands(earlier, totals[i], SUM, exact);
            }
        }
        EACH_TILE(i) { waiting[level][i] = (pair){totals[i].sum, totals[i].error}; }
    }
    EACH_TILE(i) { p->values[i].high = exact ? rounded(totals[i]).sum : totals[i].sum; }
    return all;
}

#endif
