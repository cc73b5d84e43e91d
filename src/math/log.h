/* The logarithm. */
#ifndef SOFTMAX_MATH_LOG_H
#define SOFTMAX_MATH_LOG_H

#include "exp.h"

#define LN2 ((real)0x1.62e42fefa39efp-1)

/* The bits above a fraction of 0, as a signed number. */
INLINE vec signed_field(words bits) {
    return REAL_BITS == 32 ? to_real(bits) * two_to(-FRACTION_BITS)
                           : from_bits(bits >> FRACTION_BITS ^ bits_of(splat(ROUNDER + 2048))) -
                                 (ROUNDER + 2048);
}

/* a as `near` times 2^octaves, where near is b times 2^(0 +- 0.59). */
typedef struct beside {
    vec near, octaves;
} beside;

INLINE beside bring_beside(vec a, vec b) {
    /* The bits' difference gives log2(a / b) within 0.09. */
    const word unit = (word)1 << FRACTION_BITS;
    words octaves = (bits_of(a) - (bits_of(b) - unit / 2)) & (0 - unit);
    return (beside){from_bits(bits_of(a) - octaves), signed_field(octaves)};
}

/* log(2^power a / b), for normal a and b and a whole power. Near a = b, the digits come from
 * `excess`, which is a - b as well as the caller knows it. An a of 0 gives a finite number.
 *
 * Worst error of log(x) with FMA, by tests/accuracy/elementary.c on every float and 2^28 doubles:
 * 0.97 ULP at 0x1.7f01f2p-2 (float), 1.32 ULP at 0x1.7d78d04a46038p-2 (double). */
INLINE vec log_ratio(vec a, vec b, vec excess, vec power) {
    beside n = bring_beside(a, b);
    vec gap = where(equal(n.near, a), excess, n.near - b);
    vec f = gap / b, s = gap / (n.near + b);
    vec square = mul_add(s, s, splat(two_to(MIN_POWER / 2))); /* never a slow subnormal */
    /* 2 s is f - s f, in which the rounding of s counts for little. */
    vec fall = mul_add(-square, POLYNOMIAL(LOG_SERIES, square), f);
    return mul_add(power + n.octaves, splat(LN2), mul_add(-s, fall, f));
}

/* log(a / b) with one division, for the terms of a sum. Its worst error, likewise:
 * 2.91 ULP at 0x1.21d9c2p+0 (float), 2.99 ULP at 0x1.105943b26f141p+0 (double). */
INLINE vec quick_log_ratio(vec a, vec b) {
    beside n = bring_beside(a, b);
    vec s = (n.near - b) / (n.near + b), square = s * s;
    return mul_add(s, mul_add(square, POLYNOMIAL(LOG_SERIES, square), splat(2)), n.octaves * LN2);
}

#endif
