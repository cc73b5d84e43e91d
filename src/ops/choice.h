/* An action drawn from p. */
#ifndef SOFTMAX_OPS_CHOICE_H
#define SOFTMAX_OPS_CHOICE_H

#include "../passes/odds.h"
#include "../passes/partition.h"

INLINE void choice(tile *t, const policy *p) {
    terms e;
    start_terms(&e, p);
    vec highest = highest_or_bad(t, e.scale, e.scales), lapse = zeros();
    check_peak(t, highest);
    set_peak(t, p, &e, highest);
    if (p->noisy) {
        lapse = lapse_of(p, find_partition(t, &e, 0, false).total, count_offered(t));
    }
    check_uniforms(t);
    put_indexes(t, t->job->index, draw_action(t, p, &e, lapse));
}

#endif
