/* Written by tests/accuracy/fit_polynomials.py. EXP2_EIGHTHS[i] has the bits of 2^(i / 8), less i
 * in the top three of the fraction. The series are minimax polynomials, lowest power first:
 *   2^r = 1 + r EXP2_SERIES(r) for |r| <= 0.063
 *   log((1 + s) / (1 - s)) = 2 s + s^3 LOG_SERIES(s^2) for s^2 <= 0.0403 */
#ifndef SOFTMAX_MATH_COEFFICIENTS_H
#define SOFTMAX_MATH_COEFFICIENTS_H

#include "../simd/vector.h"

#if REAL_BITS == 32
static const real EXP2_EIGHTHS[] = {
    /* 0 */ 0x1.000000p+0F,
    /* 1 */ 0x1.f72b84p-1F,
    /* 2 */ 0x1.f06fe0p-1F,
    /* 3 */ 0x1.ebfdaep-1F,
    /* 4 */ 0x1.ea09e6p-1F,
    /* 5 */ 0x1.eace54p-1F,
    /* 6 */ 0x1.ee89fap-1F,
    /* 7 */ 0x1.f5818ep-1F,
};
/* Relative error 2.7e-8. */
static const real EXP2_SERIES[] = {
    /* 0 */ 0x1.62e432p-1F,
    /* 1 */ 0x1.ec0c72p-3F,
    /* 2 */ 0x1.c68f1cp-5F,
};
/* Relative error 2.9e-9. */
static const real LOG_SERIES[] = {
    /* 0 */ 0x1.5555b6p-1F,
    /* 1 */ 0x1.99292ep-2F,
    /* 2 */ 0x1.370b6cp-2F,
};
#else
static const real EXP2_EIGHTHS[] = {
    /* 0 */ 0x1.0000000000000p+0,
    /* 1 */ 0x1.f72b83c7d517bp-1,
    /* 2 */ 0x1.f06fe0a31b715p-1,
    /* 3 */ 0x1.ebfdad5362a27p-1,
    /* 4 */ 0x1.ea09e667f3bcdp-1,
    /* 5 */ 0x1.eace5422aa0dbp-1,
    /* 6 */ 0x1.ee89f995ad3adp-1,
    /* 7 */ 0x1.f5818dcfba487p-1,
};
/* Relative error 3.1e-18. */
static const real EXP2_SERIES[] = {
    /* 0 */ 0x1.62e42fefa39efp-1,
    /* 1 */ 0x1.ebfbdff82c794p-3,
    /* 2 */ 0x1.c6b08d704a949p-5,
    /* 3 */ 0x1.3b2ab6ef35edap-7,
    /* 4 */ 0x1.5d87fe6dc1e26p-10,
    /* 5 */ 0x1.430e6ee539ea7p-13,
    /* 6 */ 0x1.ffcf7154fd610p-17,
};
/* Relative error 1.6e-17. */
static const real LOG_SERIES[] = {
    /* 0 */ 0x1.5555555555791p-1,
    /* 1 */ 0x1.99999998e97c6p-2,
    /* 2 */ 0x1.249249b740f8dp-2,
    /* 3 */ 0x1.c71bfe1d44dd8p-3,
    /* 4 */ 0x1.7475694e0c120p-3,
    /* 5 */ 0x1.38484d9cf5708p-3,
    /* 6 */ 0x1.3b10341918169p-3,
};
#endif

#endif
