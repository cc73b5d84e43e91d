/* log p[a] for the action a, and the entropy of p. With w = (1 - xi) s[a] / p[a]:
 *   d_x[j] = beta log_prob_weight w ([j = a] - s[j])
 *          + beta entropy_weight (1 - xi) s[j] (sum_k s[k] log p[k] - log p[j]) */
#ifndef SOFTMAX_OPS_EVALUATE_H
#define SOFTMAX_OPS_EVALUATE_H

#include "../passes/surprise.h"
#include "../passes/trial.h"

INLINE vec loss_weight(tile *t, size_t which, trial given) {
    const void *weights = t->job->loss_weights[which];
    vec weight = weights ? where(given.missed, zeros(), get_values(t, weights)) : zeros();
    reject(t, rows_in(t, negated(is_finite(weight))), SOFTMAX_BAD_GRADIENT);
    return weight;
}

INLINE void evaluate(tile *t, const policy *p) {
    appraisal a;
    appraise(t, p, &a);
    trial given = read_trial(t);
    check_trial(t, given, a.m.z.total);
    likelihood l;
    find_likelihood(&a.m, given, false, &l);
    vec by_log_prob = only(l.counts, loss_weight(t, 0, given)),
        by_entropy = loss_weight(t, 1, given);
    if (t->job->value[0]) {
        put_values(t, t->job->value[0], l.log_prob);
    }
    if (t->job->value[1]) {
        put_values(t, t->job->value[1], where(given.missed, zeros(), a.entropy));
    }
    if (!t->out[0]) {
        return;
    }

    /* The weights' size goes in with beta, so that only a result too large or small is lost. */
    vec size =
        larger(larger(magnitude(by_log_prob), magnitude(by_entropy)), splat(two_to(MIN_POWER)));
    vec factor = p->beta * smaller(size, splat(1));
    vec more = smaller(p->beta_more * larger(size, splat(1)), splat(REAL_MAX));
    vec pull = rounded(by_log_prob / size * l.meant), spread = by_entropy / size * p->keep;
    vec inverse = two_to(LIFT) / a.m.z.total, own = pull * lowered(l.others * inverse);
    EACH_OPTION_COMPACT(at, t, (NULL), {
        vec level = level_of(at->view, &a.m.e, input(at, 0)), term = term_again(at, &a.m.e, 0);
        vec standing = standing_of(at->view, &a, level, term);
        vec s = lowered(term * of_row(at, inverse));
        mask chosen = is_action(at, given);
        vec per_share = mul_add(of_row(at, a.mean_standing) - rounded(standing), of_row(at, spread),
                                where(chosen, zeros(), of_row(at, -pull)));
        vec slope = mul_add(s, per_share, only(chosen, of_row(at, own)));
        output(
            at, 0,
            only(holds(at, negated(given.missed)), slope * of_row(at, factor) * of_row(at, more)));
    });
}

#endif
