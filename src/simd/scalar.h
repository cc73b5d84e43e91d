/* The primitives on one lane, for CPUs with no vectors. The comments define them for all. */
#ifndef SOFTMAX_SIMD_SCALAR_H
#define SOFTMAX_SIMD_SCALAR_H

#include "real.h"

#define BACKEND portable
#define LANES 1
typedef real vec;
typedef word words;
typedef int32_t indexes; /* a lane for each of vec's */
typedef double doubles;  /* as many bytes as vec, or one double */
typedef unsigned mask;   /* combines with & and | */

INLINE vec splat(real value) { return value; }
INLINE words lane_numbers(void) { return 0; }
/* These four are for whole numbers that an int32_t holds. */
INLINE vec to_real(words whole) { return (vec)(int32_t)whole; }
INLINE words to_words(indexes whole) { return (words)whole; }
INLINE indexes to_indexes(words whole) { return (indexes)whole; }
INLINE words lower_index(words a, words b) { return a < b ? a : b; }

/* Lane i is lane from[i] of a followed by b, modulo their length; `from` folds to a constant. */
INLINE vec shuffle(vec a, vec b, words from) { return from & 1 ? b : a; }
/* Lane i of permute(v, selector(from)) is lane from[i] of v, for any `from` under LANES. */
INLINE words selector(words from) { return from; }
INLINE vec permute(vec v, words selected) { return (void)selected, v; }
/* table[index % 8] */
INLINE vec look_up(const real table[8], words index) { return table[index % 8]; }

/* The lanes of v as PARTS vectors of doubles, and back. */
INLINE doubles widen(vec v, size_t part) { return (void)part, v; }
INLINE vec narrow(const doubles *parts) { return (vec)*parts; }
INLINE doubles where_at_most(doubles a, doubles b, doubles yes, doubles no) {
    return a <= b ? yes : no;
}

/* a b + c, which rounds once if FUSED. */
#if BY_PRECISION(__FP_FAST_FMAF, __FP_FAST_FMA) && defined(__OPTIMIZE__)
#define FUSED true
INLINE vec mul_add(vec a, vec b, vec c) {
    return BY_PRECISION(__builtin_fmaf, __builtin_fma)(a, b, c);
}
#else
#define FUSED false
INLINE vec mul_add(vec a, vec b, vec c) { return a * b + c; }
#endif

/* With a NaN on either side, these give b or NaN. */
INLINE vec larger(vec a, vec b) { return a > b ? a : b; }
INLINE vec smaller(vec a, vec b) { return a < b ? a : b; }

INLINE mask below(vec a, vec b) { return a < b; }
INLINE mask not_below(vec a, vec b) { return !(a < b); }
INLINE mask at_most(vec a, vec b) { return a <= b; }
INLINE mask equal(vec a, vec b) { return a == b; }
INLINE mask equal_words(words a, words b) { return a == b; }
/* For whole numbers that an int32_t holds. */
INLINE mask precedes(words a, words b) { return (int32_t)a < (int32_t)b; }
INLINE mask negated(mask m) { return !m; }
INLINE mask first_lanes(size_t count) { return count > 0; }
INLINE unsigned lane_bits(mask m) { return m; }
INLINE vec where(mask m, vec yes, vec no) { return m ? yes : no; }
INLINE vec only(mask m, vec v) { return m ? v : 0; }
INLINE words only_words(mask m, words v) { return m ? v : 0; }
INLINE words plus_one_if(mask m, words count) { return count + m; }

/* These touch only the first `count` elements, from 1 to LANES; the other lanes load as 0. */
INLINE vec load_first(const real *from, size_t count) { return (void)count, *from; }
INLINE void store_first(real *to, size_t count, vec v) { (void)count, *to = v; }

/* A vector is made of pieces of PIECE lanes. Piece i is at element i * stride. */
enum { PIECE = 1 };
INLINE vec load_pieces(const real *from, ptrdiff_t stride) { return (void)stride, *from; }
INLINE void store_pieces(real *to, ptrdiff_t stride, vec v) { (void)stride, *to = v; }

#endif
