/* A row's action, and how its probability moves with the scores. */
#ifndef SOFTMAX_PASSES_TRIAL_H
#define SOFTMAX_PASSES_TRIAL_H

#include "noise.h"

typedef struct trial {
    words action;
    vec score; /* the action's */
    mask missed;
} trial;

INLINE trial read_trial(const tile *t) {
    words action = get_indexes(t, t->job->actions);
    return (trial){action, scores_at(t, action), precedes(action, splat_word(0))};
}

INLINE void check_trial(tile *t, trial given, vec total) {
    check_total(t, total, lane_bits(given.missed));
    mask beyond = precedes(splat_word((word)t->cols - 1), given.action);
    reject(t, rows_in(t, beyond), SOFTMAX_BAD_ACTION);
}

INLINE mask is_action(const cursor *at, trial given) {
    return equal_words(at->option, words_of_row(at, given.action));
}

/* With a the action, d log p[a] / d x[j] = beta meant ([j = a] - s[j]). */
typedef struct likelihood {
    vec log_prob; /* 0 for a missed trial */
    vec meant;    /* (1 - xi) s[a] / p[a], the chance that it was no lapse; 0 unless it counts */
    vec term;     /* the action's, and the sum of the others */
    vec others;
    mask counts; /* the action is on offer, and was not missed */
    chance own;  /* if there is noise, or it is asked for */
} likelihood;

INLINE void find_likelihood(const mixture *m, trial given, bool needs_chance, likelihood *l) {
    vec level = level_of(AS_IS, &m->e, given.score);
    l->counts = on_offer(given.score) & negated(given.missed);
    l->meant = splat(1);
    if (m->noisy || needs_chance) {
        l->own = any_chance(AS_IS, m, level);
        l->term = term_beside_total(l->own.term, l->own.power);
    } else {
        l->term = term_of(AS_IS, &m->e, level);
        l->own = (chance){l->term, l->term, zeros()};
    }
    if (m->noisy) {
        l->log_prob = noisy_log_prob(AS_IS, m, given.score, level, l->own);
        l->meant =
            where(has_noise(AS_IS, m), part_of(l->own.term * m->keep, l->own.mass), l->meant);
    } else {
        l->log_prob = quiet_log_prob(AS_IS, m, level);
    }
    l->log_prob = where(given.missed, zeros(), l->log_prob);
    l->meant = only(l->counts, l->meant);
    l->others = other_terms(m->z, equal(level, m->e.peak), l->term);
}

#endif
