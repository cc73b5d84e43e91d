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

    /* Halved, the leads x[a] - x[j] cannot overflow. Rows where their sum does are scaled down. */
    vec scale = splat((real)0.5);
    parting parts;
    tally leads;
    for (bool retried = false;; retried = true) {
        start_parting(&parts);
        start(&leads, SUMS);
        vec own = given.score * scale;
        EACH_OPTION_AFTER(at, t, (&parts.rest, &leads, &parts.ties), COMPACT, power, exponent_at,
                          &m.e, 0, {
                              vec x = input(at, 0), level = level_of(at->view, &m.e, x);
                              vec term = add_term(at, &parts, &m.e, level, power, 0, at->room[0]);
                              vec lead = mul_add(x, of_row(at, -scale), of_row(at, own));
                              add(at, &leads, term * smaller(lead, splat(REAL_MAX)));
                          });
        mask overflows = negated(is_finite(leads.value) | given.missed) & on_offer(given.score);
        if (!RARELY(d_beta && !retried && rows_in(t, overflows))) {
            break;
        }
        scale = where(overflows, splat(two_to(-HEADROOM - 34)), scale);
    }
    m.z = partition_of(&parts, &m.e);
    check_trial(t, given, m.z.total);

    mix(t, p, &m, d_xi);
    likelihood l;
    find_likelihood(&m, given, d_xi, &l);
    vec inverse = two_to(LIFT) / m.z.total;
    put_values(t, t->job->value[0], l.log_prob);
    if (d_beta) {
        vec mean = part_of(leads.value, m.z.total);
        put_values(t, d_beta, only(l.counts, l.meant * mean / scale + 0));
    }
    if (d_xi) {
        vec slope = (m.even - l.term) / l.own.mass;
        put_values(t, d_xi, only(l.counts, times_two_to(slope, -l.own.power)));
    }
    if (t->out[0]) {
        vec beta = p->beta, more = p->beta_more;
        vec per_term = only(l.counts, l.meant * inverse), own = lowered_product(l.others, per_term);
        EACH_OPTION_COMPACT(at, t, (NULL), {
            vec other = 0 - lowered_product(term_again(at, &m.e, 0), of_row(at, per_term));
            vec slope = where(is_action(at, given), of_row(at, own), other);
            output(at, 0, slope * of_row(at, beta) * of_row(at, more));
        });
    }
}

#endif
