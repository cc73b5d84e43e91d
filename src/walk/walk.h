/* Visits every option of a tile, a vector at a time. An operation writes what to do with one vector
 * and never asks how rows meet lanes:
 *
 *   across   a row in each lane, and an option after another
 *   along    neighbouring options in the lanes, and a row after another
 *
 * Both are runs of evenly spaced vectors. Along, a run is a row. Across, each lane of a run has the
 * options that one lane would meet along, so both add the same numbers in the same order. */
#ifndef SOFTMAX_WALK_WALK_H
#define SOFTMAX_WALK_WALK_H

#include "access.h"

/* How much code a walk is worth: for short statements, long ones, and those that seldom run. */
enum { UNROLL = CHUNK, COMPACT = 1, SELDOM_RUN = 0 };

/* Runs the statements for each vector, with `at` as its cursor; then each tally has its value. The
 * tallies are in brackets: EACH_OPTION(at, t, (&total), { ... }), or (NULL) for none. */
#define EACH_OPTION(at, t, list, ...) WALK(at, t, list, UNROLL, (void)0, __VA_ARGS__)
#define EACH_OPTION_COMPACT(at, t, list, ...) WALK(at, t, list, COMPACT, (void)0, __VA_ARGS__)
#define EACH_OPTION_SELDOM(at, t, list, ...) WALK(at, t, list, SELDOM_RUN, (void)0, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses)

/* The same, where the statements start from `name`, which is step(at, with, x) for each vector x
 * of an input. Long runs take that step a few vectors early, because a CPU cannot hold enough of
 * such long chains of operations to overlap them by itself. */
#define EACH_OPTION_AFTER(at, t, list, size, name, step, with, which, ...)                         \
    WALK(at, t, list, size,                                                                        \
         WALK_AHEAD(at, (size) == UNROLL ? CHUNK : 2, name, step, with, which, __VA_ARGS__), {     \
             __typeof__(step(at, with, zeros())) name = step(at, with, input(at, which));          \
             __VA_ARGS__                                                                           \
         })

/* Visits all of a run's whole vectors but the last few. */
#define WALK_AHEAD(at, lead, name, step, with, which, ...)                                         \
    __extension__({                                                                                \
        if (at->route.whole >= 4 * (size_t)(lead)) {                                               \
            __typeof__(step(at, with, zeros())) early[CHUNK], name;                                \
            UNROLLED                                                                               \
            for (int turn = 0; turn < (lead); turn++) {                                            \
                early[turn] = step(at, with, later_input(at, which, turn));                        \
            }                                                                                      \
            do {                                                                                   \
                UNROLLED                                                                           \
                for (at->turn = 0; at->turn < (lead); at->turn++) {                                \
                    name = early[at->turn];                                                        \
                    __VA_ARGS__                                                                    \
                    early[at->turn] = step(at, with, later_input(at, which, lead));                \
                    advance(at);                                                                   \
                }                                                                                  \
                end_turns(at, lead);                                                               \
            } while (at->visited + 2 * (size_t)(lead) <= at->route.whole);                         \
        }                                                                                          \
    })

#define FIRST_FOUR(a, b, c, d, ...) ((tallies){a, b, c, d})
#define PADDED(...) FIRST_FOUR(__VA_ARGS__, NULL, NULL, NULL, NULL)

/* One short row has few vectors, and the portable back end is kept small. */
enum { HAS_NESTS = (LANES > 1 && EXTENT != SHORT_ROW && FUSED) };

/* On short rows, an operation with several results spends its time elsewhere. */
INLINE bool suits_unrolling(const tile *t) {
    return HAS_STRANDS ? t->plan->packed : !(t->takes & (ANY_OUT | ANY_VALUE | CUT));
}

/* The last nest serves any layout. The others are the same for runs of whole vectors, of which the
 * first is unrolled for packed rows. The quickest that a walk has opens each run with `opening`. */
#define WALK(at, t, list, size, opening, ...)                                                      \
    do {                                                                                           \
        cursor at[1];                                                                              \
        start_walk(at, t, PADDED list);                                                            \
        if (HAS_NESTS && (size) == UNROLL && suits_unrolling(t)) {                                 \
            WALK_WHOLE(at, CHUNK, opening, __VA_ARGS__)                                            \
        } else if (HAS_NESTS && HAS_STRANDS && (size) != SELDOM_RUN && at->route.whole) {          \
            WALK_WHOLE(                                                                            \
                at, 1, if ((size) == COMPACT) { opening; }, __VA_ARGS__)                           \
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
#define WALK_WHOLE(at, turns, opening, ...)                                                        \
    for (start_whole(at, turns); start_run(at); end_run(at)) {                                     \
        at->partial = false;                                                                       \
        opening;                                                                                   \
        do {                                                                                       \
            UNROLLED                                                                               \
            for (at->turn = 0; at->turn < (turns); at->turn++) {                                   \
                __VA_ARGS__                                                                        \
                if (advance(at), at->turn + 1 < (turns) && at->visited == at->route.whole) {       \
                    break;                                                                         \
                }                                                                                  \
            }                                                                                      \
            end_turns(at, turns);                                                                  \
        } while (at->turn == (turns) && at->visited < at->route.whole);                            \
        if (at->tallies.a && has_end(at)) {                                                        \
            __VA_ARGS__                                                                            \
            at->visited++;                                                                         \
        }                                                                                          \
    }                                                                                              \
    for (start_ends(at, turns); !at->tallies.a && start_run(at) && has_end(at); end_run(at))       \
    __VA_ARGS__
// NOLINTEND(bugprone-macro-parentheses)

#endif
