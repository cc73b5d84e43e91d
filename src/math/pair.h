/* Arithmetic that keeps its rounding error. */
#ifndef SOFTMAX_MATH_PAIR_H
#define SOFTMAX_MATH_PAIR_H

#include "../simd/vector.h"

/* high + low, with low the much smaller. */
typedef struct pair {
    vec high, low;
} pair;

/* Knuth's error-free sum. */
INLINE pair two_sum(vec a, vec b) {
    vec sum = a + b;
    vec b_part = sum - a;
    return (pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* Halves of the digits, whose products are exact. */
INLINE pair halves(vec v) {
    vec high = from_bits(bits_of(v) & (word)-1 << (FRACTION_BITS / 2 + 1));
    return (pair){high, v - high};
}

/* a b + c without rounding a b, where c cancels most of it. */
INLINE vec exact_mul_add(vec a, vec b, vec c) {
    if (FUSED) {
        return mul_add(a, b, c);
    }
    pair x = halves(a), y = halves(b);
    return (x.high * y.high + c) + (x.low * y.high + a * y.low);
}

/* 2^power / v. With the low part, v times it is exactly 2^power. */
INLINE pair reciprocal(vec v, int power) {
    vec high = two_to(power) / v;
    return (pair){high, exact_mul_add(-high, v, splat(two_to(power))) * two_to(-power) * high};
}

#endif
