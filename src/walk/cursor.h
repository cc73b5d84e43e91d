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
    bool room[2], crowded;

    /* How it moves. */
    bool packed, partial; /* constants: the nest in hand, and whether lanes may be empty */
    size_t chains;        /* a constant: the partial results of each tally but a sum */
    route route;
    ptrdiff_t in_lane, out_lane, filled;

    /* Where it is. */
    size_t run, visited;
    int turn;
    view view;
    words row, option;  /* of each lane */
    ptrdiff_t left;     /* the lanes to the end of the run */
    ptrdiff_t in, out;  /* offsets */
    words first_option; /* the same at the start of the run */
    ptrdiff_t first_left, first_in, first_out;
} cursor;

#define IF_TALLY(at, f, name) ((at)->tallies.name ? f(at, (at)->tallies.name) : (void)0)
#define FOR_TALLIES(at, f)                                                                         \
    (IF_TALLY(at, f, a), IF_TALLY(at, f, b), IF_TALLY(at, f, c), IF_TALLY(at, f, d))

enum {
    ROW_VECTORS = (SHORT_PLAIN + LANES - 1) / LANES,
    HAS_STRANDS = LANES > 1 && EXTENT == LONG_ROWS,
    WALK_GROUPS = HAS_STRANDS ? GROUPS : 1,
    PACE = EXTENT == SHORT_ROWS ? 1 : LANES /* the options that a step passes */
};

/* From one vector of an array to the next. Short rows only use it to look ahead. */
INLINE ptrdiff_t step_through(softmax_strides strides) {
    return EXTENT == SHORT_ROW                        ? LANES
           : EXTENT == SHORT_ROWS && strides.col != 1 ? strides.col
                                                      : LANES * strides.col;
}

INLINE route route_of(const tile *t, tallies list) {
    if (HAS_STRANDS) {
        return list.a && list.a->reduction == SUMS ? t->plan->in_order : t->plan->any_order;
    }
    ptrdiff_t in = step_through(t->in_strides), out = step_through(t->out_strides);
    return (route){1, t->cols, in, out, PACE, PACE};
}

/* For one short row, the scratch holds two rows of kept terms and then the terms of each sum. For
 * long rows it holds the parts of each sum. */
INLINE void start_walk(cursor *at, const tile *t, tallies list) {
    at->t = t;
    at->scratch = t->scratch;
    at->cols = t->cols;
    at->kept_at = t->kept_at;
    at->ahead = LANES > 1 && EXTENT != SHORT_ROW ? t->ahead : 0;
    UNROLLED
    for (size_t which = 0; which < 2; which++) {
        at->ins[which] = t->in[which];
        at->outs[which] = t->out[which];
        at->room[which] = has_room(t, which);
    }

    at->route = route_of(t, list);
    at->in_lane = HAS_STRANDS ? t->plan->in.lane : 1;
    at->out_lane = HAS_STRANDS ? t->plan->out.lane : 1;
    at->filled = HAS_STRANDS ? t->plan->filled : LANES;
    at->tallies = list;
    at->crowded = is_crowded(t);
    size_t apart = EXTENT == SHORT_ROW ? ROW_VECTORS : STRANDS;
    vec *parts = t->scratch + (EXTENT == SHORT_ROW ? 2 * apart : 0);
    (void)(list.a && (list.a->parts = parts));
    (void)(list.b && (list.b->parts = parts + apart));
    (void)(list.c && (list.c->parts = parts + 2 * apart));
}

INLINE view view_of_row(size_t row) { return (view){LANES == 1, selector(splat_word((word)row))}; }

INLINE void first_run(cursor *at) {
    at->run = 0;
    at->row = HAS_STRANDS ? at->t->plan->lane_rows : splat_word(0);
    at->first_option = HAS_STRANDS            ? at->t->plan->lane_options
                       : EXTENT == SHORT_ROWS ? splat_word(0)
                                              : lane_numbers();
    at->first_in = at->first_out = 0;
    at->first_left = HAS_STRANDS ? at->t->plan->left : (ptrdiff_t)at->cols;
}

INLINE bool start_run(cursor *at) {
    at->visited = 0;
    at->view = HAS_STRANDS ? (view){false, selector(at->row)} : AS_IS;
    at->option = at->first_option;
    at->in = at->first_in, at->out = at->first_out, at->left = at->first_left;
    return at->run < at->route.runs;
}

INLINE void start_any(cursor *at) {
    at->packed = false;
    at->chains = 1;
    at->partial = LANES > 1 && EXTENT != SHORT_ROWS;
    first_run(at);
}

/* Whole vectors, and the one that may end their run, have neighbours in their lanes. */
INLINE void start_whole(cursor *at, int turns) {
    at->packed = HAS_STRANDS && turns == CHUNK;
    at->chains = turns == CHUNK ? (HAS_STRANDS ? CHUNK : 2) : 1;
    if (at->packed) {
        at->route = (route){at->route.runs, at->route.whole, LANES, LANES, LANES, LANES};
    }
    at->in_lane = at->out_lane = 1;
    at->filled = LANES;
    first_run(at);
    at->first_left -= (ptrdiff_t)at->route.whole * at->route.lanes;
}

/* Whether a run has more than its whole vectors. */
INLINE bool has_end(cursor *at) {
    at->partial = true;
    at->left = at->first_left;
    return HAS_STRANDS && !RARELY(at->left <= 0);
}

INLINE void start_ends(cursor *at, int turns) {
    start_whole(at, turns);
    ptrdiff_t whole = (ptrdiff_t)at->route.whole;
    at->first_in += whole * at->route.in;
    at->first_out += whole * at->route.out;
    at->first_option += (word)whole * at->route.options;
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
    at->left -= at->route.lanes;
    at->option += at->route.options;
    at->in += at->route.in;
    at->out += at->route.out;
}

INLINE void end_chunk(const cursor *at, tally *s) {
    (void)at;
    if (s->reduction == SUMS) {
        close_chunk(s, WALK_GROUPS);
    }
}

/* A chunk is closed if the row has options after it. */
INLINE bool goes_on(const cursor *at) { return at->visited * PACE < at->cols; }

INLINE void end_turns(cursor *at, int turns) {
    if (at->turn == turns && goes_on(at) &&
        (turns == CHUNK * WALK_GROUPS || at->visited % (CHUNK * WALK_GROUPS) == 0)) {
        FOR_TALLIES(at, end_chunk);
    }
}

INLINE void end_vector(cursor *at) {
    if (EXTENT != SHORT_ROW && at->visited % (CHUNK * WALK_GROUPS) == 0 && goes_on(at)) {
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
            s->parts[g * at->route.runs + at->run] = sum_so_far(s, GROUPS, g);
        }
        clear(s);
    } else if (at->packed || at->t->plan->along) {
        s->value = where(is_lane(at->run), fold_lanes(s->reduction, so_far(s, at->chains), LANES),
                         s->value);
        clear(s);
    } else if (RARELY(at->t->plan->dense)) {
        s->value =
            fold_dense(s->reduction, s->value, so_far(s, at->chains), at->row, at->t->plan->width);
        clear(s);
    }
}

INLINE void end_run(cursor *at) {
    if (HAS_STRANDS) {
        FOR_TALLIES(at, put_aside);
        const plan *p = at->t->plan;
        at->first_in += p->in.run, at->first_out += p->out.run;
        if (at->packed) {
            at->row += 1;
        } else {
            at->first_left -= p->per_run;
            at->row += p->more_rows;
            at->first_option += p->more_options;
            if (RARELY(p->dense)) {
                wrap_rows(p, &at->row, &at->first_option);
            }
        }
    }
    at->run++;
}

INLINE vec fold_short_row(tally *s, size_t cols) {
    if (s->reduction != SUMS) {
        return fold_lanes(s->reduction, s->partial[0], cols);
    }
    if (LANES >= CHUNK && cols <= CHUNK) {
        return sum_of_chunk(s->partial[0]);
    }
    size_t vectors = (cols + LANES - 1) / LANES;
    if (LANES < CHUNK && vectors % 2) {
        s->parts[vectors] = zeros();
    }
    return sum_of_list((real *)s->parts, cols);
}

INLINE void end_walk(const cursor *at, tally *s) {
    const tile *t = at->t;
    if (EXTENT == SHORT_ROW) {
        s->value = fold_short_row(s, t->cols);
    } else if (!HAS_STRANDS) {
        s->value = s->reduction == SUMS ? sum_so_far(s, 1, 0) : so_far(s, at->chains);
    } else if (s->reduction != SUMS) {
        s->value = combined(s->reduction, s->value, so_far(s, 1));
    } else {
        s->value = t->plan->along ? fold_along(s->parts, t->rows)
                                  : fold_across(s->parts, t->rows, t->plan->dense);
    }
}

#endif
