/* A sweep runs a body on every option of a tile, and reduces what it returns to a value per row. */
#ifndef SOFTMAX_KERNELS_SWEEP_H
#define SOFTMAX_KERNELS_SWEEP_H

#include "fold.h"
#include "state.h"

/* Where one vector of a tile lies. */
typedef struct spot {
    const real *in;
    real *out;
    ptrdiff_t in_at, out_at, in_step, out_step;
    size_t count;
    words column;
    unsigned flags;
} spot;

typedef tally body(const state *s, spot at);

INLINE vec input(spot at) { return load(at.in + at.in_at, at.in_step, at.count); }
INLINE vec output(spot at) { return load(at.out + at.out_at, at.out_step, at.count); }

INLINE void put(spot at, vec v) {
    if (at.flags & STORE) {
        store(at.out + at.out_at, at.out_step, at.count, v);
    }
}

/* LANES neighbouring options from `col`. */
INLINE spot along(const real *in, real *out, size_t col, unsigned flags) {
    return (spot){
        in, out, (ptrdiff_t)col, (ptrdiff_t)col, 1, 1, LANES, lane_numbers() + (word)col, flags};
}

/* One option of every row. */
INLINE spot across(const block *b, size_t col, unsigned flags) {
    return (spot){b->in,
                  b->out,
                  offset_of(b->in_strides, 0, col),
                  offset_of(b->out_strides, 0, col),
                  b->in_strides.row,
                  b->out_strides.row,
                  b->rows,
                  splat_word((word)col),
                  flags};
}

/* For a full tile of neighbouring rows. */
INLINE spot in_whole_vectors(spot at) {
    at.in_step = at.out_step = 1;
    at.count = LANES;
    return at;
}

INLINE spot staged_at(block *b, size_t col, unsigned flags) {
    spot at = along((const real *)b->scores, (real *)b->results, col * LANES, flags);
    at.column = splat_word((word)col);
    return at;
}

INLINE tally visit(const state *s, body *f, spot at) {
    tally v = f(s, at);
    put(at, v.result);
    return v;
}

INLINE unsigned storing(const block *b, unsigned flags) {
    return flags & MAY_STORE && b->keeps_terms ? flags | STORE : flags;
}

/* The options before a row's last run. */
INLINE size_t whole_runs(size_t cols) { return (cols - 1) / STRANDS * STRANDS; }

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

/* Runs the body on four vectors. Storing last lets the compiler interleave them. */
INLINE tally visit_four(const state *s, body *f, spot first, size_t apart, ptrdiff_t in_stride,
                        ptrdiff_t out_stride) {
    spot at[4];
    tally each[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
        at[i] = first;
        at[i].in_at += (ptrdiff_t)(i * apart) * in_stride;
        at[i].out_at += (ptrdiff_t)(i * apart) * out_stride;
        at[i].column += (word)(i * apart);
        each[i] = f(s, at[i]);
    }
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
        put(at[i], each[i].result);
        each[0] = i ? add_tallies(each[0], each[i], first.flags) : each[0];
    }
    return each[0];
}

/* One strand's part of the chunk from option `start`. */
INLINE tally column_chunk(const block *b, const state *s, body *f, unsigned flags, size_t start,
                          size_t strand, bool whole_vectors) {
    size_t whole = whole_runs(b->cols), last_run = b->cols - least(b->cols, STRANDS);
    if (LANES > 1 && flags & UNROLL && whole_vectors && start + CHUNK <= b->cols) {
        spot at = in_whole_vectors(across(b, start + strand, flags));
        return visit_four(s, f, at, STRANDS, b->in_strides.col, b->out_strides.col);
    }
    tally chunk = empty_tally(flags);
    for (size_t run = start; run < start + CHUNK && run <= whole; run += STRANDS) {
        size_t col = (run < whole ? run : last_run) + strand;
        if (col >= run) {
            chunk = add_tallies(chunk, visit(s, f, across(b, col, flags)), flags);
        }
    }
    return chunk;
}

INLINE words sweep_columns(block *b, const state *s, body *f, unsigned flags) {
    tally all = empty_tally(flags);
    bool whole_vectors =
        b->rows == LANES && b->in_strides.row == 1 && (!b->out || b->out_strides.row == 1);
    for (size_t start = 0; start < b->cols; start += CHUNK) {
        for (size_t strand = 0; strand < least(b->cols, STRANDS); strand++) {
            tally total = column_chunk(b, s, f, storing(b, flags), start, strand, whole_vectors);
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

#define EACH_VECTOR(v)                                                                             \
    UNROLLED                                                                                       \
    for (size_t v = 0; (v) < VECTORS; (v)++)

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

/* One loop of a sweep, shared by the kernels. It leaves sums for a fold, and returns the count. */
typedef words shared_loop(block *b, const state *s);

INLINE tally sweep(const tile *t, const state *s, body *f, unsigned flags, shared_loop *staged,
                   shared_loop *columns, shared_loop *rows) {
    block *b = t->block;
    shape form = shape_of(t);
    if (form == TINY) {
        return sweep_tiny(b, s, f, flags);
    }
    if (t->lone && !(flags & (GENERAL | SHIFTED))) {
        flags = storing(b, flags & ~(UNROLL | AHEAD));
        tally strands = sweep_row(s, f, b->in, b->out, b->cols, flags);
        return keeps_errors(b->cols, flags) ? rounded(fold_lanes(strands, LANES, flags, true))
                                            : fold_lanes(strands, LANES, flags, false);
    }
    tally total = {.count = form == STAGED ? staged(b, s)
                            : form == ROWS ? rows(b, s)
                                           : columns(b, s)};
    if (flags & SUM) {
        total.sum = form == ROWS ? sum_rows(b) : sum_strands(b);
    }
    if (flags & EXTRA_SUM) {
        total.extra = form == ROWS ? sum_extra_rows(b) : sum_extra_strands(b);
    }
    if (flags & EXTRA_MAX) {
        total.extra = form == ROWS ? max_rows(b) : b->extra[0];
    }
    return total;
}

/* Defines `tally name(tile, state)`. */
#define SWEEP(name, f, flags)                                                                      \
    OUTLINE words name##_staged(block *b, const state *s) { return sweep_staged(b, s, f, flags); } \
    OUTLINE words name##_columns(block *b, const state *s) {                                       \
        return sweep_columns(b, s, f, flags);                                                      \
    }                                                                                              \
    OUTLINE words name##_rows(block *b, const state *s) { return sweep_rows(b, s, f, flags); }     \
    INLINE tally name(const tile *t, const state *s) {                                             \
        return sweep(t, s, f, flags, name##_staged, name##_columns, name##_rows);                  \
    }

/* Likewise for a body with an exponential, which has a second form for general tiles. */
#define TERM_SWEEP(name, f, flags)                                                                 \
    SWEEP(name##_plain, f, flags)                                                                  \
    SWEEP(name##_general, f, ((flags) & ~UNROLL) | GENERAL)                                        \
    INLINE tally name(const tile *t, const state *s) {                                             \
        return RARELY(t->general) ? name##_general(t, s) : name##_plain(t, s);                     \
    }

#endif
