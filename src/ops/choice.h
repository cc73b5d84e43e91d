/* An action drawn from p. */
#ifndef SOFTMAX_OPS_CHOICE_H
#define SOFTMAX_OPS_CHOICE_H

#include "../passes/odds.h"
#include "../passes/partition.h"

INLINE void choice(tile *t, const policy *p) {
    terms e;
    check_peak(t, set_terms(t, p, 0, true, &e));
    vec lapse = zeros();
    if (p->noisy) {
        lapse = lapse_of(p, find_partition(t, &e, false).total / count_offered(t));
    }
    check_uniforms(t);
    put_indexes(t, t->job->index, draw_action(t, p, &e, lapse));
}

#endif
