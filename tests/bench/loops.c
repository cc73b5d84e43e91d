/* The loops a C programmer would write, with no checks. Built for each REAL, once with -O2 and
 * once with -O3 -ffast-math -march=native, as the array TABLE. */
#include "problem.h"

#include <tgmath.h>

#ifndef REAL
#define REAL double
#define TABLE plain_f64
#endif
typedef REAL real;

#define LOOP static inline __attribute__((always_inline))
#define EACH_OPTION(j) for (ptrdiff_t j = 0; (j) < r.n; (j)++)
#define X(j) r.x[(j)*r.step]
#define OUT(j) r.out[(j)*r.step]

typedef struct row {
    const real *x;
    real *out;
    ptrdiff_t n, step, number;
    real beta, xi;
} row;

LOOP real largest(row r) {
    real top = X(0);
    EACH_OPTION(j) { top = X(j) > top ? X(j) : top; }
    return top;
}

LOOP real store_terms(row r, real top) {
    real sum = 0;
    EACH_OPTION(j) { sum += OUT(j) = exp(r.beta * (X(j) - top)); }
    return sum;
}

LOOP real log_sum(row r, real top) {
    real sum = 0;
    EACH_OPTION(j) { sum += exp(r.beta * (X(j) - top)); }
    return log(sum);
}

LOOP real total_weight(row r) {
    real sum = 0;
    EACH_OPTION(j) { sum += X(j); }
    return sum;
}

LOOP void scale(row r, real factor) {
    EACH_OPTION(j) { OUT(j) *= factor; }
}

LOOP int32_t search(row r, const real *weights, double target) {
    ptrdiff_t j = 0;
    while (j < r.n - 1 && (target -= weights[j * r.step]) >= 0) {
        j++;
    }
    return (int32_t)j;
}

LOOP real clamp(const problem *p, real s) {
    s = s < (real)p->min_prob ? (real)p->min_prob : s;
    return s > (real)p->max_prob ? (real)p->max_prob : s;
}

LOOP void compute(problem *p, row r) { (void)p, scale(r, 1 / store_terms(r, largest(r))); }

LOOP void irreducible_noise(problem *p, row r) {
    (void)p;
    real factor = (1 - r.xi) / store_terms(r, largest(r)), lapse = r.xi / (real)r.n;
    EACH_OPTION(j) { OUT(j) = OUT(j) * factor + lapse; }
}

LOOP void categorical(problem *p, row r) {
    real inverse = 1 / store_terms(r, largest(r)), sum = 0;
    problem bounds = {.min_prob = p->min_prob, .max_prob = p->max_prob};
    EACH_OPTION(j) { sum += OUT(j) = clamp(&bounds, OUT(j) * inverse); }
    scale(r, 1 / sum);
}

LOOP void choice(problem *p, row r) {
    r.out = p->out; /* one row of scratch serves all */
    irreducible_noise(p, r);
    p->index[r.number] = search(r, r.out, softmax_prng_uniform(&p->prng));
}

LOOP void log_probs(problem *p, row r) {
    (void)p;
    real top = largest(r), log_total = log_sum(r, top);
    EACH_OPTION(j) { OUT(j) = r.beta * (X(j) - top) - log_total; }
}

LOOP void log_likelihood(problem *p, row r) {
    int32_t a = p->actions[r.number];
    real inverse = 1 / store_terms(r, largest(r)), mean = 0;
    real s = OUT(a) * inverse, probability = (1 - r.xi) * s + r.xi / (real)r.n;
    real w = (1 - r.xi) * s / probability;
    EACH_OPTION(j) { mean += OUT(j) * X(j); }
    scale(r, -w * r.beta * inverse);
    OUT(a) += w * r.beta;
    ((real *)p->value)[r.number] = log(probability);
    ((real *)p->d_beta)[r.number] = w * (X(a) - mean * inverse);
    ((real *)p->d_xi)[r.number] = (1 / (real)r.n - s) / probability;
}

LOOP void logsumexp(problem *p, row r) {
    real top = largest(r);
    ((real *)p->value)[r.number] = r.beta * top + log_sum(r, top);
}

LOOP void categorical_log_prob(problem *p, row r) {
    int32_t a = p->actions[r.number];
    problem bounds = {.min_prob = p->min_prob, .max_prob = p->max_prob};
    real inverse = 1 / store_terms(r, largest(r)), total = 0, free = 0;
    EACH_OPTION(j) {
        real s = OUT(j) *= inverse, c = clamp(&bounds, s);
        total += c;
        free += c == s ? s : 0;
    }
    real own = clamp(&bounds, OUT(a)), passes = own == OUT(a) ? 1 : 0;
    EACH_OPTION(j) {
        OUT(j) *= (free - (clamp(&bounds, OUT(j)) == OUT(j) ? (real)1 : 0)) / total - passes;
    }
    OUT(a) += passes;
    ((real *)p->value)[r.number] = log(own / total);
}

LOOP void sample(problem *p, row r) {
    p->index[r.number] = search(r, r.x, softmax_prng_uniform(&p->prng) * total_weight(r));
}

LOOP void mode(problem *p, row r) {
    ptrdiff_t best = 0;
    real top = X(0);
    EACH_OPTION(j) {
        best = X(j) > top ? j : best;
        top = X(j) > top ? X(j) : top;
    }
    p->index[r.number] = (int32_t)best;
}

LOOP void entropy(problem *p, row r) {
    real inverse = 1 / total_weight(r), sum = 0;
    EACH_OPTION(j) { sum -= X(j) * inverse * log(X(j) * inverse); }
    ((real *)p->value)[r.number] = sum;
}

LOOP void each_row(problem *p, void (*run)(problem *, row), ptrdiff_t step) {
    for (ptrdiff_t i = 0; i < (ptrdiff_t)p->batch.rows; i++) {
        ptrdiff_t start = i * p->batch.in.row;
        run(p, (row){(const real *)p->x + start, (real *)p->out + start, (ptrdiff_t)p->batch.cols,
                     step, i, (real)p->policy.beta, (real)p->policy.xi});
    }
}

#define DEFINE(name)                                                                               \
    static void name##_rows(problem *p) {                                                          \
        p->batch.in.col == 1 ? each_row(p, name, 1) : each_row(p, name, p->batch.in.col);          \
    }
EACH_OPERATION(DEFINE)

#define ENTRY(name) name##_rows,
contender *const TABLE[] = {EACH_OPERATION(ENTRY)};
