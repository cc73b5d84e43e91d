/* log sum_j exp(beta x[j]) = beta x[peak] - log s[peak] */
#ifndef SOFTMAX_OPS_LOGSUMEXP_H
#define SOFTMAX_OPS_LOGSUMEXP_H

#include "../passes/partition.h"

INLINE void logsumexp(tile *t, const policy *p) {
    terms e;
    find_peak(t, p, 0, &e);
    partition z = find_partition(t, &e, false);
    mask empty = equal(z.total, zeros());
    check_total(t, z.total, lane_bits(empty));
    vec value = mul_add(rounded(e.peak * p->slope), e.stretch / 2, 0 - log_top_share(t, z));
    put_values(t, t->job->value[0], where(empty, splat(-INFINITY), value));
}

#endif
