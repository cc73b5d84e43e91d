/* A shortcut for many short packed rows under one ordinary policy.
 *
 * A tile of short rows has too little independent work to hide its latency. A stripe is several
 * tiles, taken through each step together. Its terms stay in row-major order, and only their sums
 * need a transposition. It is the first try of store_terms, with the same bits. */
#ifndef SOFTMAX_KERNELS_STRIPE_H
#define SOFTMAX_KERNELS_STRIPE_H

#include "policy.h"
#include "staging.h"

enum { STRIPE_VECTORS = 3072 / sizeof(vec), STRIPE_TILES = 16 };

typedef struct stripe {
    vec terms[STRIPE_VECTORS];
    vec totals[STRIPE_TILES];
    words row_of[STAGED_COLS]; /* of each element of a tile */
    size_t tiles;
} stripe;

/* With a constant `cols`, the block dissolves into registers. */
INLINE void total_each_tile(stripe *p, size_t cols) {
    for (size_t i = 0; i < p->tiles; i++) {
        block b;
        b.cols = cols;
        b.in = (const real *)&p->terms[i * cols];
        if (cols <= 3) {
            move_packed(&b, cols, true);
        } else {
            UNROLLED
            for (size_t col = 0; col < cols; col += PIECE) {
                move_square(&b, least(col, cols - PIECE), (ptrdiff_t)cols, true);
            }
        }
        UNROLLED
        for (size_t col = 0; col < cols; col++) {
            add_to_strand(&b, col, (tally){.sum = b.scores[col]}, SUM);
        }
        p->totals[i] = fold_strands(&b, SUM, false).sum;
    }
}

OUTLINE void total_stripe(stripe *p, size_t cols) {
    UNROLLED
    for (size_t known = 2; known <= STAGED_COLS; known++) {
        if (cols == known) {
            total_each_tile(p, known);
        }
    }
}

/* Returns the rows that it has done. It stops at a stripe that needs a maximum or has a bad row. */
OUTLINE size_t compute_stripes(softmax_policy policy, const real *in, real *out, size_t rows,
                               size_t cols) {
    stripe p;
    state s;
    share_policy(&(tile){0}, policy, &s);
    s.offset = splat(HEADROOM);
    for (size_t v = 0; v < cols; v++) {
        p.row_of[v] = (lane_numbers() + (word)(v * LANES)) * (word)(65536 / cols + 1) >> 16;
    }
    size_t done = 0, most = least(STRIPE_TILES, STRIPE_VECTORS / cols);
    for (; (p.tiles = least(most, (rows - done) / LANES)) > 0; done += p.tiles * LANES) {
        size_t v = 0, vectors = p.tiles * cols;
        for (; v + 4 <= vectors; v += 4) {
            (void)visit_four(&s, stored_term, in + done * cols, (real *)p.terms, v * LANES, LANES,
                             STORE);
        }
        for (; v < vectors; v++) {
            (void)visit(&s, stored_term,
                        along(in + done * cols, (real *)p.terms, v * LANES, STORE));
        }
        total_stripe(&p, cols);
        for (size_t i = 0; i < p.tiles; i++) {
            if (RARELY(lane_bits(negated(proves_window(p.totals[i], STAGED_COLS))))) {
                return done + i * LANES;
            }
            pair inverse = ratio(splat(1), p.totals[i]);
            for (v = 0; v < cols; v++) {
                s.inverse.high = permute(inverse.high, p.row_of[v]);
                s.inverse.low = permute(inverse.low, p.row_of[v]);
                vec share =
                    share_of_total(&s, along(NULL, (real *)p.terms, (i * cols + v) * LANES, 0))
                        .result;
                store(out + (done + i * LANES) * cols + v * LANES, 1, LANES, share);
            }
        }
    }
    return done;
}

#endif
