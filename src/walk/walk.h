/* Visits every option of a tile, a vector at a time. An operation writes what to do with one vector
 * and never asks how rows meet lanes:
 *
 *   across   a row in each lane, and an option after another
 *   along    neighbouring options in the lanes, and a row after another
 *
 * Both are runs of evenly spaced vectors. Along, a run is a row. Across, it is the options that one
 * lane would meet along, so both add the same numbers in the same order. */
#ifndef SOFTMAX_WALK_WALK_H
#define SOFTMAX_WALK_WALK_H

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

typedef struct cursor {
    const tile *t;
    const plan *plan;
    tallies tallies;
    view view;
    words option; /* the number of each lane's */
    size_t run, visited;
    ptrdiff_t left;    /* options from here to the end of the row */
    ptrdiff_t in, out; /* offsets */
    bool in_tail;
} cursor;

/* Runs the statements for each vector, with `at` as its cursor; then each tally has its value. The
 * tallies are in brackets: EACH_OPTION(at, t, (&total), { ... }), or (NULL) for none. */
#define EACH_OPTION(at, t, list, ...) WALK(at, t, list, true, __VA_ARGS__)
/* The same without unrolling, for statements that are long or seldom run. */
#define EACH_OPTION_COMPACT(at, t, list, ...) WALK(at, t, list, false, __VA_ARGS__)

#define FIRST_FOUR(a, b, c, d, ...) ((tallies){a, b, c, d})
#define PADDED(...) FIRST_FOUR(__VA_ARGS__, NULL, NULL, NULL, NULL)
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WALK(at, t, list, unrolls, ...)                                                            \
    do {                                                                                           \
        cursor at[1];                                                                              \
        start_walk(at, t, PADDED list);                                                            \
        do {                                                                                       \
            for (start_run(at); (unrolls) && has_whole_chunk(at); end_vector(at)) {                \
                UNROLLED                                                                           \
                for (int turn = 0; turn < CHUNK; turn++, advance(at))                              \
                    __VA_ARGS__                                                                    \
            }                                                                                      \
            for (at->in_tail = true; at->left > 0; advance(at), end_vector(at))                    \
                __VA_ARGS__                                                                        \
        } while (end_run(at));                                                                     \
        FOR_TALLIES(at, end_walk);                                                                 \
    } while (false)
// NOLINTEND(bugprone-macro-parentheses)

#define IF_TALLY(at, f, name) ((at)->tallies.name ? f(at, (at)->tallies.name) : (void)0)
#define FOR_TALLIES(at, f)                                                                         \
    (IF_TALLY(at, f, a), IF_TALLY(at, f, b), IF_TALLY(at, f, c), IF_TALLY(at, f, d))

enum {
    HAS_STRANDS = LANES > 1 && EXTENT == LONG_ROWS,
    WALK_GROUPS = HAS_STRANDS ? GROUPS : 1,
    PACE = EXTENT == SHORT_ROWS ? 1 : LANES /* the options that a step passes */
};

/* The scratch holds these, by extent:
 *   SHORT_ROW   two rows of kept terms, and the terms of each sum
 *   SHORT_ROWS  each input, which the results replace, and the kept terms if they fit
 *   LONG_ROWS   the parts of each sum */
#define SCRATCH(takes)                                                                             \
    (EXTENT == SHORT_ROW     ? (2 + MOST_SUMS) * SHORT / LANES                                     \
     : EXTENT == LONG_ROWS   ? MOST_SUMS * STRANDS                                                 \
     : (takes)&SECOND_IN     ? 2 * SHORT                                                           \
     : (takes) & (RNG | CUT) ? SHORT                                                               \
                             : 3 * SHORT / 2)

INLINE void start_walk(cursor *at, const tile *t, tallies list) {
    at->t = t;
    at->plan = t->plan;
    at->tallies = list;
    at->run = 0;
    size_t apart = EXTENT == SHORT_ROW ? SHORT / LANES : STRANDS;
    vec *parts = t->scratch + (EXTENT == SHORT_ROW ? 2 * apart : 0);
    (void)(list.a && (list.a->parts = parts));
    (void)(list.b && (list.b->parts = parts + apart));
    (void)(list.c && (list.c->parts = parts + 2 * apart));
}

INLINE view view_of_row(size_t row) { return (view){LANES == 1, selector(splat_word((word)row))}; }

INLINE void start_run(cursor *at) {
    const tile *t = at->t;
    at->visited = 0;
    at->in_tail = false;
    at->in = at->out = 0;
    at->left = (ptrdiff_t)t->cols;
    at->view = AS_IS;
    at->option = EXTENT == SHORT_ROW ? lane_numbers() : splat_word(0);
    if (HAS_STRANDS) {
        size_t skipped = at->plan->along ? 0 : at->run * at->plan->depth;
        at->in = (ptrdiff_t)at->run * at->plan->in.run;
        at->out = (ptrdiff_t)at->run * at->plan->out.run;
        at->left -= (ptrdiff_t)skipped;
        at->view.as_is = false;
        at->view.selected = selector(at->plan->lane_rows + (word)(at->plan->along ? at->run : 0));
        at->option = at->plan->lane_options + (word)skipped;
    }
}

INLINE bool has_whole_chunk(const cursor *at) {
    return FUSED && HAS_STRANDS && at->left >= at->plan->unrolled_from;
}

/* The lanes that hold options. */
INLINE size_t filled_lanes(const cursor *at) {
    if (LANES == 1 || EXTENT == SHORT_ROWS) {
        return LANES;
    }
    if (EXTENT == SHORT_ROW) {
        return least((size_t)at->left, LANES);
    }
    return at->in_tail ? least((size_t)at->left, at->plan->depth) * at->plan->width
                       : at->plan->depth * at->plan->width;
}

INLINE mask is_filled(const cursor *at) { return first_lanes(filled_lanes(at)); }
INLINE bool may_be_partial(const cursor *at) {
    return LANES > 1 && at->in_tail && EXTENT != SHORT_ROWS;
}

INLINE void advance(cursor *at) {
    const tile *t = at->t;
    at->visited++;
    at->left -= PACE;
    at->option += (word)PACE;
    at->in += HAS_STRANDS ? at->plan->in.vector : EXTENT == LONG_ROWS ? t->in_strides.col : LANES;
    at->out += HAS_STRANDS           ? at->plan->out.vector
               : EXTENT == LONG_ROWS ? t->out_strides.col
                                     : LANES;
}

INLINE void end_chunk(const cursor *at, tally *s) {
    (void)at;
    if (s->reduction == SUMS) {
        close_chunk(s, WALK_GROUPS);
    }
}

/* A chunk is closed if the row has all of it. */
INLINE void end_vector(cursor *at) {
    const tile *t = at->t;
    size_t groups = WALK_GROUPS;
    bool aligned = (!at->in_tail && groups == 1) || at->visited % (CHUNK * groups) == 0;
    bool complete = !at->in_tail || !HAS_STRANDS || at->visited * LANES <= t->cols;
    if (EXTENT != SHORT_ROW && aligned && complete) {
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
    } else if (at->plan->along) {
        vec all = combined(s->reduction, s->partial[0], s->partial[1]);
        s->value = where(is_lane(at->run), fold_lanes(s->reduction, all, LANES), s->value);
        clear(s);
    }
}

INLINE bool end_run(cursor *at) {
    if (!HAS_STRANDS) {
        return false;
    }
    FOR_TALLIES(at, put_aside);
    return ++at->run < at->plan->runs;
}

INLINE void end_walk(const cursor *at, tally *s) {
    const tile *t = at->t;
    reduction r = s->reduction;
    vec all = r == MAXIMA && LANES > 1 ? larger(s->partial[0], s->partial[1]) : s->partial[0];
    if (EXTENT == SHORT_ROW) {
        if (r == SUMS && LANES < CHUNK && at->visited % 2) {
            s->parts[at->visited] = zeros();
        }
        s->value = r == SUMS ? sum_of_list((real *)s->parts, t->cols) : fold_lanes(r, all, t->cols);
    } else if (!HAS_STRANDS) {
        s->value = r == SUMS ? sum_so_far(s, 1, 0) : all;
    } else if (r == SUMS) {
        s->value = at->plan->along ? fold_along(s->parts, t->rows)
                                   : fold_across(s->parts, at->plan->depth, at->plan->width);
    } else if (!at->plan->along) {
        s->value = fold_depth(r, all, at->plan->depth, at->plan->width);
    }
}

/* What the statements of a walk may call. */

INLINE vec seen(view v, vec per_row) { return v.as_is ? per_row : permute(per_row, v.selected); }
INLINE vec of_row(const cursor *at, vec per_row) { return seen(at->view, per_row); }
INLINE words words_of_row(const cursor *at, words per_row) {
    return bits_of(of_row(at, from_bits(per_row)));
}

/* Whether a mask per row holds for each lane's row. */
INLINE mask holds(const cursor *at, mask per_row) {
    return at->view.as_is ? per_row : below(zeros(), of_row(at, only(per_row, splat(1))));
}

INLINE vec read_lanes(const cursor *at, const real *from, ptrdiff_t step) {
    return at->in_tail    ? load_some(from, step, filled_lanes(at))
           : FREE_MASKING ? load_first(from, filled_lanes(at))
                          : load(from);
}

INLINE ptrdiff_t out_lane_step(const cursor *at) { return HAS_STRANDS ? at->plan->out.lane : 1; }

INLINE vec input(const cursor *at, size_t which) {
    const tile *t = at->t;
    return EXTENT == SHORT_ROWS
               ? t->scratch[which * t->cols + at->visited]
               : read_lanes(at, t->in[which] + at->in, HAS_STRANDS ? at->plan->in.lane : 1);
}

INLINE void output(const cursor *at, size_t which, vec v) {
    const tile *t = at->t;
    if (EXTENT == SHORT_ROWS) {
        t->scratch[which * t->cols + at->visited] = v;
    } else if (at->in_tail) {
        store_some(t->out[which] + at->out, out_lane_step(at), filled_lanes(at), v);
    } else if (FREE_MASKING) {
        store_first(t->out[which] + at->out, filled_lanes(at), v);
    } else {
        store(t->out[which] + at->out, v);
    }
}

INLINE vec *kept_in_scratch(const cursor *at, size_t which) {
    const tile *t = at->t;
    return t->scratch + at->visited +
           (EXTENT == SHORT_ROW ? which * SHORT / LANES : t->kept_at + which * t->cols);
}

/* Holds a vector for a later walk. Long rows use the result's array. Without has_room, the input
 * may be lost, and long rows must be sure to have such an array. */
INLINE void keep(const cursor *at, size_t which, vec v) {
    if (EXTENT == LONG_ROWS) {
        output(at, which, v);
    } else {
        *kept_in_scratch(at, which) = v;
    }
}

INLINE vec kept(const cursor *at, size_t which) {
    const tile *t = at->t;
    return EXTENT == LONG_ROWS ? read_lanes(at, t->out[which] + at->out, out_lane_step(at))
                               : *kept_in_scratch(at, which);
}

/* For a walk with arithmetic to spare: fetches the next tile. */
INLINE void look_ahead(const cursor *at, size_t which) {
    if (HAS_STRANDS) {
        uintptr_t here = (uintptr_t)(at->t->in[which] + at->in);
        __builtin_prefetch((const void *)(here + at->plan->ahead)); // NOLINT(*-int-to-ptr)
    }
}

/* Adds to a sum, or puts forward for a maximum. */
INLINE void add(const cursor *at, tally *s, vec v) {
    v = s->reduction == SUMS ? rounded(v) : v;
    if (may_be_partial(at)) {
        bool from_zero = s->reduction == SUMS || s->reduction == COUNTS;
        v = from_zero ? only(is_filled(at), v) : where(is_filled(at), v, identity(s->reduction));
    }
    if (EXTENT == SHORT_ROW && s->reduction == SUMS) {
        s->parts[at->visited] = v;
    } else {
        take(s, WALK_GROUPS, v);
    }
}

INLINE void count(const cursor *at, tally *s, mask m) {
    m = may_be_partial(at) ? m & is_filled(at) : m;
    s->partial[0] = from_bits(plus_one_if(m, bits_of(s->partial[0])));
}

#endif
