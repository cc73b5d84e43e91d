/* The logarithm of p = (1 - xi) s + xi / m. */
#ifndef SOFTMAX_PASSES_NOISE_H
#define SOFTMAX_PASSES_NOISE_H

#include "partition.h"

/* A `mass` is p times the total of the terms. */
typedef struct mixture {
    bool noisy, quiet; /* these four as in the policy */
    vec keep;
    unbounded xi;
    terms e;
    partition z;
    vec log_top;   /* log s[peak], for rows without noise */
    vec even;      /* total / m */
    vec lapse;     /* the mass that noise gives each option */
    vec shortfall; /* the total less the peak's mass */
} mixture;

/* Completes a mixture that has its terms and partition. */
INLINE void mix(const tile *t, const policy *p, mixture *m, bool needs_even) {
    m->noisy = p->noisy;
    m->quiet = p->quiet;
    m->keep = p->keep;
    m->xi.fraction = p->xi.fraction;
    m->xi.power = p->xi.power;
    m->log_top = p->quiet ? log_top_share(t, m->z) : zeros();
    m->even = m->lapse = m->shortfall = zeros();
    if (p->noisy || needs_even) {
        vec offered = count_offered(t);
        m->even = m->z.total / offered;
        m->lapse = lapse_of(p, m->even);
        m->shortfall = mul_add(p->keep, m->z.rest, m->lapse * (offered - 1));
    }
}

INLINE mask has_noise(view v, const mixture *m) { return below(zeros(), seen(v, m->xi.fraction)); }

/* An option's term and mass, both over 2^power. */
typedef struct chance {
    vec term, mass, power;
} chance;

/* Under a usual xi, a term that underflows is lost beside the noise. */
INLINE chance plain_chance(view v, const mixture *m, vec term) {
    return (chance){term, mul_add(term, seen(v, m->keep), seen(v, m->lapse)), zeros()};
}

/* However small. Where plain_chance serves, this has the same digits. */
INLINE chance any_chance(view v, const mixture *m, vec level) {
    exponent own = exponent_of(v, &m->e, level, true);
    vec xi_power = seen(v, m->xi.power), power = larger(power_under_peak(own), xi_power);
    vec term = exp2_shifted(own, -power);
    vec lapse = scaled(seen(v, m->xi.fraction), xi_power - power) * seen(v, m->even);
    return (chance){term, mul_add(term, seen(v, m->keep), lapse), power};
}

INLINE vec log_of_chance(view v, const mixture *m, vec level, chance c) {
    vec total = seen(v, m->z.total);
    vec excess = where(equal(level, seen(v, m->e.peak)), -seen(v, m->shortfall), c.mass - total);
    return log_ratio(c.mass, total, excess, c.power);
}

/* log s, which has no limit of range. */
INLINE vec quiet_log_prob(view v, const mixture *m, vec level) {
    return plus_gap(v, &m->e, half_gap(v, &m->e, level), seen(v, m->log_top));
}

/* For a tile in which some row has noise. */
INLINE vec noisy_log_prob(view v, const mixture *m, vec x, vec level, chance c) {
    vec noisy = where(on_offer(x), log_of_chance(v, m, level, c), x);
    return m->quiet ? where(has_noise(v, m), noisy, quiet_log_prob(v, m, level)) : noisy;
}

INLINE vec any_log_prob(view v, const mixture *m, vec x) {
    vec level = level_of(v, &m->e, x);
    return m->noisy ? noisy_log_prob(v, m, x, level, any_chance(v, m, level))
                    : quiet_log_prob(v, m, level);
}

#endif
