/* What kernels know about each row of a tile. */
#ifndef SOFTMAX_KERNELS_STATE_H
#define SOFTMAX_KERNELS_STATE_H

#include "tile.h"

/* Nothing but vecs, so that state_of_row can treat it as an array. */
typedef struct state {
    /* The caller's beta is shrink * beta * grow^2, where shrink and grow are powers of two that
     * keep each step of a product in range. For a moderate beta they are 1/2 and 2. */
    vec shrink, beta, grow;
    pair rate; /* beta * grow * log2(e) */
    union {
        struct {
            vec keep;     /* 1 - xi */
            unbounded xi; /* as it may be too small for a float */
        };
        struct {
            pair bounds; /* see categorical.h */
            vec boost;
        };
    };

    vec peak;   /* the score with the largest beta x, or the largest weight */
    vec shift;  /* peak * shrink beyond the threshold, else 0 */
    vec offset; /* each term is exp(beta (x - shift)) 2^offset */
    vec action; /* the bits of its column */

    /* What an operation's next sweep needs. */
    union {
        struct {
            pair inverse; /* of a total */
            vec lapse;    /* xi / m */
            vec log_top;  /* log p of the peak */
            vec chosen, lead_scale;
        };
        struct {
            vec lift, unit;
        };
        struct {
            vec counts, per_term, own_slope, slope; /* of gradients */
            union {
                vec regrow;
                vec per_clamped;
            };
            vec clamped_share, free_share;
        };
    };
} state;

/* The state of one row, in every lane. */
INLINE void state_of_row(const state *s, size_t row, state *copy) {
    UNROLLED
    for (size_t i = 0; i < sizeof *s / sizeof(vec); i++) {
        ((vec *)copy)[i] = splat(lane_of((const vec *)s + i, row));
    }
}

/* Stands for the power of 0: far under that of any double, and of any term that counts. */
enum { NO_POWER = -4000 };

/* A factor that keeps small parts of a probability normal, as the process may flush subnormals. */
#define LIFT ((real)0x1p64)

INLINE vec lifted_xi(const state *s) { return scaled(s->xi.fraction, s->xi.power + 64); }

/* beta v for v = (scores) * shrink. */
INLINE vec times_beta(const state *s, vec shrunk) { return shrunk * s->beta * s->grow * s->grow; }

#endif
