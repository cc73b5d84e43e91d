/* A policy, which is two doubles of any size, as the numbers that the passes work from. */
#ifndef SOFTMAX_PASSES_POLICY_H
#define SOFTMAX_PASSES_POLICY_H

#include "../math/exp.h"
#include "../walk/block.h"

/* A row's largest term is about 2^HEADROOM, so that those which underflow are lost in the rounding
 * of any result that does not. */
enum { HEADROOM = BY_PRECISION(56, 512) };

/* Scores are multiplied by a `scale`, which leaves a positive slope of a size that real can hold:
 * by the sign of beta, 0 included, and for an unusual beta by a power of two as well. For a steep
 * one that is 2^MAGNIFICATION, lest the gaps between small scores be subnormal. What slope is left
 * still gives a term of 0 to the nearest rival of a peak over 1. */
enum { MAGNIFICATION = 56 };

/* The power that a usual xi has as an unbounded number. */
enum { USUAL_XI_POWER = -32 };

typedef struct policy {
    vec scale;
    vec slope, stretch;  /* scale slope stretch = 2 beta */
    pair rate;           /* slope log2(e) */
    vec beta, beta_more; /* their product is beta */
    vec keep;            /* 1 - xi */
    unbounded xi;
    /* Whether any row has a scale other than 1, an unusual beta or xi, noise, or none. */
    bool scales, unusual, noisy, quiet;
    unsigned bad_beta, bad_xi; /* of a policy per row, a bit for each */
} policy;

/* xi 2^HEADROOM */
INLINE vec raised_xi(const policy *p) { return scaled(p->xi.fraction, p->xi.power + HEADROOM); }

/* What noise gives each option, in a row whose terms come to `even` for each. */
INLINE vec lapse_of(const policy *p, vec even) { return raised_xi(p) * (even * two_to(-HEADROOM)); }

#define EACH_VECTOR_OF_POLICY(X)                                                                   \
    (X(scale), X(slope), X(stretch), X(rate.high), X(rate.low), X(beta), X(beta_more), X(keep),    \
     X(xi.fraction), X(xi.power))

/* The policies that real holds without scaling. Any other takes a slower way. */
#define LEAST_USUAL_BETA 0x1p-40
#define MOST_USUAL_BETA BY_PRECISION(0x1p93, 0x1p122)
#define LEAST_USUAL_XI 0x1p-50

INLINE bool is_usual(softmax_policy given) {
    return (is_between(LEAST_USUAL_BETA, unsigned_part(given.beta), MOST_USUAL_BETA) ||
            is_zero(given.beta)) &&
           (is_zero(given.xi) || is_between(LEAST_USUAL_XI, given.xi, 1));
}

INLINE void set_usual_policy(policy *p, pair beta, vec xi, vec keep) {
    const real log2e = (real)0x1.71547652b82fep0;
    const real log2e_low = BY_PRECISION(0x1.4ae0cp-26F, 0x1.777d0ffda0d24p-56);
    mask flat = equal(beta.high, zeros());
    words sign = bits_of(beta.high) & SIGN_BIT;
    vec slope = where(flat, splat(1), magnitude(beta.high)), rate = rounded(slope * log2e);
    vec low = mul_add(slope, splat(log2e_low), exact_mul_add(slope, splat(log2e), -rate));
    p->scale = where(flat, zeros(), from_bits(bits_of(splat(1)) | sign));
    p->slope = slope;
    p->stretch = splat(2);
    p->rate.high = rate;
    p->rate.low =
        REAL_BITS == 32 ? mul_add(from_bits(bits_of(beta.low) ^ sign), splat(log2e), low) : low;

    p->beta = beta.high;
    p->beta_more = splat(1);
    p->keep = keep;

    p->xi.fraction = xi * two_to(-USUAL_XI_POWER);
    p->xi.power = where(below(zeros(), xi), splat(USUAL_XI_POWER), splat(NO_POWER));
    p->unusual = false;
}

/* A usual policy, for every row. */
INLINE void share_usual_policy(policy *p, softmax_policy given) {
    real high = (real)given.beta;
    pair beta = {splat(high), splat(REAL_BITS == 32 ? (real)(given.beta - high) : 0)};
    p->quiet = is_zero(given.xi);
    p->noisy = !p->quiet;
    p->scales = !is_between(DBL_TRUE_MIN, given.beta, DBL_MAX);
    /* Where doubles are emulated, it pays to ask. */
    bool skips = LANES == 1 && p->quiet;
    set_usual_policy(p, beta, splat(skips ? 0 : (real)given.xi),
                     splat(skips ? 1 : (real)(1 - given.xi)));
}

/* A double other than 0, as 2^power times a fraction from 1 to 2 with its sign. */
typedef struct binary {
    double fraction;
    int power;
} binary;

INLINE binary in_binary(double value) {
    const uint64_t unit = UINT64_C(1) << 52;
    uint64_t bits = double_bits(unsigned_part(value)), sign = double_bits(value) ^ bits;
    int power = -1023;
    for (; bits && bits < unit; bits <<= 1) {
        power--;
    }
    return (binary){BITS_AS(double, sign | double_bits(1) | bits % unit),
                    power + (int)(bits >> 52)};
}

INLINE int clamp(int low, int value, int high) {
    return value < low ? low : value > high ? high : value;
}

INLINE unbounded as_unbounded(double value) {
    binary parts = in_binary(value);
    return is_zero(value) ? (unbounded){zeros(), splat(NO_POWER)}
                          : (unbounded){splat((real)parts.fraction), splat((real)parts.power)};
}

/* Any valid policy, for every row. This is in decode.h, once per back end. */
#define share_policy KERNEL(share_policy, BACKEND, REAL_BITS, LONG_ROWS)

void share_policy(policy *p, const softmax_policy *given);

#endif
