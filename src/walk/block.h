/* Short rows are transposed into the scratch in blocks of as many tiles as it holds. A tile's share
 * is each input, which the results replace; its kept terms, if it rereads the scores and they fit;
 * its notes; and its policies, if they differ by row.
 *
 * One tile is too little work to hide the latency of its steps. So the first tile to ask for a slow
 * step has it done for the whole block, and each finds the result in its notes. */
#ifndef SOFTMAX_WALK_BLOCK_H
#define SOFTMAX_WALK_BLOCK_H

#include "layout.h"

/* Operations with any of these spend most of their time on steps of their own, and take no notes.
 */
enum { HEAVY = ACTIONS | CUT | SECOND_IN | ANY_VALUE };

INLINE bool takes_notes(const tile *t) {
    return EXTENT == SHORT_ROWS && t->takes & (POLICY | BETA | BOUNDS) && !(t->takes & HEAVY);
}
INLINE bool leads_block(const tile *t) { return takes_notes(t) && RARELY(t->leads); }

typedef struct notes {
    vec highest, sum, log_top;
    union {
        vec top, offered;
    };
} notes;

INLINE notes *notes_of(const tile *t) { return (notes *)(t->scratch + t->notes_at); }

typedef struct block {
    tile first;
    size_t tiles, share;
    const void *policy; /* the first tile's, as the passes have it */
    size_t policy_step; /* in bytes */
} block;

INLINE void next_tile(tile *t, const block *b) {
    t->scratch += b->share;
    t->ahead += LANES * (size_t)t->in_strides.row * sizeof(real);
}

/* The statement after this runs for each tile t of a block, with its policy p. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_TILE(t, p, b)                                                                         \
    tile t[1] = {(b)->first};                                                                      \
    t->takes = POLICY, t->rows = LANES, t->leads = NULL;                                           \
    const void *p = (b)->policy;                                                                   \
    for (size_t left = (b)->tiles; left > 0;                                                       \
         left--, next_tile(t, b), p = (const char *)p + (b)->policy_step)
// NOLINTEND(bugprone-macro-parentheses)

/* Returns the share, with `reserved` vectors for policies. */
INLINE size_t share_out(tile *t, size_t vectors, bool rereads, size_t reserved) {
    size_t inputs = inputs_of(t) * t->cols;
    size_t noted = takes_notes(t) ? sizeof(notes) / sizeof(vec) : 0;
    t->room[0] = t->room[1] = rereads && 2 * inputs + noted + reserved <= vectors;
    t->kept_at = t->room[0] ? inputs : 0;
    t->notes_at = t->kept_at + inputs;
    return t->notes_at + noted + reserved;
}

INLINE void open_block(const tile *t, size_t share, size_t first, size_t rows) {
    UNROLLED
    for (size_t which = 0; which < 2; which++) {
        if (which < inputs_of(t)) {
            to_columns(in_at(t, which, first), t->in_strides, rows, t->cols,
                       t->scratch + which * t->cols, share);
        }
    }
}

INLINE void close_block(const tile *t, size_t share, size_t first, size_t rows) {
    UNROLLED
    for (size_t which = 0; which < 2; which++) {
        if (which < inputs_of(t) && out_at(t, which, first)) {
            from_columns(out_at(t, which, first), t->out_strides, rows, t->cols,
                         t->scratch + which * t->cols, share);
        }
    }
}

#endif
