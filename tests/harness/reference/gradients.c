/* Gradients through the policy. A factor that underflows brings its absolute error along, times its
 * multiplier. */
#include "definitions.h"

#include <stdlib.h>

/* A value with the magnitudes of its terms, and the error that underflow excuses. */
typedef struct sum {
    wide value;
    long double terms, slack;
} sum;

static sum one_term(wide value) { return (sum){value, magnitude(value), 0}; }

static sum added(sum a, sum b) {
    return (sum){plus(a.value, b.value), a.terms + b.terms, a.slack + b.slack};
}

static sum scaled(sum a, wide by) {
    return (sum){times(a.value, by), a.terms * magnitude(by), a.slack * magnitude(by)};
}

/* Times a probability that the library has to work out. */
static sum weighted(const row *r, sum a, wide probability) {
    sum product = scaled(a, probability);
    product.slack += underflow_in(r, probability) * a.terms;
    return product;
}

static sum may_underflow(const row *r, sum a) {
    a.slack += underflow_in(r, a.value);
    return a;
}

static exact as_exact(const row *r, sum a) {
    exact e = sum_of_terms(r, a.value, a.terms);
    e.slack += a.slack;
    return e;
}

/* The gradient of log p is that of log s, times this chance that the action was no lapse. */
static wide chance_meant(const row *r) {
    const kind *a = r->action;
    return r->xi == 0 ? widen(1) : over(without_lapses(r, a->s), noisy(r, a->s, 1));
}

/* Of log p[action], by the score of a kind on offer. */
static sum log_p_slope(const row *r, const kind *k, wide meant) {
    if (k != r->action) {
        return scaled(may_underflow(r, one_term(times(meant, k->s))), widen(-r->beta));
    }
    sum others = one_term(times(meant, k->not_s));
    EACH_KIND(other, r) {
        if (other != k && other->offered) {
            others.slack += underflow_in(r, times(meant, other->s)) * other->count;
        }
    }
    return scaled(others, widen(r->beta));
}

void define_log_likelihood(const row *r, truth *t) {
    const kind *a = r->action;
    t->single[VALUE] = log_prob_of(r, a);
    if (!a->offered) {
        return;
    }
    wide p = noisy(r, a->s, 1), even = over(widen(1), widen(r->offered));
    t->single[D_XI] =
        sum_of_terms(r, over(minus(even, a->s), p), magnitude(over(plus(even, a->s), p)));

    wide meant = chance_meant(r);
    sum d_beta = one_term(widen(0));
    EACH_KIND(k, r) {
        if (k->offered) {
            t->each[k - r->kinds] = as_exact(r, log_p_slope(r, k, meant));
            wide gaps = times(widen(k->count), minus(widen(a->x), widen(k->x)));
            d_beta = added(d_beta, weighted(r, one_term(gaps), times(meant, k->s)));
        }
    }
    t->single[D_BETA] = as_exact(r, d_beta);
}

static sum surprise(const row *r, const kind *k) {
    return may_underflow(r, one_term(negated(log_p(r, k))));
}

/* The entropy's slope is beta (1 - xi) s[j] (surprise[j] - sum_k s[k] surprise[k]). */
void define_evaluate(const row *r, truth *t) {
    t->single[VALUE] = log_prob_of(r, r->action);
    t->single[NATS] = entropy_of(r);
    wide log_prob_weight = widen(rounded(r->p, *r->p->log_prob_weight));
    wide entropy_weight = widen(rounded(r->p, *r->p->entropy_weight));
    sum minus_mean = one_term(widen(0));
    EACH_KIND(k, r) {
        if (k->offered) {
            minus_mean =
                added(minus_mean, scaled(weighted(r, surprise(r, k), k->s), widen(-k->count)));
        }
    }
    wide meant = r->action->offered ? chance_meant(r) : widen(0);
    EACH_KIND(k, r) {
        if (!k->offered) {
            continue;
        }
        sum d = weighted(r, added(surprise(r, k), minus_mean), without_lapses(r, k->s));
        d = scaled(may_underflow(r, scaled(d, widen(r->beta))), entropy_weight);
        if (r->action->offered) {
            d = added(d, scaled(may_underflow(r, log_p_slope(r, k, meant)), log_prob_weight));
        }
        t->each[k - r->kinds] = as_exact(r, d);
    }
}

/* Here x is the probability, as given, and y its upstream gradient. */
void define_backward(const row *r, truth *t) {
    sum minus_mean = one_term(widen(0));
    EACH_KIND(k, r) {
        if (k->offered) {
            sum product = may_underflow(r, one_term(times(widen(k->x), widen(k->y))));
            minus_mean = added(minus_mean, scaled(product, widen(-k->count)));
        }
    }
    EACH_KIND(k, r) {
        if (k->offered) {
            sum d = scaled(added(one_term(widen(k->y)), minus_mean), widen(k->x));
            t->each[k - r->kinds] = as_exact(r, scaled(may_underflow(r, d), widen(r->beta)));
        }
    }
}

static sum log_ratio(const row *r, const row *of_y, const kind *k) {
    return added(scaled(surprise(r, k), widen(-1)), surprise(of_y, &of_y->kinds[k - r->kinds]));
}

/* d_x[j] = beta s[j] (log(s[j] / t[j]) - value), and d_y[j] = beta (t[j] - s[j]). */
static void finite_kl(const row *r, const row *of_y, truth *t) {
    sum value = one_term(widen(0));
    EACH_KIND(k, r) {
        if (k->offered) {
            value = added(value, scaled(weighted(r, log_ratio(r, of_y, k), k->s), widen(k->count)));
        }
    }
    t->single[VALUE] = as_exact(r, value);
    EACH_KIND(k, r) {
        const kind *rival = &of_y->kinds[k - r->kinds];
        sum gap = may_underflow(r, one_term(rival->s));
        if (k->offered) {
            sum d = weighted(r, added(log_ratio(r, of_y, k), scaled(value, widen(-1))), k->s);
            t->each[k - r->kinds] = as_exact(r, scaled(d, widen(r->beta)));
            gap = added(gap, may_underflow(r, one_term(negated(k->s))));
        }
        if (rival->offered) {
            t->second[k - r->kinds] = as_exact(r, scaled(gap, widen(r->beta)));
        }
    }
}

void define_kl(const row *r, truth *t) {
    EACH_KIND(k, r) {
        if (k->offered && k->y == -INFINITY) {
            t->single[VALUE] = exactly(INFINITY);
            return;
        }
    }
    row of_y = reweighed(r, true, r->beta);
    finite_kl(r, &of_y, t);
    free(of_y.kinds);
}
