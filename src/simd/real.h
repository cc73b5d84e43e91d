/* The precision: double, unless REAL_BITS is 32. */
#ifndef SOFTMAX_SIMD_REAL_H
#define SOFTMAX_SIMD_REAL_H

#include "../compiler.h"

#ifndef REAL_BITS
#define REAL_BITS 64
#endif

#if REAL_BITS == 32
typedef float real;
typedef uint32_t word;
#define BY_PRECISION(for_float, for_double) for_float
#else
typedef double real;
typedef uint64_t word;
#define BY_PRECISION(for_float, for_double) for_double
#endif

#define REAL_MAX BY_PRECISION(FLT_MAX, DBL_MAX)
#define SIGN_BIT ((word)1 << (REAL_BITS - 1))

/* Normal numbers run from 2^MIN_POWER to just under 2^(MAX_POWER + 1). */
enum {
    FRACTION_BITS = BY_PRECISION(23, 52),
    MAX_POWER = BY_PRECISION(127, 1023),
    MIN_POWER = 1 - MAX_POWER
};

/* Adding this rounds a small number to an integer, which the sum's low bits then hold. */
#define ROUNDER ((real)((word)3 << (FRACTION_BITS - 1)))

/* 2^power, for a power from MIN_POWER to MAX_POWER. */
INLINE real two_to(int power) { return BITS_AS(real, (word)(power + MAX_POWER) << FRACTION_BITS); }

INLINE size_t least(size_t a, size_t b) { return a < b ? a : b; }

#endif
