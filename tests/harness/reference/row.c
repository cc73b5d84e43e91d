#include "row.h"

#include <stdlib.h>
#include <string.h>

static uint32_t hash(double x, double y) {
    uint64_t x_bits, y_bits;
    memcpy(&x_bits, &x, sizeof x_bits);
    memcpy(&y_bits, &y, sizeof y_bits);
    return (uint32_t)((x_bits ^ y_bits >> 7) * 0x9e3779b97f4a7c15U >> 32);
}

/* Finds equal values through a small hash table. Once that is half full, each new value starts a
 * kind of its own, so two kinds may be equal. */
static void sort_into_kinds(row *r, uint32_t *kind_of) {
    const problem *p = r->p;
    uint32_t slots = 2 * (p->cols < 16384 ? (uint32_t)p->cols : 16384) + 1;
    uint32_t *table = allocate(slots, sizeof *table); /* a kind's number plus 1 */
    for (size_t j = 0; j < p->cols; j++) {
        double x = x_at(p, j), y = x == 0 && p->op == BACKWARD ? 0 : y_at(p, j);
        uint32_t slot = hash(x, y) % slots;
        while (table[slot] &&
               (r->kinds[table[slot] - 1].x != x || r->kinds[table[slot] - 1].y != y)) {
            slot = (slot + 1) % slots;
        }
        bool is_action = takes(p->op, ACTION) && j == (size_t)*p->action;
        kind_of[j] = table[slot] && !is_action ? table[slot] - 1 : (uint32_t)r->kind_count++;
        kind *k = &r->kinds[kind_of[j]];
        k->x = x;
        k->y = y;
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

row row_of(const problem *p, uint32_t *kind_of) {
    row r = {p, allocate(p->cols, sizeof(kind)), .tiny = underflow_limit(p->f32)};
    r.beta = takes(p->op, POLICY | BETA) ? p->policy->beta : 1;
    r.xi = takes(p->op, POLICY) && p->op != COMPUTE ? p->policy->xi : 0;
    sort_into_kinds(&r, kind_of);
    normalise(&r);
    return r;
}

row reweighed(const row *r, bool by_y, double beta) {
    row other = {r->p, allocate(r->kind_count, sizeof(kind)), r->kind_count, .beta = beta,
                 .tiny = r->tiny};
    EACH_KIND(k, r) { other.kinds[k - r->kinds] = (kind){by_y ? k->y : k->x, .count = k->count}; }
    normalise(&other);
    return other;
}

wide log_s(const row *r, const kind *k) {
    wide x = widen(k->x), top = widen(r->top->x);
    wide log_term =
        takes(r->p->op, WEIGHTS) ? wide_log(over(x, top)) : times(widen(r->beta), minus(x, top));
    return minus(log_term, r->log_total);
}

wide without_lapses(const row *r, wide share) {
    return times(minus(widen(1), widen(r->xi)), share);
}

wide noisy(const row *r, wide share, double options) {
    wide lapses = over(times(widen(r->xi), widen(options)), widen(r->offered));
    return plus(without_lapses(r, share), lapses);
}

wide log_p(const row *r, const kind *k) {
    if (r->xi == 0) {
        return log_s(r, k);
    }
    wide p = noisy(r, k->s, 1);
    return narrow(p) < 0.5 ? wide_log(p) : wide_log1p(negated(noisy(r, k->not_s, r->offered - 1)));
}

exact sum_of_terms(const row *r, wide value, long double magnitudes) {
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

exact near(const row *r, wide value) { return sum_of_terms(r, value, magnitude(value)); }
