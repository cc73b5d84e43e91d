/* A walk's place in a tile, and how it moves. */
#ifndef SOFTMAX_WALK_CURSOR_H
#define SOFTMAX_WALK_CURSOR_H

#include "tally.h"

/* Which row's value each lane needs. */
typedef struct view {
    bool as_is;
    words selected;
} view;

#define AS_IS ((view){true, splat_word(0)})

typedef struct tallies {
    tally *a, *b, *c, *d; /* sums first */
} tallies;

/* It copies what it needs of the tile, as the compiler would read that again after every store. */
typedef struct cursor {
    const tile *t;
    tallies tallies;
    const real *ins[2];
    real *outs[2];
    vec *scratch;
    size_t cols, kept_at, ahead;
    bool room[2];

    /* How it moves. */
    bool packed, partial; /* constants: the nest in hand, and whether lanes may be empty */
    steps in_steps, out_steps;
    size_t runs, whole;     /* `whole` counts the full vectors of a packed row */
    ptrdiff_t filled, pace; /* the lanes that a vector can fill, and by how much `left` falls */
    word option_step;

    /* Where it is. */
    size_t run, visited;
    int turn;
    view view;
    words option;      /* the number of each lane's */
    ptrdiff_t left;    /* the lanes that the rest of the row would fill */
    ptrdiff_t in, out; /* offsets */
} cursor;

#define IF_TALLY(at, f, name) ((at)->tallies.name ? f(at, (at)->tallies.name) : (void)0)
#define FOR_TALLIES(at, f)                                                                         \
    (IF_TALLY(at, f, a), IF_TALLY(at, f, b), IF_TALLY(at, f, c), IF_TALLY(at, f, d))

enum {
    ROW_VECTORS = (SHORT + LANES - 1) / LANES,
    HAS_STRANDS = LANES > 1 && EXTENT == LONG_ROWS,
    WALK_GROUPS = HAS_STRANDS ? GROUPS : 1,
    PACE = EXTENT == SHORT_ROWS ? 1 : LANES /* the options that a step passes */
};

/* The scratch holds these, by extent:
 *   SHORT_ROW   two rows of kept terms, and the terms of each sum
 *   SHORT_ROWS  each input, which the results replace, and the kept terms if they fit
 *   LONG_ROWS   the parts of each sum */
#define SCRATCH(takes)                                                                             \
    (EXTENT == SHORT_ROW    ? (2 + MOST_SUMS) * ROW_VECTORS                                        \
     : EXTENT == SHORT_ROWS ? ((takes)&CRAMPED ? SHORT : 3 * SHORT / 2)                            \
                            : ((takes)&BOUNDS ? MOST_SUMS : 2) * STRANDS)

/* From one vector of an array to the next. Short rows only use it to look ahead. */
INLINE ptrdiff_t step_through(softmax_strides strides) {
    return EXTENT == SHORT_ROW                        ? LANES
           : EXTENT == SHORT_ROWS && strides.col != 1 ? strides.col
                                                      : LANES * strides.col;
}

INLINE void start_walk(cursor *at, const tile *t, tallies list) {
    at->t = t;
    at->scratch = t->scratch;
    at->cols = t->cols;
    at->kept_at = t->kept_at;
    at->ahead = LANES > 1 && EXTENT != SHORT_ROW ? t->plan->ahead : 0;
    at->runs = HAS_STRANDS ? t->plan->runs : 1;
    at->whole = t->cols / LANES;
    at->option_step = PACE;
    UNROLLED
    for (size_t which = 0; which < 2; which++) {
        at->ins[which] = t->in[which];
        at->outs[which] = t->out[which];
        at->room[which] = has_room(t, which);
    }
    at->tallies = list;
    size_t apart = EXTENT == SHORT_ROW ? ROW_VECTORS : STRANDS;
    vec *parts = t->scratch + (EXTENT == SHORT_ROW ? 2 * apart : 0);
    (void)(list.a && (list.a->parts = parts));
    (void)(list.b && (list.b->parts = parts + apart));
    (void)(list.c && (list.c->parts = parts + 2 * apart));
}

INLINE void start_packed(cursor *at) {
    at->packed = true;
    at->run = 0;
    at->in_steps = (steps){1, LANES, at->t->in_strides.row};
    at->out_steps = (steps){1, LANES, at->t->out_strides.row};
    at->filled = at->pace = LANES;
}

INLINE void start_any(cursor *at) {
    const plan *p = at->t->plan;
    at->packed = false;
    at->run = 0;
    at->in_steps = HAS_STRANDS ? p->in : (steps){1, step_through(at->t->in_strides), 0};
    at->out_steps = HAS_STRANDS ? p->out : (steps){1, step_through(at->t->out_strides), 0};
    at->filled = HAS_STRANDS ? (ptrdiff_t)(p->depth * p->width) : LANES;
    at->pace = HAS_STRANDS ? (ptrdiff_t)(LANES * p->width) : PACE;
    /* Without a sum the order is free, and across, that of memory is best. */
    if (HAS_STRANDS && !(at->tallies.a && at->tallies.a->reduction == SUMS) && !p->along) {
        at->runs = 1;
        at->in_steps.vector = p->in.run;
        at->out_steps.vector = p->out.run;
        at->pace = at->filled;
        at->option_step = (word)p->depth;
    }
}

INLINE view view_of_row(size_t row) { return (view){LANES == 1, selector(splat_word((word)row))}; }

INLINE bool start_run(cursor *at) {
    at->visited = 0;
    at->partial = !at->packed && LANES > 1 && EXTENT != SHORT_ROWS;
    at->in = (ptrdiff_t)at->run * at->in_steps.run;
    at->out = (ptrdiff_t)at->run * at->out_steps.run;
    at->left = (ptrdiff_t)at->cols;
    at->view = at->packed ? view_of_row(at->run) : AS_IS;
    at->option = at->packed || EXTENT == SHORT_ROW ? lane_numbers() : splat_word(0);
    if (HAS_STRANDS && !at->packed) {
        const plan *p = at->t->plan;
        size_t row = p->along ? at->run : 0, skipped = (at->run - row) * p->depth;
        at->left = (ptrdiff_t)((at->cols - skipped) * p->width);
        at->view = (view){false, selector(p->lane_rows + (word)row)};
        at->option = p->lane_options + (word)skipped;
    }
    return at->run < at->runs;
}

/* Goes to what a packed row has past its full vectors, if anything. */
INLINE bool reach_end(cursor *at) {
    size_t passed = at->whole * LANES;
    at->partial = true;
    at->left = (ptrdiff_t)(at->cols % LANES);
    at->in = (ptrdiff_t)at->run * at->in_steps.run + (ptrdiff_t)passed;
    at->out = (ptrdiff_t)at->run * at->out_steps.run + (ptrdiff_t)passed;
    at->option = lane_numbers() + (word)passed;
    return at->left > 0;
}

INLINE bool has_more(const cursor *at) {
    return PACE == 1 ? at->visited != at->cols : at->left > 0;
}

INLINE size_t filled_lanes(const cursor *at) {
    return (size_t)(at->left < at->filled ? at->left : at->filled);
}

INLINE mask is_filled(const cursor *at) { return first_lanes(filled_lanes(at)); }

INLINE void advance(cursor *at) {
    at->visited++;
    at->left -= at->pace;
    at->option += at->option_step;
    at->in += at->in_steps.vector;
    at->out += at->out_steps.vector;
}

INLINE void end_chunk(const cursor *at, tally *s) {
    (void)at;
    if (s->reduction == SUMS) {
        close_chunk(s, WALK_GROUPS);
    }
}

INLINE void end_turns(cursor *at, int turns) {
    if (at->turn == turns &&
        (turns == CHUNK * WALK_GROUPS || at->visited % (CHUNK * WALK_GROUPS) == 0)) {
        FOR_TALLIES(at, end_chunk);
    }
}

/* A chunk is closed if the row has all of it. */
INLINE void end_vector(cursor *at) {
    if (EXTENT != SHORT_ROW && at->visited % (CHUNK * WALK_GROUPS) == 0 &&
        (!HAS_STRANDS || at->visited * LANES <= at->cols)) {
        FOR_TALLIES(at, end_chunk);
    }
}

INLINE void put_aside(const cursor *at, tally *s) {
    if (s->reduction == SUMS) {
        for (size_t turn = at->visited % GROUPS; turn % GROUPS; turn++) {
            rotate(s->partial, 2 * GROUPS, s->partial[0]);
        }
        UNROLLED
        for (size_t g = 0; g < GROUPS; g++) {
            s->parts[at->run * GROUPS + g] = sum_so_far(s, GROUPS, g);
        }
        clear(s);
    } else if (at->packed || at->t->plan->along) {
        vec all = combined(s->reduction, s->partial[0], s->partial[1]);
        s->value = where(is_lane(at->run), fold_lanes(s->reduction, all, LANES), s->value);
        clear(s);
    }
}

INLINE void end_run(cursor *at) {
    if (HAS_STRANDS) {
        FOR_TALLIES(at, put_aside);
    }
    at->run++;
}

INLINE void end_walk(const cursor *at, tally *s) {
    const tile *t = at->t;
    reduction r = s->reduction;
    vec all = r == MAXIMA && LANES > 1 ? larger(s->partial[0], s->partial[1]) : s->partial[0];
    if (EXTENT == SHORT_ROW) {
        size_t vectors = (t->cols + LANES - 1) / LANES;
        if (r == SUMS && LANES < CHUNK && vectors % 2) {
            s->parts[vectors] = zeros();
        }
        s->value = r == SUMS ? sum_of_list((real *)s->parts, t->cols) : fold_lanes(r, all, t->cols);
    } else if (!HAS_STRANDS) {
        s->value = r == SUMS ? sum_so_far(s, 1, 0) : all;
    } else if (r == SUMS) {
        s->value = at->t->plan->along
                       ? fold_along(s->parts, t->rows)
                       : fold_across(s->parts, at->t->plan->depth, at->t->plan->width);
    } else if (!at->t->plan->along) {
        s->value = fold_depth(r, all, at->t->plan->depth, at->t->plan->width);
    }
}

#endif
