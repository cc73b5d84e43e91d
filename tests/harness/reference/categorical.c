/* The clamped distribution and its log-probability. */
#include "definitions.h"

static bool passes_clamp(const row *r, const kind *k) {
    return narrow(k->s) >= r->p->min_prob && narrow(k->s) <= r->p->max_prob;
}

static wide clamped(const row *r, const kind *k) {
    if (passes_clamp(r, k)) {
        return k->s;
    }
    return widen(narrow(k->s) < r->p->min_prob ? r->p->min_prob : r->p->max_prob);
}

/* Leaves out the action, if there is one. */
static wide sum_of_clamped(const row *r) {
    wide sum = widen(0);
    EACH_KIND(k, r) {
        sum = k == r->action ? sum : plus(sum, times(widen(k->count), clamped(r, k)));
    }
    return sum;
}

void define_categorical(const row *r, truth *t) {
    wide total = sum_of_clamped(r);
    EACH_KIND(k, r) {
        if (k->offered || r->p->min_prob > 0) {
            t->each[k - r->kinds] = near(r, over(clamped(r, k), total));
        }
    }
}

/* The gradient jumps at a bound, so either side is right for an s within its own error of one. */
static bool touches_bound(const row *r, const kind *k) {
    exact s = near(r, k->s);
    long double reach = PROBABILITY_ULP * (r->p->f32 ? FLT_EPSILON : DBL_EPSILON) * s.value;
    return (r->p->min_prob > 0 && fabsl(s.value - r->p->min_prob) <= reach) ||
           (r->p->max_prob < 1 && fabsl(s.value - r->p->max_prob) <= reach);
}

void define_categorical_log_prob(const row *r, truth *t) {
    const kind *a = r->action;
    if (!a->offered && r->p->min_prob == 0) {
        t->single[VALUE] = exactly(-INFINITY);
        return;
    }
    wide own = clamped(r, a), others = sum_of_clamped(r), total = plus(own, others);
    bool vanishes = narrow(own) < sqrtl(LDBL_MIN);
    t->single[VALUE] = near(r, vanishes ? minus(log_s(r, a), wide_log(total))
                                        : negated(wide_log1p(over(others, own))));

    wide passed = widen(0);
    bool undecided = false;
    EACH_KIND(k, r) {
        passed = passes_clamp(r, k) ? plus(passed, times(widen(k->count), k->s)) : passed;
        undecided |= touches_bound(r, k);
    }
    /* d log c[a] = delta - s[j] if a passes, and d total = (s[j] if j passes) - s[j] passed. */
    EACH_KIND(k, r) {
        wide direct = !passes_clamp(r, a) ? widen(0) : k == a ? a->not_s : negated(k->s);
        wide gained = passes_clamp(r, k) ? over(k->s, total) : widen(0);
        wide lost = over(times(k->s, passed), total);
        if (k->offered) {
            exact *d = &t->each[k - r->kinds];
            *d = sum_of_terms(r, plus(direct, minus(lost, gained)),
                              magnitude(direct) + narrow(plus(gained, lost)));
            d->slack += undecided ? 2 : 0;
        }
    }
}
