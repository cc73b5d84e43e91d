/* The primitives of scalar.h in the compiler's own vectors, which it turns into SSE2, WebAssembly's
 * SIMD or the like. */
#ifndef SOFTMAX_SIMD_PORTABLE_H
#define SOFTMAX_SIMD_PORTABLE_H

#include "narrow.h"

#define BACKEND portable
#define FUSED false

INLINE vec elements(const real *table, words index) {
    return BY_PRECISION(((vec){table[index[0]], table[index[1]], table[index[2]], table[index[3]]}),
                        ((vec){table[index[0]], table[index[1]]}));
}

INLINE words selector(words from) { return from; }
INLINE vec permute(vec v, words selected) { return elements((const real *)&v, selected); }
INLINE vec look_up(const real table[8], words index) { return elements(table, index & 7); }

INLINE vec mul_add(vec a, vec b, vec c) { return a * b + c; }

#ifdef __SSE2__ /* GCC does not find these instructions by itself. */
#define SSE(name) BY_PRECISION(__builtin_ia32_##name##ps, __builtin_ia32_##name##pd)
INLINE vec larger(vec a, vec b) { return SSE(max)(a, b); }
INLINE vec smaller(vec a, vec b) { return SSE(min)(a, b); }
INLINE unsigned lane_bits(mask m) { return (unsigned)SSE(movmsk)((vec)m); }
#else
INLINE vec larger(vec a, vec b) { return where(below(b, a), a, b); }
INLINE vec smaller(vec a, vec b) { return where(below(a, b), a, b); }
INLINE unsigned lane_bits(mask m) {
    words bits = m & 1 << lane_numbers();
    return (unsigned)(bits[0] | bits[1] | bits[LANES - 2] | bits[LANES - 1]);
}
#endif

#endif
