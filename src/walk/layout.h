/* Cuts a job into tiles, and chooses the walk that suits its layout. */
#ifndef SOFTMAX_WALK_LAYOUT_H
#define SOFTMAX_WALK_LAYOUT_H

#include "walk.h"

/* Along, a tile's input stays within this, so that it and its results stay in the first cache. */
enum { TILE_BYTES = 16384 };

/* Along, a walk fetches the next tile if both fit the second cache, and else what is just ahead. */
enum { FAR_AHEAD = 1 << 18, NEAR_AHEAD = 1024 };

/* Longer rows than this are cut one at a time. */
enum { TILED_CUTS = 384 };

INLINE bool suits_across(softmax_strides in) { return in.row == 1 && in.col != 1; }

INLINE steps steps_of(const plan *p, softmax_strides strides) {
    return p->along ? (steps){strides.col, LANES * strides.col, strides.row}
                    : (steps){strides.row, LANES * strides.col, (ptrdiff_t)p->depth * strides.col};
}

/* A few rows whose columns follow one another fill a vector with several options each. */
INLINE void fill_lanes(plan *p) {
    for (; 2 * p->depth * p->width <= LANES; p->depth *= 2, p->runs /= 2) {
        mask repeats = negated(first_lanes(p->depth * p->width));
        words source = selector((lane_numbers() - (word)(p->depth * p->width)) % LANES);
        words rows = bits_of(permute(from_bits(p->lane_rows), source));
        words options = bits_of(permute(from_bits(p->lane_options), source));
        p->lane_rows = where_words(repeats, rows, p->lane_rows);
        p->lane_options = where_words(repeats, options + (word)p->depth, p->lane_options);
    }
}

OUTLINE void make_plan(plan *p, softmax_strides in, softmax_strides out, size_t rows, size_t cols) {
    bool along = p->along = rows == 1 || !suits_across(in);
    p->packed = along && in.col == 1 && out.col == 1 && cols >= LANES;
    p->lane_rows = along ? splat_word(0) : lane_numbers();
    p->lane_options = along ? lane_numbers() : splat_word(0);
    p->depth = along ? LANES : 1;
    p->width = along ? 1 : rows;
    p->runs = along ? rows : LANES;
    if (!along && in.col == (ptrdiff_t)rows && out.col == in.col && out.row == 1) {
        fill_lanes(p);
    }
    p->in = steps_of(p, in);
    p->out = steps_of(p, out);
    p->ahead = along ? NEAR_AHEAD : sizeof(vec);
}

/* Rows elsewhere than in the job, for reading alone. */
INLINE tile tile_over(const tile *t, plan *p, const real *x, softmax_strides strides, size_t rows,
                      size_t cols) {
    tile other = *t;
    other.rows = rows;
    other.cols = cols;
    other.in[0] = x;
    other.in_strides = other.out_strides = strides;
    other.room[0] = other.room[1] = false;
    other.plan = p;
    make_plan(p, strides, strides, rows, cols);
    return other;
}

INLINE size_t rows_per_tile(const tile *t) {
    if (t->takes & CUT && t->cols > TILED_CUTS) {
        return 1;
    }
    size_t fitting = TILE_BYTES / sizeof(real) / (unsigned)t->cols;
    return EXTENT == SHORT_ROWS || suits_across(t->in_strides) ? LANES
           : fitting                                           ? least(fitting, LANES)
                                                               : 1;
}

INLINE bool find_room(const tile *t, size_t which) {
    const softmax_job *job = t->job;
    bool two = t->takes & SECOND_IN;
    if (EXTENT != LONG_ROWS) {
        return 2 * inputs_of(t) * t->cols <= SCRATCH(t->takes);
    }
    const void *out = which < outs_of(t->takes) ? job->out[which] : NULL;
    return out && out != job->in[0] && !(two && out == job->in[1]);
}

INLINE void start_job(tile *t, const softmax_job *job, softmax_strides in, softmax_strides out) {
    t->job = job;
    t->cols = job->cols;
    t->in_strides = in;
    t->out_strides = outs_of(t->takes) ? out : in;
    t->policy = NULL;
    t->plan = NULL;
    t->room[0] = find_room(t, 0);
    t->room[1] = find_room(t, 1);
    t->kept_at = t->room[0] ? inputs_of(t) * t->cols : 0;
}

INLINE real *out_at(const tile *t, size_t which, size_t row) {
    real *out = which < outs_of(t->takes) ? t->job->out[which] : NULL;
    bool given = (which == 0 && t->takes & OUT) || out;
    return given ? out + offset_of(t->out_strides, row, 0) : NULL;
}

INLINE const real *in_at(const tile *t, size_t which, size_t row) {
    bool given = which == 0 || t->takes & SECOND_IN;
    return given ? (const real *)t->job->in[which] + offset_of(t->in_strides, row, 0) : NULL;
}

INLINE void open_tile(tile *t, size_t first, size_t rows) {
    t->first = first;
    t->rows = rows;
    t->bad_rows = 0;
    t->status = SOFTMAX_OK;
    t->in[0] = in_at(t, 0, first);
    t->in[1] = in_at(t, 1, first);
    t->out[0] = out_at(t, 0, first);
    t->out[1] = t->takes & SECOND_IN ? out_at(t, 1, first) : NULL;
}

/* Short rows are transposed in blocks of as many tiles as the scratch holds, which keeps that work
 * out of each tile's latency. This is a tile's share. */
INLINE size_t vectors_per_tile(const tile *t) { return t->kept_at + inputs_of(t) * t->cols; }

INLINE void open_block(const tile *t, size_t first, size_t rows) {
    to_columns(in_at(t, 0, first), t->in_strides, rows, t->cols, t->scratch, vectors_per_tile(t));
    if (t->takes & SECOND_IN) {
        to_columns(in_at(t, 1, first), t->in_strides, rows, t->cols, t->scratch + t->cols,
                   vectors_per_tile(t));
    }
}

INLINE void close_block(const tile *t, size_t first, size_t rows) {
    if (out_at(t, 0, first)) {
        from_columns(out_at(t, 0, first), t->out_strides, rows, t->cols, t->scratch,
                     vectors_per_tile(t));
    }
    if (t->takes & SECOND_IN && out_at(t, 1, first)) {
        from_columns(out_at(t, 1, first), t->out_strides, rows, t->cols, t->scratch + t->cols,
                     vectors_per_tile(t));
    }
}

/* Gives NaN or -1 to every result of the rows that have a bit in `bad_rows`. */
OUTLINE void spoil(const softmax_job *job, unsigned takes, softmax_strides strides, size_t row,
                   unsigned bad_rows) {
    for (; bad_rows; bad_rows >>= 1, row++) {
        for (size_t i = 0; bad_rows & 1 && i < outs_of(takes); i++) {
            for (size_t col = 0; job->out[i] && col < job->cols; col++) {
                ((real *)job->out[i])[offset_of(strides, row, col)] = (real)NAN;
            }
        }
        for (size_t i = 0; bad_rows & 1 && i < values_of(takes); i++) {
            if (job->value[i]) {
                ((real *)job->value[i])[row] = (real)NAN;
            }
        }
        if (bad_rows & 1 && takes & INDEX) {
            job->index[row] = -1;
        }
    }
}

OUTLINE void spoil_columns(vec *columns, size_t count, unsigned bad_rows) {
    mask good = equal_words(splat_word(bad_rows) >> lane_numbers() & 1, splat_word(0));
    for (size_t i = 0; i < count; i++) {
        columns[i] = where(good, columns[i], splat(NAN));
    }
}

INLINE softmax_status close_tile(const tile *t) {
    if (RARELY(t->bad_rows)) {
        bool staged = EXTENT == SHORT_ROWS;
        spoil(t->job, staged ? t->takes & ~(OUT | ANY_OUT) : t->takes, t->out_strides, t->first,
              t->bad_rows);
        if (staged && outs_of(t->takes)) {
            spoil_columns(t->scratch, inputs_of(t) * t->cols, t->bad_rows);
        }
    }
    return t->status;
}

#endif
