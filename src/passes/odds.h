/* The weights by which a policy draws. */
#ifndef SOFTMAX_PASSES_ODDS_H
#define SOFTMAX_PASSES_ODDS_H

#include "../walk/draw.h"
#include "terms.h"

/* An option on offer weighs keep term + lapse. Without noise, the draw needs no total. */
typedef struct odds {
    const terms *e;
    bool noisy;
    vec keep, lapse;
} odds;

INLINE vec weigh_by_policy(const cursor *at, const void *given, vec x) {
    const odds *o = given;
    vec term = term_at(at, o->e, x);
    return o->noisy ? mul_add(term, of_row(at, o->keep), only(on_offer(x), of_row(at, o->lapse)))
                    : term;
}

PASS words draw_action(const tile *restrict t, const policy *p, const terms *given, vec lapse) {
    COPY_TERMS(e, given);
    return draw(t, weigh_by_policy, &(odds){&e, p->noisy, p->keep, lapse});
}

#endif
