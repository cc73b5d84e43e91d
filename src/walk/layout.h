/* Cuts a job into tiles, and fills the results of their bad rows. */
#ifndef SOFTMAX_WALK_LAYOUT_H
#define SOFTMAX_WALK_LAYOUT_H

#include "walk.h"

/* Along, a tile's input stays within this, so that it and its results stay in the first cache. */
enum { TILE_BYTES = 16384 };

/* Along, a walk fetches the next tile if both fit the second cache, and else what is just ahead. */
enum { FAR_AHEAD = 1 << 18, NEAR_AHEAD = 1024 };

/* Longer rows than this are cut one at a time. */
enum { TILED_CUTS = 384 };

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
    other.ahead = NEAR_AHEAD;
    make_plan(p, strides, strides, rows, cols);
    return other;
}

INLINE size_t rows_per_tile(const tile *t) {
    if (t->takes & CUT && t->cols > TILED_CUTS) {
        return 1;
    }
    size_t fitting = TILE_BYTES / sizeof(real) / inputs_of(t) / (unsigned)t->cols;
    return suits_across(t->in_strides) ? LANES : fitting ? least(fitting, LANES) : 1;
}

INLINE bool find_room(const tile *t, size_t which) {
    const softmax_job *job = t->job;
    bool two = t->takes & SECOND_IN;

    const void *out = which < outs_of(t->takes) ? job->out[which] : NULL;
    return out && out != job->in[0] && !(two && out == job->in[1]);
}

INLINE void start_job(tile *t, const softmax_job *job, softmax_strides in, softmax_strides out) {
    t->job = job;
    t->cols = job->cols;
    t->in_strides = in;
    t->out_strides = outs_of(t->takes) ? out : in;
    t->policy = NULL;
    t->leads = NULL;
    t->plan = NULL;
    t->room[0] = find_room(t, 0);
    t->room[1] = find_room(t, 1);
    t->kept_at = 0;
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

/* The rows that the next tile or block takes. Where every column of a long run of rows starts at
 * the same place in a cache line, a first few rows bring the rest to the start of one. */
INLINE size_t rows_from(const tile *t, size_t first, size_t end, size_t most) {
    if (LANES > 1 && t->in_strides.row == 1 && t->in_strides.col % LANES == 0 &&
        end - first >= 8 * LANES) {
        size_t head = (0 - (uintptr_t)in_at(t, 0, first)) % sizeof(vec) / sizeof(real);
        most = head ? least(head, most) : most;
    }
    return least(most, end - first);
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
