/* The operations that neither clamp, cut nor differentiate. */
#include "definitions.h"

exact log_prob_of(const row *r, const kind *k) {
    return k->offered ? near(r, log_p(r, k)) : exactly(-INFINITY);
}

exact entropy_of(const row *r) {
    wide sum = widen(0);
    EACH_KIND(k, r) {
        if (k->offered) {
            sum = minus(sum, times(times(widen(k->count), noisy(r, k->s, 1)), log_p(r, k)));
        }
    }
    return near(r, sum);
}

void define_probabilities(const row *r, truth *t) {
    EACH_KIND(k, r) {
        if (k->offered) {
            t->each[k - r->kinds] = near(r, noisy(r, k->s, 1));
        }
    }
}

void define_log_probs(const row *r, truth *t) {
    EACH_KIND(k, r) { t->each[k - r->kinds] = log_prob_of(r, k); }
}

void define_logsumexp(const row *r, truth *t) {
    if (!r->top) {
        t->single[VALUE] = exactly(-INFINITY);
        return;
    }
    wide largest = times(widen(r->beta), widen(r->top->x));
    t->single[VALUE] =
        sum_of_terms(r, plus(largest, r->log_total), magnitude(largest) + narrow(r->log_total));
}

void define_mode(const row *r, truth *t) {
    size_t best = 0;
    for (size_t j = 1; j < r->p->cols; j++) {
        best = x_at(r->p, j) > x_at(r->p, best) ? j : best;
    }
    t->single[INDEX] = exactly(best);
}

void define_entropy(const row *r, truth *t) { t->single[VALUE] = entropy_of(r); }

void define_act(const row *r, truth *t) {
    define_probabilities(r, t);
    EACH_KIND(k, r) { t->second[k - r->kinds] = log_prob_of(r, k); }
    t->single[NATS] = entropy_of(r);
}
