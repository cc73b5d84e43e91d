/* The loops of a sweep for tiles whose vectors run along a row. */
#ifndef SOFTMAX_KERNELS_ALONG_H
#define SOFTMAX_KERNELS_ALONG_H

#include "spot.h"

#define EACH_VECTOR(v)                                                                             \
    UNROLLED                                                                                       \
    for (size_t v = 0; (v) < VECTORS; (v)++)

INLINE tally sweep_tiny(block *b, const state *s, body *f, unsigned flags) {
    tally strands[VECTORS];
    UNROLLED
    for (size_t col = 0; col < STRANDS; col += LANES) {
        strands[col / LANES] = empty_tally(flags);
        if (col == 0 || col < b->cols) {
            spot at = along((const real *)b->scores, (real *)b->results, col,
                            flags & MAY_STORE ? flags | STORE : flags);
            mask live = first_lanes(VECTORS == 1 ? b->cols : least(LANES, b->cols - col));
            strands[col / LANES] = within(live, visit(s, f, at), flags);
        }
    }
    return fold_lanes(fold_vectors(strands, flags, false), b->cols, flags, false);
}

/* A sweep that takes exponentials has time to fetch what follows, which the CPU's own prefetcher
 * would start on only after the other sweeps. A prefetch reads nothing and cannot fault. */
INLINE void fetch_ahead(const real *in, real *out, size_t col, size_t runs, unsigned flags) {
    if (RARELY(flags & AHEAD)) {
        UNROLLED
        for (size_t run = 0; run < runs; run++) {
            size_t bytes = (col + run * STRANDS) * sizeof(real) + 4096;
            /* NOLINTBEGIN(performance-no-int-to-ptr): the address may be past the array. */
            __builtin_prefetch((const void *)((uintptr_t)in + bytes));
            if (out) {
                __builtin_prefetch((const void *)((uintptr_t)out + bytes), 1);
            }
            /* NOLINTEND(performance-no-int-to-ptr) */
        }
    }
}

/* The lanes of vector v of a last run that are past its overlap. */
INLINE mask unseen_lanes(size_t overlap, size_t v) {
    return negated(first_lanes(overlap > v * LANES ? least(overlap - v * LANES, LANES) : 0));
}

/* The last run overlaps the one before, so it is read first and stored last. No load or store is
 * then masked, which would stall the next row's. */
INLINE tally sweep_row(const state *s, body *f, const real *in, real *out, size_t cols,
                       unsigned flags) {
    /* With nothing to add up, the order is free, so the stores can keep to whole cache lines. */
    bool realigns = flags & UNROLL && !(flags & (SUM | EXTRA_MAX)) && cols > 2 * CHUNK;
    size_t whole = whole_runs(cols), last_run = cols - STRANDS,
           overlap = realigns ? 0 : whole - last_run, col = 0;
    tally total[VECTORS], chunk[VECTORS], last[VECTORS];
    fetch_ahead(in, out, whole, 1, flags);
    EACH_VECTOR(v) {
        total[v] = chunk[v] = last[v] = empty_tally(flags);
        if (v == VECTORS - 1 || overlap < (v + 1) * LANES) {
            last[v] = within(unseen_lanes(overlap, v),
                             f(s, along(in, out, last_run + v * LANES, flags)), flags);
        }
    }
    vec head[VECTORS] = {0};
    if (realigns) {
        EACH_VECTOR(v) { head[v] = f(s, along(in, out, v * LANES, flags)).result; }
        col = STRANDS - (uintptr_t)out / sizeof(real) % STRANDS;
    }
    for (; flags & UNROLL && col + CHUNK - STRANDS < last_run; col += CHUNK) {
        fetch_ahead(in, out, col, 4, flags);
        EACH_VECTOR(v) {
            total[v] = add_chunk(
                total[v], visit_four(s, f, along(in, out, col + v * LANES, flags), STRANDS, 1, 1),
                flags);
        }
    }
    for (; col < last_run; col += STRANDS) {
        fetch_ahead(in, out, col, 1, flags);
        EACH_VECTOR(v) {
            chunk[v] =
                add_tallies(chunk[v], visit(s, f, along(in, out, col + v * LANES, flags)), flags);
        }
        if (!(flags & UNROLL) && flags & (SUM | EXTRA_SUM) && col % CHUNK == CHUNK - STRANDS) {
            EACH_VECTOR(v) {
                total[v] = add_chunk(total[v], chunk[v], flags);
                chunk[v] = empty_tally(flags);
            }
        }
    }
    EACH_VECTOR(v) {
        if (v == VECTORS - 1 || overlap < (v + 1) * LANES) {
            put(along(in, out, last_run + v * LANES, flags), last[v].result);
        }
        if (realigns) {
            put(along(in, out, v * LANES, flags), head[v]);
        }
        chunk[v] = add_tallies(chunk[v], last[v], flags);
        total[v] = cols > CHUNK ? add_chunk(total[v], chunk[v], flags) : chunk[v];
    }
    return fold_vectors(total, flags, keeps_errors(cols, flags));
}

INLINE words sweep_rows(block *b, const state *s, body *f, unsigned flags) {
    size_t rows = b->rows, cols = b->cols;
    ptrdiff_t in_stride = b->in_strides.row, out_stride = b->out_strides.row;
    flags = storing(b, b->outgrows_cache ? flags : flags & ~AHEAD);
    for (size_t row = 0; row < rows; row++) {
        state own;
        state_of_row(s, row, &own);
        const real *in = b->in + (ptrdiff_t)row * in_stride;
        real *out = b->out ? b->out + (ptrdiff_t)row * out_stride : NULL;
        save_tally(b, row, sweep_row(&own, f, in, out, cols, flags), flags, true);
    }
    return flags & COUNT ? count_rows(b) : (words){0};
}

#endif
