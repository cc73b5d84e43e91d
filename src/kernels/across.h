/* The loops of a sweep for tiles with one row in each lane. */
#ifndef SOFTMAX_KERNELS_ACROSS_H
#define SOFTMAX_KERNELS_ACROSS_H

#include "spot.h"

/* For a row of at most two runs. */
INLINE void add_to_strand(block *b, size_t col, tally v, unsigned flags) {
    size_t strand = col;
    if ((size_t)STRANDS < STAGED_COLS && col >= STRANDS) {
        strand = col + STRANDS - b->cols;
        v = add_tallies(saved_tally(b, strand, flags, false), v, flags);
    }
    save_tally(b, strand, v, flags, false);
}

/* Counts and maxima have no order to keep, so with a row in each lane they need no fold. */
INLINE unsigned sums_of(unsigned flags) { return flags & (SUM | EXTRA_SUM); }

INLINE words unfolded(block *b, tally total, unsigned flags) {
    save_tally(b, 0, total, flags & EXTRA_MAX, false);
    return total.count;
}

INLINE words sweep_staged(block *b, const state *s, body *f, unsigned flags) {
    tally all = empty_tally(flags);
    for (size_t col = 0, cols = b->cols; col < cols; col++) {
        tally v = visit(s, f, staged_at(b, col, flags & MAY_STORE ? flags | STORE : flags));
        all = add_tallies(all, v, flags);
        add_to_strand(b, col, v, sums_of(flags));
    }
    return unfolded(b, all, flags);
}

/* One strand's part of the chunk from option `start`. */
INLINE tally column_chunk(const block *b, const state *s, body *f, unsigned flags, size_t start,
                          size_t strand, bool neighbours) {
    if (LANES > 1 && flags & UNROLL && neighbours && start + CHUNK <= b->cols) {
        spot at = in_one_piece(across(b, start + strand, flags));
        return visit_four(s, f, at, STRANDS, b->in_strides.col, b->out_strides.col);
    }
    tally chunk = empty_tally(flags);
    for (size_t run = start; run < start + CHUNK && run < b->cols; run += STRANDS) {
        size_t col = option_in_run(b->cols, run, strand);
        if (col >= run) {
            chunk = add_tallies(chunk, visit(s, f, across(b, col, flags)), flags);
        }
    }
    return chunk;
}

INLINE words sweep_columns(block *b, const state *s, body *f, unsigned flags) {
    tally all = empty_tally(flags);
    bool neighbours = b->in_strides.row == 1 && (!b->out || b->out_strides.row == 1);
    for (size_t start = 0; start < b->cols; start += CHUNK) {
        for (size_t strand = 0; strand < least(b->cols, STRANDS); strand++) {
            tally total = column_chunk(b, s, f, storing(b, flags), start, strand, neighbours);
            all = add_tallies(all, total, flags);
            if (start) {
                tally before = saved_tally(b, strand, sums_of(flags), true);
                before.extra_error = flags & EXTRA_SUM ? b->extra_error[strand] : zeros();
                total = add_chunk(before, total, flags);
            }
            save_tally(b, strand, total, sums_of(flags), true);
            if (flags & EXTRA_SUM) {
                b->extra_error[strand] = total.extra_error;
            }
        }
    }
    return unfolded(b, all, flags);
}

#endif
