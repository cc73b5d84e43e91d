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

INLINE tally sweep_lone(block *b, const state *s, body *f, unsigned flags) {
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

/* Saves a tally per strand, and returns the count. */
INLINE words sweep_staged(block *b, const state *s, body *f, unsigned flags) {
    words count = {0};
    for (size_t col = 0, cols = b->cols; col < cols; col++) {
        tally v = visit(s, f, staged_at(b, col, flags & MAY_STORE ? flags | STORE : flags));
        count += v.count;
        add_to_strand(b, col, v, flags & ~COUNT);
    }
    return count;
}

INLINE words sweep_columns(block *b, const state *s, body *f, unsigned flags) {
    words count = {0};
    size_t whole = whole_runs(b->cols), strands = least(b->cols, STRANDS),
           last_run = b->cols - strands;
    for (size_t strand = 0; strand < strands; strand++) {
        tally total = empty_tally(flags), chunk = total;
        for (size_t run = 0; run <= whole; run += STRANDS) {
            size_t col = (run < whole ? run : last_run) + strand;
            if (col >= run) {
                chunk = add_tallies(chunk, visit(s, f, across(b, col, storing(b, flags))), flags);
            }
            if (run == whole || run % CHUNK == CHUNK - STRANDS) {
                total = add_chunk(total, chunk, flags);
                chunk = empty_tally(flags);
            }
        }
        count += total.count;
        save_tally(b, strand, total, flags & ~COUNT, true);
    }
    return count;
}

/* Storing last lets the compiler interleave the four. */
INLINE tally visit_four(const state *s, body *f, const real *in, real *out, size_t col,
                        size_t apart, unsigned flags) {
    tally each[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
        each[i] = f(s, along(in, out, col + i * apart, flags));
    }
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
        put(along(in, out, col + i * apart, flags), each[i].result);
    }
    return add_tallies(add_tallies(add_tallies(each[0], each[1], flags), each[2], flags), each[3],
                       flags);
}

#define EACH_VECTOR(v)                                                                             \
    UNROLLED                                                                                       \
    for (size_t v = 0; (v) < VECTORS; (v)++)

/* The last run overlaps the one before, so it is read first and stored last. No load or store is
 * then masked, which would stall the next row's. */
INLINE tally sweep_row(const state *s, body *f, const real *in, real *out, size_t cols,
                       unsigned flags) {
    size_t whole = whole_runs(cols), last_run = cols - STRANDS, overlap = whole - last_run, col = 0;
    tally total[VECTORS], chunk[VECTORS], last[VECTORS];
    EACH_VECTOR(v) {
        total[v] = chunk[v] = last[v] = empty_tally(flags);
        if (v == VECTORS - 1 || overlap < (v + 1) * LANES) {
            size_t seen = overlap > v * LANES ? overlap - v * LANES : 0;
            last[v] = within(negated(first_lanes(seen)),
                             f(s, along(in, out, last_run + v * LANES, flags)), flags);
        }
    }
    for (; flags & UNROLL && col + CHUNK <= whole; col += CHUNK) {
        EACH_VECTOR(v) {
            total[v] = add_chunk(total[v],
                                 visit_four(s, f, in, out, col + v * LANES, STRANDS, flags), flags);
        }
    }
    for (; col < whole; col += STRANDS) {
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
        chunk[v] = add_tallies(chunk[v], last[v], flags);
        total[v] = cols > CHUNK ? add_chunk(total[v], chunk[v], flags) : chunk[v];
    }
    return fold_vectors(total, flags, keeps_errors(cols, flags));
}

INLINE void sweep_rows(block *b, const state *s, body *f, unsigned flags) {
    size_t cols = b->cols;
    for (size_t row = 0; row < b->rows; row++) {
        state own;
        state_of_row(s, row, &own);
        const real *in = b->in + offset_of(b->in_strides, row, 0);
        real *out = b->out ? b->out + offset_of(b->out_strides, row, 0) : NULL;
        save_tally(b, row, sweep_row(&own, f, in, out, cols, storing(b, flags)), flags, true);
    }
}

/* Leaves the sums for a fold, and returns the count. */
INLINE words sweep_any(block *b, const state *s, body *f, unsigned flags) {
    if (LANES > 1 && b->shape == ROWS) {
        sweep_rows(b, s, f, flags);
        return flags & COUNT ? fold_row_counts(b) : (words){0};
    }
    return LANES > 1 && b->shape == STAGED ? sweep_staged(b, s, f, flags)
                                           : sweep_columns(b, s, f, flags);
}

typedef words shared_sweep(block *b, const state *s);

INLINE tally sweep(const tile *t, const state *s, body *f, unsigned flags, shared_sweep *shared) {
    block *b = t->block;
    if (t->lone) {
        return sweep_lone(b, s, f, flags);
    }
    tally total = {.count = shared(b, s)};
    if (flags & SUM) {
        total.sum = fold_sum(b);
    }
    if (flags & (EXTRA_SUM | EXTRA_MAX)) {
        total.extra = flags & EXTRA_SUM ? fold_extra_sum(b) : fold_extra_max(b);
    }
    return total;
}

/* Defines `tally name(tile, state)`, with one copy of the loops for all the kernels that call it.
 */
#define SWEEP(name, f, flags)                                                                      \
    OUTLINE words name##_loops(block *b, const state *s) { return sweep_any(b, s, f, flags); }     \
    INLINE tally name(const tile *t, const state *s) { return sweep(t, s, f, flags, name##_loops); }

/* Likewise for a body with an exponential, which has a second form for general tiles. */
#define TERM_SWEEP(name, f, flags)                                                                 \
    SWEEP(name##_plain, f, flags)                                                                  \
    SWEEP(name##_general, f, ((flags) & ~UNROLL) | GENERAL)                                        \
    INLINE tally name(const tile *t, const state *s) {                                             \
        return RARELY(t->general) ? name##_general(t, s) : name##_plain(t, s);                     \
    }

#endif
