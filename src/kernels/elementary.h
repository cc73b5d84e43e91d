/* The exponential, the logarithm, and arithmetic that keeps its rounding error. */
#ifndef SOFTMAX_KERNELS_ELEMENTARY_H
#define SOFTMAX_KERNELS_ELEMENTARY_H

#include "coefficients.h"

#define LN2 ((real)0x1.62e42fefa39efp-1)
#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* high + low, with low the much smaller. */
typedef struct pair {
    vec high, low;
} pair;

/* fraction 2^power with a whole power, for a number that may be beyond the range of real. */
typedef struct unbounded {
    vec fraction, power;
} unbounded;

/* Knuth's error-free sum. */
INLINE pair two_sum(vec a, vec b) {
    vec sum = a + b;
    vec b_part = sum - a;
    return (pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* numerator / v. The low part is right for a numerator of 1, and no worse than 0 for a smaller. */
INLINE pair ratio(vec numerator, vec v) {
    vec high = numerator / v;
    return (pair){high, exact_mul_add(-high, v, numerator) * high};
}

INLINE vec polynomial(const real *coefficients, size_t terms, vec x) {
    vec sum = splat(coefficients[terms - 1]);
    UNROLLED
    for (size_t i = terms - 1; i > 0; i--) {
        sum = mul_add(sum, x, splat(coefficients[i - 1]));
    }
    return sum;
}

/* A power of two, as the nearest multiple of 1/8 plus POWER_BIAS, and a remainder within 0.063. */
typedef struct exponent {
    vec biased, remainder;
} exponent;

/* x rate + offset, for |x rate| <= 4096 and a whole offset. The product is never rounded, so a
 * large x costs no accuracy. */
INLINE exponent split_product(vec x, pair rate, vec offset) {
    vec bias = offset + POWER_BIAS, biased = mul_add(x, rate.high, bias);
    return (exponent){biased, mul_add(x, rate.low, exact_mul_add(x, rate.high, bias - biased))};
}

INLINE mask is_normal_power(vec biased) { return not_below(biased, splat(POWER_BIAS + MIN_POWER)); }

/* v 2^power, for a whole power that is capped at MAX_POWER. It is 0 for one under MIN_POWER. */
INLINE vec scaled(vec v, vec power) {
    vec factor = from_bits(bits_of(splat(1)) + power_field(power + POWER_BIAS));
    return only(is_normal_power(power + POWER_BIAS), v * factor);
}

INLINE vec times_exp2(vec step, vec remainder) {
    return mul_add(step * remainder, polynomial(EXP2_SERIES, LENGTH(EXP2_SERIES), remainder), step);
}

/* 2^e over 2^whole_part(e). */
INLINE vec exp2_fraction(exponent e) {
    words eighths = bits_of(e.biased) & 7;
    return times_exp2(
        from_bits(bits_of(look_up(EXP2_EIGHTHS, eighths)) + (eighths << (FRACTION_BITS - 3))),
        e.remainder);
}

/* 2^e, or 0 under 2^MIN_POWER. An overflow is huge or not finite even where the remainder is far
 * outside its domain: before the polynomial nears its root, step times remainder is infinite.
 *
 * Worst error of exp(x) with FMA, from 2^(MIN_POWER + 16), by tests/accuracy/elementary.c:
 * 1.19 ULP at -0x1.96b4dcp+1 (every float), 1.04 ULP at -0x1.1ec50ce27a38bp+9 (sampled doubles). */
INLINE vec exp2_of(exponent e) {
    mask normal = is_normal_power(e.biased);
    return only(normal, times_exp2(exp2_step(EXP2_EIGHTHS, e.biased, normal), e.remainder));
}

INLINE vec whole_part(exponent e) {
    return (e.biased - POWER_BIAS - (real)0.4375 + ROUNDER) - ROUNDER;
}

/* v 2^power for any whole power, underflowing gradually and overflowing to infinity. */
INLINE vec rounded_to_real(vec v, vec power) {
    UNROLLED
    for (int step = 0; step < 2; step++) {
        vec part = larger(splat(MIN_POWER), smaller(splat(MAX_POWER), power));
        v = scaled(v, part);
        power -= part;
    }
    return v;
}

/* log((1 + f) 2^power), for 1 + f from sqrt(1/2) to sqrt(2). */
INLINE vec log_near_one(vec f, vec power) {
    vec s = f / (2 + f);
    vec square = s * s;
    vec excess = mul_add(-square, polynomial(LOG_SERIES, LENGTH(LOG_SERIES), square), f);
    return mul_add(power, splat(LN2), mul_add(-s, excess, f));
}

/* A positive normal v as a fraction from sqrt(1/2) to sqrt(2), and a power. */
INLINE unbounded normalised(vec v) {
    words start = bits_of(splat((real)0x1.6a09e667f3bcdp-1));
    words moved = bits_of(v) + (bits_of(splat(1)) - start);
    words fraction = moved & (((word)1 << FRACTION_BITS) - 1);
    return (unbounded){from_bits(fraction + start), to_real(moved >> FRACTION_BITS) - MAX_POWER};
}

/* Finite, though meaningless, where the fraction is 0 or subnormal. Worst error with FMA: 0.95 ULP
 * at 0x1.486302p-1 (every normal float), 1.25 ULP at 0x1.927d6940d4199p+0 (sampled doubles). */
INLINE vec logarithm(unbounded v) {
    unbounded parts = normalised(v.fraction);
    return log_near_one(parts.fraction - 1, parts.power + v.power);
}

/* log p for a probability. Near 1, its digits are in the complement 1 - p. */
INLINE vec log_probability(unbounded p, vec complement) {
    mask likely = below(complement, splat((real)0.5));
    mask near_one = below(complement, splat((real)0.25));
    unbounded parts = normalised(where(likely, 1 - complement, p.fraction));
    return log_near_one(where(near_one, -complement, parts.fraction - 1),
                        parts.power + where(likely, zeros(), p.power));
}

#endif
