/* The logarithm. */
#ifndef SOFTMAX_MATH_LOG_H
#define SOFTMAX_MATH_LOG_H

#include "exp.h"

#define LN2 ((real)0x1.62e42fefa39efp-1)

/* log(2^power a / b), for normal a and b and a whole power. Near a = b, the digits come from
 * `excess`, which is a - b as well as the caller knows it. An a of 0 gives a finite number.
 *
 * Worst sampled error of log(x) with FMA, by tests/accuracy/elementary.c:
 * 0.92 ULP at 0x1.7ae7e2p-2 (float), 1.28 ULP at 0x1.9da418768e831p+0 (double). */
INLINE vec log_ratio(vec a, vec b, vec excess, vec power) {
    /* The bits' difference gives log2(a / b) within 0.09, so `near` is b times 2^(0 +- 0.59). */
    const word unit = (word)1 << FRACTION_BITS;
    words octaves = (bits_of(a) - bits_of(b) + unit / 2) & (0 - unit);
    vec near = from_bits(bits_of(a) - octaves);
    vec gap = where(equal_words(octaves, splat_word(0)), excess, near - b);
    vec f = gap / b, s = gap / (near + b), square = s * s;
    power += to_real((octaves ^ SIGN_BIT) >> FRACTION_BITS) - (real)(SIGN_BIT >> FRACTION_BITS);
    /* 2 s is f - s f, in which the rounding of s counts for little. */
    vec fall = mul_add(-square, POLYNOMIAL(LOG_SERIES, square), f);
    return mul_add(power, splat(LN2), mul_add(-s, fall, f));
}

#endif
