/* The entropy of a policy, for act and evaluate, which thus agree in their bits. */
#ifndef SOFTMAX_PASSES_SURPRISE_H
#define SOFTMAX_PASSES_SURPRISE_H

#include "noise.h"

/* An option's `standing` is log p, less log s[peak] in a row without noise. */
typedef struct appraisal {
    mixture m;
    vec entropy;
    vec noisy_top;     /* log p[peak], under noise */
    vec mean_standing; /* weighted by s */
} appraisal;

/* Finite, so that its product with a term of 0 is 0. */
INLINE vec quiet_standing(view v, const terms *e, vec level) {
    return larger(plus_gap(v, e, half_gap(v, e, level), zeros()), splat(NO_POWER));
}

/* Only the peak's p can be near 1, so only its logarithm needs care. */
INLINE vec noisy_standing(view v, const appraisal *a, vec level, vec mass) {
    return where(equal(level, seen(v, a->m.e.peak)), seen(v, a->noisy_top),
                 quick_log_ratio(mass, seen(v, a->m.z.total)));
}

INLINE vec standing_of(view v, const appraisal *a, vec level, vec term) {
    const mixture *m = &a->m;
    if (!m->noisy) {
        return quiet_standing(v, &m->e, level);
    }
    vec noisy = noisy_standing(v, a, level, plain_chance(v, m, term).mass);
    return m->quiet ? where(has_noise(v, m), noisy, quiet_standing(v, &m->e, level)) : noisy;
}

/* Puts the partition in the mixture, and returns the sum of the standings without noise, weighted
 * by term. */
INLINE vec sum_with_standings(const tile *t, mixture *m) {
    parting parts;
    start_parting(&parts);
    TALLY(standings, SUMS);
    EACH_OPTION_AFTER(at, t, (&parts.rest, &standings, &parts.ties), COMPACT, power, exponent_at,
                      &m->e, 0, {
                          vec level = level_of(at->view, &m->e, input(at, 0));
                          vec term = add_term(at, &parts, &m->e, level, power, 0, at->room[0]);
                          add(at, &standings, term * quiet_standing(at->view, &m->e, level));
                      });
    m->z = partition_of(&parts, &m->e);
    return standings.value;
}

INLINE void appraise_noisy_rows(const tile *t, appraisal *a) {
    mixture *m = &a->m;
    a->noisy_top = log_of_chance(AS_IS, m, m->e.peak, plain_chance(AS_IS, m, m->z.top));
    TALLY(by_mass, SUMS);
    TALLY(by_term, SUMS);
    EACH_OPTION_COMPACT(at, t, (&by_mass, &by_term), {
        vec x = input(at, 0), level = level_of(at->view, &m->e, x);
        chance c = plain_chance(at->view, m, term_again(at, &m->e, 0));
        vec log_prob = only(on_offer(x), noisy_standing(at->view, a, level, c.mass));
        add(at, &by_mass, c.mass * log_prob);
        add(at, &by_term, c.term * log_prob);
    });
    mask noisy = has_noise(AS_IS, m);
    a->entropy = where(noisy, 0 - by_mass.value / m->z.total, a->entropy);
    a->mean_standing = where(noisy, by_term.value / m->z.total, a->mean_standing);
}

/* Keeps the terms where there is room. Its walks are inlined, as their frames would otherwise add
 * up. */
INLINE void appraise(const tile *t, const policy *p, appraisal *a) {
    mixture *m = &a->m;
    find_peak(t, p, 0, &m->e);
    vec standings = sum_with_standings(t, m);
    mix(t, p, m, false);
    a->mean_standing = part_of(standings, m->z.total);
    a->entropy = 0 - m->log_top - a->mean_standing;
    a->noisy_top = zeros();
    if (m->noisy) {
        appraise_noisy_rows(t, a);
    }
}

#endif
