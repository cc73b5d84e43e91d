/* Turns policies, which are doubles of any size, into the numbers that the passes work from. */
#ifndef SOFTMAX_PASSES_POLICY_H
#define SOFTMAX_PASSES_POLICY_H

#include "../math/exp.h"
#include "../usual.h"
#include "../walk/layout.h"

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
    vec keep, lapse;     /* 1 - xi, and xi 2^HEADROOM */
    unbounded xi;
    /* Whether any row has a scale other than 1, an unusual beta or xi, noise, or none. */
    bool scales, unusual, noisy, quiet;
} policy;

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
    p->lapse = xi * two_to(HEADROOM);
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

/* Puts any valid policy in these lanes. */
OUTLINE void set_unusual_policy(policy *p, mask lanes, softmax_policy given) {
    binary beta = in_binary(given.beta);
    int moved = 0, beyond = 0, first = clamp(MIN_POWER, beta.power, MAX_POWER - 1);
    if (!is_usual((softmax_policy){given.beta, 0})) {
        moved = beta.power < 0 ? clamp(MIN_POWER, beta.power, 0) : MAGNIFICATION;
        int power = clamp(MIN_POWER, beta.power - moved, MAX_POWER - 7);
        beyond = clamp(0, beta.power - moved - power, MAX_POWER - 1);
        given.beta = BITS_AS(double, double_bits(beta.fraction) + ((uint64_t)power << 52));
    }
    policy own;
    share_usual_policy(&own, given);
    if (moved) {
        own.scale *= two_to(moved);
        own.stretch *= two_to(beyond);
        own.beta = splat((real)beta.fraction * two_to(first));
        own.beta_more = splat(two_to(clamp(MIN_POWER, beta.power - first, MAX_POWER - 1)));
    }
    if (!is_usual((softmax_policy){0, given.xi})) {
        own.xi = as_unbounded(given.xi);
        own.lapse = scaled(own.xi.fraction, own.xi.power + HEADROOM);
    }
#define BLEND(field) p->field = where(lanes, own.field, p->field)
    BLEND(scale), BLEND(slope), BLEND(stretch), BLEND(rate.high), BLEND(rate.low);
    BLEND(beta), BLEND(beta_more), BLEND(keep), BLEND(lapse), BLEND(xi.fraction), BLEND(xi.power);
    p->unusual = true;
}

INLINE void set_flags(policy *p, unsigned rows) {
    p->scales = ~lane_bits(equal(p->scale, splat(1))) & rows;
    p->noisy = lane_bits(below(zeros(), p->xi.fraction)) & rows;
    p->quiet = lane_bits(equal(zeros(), p->xi.fraction)) & rows;
}

OUTLINE void share_policy(policy *p, const softmax_policy *given) {
    share_usual_policy(p, *given);
    if (RARELY(!is_usual(*given))) {
        set_unusual_policy(p, first_lanes(LANES), *given);
        set_flags(p, 1);
    }
}

typedef struct bad_policies {
    unsigned beta, xi; /* a bit for each row */
} bad_policies;

/* A policy for each row. */
OUTLINE bad_policies read_policies(policy *p, const softmax_policy *given, size_t rows) {
    doubles beta[PARTS], low[PARTS], xi[PARTS], keep[PARTS], raised_beta[PARTS], raised_xi[PARTS];
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        doubles a = get_doubles(&given->beta, 2 * part * DOUBLES, 2 * rows);
        doubles b = get_doubles(&given->beta, (2 * part + 1) * DOUBLES, 2 * rows);
        beta[part] = every_other(a, b, 0);
        xi[part] = every_other(a, b, 1);
        keep[part] = 1 - xi[part];
        /* Only 0 is still 0 when this is narrowed. */
        raised_beta[part] = beta[part] * BY_PRECISION(0x1p1000, 1);
        raised_xi[part] = xi[part] * BY_PRECISION(0x1p1000, 1);
    }
    vec high = narrow(beta), size = magnitude(high), noise = narrow(xi), rest = narrow(keep);
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        low[part] = beta[part] - widen(high, part);
    }
    set_usual_policy(p, (pair){high, narrow(low)}, noise, rest);

    /* Strictly inside the usual ranges, as narrowing rounds. */
    mask usual =
        (below(splat((real)LEAST_USUAL_BETA), size) | equal(narrow(raised_beta), zeros())) &
        below(size, splat((real)MOST_USUAL_BETA)) & at_most(zeros(), rest) &
        (below(splat((real)LEAST_USUAL_XI), noise) | equal(narrow(raised_xi), zeros()));
    bad_policies bad = {0, 0};
    for (unsigned others = lane_bits(negated(usual)); RARELY(others); others &= others - 1) {
        int row = __builtin_ctz(others);
        softmax_status status = check_policy(&given[row]);
        bad.beta |= (unsigned)(status == SOFTMAX_BAD_BETA) << row;
        bad.xi |= (unsigned)(status == SOFTMAX_BAD_XI) << row;
        set_unusual_policy(p, is_lane((size_t)row), status ? (softmax_policy){1, 0} : given[row]);
    }
    set_flags(p, (1U << rows) - 1);
    return bad;
}

#endif
