/* Chooses how a tile of long rows meets the lanes.
 *
 * Along, the lanes hold neighbouring options of one row. Across, they hold one option of each row;
 * or if the tile is `dense`, which is a few rows with no gap between their columns, whatever lies
 * side by side in memory. */
#ifndef SOFTMAX_WALK_PLAN_H
#define SOFTMAX_WALK_PLAN_H

#include "../simd/vector.h"

/* How far apart an array's elements are, from one lane and one run to the next. */
typedef struct steps {
    ptrdiff_t lane, run;
} steps;

/* An order in which to visit a tile: `runs` runs, each starting with `whole` vectors that one load
 * fills. The other fields are how far the offsets, lanes and options move with each vector. */
typedef struct route {
    size_t runs, whole;
    ptrdiff_t in, out, lanes;
    word options;
} route;

typedef struct plan {
    words lane_rows, lane_options; /* what each lane holds in the first vector */
    word more_rows, more_options;  /* and how much more in each next run's */
    word width;                    /* at which a dense tile's rows wrap to the next option */
    bool along, dense, packed;     /* packed: along rows of neighbours, that fill a vector */
    bool crowded;                  /* across, and a run's results overfill one set of the cache */
    ptrdiff_t filled;              /* the lanes that a vector can fill */
    ptrdiff_t left;                /* the lanes from the first run's start to the end */
    ptrdiff_t per_run;             /* and how many fewer from each next run's */
    steps in, out;
    route in_order, any_order; /* for walks that sum, and for the others */
} plan;

enum { PAGE = 4096 };

INLINE bool suits_across(softmax_strides in) { return in.row == 1 && in.col != 1; }

INLINE void wrap_rows(const plan *p, words *row, words *option) {
    mask wraps = precedes(splat_word(p->width - 1), *row);
    *row -= only_words(wraps, splat_word(p->width));
    *option = plus_one_if(wraps, *option);
}

INLINE void plan_along(plan *p, softmax_strides in, softmax_strides out, size_t rows, size_t cols) {
    p->dense = p->crowded = false;
    p->packed = in.col == 1 && out.col == 1 && cols >= LANES;
    p->lane_rows = splat_word(0), p->lane_options = lane_numbers();
    p->more_rows = 1, p->more_options = 0;
    p->filled = LANES, p->left = (ptrdiff_t)cols, p->per_run = 0;
    p->in = (steps){in.col, in.row}, p->out = (steps){out.col, out.row};

    /* A copy of the first would wait for its stores. */
    size_t whole = p->packed ? cols / LANES : 0;
    p->in_order = (route){rows, whole, LANES * in.col, LANES * out.col, LANES, LANES};
    p->any_order = (route){rows, whole, LANES * in.col, LANES * out.col, LANES, LANES};
}

/* Each run has a vector in every LANES columns. */
INLINE void plan_across(plan *p, softmax_strides in, softmax_strides out, size_t rows,
                        size_t cols) {
    ptrdiff_t width = (ptrdiff_t)rows;
    p->packed = false;
    p->dense = rows < LANES && in.col == width && out.col == width && out.row == 1;
    p->width = (word)rows;
    p->filled = p->per_run = p->dense ? LANES : width;
    p->left = (ptrdiff_t)(cols * rows);
    p->more_rows = (word)p->filled % p->width, p->more_options = (word)p->filled / p->width;
    p->lane_rows = lane_numbers(), p->lane_options = splat_word(0);
    for (size_t lane = rows; p->dense && lane < LANES; lane += rows) {
        wrap_rows(p, &p->lane_rows, &p->lane_options);
    }
    p->in = (steps){1, p->dense ? LANES : in.col};
    p->out = (steps){out.row, p->dense ? LANES : out.col};

    bool loads_fill = p->filled == LANES && out.row == 1;
    size_t apart = (size_t)out.col * sizeof(real);
    p->crowded = loads_fill && !p->dense && apart * LANES % PAGE == 0 && apart * cols > 4 * PAGE;
    size_t runs = p->dense ? rows : LANES, whole = loads_fill ? cols / LANES : 0;
    p->in_order = p->any_order =
        (route){runs, whole, LANES * in.col, LANES * out.col, LANES * width, LANES};
    /* The order of memory is best, where each lane keeps its row. */
    if (!p->more_rows) {
        whole = loads_fill ? cols * rows / LANES : 0;
        p->any_order = (route){1, whole, p->in.run, p->out.run, p->filled, p->more_options};
    }
}

OUTLINE void make_plan(plan *p, softmax_strides in, softmax_strides out, size_t rows, size_t cols) {
    p->along = rows <= 1 || !suits_across(in);
    p->along ? plan_along(p, in, out, rows, cols) : plan_across(p, in, out, rows, cols);
}

#endif
