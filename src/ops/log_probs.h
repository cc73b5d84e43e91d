/* log p[j] */
#ifndef SOFTMAX_OPS_LOG_PROBS_H
#define SOFTMAX_OPS_LOG_PROBS_H

#include "../passes/noise.h"

INLINE void log_probs(tile *t, const policy *p) {
    mixture m;
    find_peak(t, p, 0, &m.e);
    m.z = find_partition(t, &m.e, p->noisy && has_room(t, 0));
    check_total(t, m.z.total, 0);
    mix(t, p, &m, false);
    if (!p->noisy) {
        EACH_OPTION(at, t, (NULL), {
            output(at, 0, quiet_log_prob(at->view, &m, level_of(at->view, &m.e, input(at, 0))));
        });
        return;
    }
    bool unusual = p->unusual;
    EACH_OPTION_COMPACT(at, t, (NULL), {
        vec x = input(at, 0), level = level_of(at->view, &m.e, x);
        chance c = RARELY(unusual || !at->room[0]) ? any_chance(at->view, &m, level)
                                                   : plain_chance(at->view, &m, kept(at, 0));
        output(at, 0, noisy_log_prob(at->view, &m, x, level, c));
    });
}

#endif
