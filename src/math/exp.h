/* Powers of two. */
#ifndef SOFTMAX_MATH_EXP_H
#define SOFTMAX_MATH_EXP_H

#include "coefficients.h"
#include "pair.h"

/* Adding this rounds a small number to a multiple of 1/8, which the sum's low bits then count. */
#define POWER_BIAS (ROUNDER / 8)

/* Under this power a result is 0, so that no slow subnormal comes of it. */
enum { LEAST_POWER = MIN_POWER + 8 };

/* A power, as the nearest multiple of 1/8 plus POWER_BIAS, and a remainder within 0.063. */
typedef struct exponent {
    vec biased, remainder;
} exponent;

#define POLYNOMIAL(coefficients, x) polynomial(coefficients, sizeof(coefficients) / sizeof(real), x)

/* Of every `step`th coefficient. */
INLINE vec horner(const real *coefficients, size_t count, size_t step, vec x) {
    size_t terms = (count - 1) / step + 1;
    vec sum = splat(coefficients[(terms - 1) * step]);
    UNROLLED
    for (size_t i = terms - 1; i > 0; i--) {
        sum = mul_add(sum, x, splat(coefficients[(i - 1) * step]));
    }
    return sum;
}

/* A long one is split into its odd and even terms, for half the latency. */
INLINE vec polynomial(const real *coefficients, size_t count, vec x) {
    if (count < 5) {
        return horner(coefficients, count, 1, x);
    }
    vec square = x * x;
    return mul_add(horner(coefficients + 1, count - 1, 2, square), x,
                   horner(coefficients, count, 2, square));
}

/* x rate + bias - POWER_BIAS, for |x rate| <= 4096. The product is never rounded, so a large x
 * costs no accuracy. */
INLINE exponent split_product(vec x, pair rate, vec bias) {
    vec biased = mul_add(x, rate.high, bias);
    return (exponent){biased, mul_add(x, rate.low, exact_mul_add(x, rate.high, bias - biased))};
}

/* What to add to a number's bits to put the whole power in its exponent, and the eighths below. */
INLINE words power_field(vec biased) { return bits_of(biased) << (FRACTION_BITS - 3); }

/* 2^e, for e under MAX_POWER. NaN gives NaN, and -inf gives 0.
 *
 * Worst error of exp(x) with FMA, by tests/accuracy/elementary.c on every float and 2^28 doubles:
 * 1.19 ULP at -0x1.96b4dcp+1 (float), 1.04 ULP at -0x1.07139a0b2c67fp+5 (double). */
INLINE vec exp2_of(exponent e) {
    mask in_range = not_below(e.biased, splat(POWER_BIAS + LEAST_POWER));
    words entry = bits_of(look_up(EXP2_EIGHTHS, bits_of(e.biased)));
    vec step = from_bits(only_words(in_range, entry + power_field(e.biased)));
    return only(in_range, mul_add(step * e.remainder, POLYNOMIAL(EXP2_SERIES, e.remainder), step));
}

/* 2^(e + power) for a whole power, but never much over 2^(MAX_POWER - 1). */
INLINE vec exp2_shifted(exponent e, vec power) {
    e.biased = smaller(splat(POWER_BIAS + MAX_POWER - 1), e.biased + power);
    return exp2_of(e);
}

/* v 2^power, for a whole power up to MAX_POWER. It is 0 for one under MIN_POWER. */
INLINE vec scaled(vec v, vec power) {
    vec biased = larger(splat(POWER_BIAS + MIN_POWER - 1), power + POWER_BIAS);
    return v * from_bits(bits_of(splat(1)) + power_field(biased));
}

/* v 2^power for any whole power, overflowing to infinity. */
INLINE vec times_two_to(vec v, vec power) {
    vec first = smaller(splat(MAX_POWER), power);
    return scaled(scaled(v, first), smaller(splat(MAX_POWER), power - first));
}

/* fraction 2^power, for a number that may be beyond the range of real. */
typedef struct unbounded {
    vec fraction, power;
} unbounded;

INLINE unbounded split(vec v) {
    vec field = to_real(bits_of(magnitude(v)) >> FRACTION_BITS);
    vec power = smaller(field - MAX_POWER, splat(-MIN_POWER));
    return (unbounded){scaled(v, -power), power};
}

/* The power of an unbounded 0: far under that of any double. */
enum { NO_POWER = -2400 };

#endif
