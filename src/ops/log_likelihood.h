/* log p[a] for the action a. With w = (1 - xi) s[a] / p[a]:
 *   d_beta = w sum_j s[j] (x[a] - x[j])
 *   d_xi   = (1 / m - s[a]) / p[a]
 *   d_x[j] = w beta ([j = a] - s[j]) */
#ifndef SOFTMAX_OPS_LOG_LIKELIHOOD_H
#define SOFTMAX_OPS_LOG_LIKELIHOOD_H

#include "../passes/trial.h"

INLINE void log_likelihood(tile *t, const policy *p) {
    void *d_beta = t->job->value[1], *d_xi = t->job->value[2];
    trial given = read_trial(t);
    mixture m;
    find_peak(t, p, 0, &m.e);

    m.z = find_partition(t, &m.e, 0, d_beta || t->out[0]);
    check_trial(t, given, m.z.total);

    mix(t, p, &m, d_xi);
    likelihood l;
    find_likelihood(&m, given, d_xi, &l);
    put_values(t, t->job->value[0], l.log_prob);
    if (d_xi) {
        vec slope = (m.even - l.term) / l.own.mass;
        put_values(t, d_xi, only(l.counts, times_two_to(slope, -l.own.power)));
    }
    if (!d_beta && !t->out[0]) {
        return;
    }

    /* Halved, the leads x[a] - x[j] cannot overflow, nor can their mean. */
    vec per_term = two_to(LIFT) / m.z.total, own = lowered(l.others * per_term);
    vec beta = only(l.counts, l.meant * p->beta), more = p->beta_more, half = given.score / 2;
    TALLY(lead, SUMS);
    EACH_OPTION_COMPACT(at, t, (&lead), {
        vec s = lowered(term_again(at, &m.e, 0) * of_row(at, per_term));
        vec half_lead = mul_add(input(at, 0), splat((real)-0.5), of_row(at, half));
        add(at, &lead, s * smaller(half_lead, splat(REAL_MAX)));
        if (at->outs[0]) {
            vec slope = where(is_action(at, given), of_row(at, own), -s);
            output(at, 0, mul_add(slope * of_row(at, beta), of_row(at, more), zeros()));
        }
    });
    if (d_beta) {
        put_values(t, d_beta, only(l.counts, mul_add(l.meant * lead.value, splat(2), zeros())));
    }
}

#endif
