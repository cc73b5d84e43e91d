#include "reference.h"

#include "bounds.h"
#include "wide.h"

#include <stdlib.h>
#include <string.h>

typedef struct kind {
    double x, count;
    bool offered;
    wide s, not_s; /* the policy or the normalised weight, and 1 - s without cancellation */
} kind;

typedef struct row {
    const problem *p;
    kind *kinds;
    size_t kind_count;
    kind *top;    /* one with the largest s; NULL if nothing is on offer */
    kind *action; /* is alone of its kind */
    double beta, xi, offered;
    wide log_total; /* of the terms, with the top one as 1 */
    long double tiny;
} row;

#define EACH_KIND(k, r) for (kind *k = (r)->kinds; k < (r)->kinds + (r)->kind_count; k++) // NOLINT

long double underflow_limit(bool f32) {
    return UNDERFLOW_FACTOR * (long double)(f32 ? FLT_MIN : DBL_MIN);
}

static bool is_missed(const problem *p) { return takes(p->op, ACTION) && *p->action < 0; }

static softmax_status status_of_values(const problem *p) {
    bool weights = takes(p->op, WEIGHTS), any = false;
    for (size_t j = 0; j < p->cols; j++) {
        double x = x_at(p, j);
        if (isnan(x) || x == INFINITY || (weights && x < 0)) {
            return weights ? SOFTMAX_BAD_WEIGHT : SOFTMAX_BAD_SCORE;
        }
        any |= x > (weights ? 0 : -INFINITY);
    }
    if (any || p->op == LOGSUMEXP) {
        return SOFTMAX_OK;
    }
    return weights ? SOFTMAX_ZERO_WEIGHTS : SOFTMAX_NOTHING_ON_OFFER;
}

softmax_status status_of(const problem *p) {
    if (takes(p->op, POLICY | BETA) && !isfinite(p->policy->beta)) {
        return SOFTMAX_BAD_BETA;
    }
    if (takes(p->op, POLICY) && !(p->policy->xi >= 0 && p->policy->xi <= 1)) {
        return SOFTMAX_BAD_XI;
    }
    if (is_missed(p)) {
        return SOFTMAX_OK;
    }
    softmax_status status = status_of_values(p);
    if (status) {
        return status;
    }
    if (takes(p->op, ACTION) && (size_t)*p->action >= p->cols) {
        return SOFTMAX_BAD_ACTION;
    }
    return takes(p->op, RNG) && !(*p->u >= 0 && *p->u <= 1) ? SOFTMAX_BAD_UNIFORM : SOFTMAX_OK;
}

/* Finds equal values through a small hash table. Once that is half full, each new value starts a
 * kind of its own, so two kinds may be equal. */
static void sort_into_kinds(row *r, uint32_t *kind_of) {
    const problem *p = r->p;
    size_t slots = 2 * (p->cols < 4096 ? p->cols : 4096) + 1;
    uint32_t *table = allocate(slots, sizeof *table); /* a kind's number plus 1 */
    for (size_t j = 0; j < p->cols; j++) {
        double x = x_at(p, j);
        uint64_t bits;
        memcpy(&bits, &x, sizeof bits);
        size_t slot = (uint32_t)(bits * 0x9e3779b97f4a7c15U >> 32) % slots;
        while (table[slot] && r->kinds[table[slot] - 1].x != x) {
            slot = (slot + 1) % slots;
        }
        bool is_action = takes(p->op, ACTION) && j == (size_t)*p->action;
        kind_of[j] = table[slot] && !is_action ? table[slot] - 1 : (uint32_t)r->kind_count++;
        kind *k = &r->kinds[kind_of[j]];
        k->x = x;
        k->count++;
        if (is_action) {
            r->action = k;
        } else if (r->kind_count <= slots / 2) {
            table[slot] = kind_of[j] + 1;
        }
    }
    free(table);
}

static void normalise(row *r) {
    bool weights = takes(r->p->op, WEIGHTS);
    EACH_KIND(k, r) {
        k->offered = k->x > (weights ? 0 : -INFINITY);
        r->offered += k->offered ? k->count : 0;
        if (k->offered && (!r->top || (r->beta < 0 ? k->x < r->top->x : k->x > r->top->x))) {
            r->top = k;
        }
    }
    if (!r->top) {
        return;
    }
    wide rest = widen(0);
    EACH_KIND(k, r) {
        k->s = !k->offered ? widen(0)
               : weights   ? over(widen(k->x), widen(r->top->x))
                           : exp_of_gap(r->beta, k->x, r->top->x);
        rest = plus(rest, times(widen(k->count - (k == r->top)), k->s));
    }
    wide total = plus(widen(1), rest);
    r->log_total = wide_log1p(rest);
    EACH_KIND(k, r) {
        k->s = over(k->s, total);
        k->not_s = k == r->top ? over(rest, total) : minus(widen(1), k->s);
    }
}

static exact exactly(long double value) { return (exact){.value = value}; }

static exact sum_of_terms(const row *r, wide value, long double magnitudes) {
    exact e = exactly(narrow(value));
    if (isfinite(magnitudes)) {
        int exponent = ilogbl(magnitudes > r->tiny ? magnitudes : r->tiny);
        e.ulp = ldexpl(r->p->f32 ? FLT_EPSILON : DBL_EPSILON, exponent);
    } else {
        e.ulp = 1; /* beyond every format, so only an infinity comes near */
    }
    e.slack = fabsl(e.value) < r->tiny ? r->tiny : 0;
    return e;
}

static long double magnitude(wide a) { return fabsl(narrow(a)); }
static exact near(const row *r, wide value) { return sum_of_terms(r, value, magnitude(value)); }
static wide negated(wide a) { return minus(widen(0), a); }

/* For a kind on offer. It stays finite where s is too small even for the wide type. */
static wide log_s(const row *r, const kind *k) {
    wide x = widen(k->x), top = widen(r->top->x);
    wide log_term =
        takes(r->p->op, WEIGHTS) ? wide_log(over(x, top)) : times(widen(r->beta), minus(x, top));
    return minus(log_term, r->log_total);
}

static wide without_lapses(const row *r, wide share) {
    return times(minus(widen(1), widen(r->xi)), share);
}

/* The probability of a number of options that the policy gives `share` between them. */
static wide noisy(const row *r, wide share, double options) {
    wide lapses = over(times(widen(r->xi), widen(options)), widen(r->offered));
    return plus(without_lapses(r, share), lapses);
}

static exact log_p(const row *r, const kind *k) {
    if (!k->offered) {
        return exactly(-INFINITY);
    }
    if (r->xi == 0) {
        return near(r, log_s(r, k));
    }
    wide p = noisy(r, k->s, 1);
    return near(r, narrow(p) < 0.5 ? wide_log(p)
                                   : wide_log1p(negated(noisy(r, k->not_s, r->offered - 1))));
}

static void log_likelihood(const row *r, truth *t) {
    const kind *a = r->action;
    t->single[VALUE] = log_p(r, a);
    if (!a->offered) {
        return;
    }
    wide p = noisy(r, a->s, 1), even = over(widen(1), widen(r->offered));
    t->single[D_XI] =
        sum_of_terms(r, over(minus(even, a->s), p), magnitude(over(plus(even, a->s), p)));

    /* The other gradients are those of log s, times the chance that the action was no lapse. A
     * probability that underflows brings its absolute error along, times its multiplier. */
    wide meant = r->xi == 0 ? widen(1) : over(without_lapses(r, a->s), p);
    wide beta = widen(r->beta), d_beta = widen(0);
    long double d_beta_terms = 0, d_beta_slack = 0, action_slack = 0;
    EACH_KIND(k, r) {
        if (k == a || !k->offered) {
            continue;
        }
        wide share = times(meant, k->s);
        wide gaps = times(widen(k->count), minus(widen(a->x), widen(k->x)));
        long double lost = narrow(share) < r->tiny ? r->tiny : 0;
        exact *d_x = &t->each[k - r->kinds];
        *d_x = near(r, negated(times(beta, share)));
        d_x->slack += lost * fabs(r->beta);
        action_slack += lost * fabs(r->beta) * k->count;
        d_beta = plus(d_beta, times(share, gaps));
        d_beta_terms += magnitude(times(share, gaps));
        d_beta_slack += lost * magnitude(gaps);
    }
    t->each[a - r->kinds] = near(r, times(beta, times(meant, a->not_s)));
    t->each[a - r->kinds].slack += action_slack;
    t->single[D_BETA] = sum_of_terms(r, d_beta, d_beta_terms);
    t->single[D_BETA].slack += d_beta_slack;
}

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

/* The gradient jumps at a bound, so either side is right for an s within its own error of one. */
static bool touches_bound(const row *r, const kind *k) {
    exact s = near(r, k->s);
    long double reach = PROBABILITY_ULP * (r->p->f32 ? FLT_EPSILON : DBL_EPSILON) * s.value;
    return (r->p->min_prob > 0 && fabsl(s.value - r->p->min_prob) <= reach) ||
           (r->p->max_prob < 1 && fabsl(s.value - r->p->max_prob) <= reach);
}

static void categorical_log_prob(const row *r, truth *t) {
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

static exact logsumexp(const row *r) {
    if (!r->top) {
        return exactly(-INFINITY);
    }
    wide largest = times(widen(r->beta), widen(r->top->x));
    return sum_of_terms(r, plus(largest, r->log_total), magnitude(largest) + narrow(r->log_total));
}

static exact entropy(const row *r) {
    wide sum = widen(0);
    EACH_KIND(k, r) {
        sum = k->offered ? minus(sum, times(times(widen(k->count), k->s), log_s(r, k))) : sum;
    }
    return near(r, sum);
}

static exact mode(const problem *p) {
    size_t best = 0;
    for (size_t j = 1; j < p->cols; j++) {
        best = x_at(p, j) > x_at(p, best) ? j : best;
    }
    return exactly(best);
}

static void probabilities(const row *r, exact *each) {
    bool clamps = r->p->op == CATEGORICAL;
    wide total = clamps ? sum_of_clamped(r) : widen(1);
    EACH_KIND(k, r) {
        if (r->p->op == LOG_PROBS) {
            each[k - r->kinds] = log_p(r, k);
        } else if (k->offered || (clamps && r->p->min_prob > 0)) {
            each[k - r->kinds] = near(r, clamps ? over(clamped(r, k), total) : noisy(r, k->s, 1));
        }
    }
}

truth truth_of(const problem *p) {
    truth t = {status_of(p), .kind_of = allocate(p->cols, sizeof *t.kind_of)};
    if (t.status || is_missed(p)) {
        t.each = allocate(1, sizeof *t.each);
        *t.each = t.single[VALUE] = t.single[D_BETA] = t.single[D_XI] = exactly(t.status ? NAN : 0);
        t.single[INDEX] = exactly(-1);
        return t;
    }
    row r = {p, allocate(p->cols, sizeof(kind)), .tiny = underflow_limit(p->f32)};
    r.beta = takes(p->op, POLICY | BETA) ? p->policy->beta : 1;
    r.xi = takes(p->op, POLICY) && p->op != COMPUTE ? p->policy->xi : 0;
    sort_into_kinds(&r, t.kind_of);
    normalise(&r);
    t.each = allocate(r.kind_count, sizeof *t.each); /* whatever is not set below is exactly 0 */
    if (p->op == LOGSUMEXP) {
        t.single[VALUE] = logsumexp(&r);
    } else if (p->op == ENTROPY) {
        t.single[VALUE] = entropy(&r);
    } else if (p->op == MODE) {
        t.single[INDEX] = mode(p);
    } else if (!r.action) {
        probabilities(&r, t.each);
    } else {
        (p->op == LOG_LIKELIHOOD ? log_likelihood : categorical_log_prob)(&r, &t);
    }
    free(r.kinds);
    return t;
}

void free_truth(truth *t) {
    free(t->kind_of);
    free(t->each);
}
