/* The primitives that the compiler's vector types give for any VECTOR_BYTES; see scalar.h. */
#ifndef SOFTMAX_SIMD_LANES_H
#define SOFTMAX_SIMD_LANES_H

#include "real.h"

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

#define LANES (VECTOR_BYTES * 8 / REAL_BITS)
enum { PIECE = 128 / REAL_BITS };
typedef real vec __attribute__((vector_size(VECTOR_BYTES)));
typedef word words __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t indexes __attribute__((vector_size(LANES * 4)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES)));

INLINE vec splat(real value) { return value - (vec){0}; }

INLINE words lane_numbers(void) {
    static const union {
        word each[16];
        words all;
    } numbers = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    return numbers.all;
}

INLINE vec to_real(words whole) {
    return BY_PRECISION(__builtin_convertvector((ints)whole, vec),
                        (vec)(whole + (words)splat(ROUNDER)) - ROUNDER);
}
INLINE words to_words(indexes whole) { return __builtin_convertvector(whole, words); }
INLINE indexes to_indexes(words whole) { return __builtin_convertvector(whole, indexes); }

#ifdef OWN_SHUFFLE
static inline vec shuffle(vec a, vec b, words from);
#elif defined(__clang__)
INLINE vec shuffle(vec a, vec b, words from) {
    vec result = a;
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        result[i] = from[i] & LANES ? b[from[i] % LANES] : a[from[i] % LANES];
    }
    return result;
}
#else
INLINE vec shuffle(vec a, vec b, words from) { return __builtin_shuffle(a, b, from); }
#endif

#endif
