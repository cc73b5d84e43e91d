/* An action drawn as choice would, from the options that survive a cut. */
#ifndef SOFTMAX_OPS_TOP_CHOICE_H
#define SOFTMAX_OPS_TOP_CHOICE_H

#include "../passes/odds.h"
#include "../passes/shortlist.h"

typedef struct cut_odds {
    odds o;
    const boundary *b;
} cut_odds;

INLINE vec uncut(const cursor *at, const boundary *b, vec x) {
    return where(survives(at, b, x), x, splat(-INFINITY));
}

INLINE vec weigh_survivors(const cursor *at, const void *given, vec x) {
    const cut_odds *c = given;
    return weigh_by_policy(at, &c->o, uncut(at, c->b, x));
}

OUTLINE words draw_survivor(const tile *restrict t, const policy *restrict p, const boundary *b) {
    /* Cut before a negative beta, the likeliest option need not have survived. */
    terms e;
    start_terms(&e, p);
    TALLY(peak, MAXIMA);
    TALLY(offered, COUNTS);
    EACH_OPTION_SELDOM(at, t, (&peak, &offered), {
        vec x = uncut(at, b, input(at, 0));
        add(at, &peak, level_of(at->view, &e, x));
        count(at, &offered, on_offer(x));
    });
    set_peak(t, p, &e, peak.value);
    vec lapse =
        p->noisy ? lapse_of(p, sum_survivors(t, &e, b) / to_real(bits_of(offered.value))) : zeros();
    return draw(t, weigh_survivors, &(cut_odds){{&e, p->noisy, p->keep, lapse}, b});
}

INLINE void top_choice(tile *t, const policy *p) {
    tile among;
    boundary b;
    const shortlist *list = cut_tile(t, p, &among, &b);
    check_uniforms(t);
    words action = draw_survivor(&among, p, &b);
    put_indexes(t, t->job->index,
                list ? splat_word((word)list->ids[index_in_lane(action, 0)]) : action);
}

#endif
