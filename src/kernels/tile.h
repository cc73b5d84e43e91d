/* A tile is up to LANES rows worked on together. Whatever its shape, a quantity with one value per
 * row is a vec with one row in each lane; shapes differ only in how they visit the options. */
#ifndef SOFTMAX_KERNELS_TILE_H
#define SOFTMAX_KERNELS_TILE_H

#include "elementary.h"

typedef enum shape {
    STAGED,  /* short rows, copied so that a vector holds one option of every row */
    COLUMNS, /* the same in the caller's memory: column-major, or gathered from any strides */
    ROWS,    /* packed rows of over STRANDS options: a vector holds neighbours in one row */
    TINY     /* one packed row of at most STRANDS options, kept in registers */
} shape;

enum {
    STRANDS = 64 / sizeof(real), /* see fold.h */
    STAGED_COLS = 16,
    SEGMENTS = 16 /* see draw.h */
};

enum { DOUBLES = (LANES * REAL_BITS + 63) / 64, PARTS = LANES / DOUBLES };

typedef union per_row {
    double of[LANES];
    doubles part[PARTS];
} per_row;

/* Where each row's draw stands: among `segments` segments of `length` options from `start`. A
 * segment's probability is its weight * keep + its count * lapse. */
typedef struct search {
    per_row start, target, keep, lapse;
    size_t length, segments;
} search;

/* Where a tile lies, and up to 4 KiB of scratch. Arrays share space where no shape uses both. */
typedef struct block {
    shape shape;
    size_t rows, cols;
    const real *in;
    real *out;
    softmax_strides in_strides, out_strides;
    bool outgrows_cache; /* the batch is too large for the second-level cache */
    bool keeps_terms;    /* see MAY_STORE */
    union {
        vec scores[STAGED_COLS];
        vec count[STRANDS];
        vec extra_error[STRANDS];
        vec segment_count[SEGMENTS];
    };
    union {
        vec results[STAGED_COLS];
        vec error[STRANDS];
        search search;
    };
    union {
        struct {
            vec sum[STRANDS], extra[STRANDS];
        };
        double segment_weight[SEGMENTS][LANES];
    };
} block;

/* Its address stays inside a kernel, so the compiler can fold what is constant. */
typedef struct tile {
    bool lone; /* one packed row, whose state is in every lane and whose sweeps are inlined */
    bool tiny; /* a lone row of at most STRANDS options */
    const softmax_job *job;
    block *block;
    size_t first, rows, policy_stride;
    bool writes;           /* there is a result per option */
    bool ordinary;         /* every beta is positive, and neither huge nor tiny */
    bool general;          /* not ordinary, or some row is shifted */
    bool noisy;            /* some xi is not 0 */
    bool hopeful;          /* the last tile needed no maximum, so the next is tried without */
    unsigned bad;          /* a bit for each bad row */
    softmax_status status; /* of the first of them */
} tile;

INLINE size_t least(size_t a, size_t b) { return a < b ? a : b; }

INLINE shape shape_of(const tile *t) {
    if (LANES == 1 || t->lone) {
        return LANES == 1 ? COLUMNS : t->tiny ? TINY : ROWS;
    }
    if (t->block->shape > ROWS) {
        __builtin_unreachable();
    }
    return t->block->shape;
}

INLINE bool is_copied(const tile *t) { return shape_of(t) == STAGED || shape_of(t) == TINY; }

INLINE ptrdiff_t offset_of(softmax_strides strides, size_t row, size_t col) {
    return (ptrdiff_t)row * strides.row + (ptrdiff_t)col * strides.col;
}

INLINE bool is_packed(softmax_strides strides, size_t cols) {
    return strides.col == 1 && strides.row == (ptrdiff_t)cols;
}

/* Stores a result with one value per row, unless the caller passed NULL for it. */
INLINE void put_per_row(const tile *t, void *results, vec v) {
    if (results && t->lone) {
        *(real *)results = lane_of(&v, 0);
    } else if (results) {
        store((real *)results + t->first, 1, t->rows, v);
    }
}

/* A constant size makes the usual copy one instruction. */
INLINE void copy_per_row(const tile *t, void *to, const void *from, size_t size) {
    if (t->rows == LANES) {
        memcpy(to, from, LANES * size);
    } else {
        memcpy(to, from, t->rows * size);
    }
}

INLINE unsigned rows_in(const tile *t, mask m) { return lane_bits(m) & ((1U << t->rows) - 1); }

/* A row keeps the first status that it is given. */
INLINE void reject(tile *t, unsigned rows, softmax_status status) {
    if (RARELY(rows)) {
        if (!t->bad || __builtin_ctz(rows) < __builtin_ctz(t->bad)) {
            t->status = status;
        }
        t->bad |= rows;
    }
}

#endif
