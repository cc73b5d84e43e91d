/* Truncation, by a full sort. */
#include "definitions.h"

#include <stdlib.h>

typedef struct entry {
    double key; /* the lowest leads */
    uint32_t option;
} entry;

static int by_rank(const void *first, const void *second) {
    const entry *a = first, *b = second;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return a->option < b->option ? -1 : 1;
}

/* Returns how many options are on offer. */
static size_t rank(const problem *p, double beta, uint32_t *ranked) {
    entry *entries = allocate(p->cols, sizeof *entries);
    size_t offered = 0;
    for (size_t j = 0; j < p->cols; j++) {
        double x = x_at(p, j);
        if (x > -INFINITY) {
            entries[offered++] = (entry){beta < 0 ? x : -x, (uint32_t)j};
        }
    }
    qsort(entries, offered, sizeof *entries, by_rank);
    for (size_t i = 0; i < offered; i++) {
        ranked[i] = entries[i].option;
    }
    free(entries);
    return offered;
}

static const kind *ranked_kind(const row *r, const truth *t, size_t place) {
    return &r->kinds[t->kind_of[t->ranked[place]]];
}

/* Of the first `count`, the fewest that leave at most this share behind. The sums run from the
 * smallest term up, so that they lose the least. */
static size_t kept_by_top_p(const row *r, const truth *t, size_t count, long double share_left) {
    wide total = widen(0), left = widen(0);
    for (size_t i = count; i-- > 0;) {
        total = plus(total, ranked_kind(r, t, i)->s);
    }
    for (; count > 1; count--) {
        left = plus(left, ranked_kind(r, t, count - 1)->s);
        if (narrow(left) > share_left * narrow(total)) {
            break;
        }
    }
    return count;
}

/* An option that ties with the leader has a ratio of exactly 1, so nothing excuses its loss. */
static size_t kept_by_min_p(const row *r, const truth *t, size_t count, long double least_ratio) {
    for (; count > 1 && r->beta != 0; count--) {
        const kind *last = ranked_kind(r, t, count - 1);
        if (last->x == r->top->x || narrow(last->s) >= least_ratio * narrow(r->top->s)) {
            break;
        }
    }
    return count;
}

/* With each limit moved by its accuracy bound: a lean of 1 keeps more, and -1 keeps fewer. */
static size_t survivors(const row *r, const truth *t, size_t count, int lean) {
    const softmax_cut *cut = &r->p->cut;
    long double error =
        lean * PROBABILITY_ULP * (long double)(r->p->f32 ? FLT_EPSILON : DBL_EPSILON);
    if (cut->top_p < 1) {
        count = kept_by_top_p(r, t, count, 1 - cut->top_p * (1 + error));
    }
    if (cut->min_p > 0) {
        long double slack = cut->min_p < r->tiny ? lean * r->tiny : 0;
        count = kept_by_min_p(r, t, count, cut->min_p * (1 - error) - slack);
    }
    return count;
}

static void find_cut(const row *r, truth *t) {
    const softmax_cut *cut = &r->p->cut;
    row measured = reweighed(r, false, cut->before_beta ? 1 : r->beta);
    t->ranked = allocate(r->p->cols, sizeof *t->ranked);
    size_t count = rank(r->p, measured.beta, t->ranked);
    count = cut->top_k && cut->top_k < count ? cut->top_k : count;
    t->fewest = survivors(&measured, t, count, -1);
    t->most = survivors(&measured, t, count, 1);
    free(measured.kinds);
}

void define_top(const row *r, truth *t) {
    define_log_probs(r, t);
    find_cut(r, t);
}

void define_top_choice(const row *r, truth *t) {
    define_probabilities(r, t);
    find_cut(r, t);
}
