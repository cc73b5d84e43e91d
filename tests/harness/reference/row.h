/* A valid row in wide arithmetic, with the quantities that the operations' definitions share. */
#ifndef TESTS_REFERENCE_ROW_H
#define TESTS_REFERENCE_ROW_H

#include "../reference.h"
#include "wide.h"

typedef struct kind {
    double x, y, count;
    bool offered;
    wide s, not_s; /* the policy or the normalised weight, and 1 - s without cancellation */
} kind;

typedef struct row {
    const problem *p;
    kind *kinds; /* for the caller to free */
    size_t kind_count;
    kind *top;    /* one with the largest s; NULL if nothing is on offer */
    kind *action; /* is alone of its kind */
    double beta, xi, offered;
    wide log_total; /* of the terms, with the top one as 1 */
    long double tiny;
} row;

#define EACH_KIND(k, r) for (kind *k = (r)->kinds; k < (r)->kinds + (r)->kind_count; k++) // NOLINT

/* The first row of p. Fills in each option's kind. */
row row_of(const problem *p, uint32_t *kind_of);

/* The same kinds in the same order, under the policy of x or of y at this beta. */
row reweighed(const row *r, bool by_y, double beta);

/* For a kind on offer. It stays finite where s is too small even for the wide type. */
wide log_s(const row *r, const kind *k);

wide without_lapses(const row *r, wide share);

/* The probability of a number of options that the policy gives `share` between them. */
wide noisy(const row *r, wide share, double options);

/* For a kind on offer. */
wide log_p(const row *r, const kind *k);

/* A value whose error is measured against the magnitudes of its terms, or against its own. */
exact sum_of_terms(const row *r, wide value, long double magnitudes);
exact near(const row *r, wide value);

static inline long double magnitude(wide a) { return fabsl(narrow(a)); }
static inline wide negated(wide a) { return minus(widen(0), a); }

/* The absolute error that underflow excuses in a factor, which its multiplier then scales. */
static inline long double underflow_in(const row *r, wide factor) {
    return magnitude(factor) < r->tiny ? r->tiny : 0;
}

#endif
