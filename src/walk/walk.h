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

#include "cursor.h"

/* Runs the statements for each vector, with `at` as its cursor; then each tally has its value. The
 * tallies are in brackets: EACH_OPTION(at, t, (&total), { ... }), or (NULL) for none. */
#define EACH_OPTION(at, t, list, ...) WALK(at, t, list, CHUNK, , __VA_ARGS__)
/* The same without unrolling, for statements that are long. */
#define EACH_OPTION_COMPACT(at, t, list, ...) WALK(at, t, list, 1, , __VA_ARGS__)
/* The same in the least code, for statements that seldom run. */
#define EACH_OPTION_SELDOM(at, t, list, ...) WALK(at, t, list, 0, , __VA_ARGS__)

#define EACH_OPTION_AFTER(at, t, list, unrolling, name, step, with, which, ...) \
    WALK(at, t, list, unrolling, WALK_AHEAD(at, (unrolling) > 1 ? CHUNK : LAG, name, step, with, which, __VA_ARGS__), { \
        __typeof__(step(at, with, zeros())) name = step(at, with, input(at, which)); \
        __VA_ARGS__ \
    })

#define WALK_AHEAD(at, lead, name, step, with, which, ...) \
    __extension__({ if (at->route.whole >= 4 * (lead)) { \
        __typeof__(step(at, with, zeros())) early[lead], name; \
        UNROLLED for (int turn = 0; turn < (lead); turn++) { early[turn] = step(at, with, later_input(at, which, turn)); } \
        do { \
            UNROLLED for (at->turn = 0; at->turn < (lead); at->turn++) { \
                name = early[at->turn]; \
                __VA_ARGS__ \
                early[at->turn] = step(at, with, later_input(at, which, lead)); \
                advance(at); \
            } \
            end_turns(at, lead); \
        } while (at->visited + 2 * (lead) <= at->route.whole); \
    }})
#ifndef LAG
#define LAG 2
#endif

#define FIRST_FOUR(a, b, c, d, ...) ((tallies){a, b, c, d})
#define PADDED(...) FIRST_FOUR(__VA_ARGS__, NULL, NULL, NULL, NULL)

/* The last nest serves any layout. The others are the same for runs of whole vectors, and unrolled
 * for packed rows. One short row has few vectors, and the portable back end is kept small. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WALK(at, t, list, unrolling, head_start, ...)                                                          \
    do {                                                                                           \
        enum { TURNS = LANES > 1 && FUSED && EXTENT != SHORT_ROW ? (unrolling) : 0 };              \
        cursor at[1];                                                                              \
        start_walk(at, t, PADDED list);                                                            \
        if (TURNS > 1 && (!HAS_STRANDS || t->plan->packed)) {                                      \
            WALK_WHOLE(at, CHUNK, head_start, __VA_ARGS__)                                                     \
        } else if (TURNS > 0 && HAS_STRANDS && at->route.whole) {                                  \
            WALK_WHOLE(at, 1, if (TURNS == 1) { head_start; }, __VA_ARGS__)                                                         \
        } else {                                                                                   \
            for (start_any(at); start_run(at); end_run(at)) {                                      \
                do                                                                                 \
                    __VA_ARGS__ while (advance(at), end_vector(at), has_more(at));                 \
            }                                                                                      \
        }                                                                                          \
        FOR_TALLIES(at, end_walk);                                                                 \
    } while (false)

/* A walk with no tally leaves the runs' ends to the last, as a load just after a masked store would
 * stall. */
#define WALK_WHOLE(at, turns, head_start, ...)                                                                 \
    for (start_whole(at, turns); start_run(at); end_run(at)) {                                     \
        at->partial = false;                                                                       \
 head_start; \
        do {                                                                                       \
            UNROLLED                                                                               \
            for (at->turn = 0; at->turn < (turns); at->turn++) {                                   \
                __VA_ARGS__                                                                        \
                if (advance(at), at->turn + 1 < (turns) && at->visited == at->route.whole) {       \
                    break;                                                                         \
                }                                                                                  \
            }                                                                                      \
            end_turns(at, turns);                                                                  \
        } while (at->visited < at->route.whole);                                                   \
        if (at->tallies.a && has_end(at)) {                                                        \
            __VA_ARGS__                                                                            \
            at->visited++;                                                                         \
        }                                                                                          \
    }                                                                                              \
    for (start_ends(at, turns); !at->tallies.a && start_run(at) && has_end(at); end_run(at))       \
    __VA_ARGS__
// NOLINTEND(bugprone-macro-parentheses)

/* What the statements of a walk may call. */

/* An index that is not a constant would keep the whole cursor in memory. */
#define EITHER(pair, which) ((which) ? (pair)[1] : (pair)[0])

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
    return at->partial ? load_some(from, step, filled_lanes(at)) : load(from);
}

INLINE vec input(const cursor *at, size_t which) {
    return EXTENT == SHORT_ROWS ? at->scratch[which * at->cols + at->visited]
                                : read_lanes(at, EITHER(at->ins, which) + at->in, at->in_lane);
}

INLINE vec later_input(const cursor *at, size_t which, int steps) {
    return EXTENT == SHORT_ROWS ? at->scratch[which * at->cols + at->visited + (size_t)steps] : load(EITHER(at->ins, which) + at->in + steps * at->route.in);
}

INLINE void output(const cursor *at, size_t which, vec v) {
    if (EXTENT == SHORT_ROWS) {
        at->scratch[which * at->cols + at->visited] = v;
    } else if (at->partial) {
        store_some(EITHER(at->outs, which) + at->out, at->out_lane, filled_lanes(at), v);
    } else {
        store(EITHER(at->outs, which) + at->out, v);
    }
}

INLINE vec *kept_in_scratch(const cursor *at, size_t which) {
    return at->scratch + at->visited +
           (EXTENT == SHORT_ROW ? which * ROW_VECTORS : at->kept_at + which * at->cols);
}

/* Holds a vector for a later walk. Long rows use the result's array. Without room, the input may
 * be lost, and long rows must be sure to have such an array. */
INLINE void keep(const cursor *at, size_t which, vec v) {
    if (EXTENT == LONG_ROWS) {
        output(at, which, v);
    } else {
        *kept_in_scratch(at, which) = v;
    }
}

INLINE vec kept(const cursor *at, size_t which) {
    return EXTENT == LONG_ROWS ? read_lanes(at, EITHER(at->outs, which) + at->out, at->out_lane)
                               : *kept_in_scratch(at, which);
}

/* For an operation's longest walk: fetches the next tile. */
INLINE void look_ahead(const cursor *at, size_t which) {
    if (LANES > 1 && EXTENT != SHORT_ROW) {
        uintptr_t here = (uintptr_t)EITHER(at->ins, which) + (uintptr_t)at->in * sizeof(real);
        __builtin_prefetch((const void *)(here + at->ahead)); // NOLINT(performance-no-int-to-ptr)
    }
}

/* Of short rows alone: how many options have a greater first input, or an equal one and come first.
 */
INLINE words options_ahead(const cursor *at) {
    vec own = input(at, 0);
    words earlier = splat_word(0), later = earlier;
    for (size_t col = 0; col < at->visited; col++) {
        earlier = plus_one_if(at_most(own, at->scratch[col]), earlier);
    }
    for (size_t col = at->visited + 1; col < at->cols; col++) {
        later = plus_one_if(below(own, at->scratch[col]), later);
    }
    return earlier + later;
}

/* Adds to a sum, or puts forward for a maximum. */
INLINE void add(const cursor *at, tally *s, vec v) {
    v = s->reduction == SUMS ? rounded(v) : v;
    if (at->partial) {
        bool from_zero = s->reduction == SUMS || s->reduction == COUNTS;
        v = from_zero ? only(is_filled(at), v) : where(is_filled(at), v, identity(s->reduction));
    }
    if (EXTENT == SHORT_ROW && s->reduction == SUMS) {
        s->parts[at->visited] = s->partial[0] = v;
    } else {
        take(s, s->reduction == SUMS ? 2 * WALK_GROUPS : at->chains, v);
    }
}

INLINE void count(const cursor *at, tally *s, mask m) {
    m = at->partial ? m & is_filled(at) : m;
    rotate(s->partial, at->chains, from_bits(plus_one_if(m, bits_of(s->partial[0]))));
}

#endif
