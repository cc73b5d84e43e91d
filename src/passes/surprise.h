/* The entropy of a policy, for act and evaluate, which thus agree in their bits. */
#ifndef SOFTMAX_PASSES_SURPRISE_H
#define SOFTMAX_PASSES_SURPRISE_H

#include "noise.h"

/* An option's `standing` is log p, less log s[peak] in a row without noise. */
typedef struct appraisal {
    mixture m;
    vec entropy;
    vec mean_standing; /* weighted by s */
} appraisal;

/* Finite, so that its product with a term of 0 is 0. */
INLINE vec quiet_standing(view v, const terms *e, vec level) {
    return larger(plus_gap(v, e, half_gap(v, e, level), zeros()), splat(NO_POWER));
}

/* Under noise, for sums and gradients: the peak's own is found apart, with all its digits. */
INLINE vec noisy_standing(view v, const mixture *m, vec level, vec mass) {
    return where(equal(level, seen(v, m->e.peak)), seen(v, m->log_top_mass),
                 quick_log_ratio(mass, seen(v, m->z.total)));
}

INLINE vec standing_of(view v, const mixture *m, vec level, vec term) {
    if (!m->noisy) {
        return quiet_standing(v, &m->e, level);
    }
    vec noisy = noisy_standing(v, m, level, plain_chance(v, m, term).mass);
    return m->quiet ? where(has_noise(v, m), noisy, quiet_standing(v, &m->e, level)) : noisy;
}

typedef struct moment {
    vec top, rest; /* as in a partition */
    vec gaps;      /* the sum of the standings without noise, weighted by term */
} moment;

LIGHT_PASS moment sum_with_gaps(const tile *restrict t, const terms *given) {
    COPY_TERMS(e, given);
    parting parts;
    start_parting(&parts);
    TALLY(gaps, SUMS);
    EACH_OPTION_AFTER(at, t, (&parts.rest, &gaps, &parts.ties), COMPACT, power, exponent_at, &e, 0,
                      {
                          vec level = level_of(at->view, &e, input(at, 0));
                          vec term = add_term(at, &parts, &e, level, power, 0, at->room[0]);
                          add(at, &gaps, term * quiet_standing(at->view, &e, level));
                      });
    partition z = partition_of(&parts, &e);
    return (moment){z.top, z.rest, gaps.value};
}

/* The sums of log p, weighted by mass and by term. */
PASS pair sum_log_probs(const tile *restrict t, const terms *e, vec total, vec keep, vec lapse,
                        vec log_top_mass) {
    mixture own;
    const mixture *m = &own;
    copy_terms(&own.e, e);
    own.z.total = total, own.keep = keep, own.lapse = lapse, own.log_top_mass = log_top_mass;
    TALLY(by_mass, SUMS);
    TALLY(by_term, SUMS);
    EACH_OPTION_COMPACT(at, t, (&by_mass, &by_term), {
        vec x = input(at, 0), level = level_of(at->view, &m->e, x);
        chance c = plain_chance(at->view, m, term_again(at, &m->e, 0));
        vec log_prob = only(on_offer(x), noisy_standing(at->view, m, level, c.mass));
        add(at, &by_mass, c.mass * log_prob);
        add(at, &by_term, c.term * log_prob);
    });
    return (pair){by_mass.value, by_term.value};
}

/* Keeps the terms where there is room. */
INLINE void appraise(const tile *t, const policy *p, appraisal *a) {
    mixture *m = &a->m;
    find_peak(t, p, 0, &m->e);
    COPY_TERMS(passed, &m->e);
    moment sums = sum_with_gaps(t, &passed);
    m->z.top = sums.top, m->z.rest = sums.rest, m->z.total = sums.rest + sums.top;
    mix(t, p, m, false);
    a->mean_standing = sums.gaps / m->z.total;
    a->entropy = 0 - m->log_top - a->mean_standing;
    if (m->noisy) {
        m->log_top_mass = log_of_chance(AS_IS, m, m->e.peak, plain_chance(AS_IS, m, m->z.top));
        pair logs = sum_log_probs(t, &passed, m->z.total, m->keep, m->lapse, m->log_top_mass);
        mask noisy = has_noise(AS_IS, m);
        a->entropy = where(noisy, 0 - logs.high / m->z.total, a->entropy);
        a->mean_standing = where(noisy, logs.low / m->z.total, a->mean_standing);
    }
}

#endif
