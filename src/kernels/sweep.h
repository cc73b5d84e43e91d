/* A sweep runs a body on every option of a tile, and reduces what it returns to a value per row. */
#ifndef SOFTMAX_KERNELS_SWEEP_H
#define SOFTMAX_KERNELS_SWEEP_H

#include "across.h"
#include "along.h"

/* One loop of a sweep, shared by the kernels. It leaves sums for a fold, and returns the count. */
typedef words shared_loop(block *b, const state *s);

INLINE tally sweep(const tile *t, const state *s, body *f, unsigned flags, shared_loop *staged,
                   shared_loop *columns, shared_loop *rows) {
    block *b = t->block;
    shape form = shape_of(t);
    if (form == TINY) {
        return sweep_tiny(b, s, f, flags);
    }
    if (t->lone) {
        flags = storing(b, flags & ~(UNROLL | AHEAD));
        tally strands = sweep_row(s, f, b->in, b->out, b->cols, flags);
        return keeps_errors(b->cols, flags) ? rounded(fold_lanes(strands, LANES, flags, true))
                                            : fold_lanes(strands, LANES, flags, false);
    }
    tally total = {.count = form == STAGED ? staged(b, s)
                            : form == ROWS ? rows(b, s)
                                           : columns(b, s)};
    if (flags & SUM) {
        total.sum = form == ROWS ? sum_rows(b) : sum_strands(b);
    }
    if (flags & EXTRA_SUM) {
        total.extra = form == ROWS ? sum_extra_rows(b) : sum_extra_strands(b);
    }
    if (flags & EXTRA_MAX) {
        total.extra = form == ROWS ? max_rows(b) : b->extra[0];
    }
    return total;
}

/* Defines `tally name(tile, state)`. */
#define SWEEP(name, f, flags)                                                                      \
    OUTLINE words name##_staged(block *b, const state *s) { return sweep_staged(b, s, f, flags); } \
    OUTLINE words name##_columns(block *b, const state *s) {                                       \
        return sweep_columns(b, s, f, flags);                                                      \
    }                                                                                              \
    OUTLINE words name##_rows(block *b, const state *s) { return sweep_rows(b, s, f, flags); }     \
    INLINE tally name(const tile *t, const state *s) {                                             \
        return sweep(t, s, f, flags, name##_staged, name##_columns, name##_rows);                  \
    }

/* Likewise for a body with an exponential, which has a second form for general tiles. */
#define TERM_SWEEP(name, f, flags)                                                                 \
    SWEEP(name##_plain, f, flags)                                                                  \
    SWEEP(name##_general, f, ((flags) & ~UNROLL) | GENERAL)                                        \
    INLINE tally name(const tile *t, const state *s) {                                             \
        return RARELY(t->general) ? name##_general(t, s) : name##_plain(t, s);                     \
    }

#endif
