/* The primitives on one lane. Their comments define them for every instruction set. */
#ifndef SOFTMAX_SIMD_PORTABLE_H
#define SOFTMAX_SIMD_PORTABLE_H

#include "real.h"

#define LANES 1
typedef real vec;
typedef word words;
typedef double doubles;
typedef unsigned mask; /* combines with & and | */

INLINE vec splat(real value) { return value; }
INLINE words lane_numbers(void) { return 0; }
INLINE vec to_real(words small) { return (vec)(int32_t)small; }

/* Lane i is lane from[i] of a followed by b, modulo their length; `from` folds to a constant. */
INLINE vec shuffle(vec a, vec b, words from) { return from & 1 ? b : a; }
/* Lane i of permute(v, selector(from)) is lane from[i] of v, for any `from` under LANES. */
INLINE words selector(words from) { return from; }
INLINE vec permute(vec v, words selected) { return (void)selected, v; }
INLINE doubles swap_doubles(doubles v, size_t distance) { return (void)distance, v; }
INLINE doubles where_at_most(doubles a, doubles b, doubles yes, doubles no) {
    return a <= b ? yes : no;
}
/* The lanes of v as doubles, one register's worth for each part. */
INLINE doubles widen(vec v, size_t part) { return (void)part, v; }

/* table[index % 8] */
INLINE vec look_up(const real table[8], words index) { return table[index % 8]; }

/* mul_add may round a b. exact_mul_add does not, where c is 0 or cancels most of it. */
#if BY_PRECISION(__FP_FAST_FMAF, __FP_FAST_FMA)
INLINE vec mul_add(vec a, vec b, vec c) { return BY_PRECISION(fmaf, fma)(a, b, c); }
INLINE vec exact_mul_add(vec a, vec b, vec c) { return mul_add(a, b, c); }
#else
INLINE vec mul_add(vec a, vec b, vec c) { return a * b + c; }
INLINE vec exact_mul_add(vec a, vec b, vec c) {
    return (vec)(REAL_BITS == 32 ? (double)a * b + c : (a * b + c) + product_error(a, b));
}
#endif

/* With a NaN on either side, these give b or NaN. */
INLINE vec larger(vec a, vec b) { return a > b ? a : b; }
INLINE vec smaller(vec a, vec b) { return a < b ? a : b; }

INLINE mask below(vec a, vec b) { return a < b; }
INLINE mask not_below(vec a, vec b) { return !(a < b); }
INLINE mask at_most(vec a, vec b) { return a <= b; }
INLINE mask equal(vec a, vec b) { return a == b; }
INLINE mask equal_words(words a, words b) { return a == b; }
INLINE mask negated(mask m) { return !m; }
INLINE mask first_lanes(size_t count) { return count > 0; }
INLINE unsigned lane_bits(mask m) { return m; }
INLINE vec where(mask m, vec yes, vec no) { return m ? yes : no; }

/* These touch only the first count < LANES elements; the other lanes load as 0. */
INLINE vec load_first(const real *from, size_t count) { return count ? *from : 0; }
INLINE void store_first(real *to, vec v, size_t count) { memcpy(to, &v, count * sizeof v); }

/* A vector is made of pieces of PIECE lanes. Piece i is at element i * stride. */
enum { PIECE = 1 };
INLINE vec load_pieces(const real *from, ptrdiff_t stride) { return (void)stride, *from; }
INLINE void store_pieces(real *to, ptrdiff_t stride, vec v) { (void)stride, *to = v; }

#endif
