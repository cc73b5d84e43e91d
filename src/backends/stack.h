/* Keeps each kernel within the 8 KiB of stack, most of which its scratch and its spilled vectors
 * take. */
#ifndef SOFTMAX_BACKENDS_STACK_H
#define SOFTMAX_BACKENDS_STACK_H

#include "../passes/shortlist.h"
#include "../walk/draw.h"

#ifdef __clang__
enum { SPILLS_MUCH = true };
#else
enum { SPILLS_MUCH = false };
#endif

/* A block of short rows gets what the operation leaves. */
#define BLOCK_BYTES(takes)                                                                         \
    ((takes)&HEAVY                      ? ((takes) & (RNG | CUT | LOSS_WEIGHTS) ? 2816 : 3840)     \
     : (takes)&LOG_PROBS && SPILLS_MUCH ? 3072                                                     \
     : (takes) & (SPILLS_MUCH ? RNG | BOUNDS : RNG) ? 4096                                         \
                                                    : 4608)

/* The most sums in one walk: three for categorical_log_prob, and two for entropy and the heavy. */
#define SUMS_OF(takes)                                                                             \
    ((takes)&BOUNDS && (takes)&ACTIONS ? MOST_SUMS : (takes)&HEAVY || (takes) == VALUE ? 2 : 1)

#define MOST(a, b) ((size_t)(a) > (size_t)(b) ? (size_t)(a) : (size_t)(b))
#define LONG_SCRATCH(takes)                                                                        \
    MOST((takes)&CUT ? CUT_SCRATCH : SUMS_OF(takes) * STRANDS, (takes)&RNG ? DRAW_SCRATCH : 0)

/* In vectors. */
#define SCRATCH_FOR(takes)                                                                         \
    (EXTENT == SHORT_ROW    ? (2 + MOST_SUMS) * ROW_VECTORS                                        \
     : EXTENT == SHORT_ROWS ? BLOCK_BYTES(takes) / sizeof(vec)                                     \
                            : LONG_SCRATCH(takes))

#define HOLDS_A_TILE(takes)                                                                        \
    (BLOCK_BYTES(takes) >=                                                                         \
     ((takes)&SECOND_IN ? 2 : 1) * (size_t)LONGEST_SHORT(takes) * sizeof(vec) + sizeof(policy) +   \
         ((takes)&HEAVY ? 0 : sizeof(notes)))

/* With vectors of 64 bytes, Clang's frames for these operations would still pass the bound. */
#define OUTGROWS_STACK(takes)                                                                      \
    (SPILLS_MUCH && sizeof(vec) == 64 && (takes) & (ACTIONS | RNG | CUT | SECOND_IN))

#endif
