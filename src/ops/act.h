/* An action drawn from p, its log p, and the entropy of p. */
#ifndef SOFTMAX_OPS_ACT_H
#define SOFTMAX_OPS_ACT_H

#include "../passes/odds.h"
#include "../passes/surprise.h"

INLINE void act(tile *t, const policy *p) {
    appraisal a;
    appraise(t, p, &a);
    check_total(t, a.m.z.total, 0);
    check_uniforms(t);
    COPY_TERMS(e, &a.m.e);
    words action = draw_action(t, p, &e, a.m.lapse);
    put_indexes(t, t->job->index, action);
    if (t->job->value[0]) {
        put_values(t, t->job->value[0], any_log_prob(AS_IS, &a.m, scores_at(t, action)));
    }
    if (t->job->value[1]) {
        put_values(t, t->job->value[1], a.entropy);
    }
}

#endif
