/* A tile is up to LANES rows of a job. Whatever has one value per row, such as a total or a policy,
 * is a vector with a row in each lane, however long the rows are. */
#ifndef SOFTMAX_WALK_TILE_H
#define SOFTMAX_WALK_TILE_H

#include "../job.h"
#include "plan.h"

/* The interleaved sums of a long row: see tally.h. The back ends that agree in their bits have as
 * many as the widest has lanes. */
enum { STRANDS = LANES == 1 ? 1 : FUSED ? 512 / REAL_BITS : 4 };

/* The operations are compiled once for each extent, and the walk folds to the one in hand:
 *   SHORT_ROW   along one packed row, whose values per row are in every lane that it fills
 *   SHORT_ROWS  across, on a copy that is transposed into the scratch
 *   LONG_ROWS   across or along, where the rows lie */
#ifndef EXTENT
#define EXTENT LONG_ROWS
#endif

/* A pass that several operations share is called, unless the call would cost as much as the pass:
 * for one short row, and for a light pass on several. */
#if EXTENT == SHORT_ROW || LANES == 1
#define PASS INLINE
#else
#define PASS OUTLINE
#endif
#if EXTENT == SHORT_ROWS
#define LIGHT_PASS INLINE
#else
#define LIGHT_PASS PASS
#endif

typedef struct tile {
    unsigned takes;
    const softmax_job *job;
    const softmax_policy *policy; /* the first row's */
    size_t first, rows, cols;
    const real *in[2];
    real *out[2];
    softmax_strides in_strides, out_strides;
    const plan *plan;
    size_t ahead; /* bytes from an input to what is read next */
    vec *scratch;
    bool room[2];              /* to keep each input's terms without losing an input */
    size_t kept_at, notes_at;  /* where in the scratch short rows keep these */
    const struct block *leads; /* the block of short rows that it is the first of, if any */

    unsigned bad_rows;     /* a bit for each */
    softmax_status status; /* of the first */
} tile;

/* Whether it is quicker to work a term out again than to keep it in the results. */
INLINE bool is_crowded(const tile *t) {
    return EXTENT == LONG_ROWS && LANES > 1 && FUSED && t->plan->crowded;
}

INLINE bool has_room(const tile *t, size_t which) { return EXTENT == SHORT_ROW || t->room[which]; }
INLINE size_t inputs_of(const tile *t) { return t->takes & SECOND_IN ? 2 : 1; }

enum { SINGLE_ROW = LANES == 1 || EXTENT == SHORT_ROW };
INLINE size_t rows_of(const tile *t) { return SINGLE_ROW ? 1 : t->rows; }

INLINE unsigned rows_in(const tile *t, mask m) { return lane_bits(m) & ((1U << rows_of(t)) - 1); }

/* Makes these rows bad. A row's status is that of the first call to name it. */
INLINE void reject(tile *t, unsigned rows, softmax_status status) {
    if (RARELY(rows)) {
        unsigned earlier = (t->bad_rows & -t->bad_rows) - 1;
        t->status = rows & earlier ? status : t->status;
        t->bad_rows |= rows;
    }
}

INLINE ptrdiff_t offset_of(softmax_strides strides, size_t row, size_t col) {
    return (ptrdiff_t)row * strides.row + (ptrdiff_t)col * strides.col;
}

/* The tile's part of an array with a value per row. */
INLINE vec get_values(const tile *t, const void *values) {
    const real *from = (const real *)values + t->first;
    return SINGLE_ROW ? splat(*from) : load_first(from, t->rows);
}

INLINE void put_values(const tile *t, void *values, vec v) {
    if (SINGLE_ROW) {
        ((real *)values)[t->first] = BITS_AS(real, v);
    } else {
        store_first((real *)values + t->first, t->rows, v);
    }
}

typedef indexes unaligned_indexes __attribute__((aligned(4)));
typedef union index_lanes {
    int32_t each[LANES];
    indexes all;
} index_lanes;

INLINE words get_indexes(const tile *t, const int32_t *from) {
    from += t->first;
    if (SINGLE_ROW) {
        return splat_word((word)*from);
    }
    if (t->rows == LANES) {
        return to_words(*(const unaligned_indexes *)from);
    }
    index_lanes some = {{0}};
    for (size_t row = 0; row < t->rows; row++) {
        some.each[row] = from[row];
    }
    return to_words(some.all);
}

INLINE void put_indexes(const tile *t, int32_t *to, words v) {
    to += t->first;
    if (SINGLE_ROW) {
        *to = (int32_t)BITS_AS(word, v);
    } else if (t->rows == LANES) {
        *(unaligned_indexes *)to = to_indexes(v);
    } else {
        for (size_t row = 0; row < t->rows; row++) {
            to[row] = index_in_lane(v, row);
        }
    }
}

/* The doubles from `start` of an array of `count`, and 0 past its end. */
INLINE doubles get_doubles(const double *from, size_t start, size_t count) {
    if (start + DOUBLES <= count) {
        return *(const unaligned_doubles *)(from + start);
    }
    size_t reals = start < count ? (count - start) * (64 / REAL_BITS) : 0;
    return reals ? BITS_AS(doubles, load_first((const real *)(from + start), reals))
                 : splat_double(0);
}

/* Each row's score at its own index; any score if that is out of range. */
INLINE vec scores_at(const tile *t, words index) {
    vec found = zeros();
    bool copied = EXTENT == SHORT_ROWS && (t->room[0] || !(t->takes & RNG));
    for (size_t col = 0; copied && col < t->cols; col++) {
        found = where(equal_words(index, splat_word((word)col)), t->scratch[col], found);
    }
    index_lanes cols = {.all = to_indexes(index)};
    for (size_t row = 0; !copied && row < rows_of(t); row++) {
        size_t col = (uint32_t)cols.each[row] < t->cols ? (size_t)cols.each[row] : 0;
        vec score = splat(t->in[0][offset_of(t->in_strides, row, col)]);
        found = SINGLE_ROW ? score : where(is_lane(row), score, found);
    }
    return found;
}

#endif
