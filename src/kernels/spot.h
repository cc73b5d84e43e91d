/* Where one vector of a tile lies, and how a body is run on it. */
#ifndef SOFTMAX_KERNELS_SPOT_H
#define SOFTMAX_KERNELS_SPOT_H

#include "fold.h"
#include "state.h"

typedef struct spot {
    words column; /* of each lane */
    unsigned flags;
    const real *in;
    real *out;
    ptrdiff_t in_at, out_at;     /* of the first lane */
    ptrdiff_t in_step, out_step; /* between lanes */
    size_t count;                /* of lanes that exist in memory */
} spot;

/* What an operation does with one vector of options. */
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
    ptrdiff_t at = (ptrdiff_t)col;
    return (spot){lane_numbers() + (word)col, flags, in, out, at, at, 1, 1, LANES};
}

/* One option of every row. */
INLINE spot across(const block *b, size_t col, unsigned flags) {
    spot at = along(b->in, b->out, 0, flags);
    at.column = splat_word((word)col);
    at.in_at = offset_of(b->in_strides, 0, col);
    at.out_at = offset_of(b->out_strides, 0, col);
    at.in_step = b->in_strides.row;
    at.out_step = b->out_strides.row;
    at.count = b->rows;
    return at;
}

/* For neighbouring rows, so that the compiler drops the gather. */
INLINE spot in_one_piece(spot at) {
    at.in_step = at.out_step = 1;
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

/* The option that a strand takes from the run at `run`. It is under `run` if there is none. */
INLINE size_t option_in_run(size_t cols, size_t run, size_t strand) {
    return (run < whole_runs(cols) ? run : cols - least(cols, STRANDS)) + strand;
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

#endif
