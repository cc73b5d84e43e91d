/* The precision: double, unless REAL_BITS is 32. */
#ifndef SOFTMAX_SIMD_REAL_H
#define SOFTMAX_SIMD_REAL_H

#include "../job.h"

#ifndef REAL_BITS
#define REAL_BITS 64
#endif

#if REAL_BITS == 32
typedef float real;
typedef uint32_t word;
#define REAL_MAX FLT_MAX
#define BY_PRECISION(for_float, for_double) for_float
#else
typedef double real;
typedef uint64_t word;
#define REAL_MAX DBL_MAX
#define BY_PRECISION(for_float, for_double) for_double
#endif

/* Normal numbers run from 2^MIN_POWER to just under 2^(MAX_POWER + 1). */
enum {
    FRACTION_BITS = BY_PRECISION(23, 52),
    MAX_POWER = BY_PRECISION(127, 1023),
    MIN_POWER = 1 - MAX_POWER
};

/* Adding this rounds a small number to an integer, which the sum's low bits then hold. */
#define ROUNDER ((real)((word)3 << (FRACTION_BITS - 1)))

/* Likewise to a multiple of 1/8. */
#define POWER_BIAS (ROUNDER / 8)

/* For a loop whose length is a constant once it is inlined. */
#if defined(__OPTIMIZE_SIZE__)
#define UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

/* 2^power, for a power from MIN_POWER to MAX_POWER. */
INLINE real two_to(int power) {
    word bits = (word)(power + MAX_POWER) << FRACTION_BITS;
    real value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE double double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE double leading_half(double value) {
    return double_from_bits(double_bits(value) >> 27 << 27);
}

/* What rounding takes from a b, to 2^-104 of it. Without hardware, libm's fma is slow or unfused.
 */
INLINE double product_error(double a, double b) {
#if defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__aarch64__)
    return fma(a, b, -(a * b));
#else
    double a_high = leading_half(a), a_low = a - a_high;
    double b_high = leading_half(b), b_low = b - b_high;
    return (a_high * b_high - a * b) + a_high * b_low + a_low * b_high + a_low * b_low;
#endif
}

#endif
