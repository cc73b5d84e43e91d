/* Turns policies, which are doubles of any size, into the state that kernels work from. */
#ifndef SOFTMAX_KERNELS_DECODE_H
#define SOFTMAX_KERNELS_DECODE_H

#include "state.h"

static const softmax_policy UNIT_POLICY = {1, 0};

typedef struct factors {
    double shrink, beta, grow;
} factors;

/* A moderate beta is an ordinary one or its negative. */
INLINE bool is_ordinary(softmax_policy policy) { return is_between(0x1p-40, policy.beta, 0x1p60); }

OUTLINE factors extreme_factors(double beta) {
    int power;
    (void)frexp(beta, &power);
    if (power <= 0) {
        double shrink = two_to(beta == 0 || power <= MIN_POWER ? MIN_POWER : power - 1);
        return (factors){shrink, beta / shrink, 1};
    }
    /* From 2^300, beta times the smallest float overflows, so a larger one changes nothing. */
    if (REAL_BITS == 32 && power > 300) {
        return (factors){1, copysign(0x1p60, beta), 0x1p120};
    }
    double grow = two_to((power - 60) / 2);
    return (factors){1, beta / grow / grow, grow};
}

/* A probability as a fraction in [1, 2) and a power. */
INLINE void split_probability(double p, real *fraction, real *power) {
    uint64_t bits = double_bits(p * 0x1p64);
    *power = p > 0 ? (real)((int)(bits >> 52) - 1023 - 64) : NO_POWER;
    *fraction = p > 0 ? (real)double_from_bits((bits & UINT64_MAX >> 12) | double_bits(1)) : 0;
}

/* The leading fields of state, for one row. */
typedef struct decoded {
    real shrink, beta, grow, rate_high, rate_low, keep, xi_fraction, xi_power;
} decoded;

INLINE decoded decode(softmax_policy policy) {
    const double log2e = 0x1.71547652b82fep0, log2e_error = 0x1.777d0ffda0d24p-56;
    /* Halved scores have differences that cannot overflow. */
    factors f = {0.5, policy.beta / 2, 2};
    double slope = policy.beta;
    if (RARELY(!is_ordinary(policy) && !is_ordinary((softmax_policy){-policy.beta, 0}))) {
        f = extreme_factors(policy.beta);
        /* At this cap, every score but the peak has a term of 0 already. */
        slope = f.beta * f.grow;
        slope =
            fabs(slope) > two_to(MAX_POWER - 7) ? copysign(two_to(MAX_POWER - 7), slope) : slope;
    }
    double rate = slope * log2e, high = (real)rate;
    double low = REAL_BITS == 32 ? rate - high : product_error(slope, log2e) + slope * log2e_error;
    decoded d = {.shrink = (real)f.shrink,
                 .beta = (real)f.beta,
                 .grow = (real)f.grow,
                 .rate_high = (real)high,
                 .rate_low = (real)low,
                 .keep = (real)(1 - policy.xi)};
    split_probability(policy.xi, &d.xi_fraction, &d.xi_power);
    return d;
}

INLINE void share_policy(tile *t, softmax_policy policy, state *s) {
    decoded d = decode(policy);
    s->shrink = splat(d.shrink);
    s->beta = splat(d.beta);
    s->grow = splat(d.grow);
    s->rate = (pair){splat(d.rate_high), splat(d.rate_low)};
    s->keep = splat(d.keep);
    s->xi = (unbounded){splat(d.xi_fraction), splat(d.xi_power)};
    t->ordinary = is_ordinary(policy);
    t->noisy = policy.xi > 0;
}

typedef struct policy_kinds {
    unsigned bad_beta, bad_xi; /* a bit for each row */
    bool ordinary, noisy;
} policy_kinds;

OUTLINE policy_kinds decode_each(const softmax_policy *policies, size_t rows, state *s) {
    policy_kinds kinds = {.ordinary = true};
    for (size_t row = 0; row < rows; row++) {
        softmax_policy policy = policies[row];
        softmax_status status = check_policy(&policy);
        if (RARELY(status)) {
            *(status == SOFTMAX_BAD_BETA ? &kinds.bad_beta : &kinds.bad_xi) |= 1U << row;
            policy = UNIT_POLICY;
        }
        decoded d = decode(policy);
        UNROLLED
        for (size_t i = 0; i < sizeof d / sizeof(real); i++) {
            ((real *)s)[i * LANES + row] = ((const real *)&d)[i];
        }
        kinds.ordinary &= is_ordinary(policy);
        kinds.noisy |= policy.xi > 0;
    }
    return kinds;
}

INLINE void read_policies(tile *t, state *s) {
    policy_kinds kinds = decode_each(t->job->policy + t->first, t->rows, s);
    reject(t, kinds.bad_beta, SOFTMAX_BAD_BETA);
    reject(t, kinds.bad_xi, SOFTMAX_BAD_XI);
    t->ordinary = kinds.ordinary;
    t->noisy = kinds.noisy;
}

#endif
