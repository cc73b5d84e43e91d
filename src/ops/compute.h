/* s[j] = exp(beta x[j]) / sum_k exp(beta x[k]) */
#ifndef SOFTMAX_OPS_COMPUTE_H
#define SOFTMAX_OPS_COMPUTE_H

#include "../passes/terms.h"

INLINE void compute(tile *t, const policy *p) {
    terms e;
    find_peak(t, p, 0, &e);
    vec total = find_total(t, &e, !is_crowded(t));
    check_total(t, total, 0);
    divisor inverse = divisor_of(t, total);
    EACH_OPTION(at, t, (NULL), {
        vec term = in_crowded_tile(at) ? term_at(at, &e, input(at, 0)) : kept(at, 0);
        output(at, 0, share_of(at, term, inverse));
    });
}

#endif
