/* What a walk's statements may call, to read, write and keep vectors, and to add to tallies. */
#ifndef SOFTMAX_WALK_ACCESS_H
#define SOFTMAX_WALK_ACCESS_H

#include "cursor.h"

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

/* Of a whole vector that is some steps on. */
INLINE vec later_input(const cursor *at, size_t which, int steps) {
    return EXTENT == SHORT_ROWS ? at->scratch[which * at->cols + at->visited + (size_t)steps]
                                : load(EITHER(at->ins, which) + at->in + steps * at->route.in);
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

INLINE void fetch_ahead(const cursor *at, const real *array, ptrdiff_t offset) {
    uintptr_t here = (uintptr_t)array + (uintptr_t)offset * sizeof(real);
    __builtin_prefetch((const void *)(here + at->ahead)); // NOLINT(performance-no-int-to-ptr)
}

/* For an operation's longest walk: fetches the next tile. */
INLINE void look_ahead(const cursor *at, size_t which) {
    if (LANES > 1 && EXTENT != SHORT_ROW) {
        fetch_ahead(at, EITHER(at->ins, which), at->in);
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
        if (at->packed) {
            fetch_ahead(at, EITHER(at->outs, which), at->out);
        }
        output(at, which, v);
    } else {
        *kept_in_scratch(at, which) = v;
    }
}

/* is_crowded, for a walk with no sum, in the one nest where it can hold. */
INLINE bool in_crowded_tile(const cursor *at) { return !at->packed && !at->partial && at->crowded; }

INLINE vec kept(const cursor *at, size_t which) {
    return EXTENT == LONG_ROWS ? read_lanes(at, EITHER(at->outs, which) + at->out, at->out_lane)
                               : *kept_in_scratch(at, which);
}

/* Of short rows alone: how many options have a greater input, or an equal one and come first. */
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
