/* The loops that a C programmer would write: fused, with no checks, and with code for masks, noise
 * or strides only where the input has them. */
#include "../harness/operation_list.h"
#include "problem.h"

#include <stdlib.h>
#include <tgmath.h>

#define LOOP static inline __attribute__((always_inline))
#define EACH_OPTION(j) for (ptrdiff_t j = 0; (j) < r.n; (j)++)
#define X(j) r.x[(j)*r.step]
#define Y(j) r.y[(j)*r.step]
#define OUT(j) r.out[(j)*r.step]
#define D_Y(j) r.d_y[(j)*r.step]
/* Not a comparison with -inf, which -ffast-math would remove. */
#define ON_OFFER(j) (!r.masked || X(j) > (real)-1e30)

typedef struct row {
    const real *restrict x, *restrict y;
    real *restrict out, *restrict d_y, *restrict scratch;
    ptrdiff_t n, step, i;
    real beta, xi;
    bool masked;
} row;

/* glibc's vector exponential is ten times slower where it underflows, which a profile shows. */
LOOP real term(real z) {
#ifdef __FAST_MATH__
    z = fmax(z, (real)(sizeof z == sizeof(float) ? -87 : -700));
#endif
    return exp(z);
}

/* The tiny addend makes 0 log 0 come out as 0 with no branch. */
LOOP real safe_log(real s) { return log(s + (real)1e-37); }

LOOP real largest(row r, const real *scores) {
    real top = r.beta * scores[0];
    EACH_OPTION(j) { top = r.beta * scores[j * r.step] > top ? r.beta * scores[j * r.step] : top; }
    return top;
}

LOOP real store_terms(row r, const real *scores, real top, real *terms, ptrdiff_t step) {
    real sum = 0;
    EACH_OPTION(j) { sum += terms[j * step] = term(r.beta * scores[j * r.step] - top); }
    return sum;
}

LOOP real terms_to_out(row r) { return store_terms(r, r.x, largest(r, r.x), r.out, r.step); }
LOOP real terms_to_scratch(row r) { return store_terms(r, r.x, largest(r, r.x), r.scratch, 1); }

LOOP real log_sum(row r) {
    real top = largest(r, r.x), sum = 0;
    EACH_OPTION(j) { sum += term(r.beta * X(j) - top); }
    return top + log(sum);
}

LOOP real total_weight(row r) {
    real sum = 0;
    EACH_OPTION(j) { sum += X(j); }
    return sum;
}

LOOP real offered(row r) {
    int count = 0;
    EACH_OPTION(j) { count += ON_OFFER(j); }
    return (real)(r.masked ? count : r.n);
}

LOOP void scale(row r, real factor) {
    EACH_OPTION(j) { OUT(j) *= factor; }
}

LOOP void add_noise(row r, real *terms, ptrdiff_t step, real sum) {
    real factor = (1 - r.xi) / sum, lapse = r.xi / offered(r);
    EACH_OPTION(j) { terms[j * step] = terms[j * step] * factor + (ON_OFFER(j) ? lapse : 0); }
}

LOOP int32_t search(ptrdiff_t n, const real *weights, ptrdiff_t step, double target) {
    ptrdiff_t j = 0;
    while (j < n - 1 && (target -= weights[j * step]) >= 0) {
        j++;
    }
    return (int32_t)j;
}

LOOP real clamp(real s, real low, real high) {
    s = s < low ? low : s;
    return s > high ? high : s;
}

LOOP void compute(problem *p, row r) { (void)p, scale(r, 1 / terms_to_out(r)); }

LOOP void irreducible_noise(problem *p, row r) {
    (void)p, add_noise(r, r.out, r.step, terms_to_out(r));
}

LOOP void choice(problem *p, row r) {
    real sum = terms_to_scratch(r);
    if (r.masked) {
        add_noise(r, r.scratch, 1, sum);
        sum = 1;
    }
    p->index[r.i] = search(r.n, r.scratch, 1, next_uniform(&p->prng) * sum);
}

LOOP void categorical(problem *p, row r) {
    r.beta = 1;
    real low = (real)p->min_prob, high = (real)p->max_prob, inverse = 1 / terms_to_out(r), sum = 0;
    EACH_OPTION(j) { sum += OUT(j) = clamp(OUT(j) * inverse, low, high); }
    scale(r, 1 / sum);
}

LOOP void sample(problem *p, row r) {
    p->index[r.i] = search(r.n, r.x, r.step, next_uniform(&p->prng) * total_weight(r));
}

LOOP void mode(problem *p, row r) {
    ptrdiff_t best = 0;
    real top = X(0);
    EACH_OPTION(j) {
        best = X(j) > top ? j : best;
        top = X(j) > top ? X(j) : top;
    }
    p->index[r.i] = (int32_t)best;
}

LOOP void entropy(problem *p, row r) {
    real inverse = 1 / total_weight(r), sum = 0;
    EACH_OPTION(j) { sum -= X(j) * inverse * safe_log(X(j) * inverse); }
    p->entropy[r.i] = sum;
}

LOOP void logsumexp(problem *p, row r) { p->value[r.i] = log_sum(r); }

LOOP void log_probs(problem *p, row r) {
    if (r.masked) {
        irreducible_noise(p, r);
        EACH_OPTION(j) { OUT(j) = safe_log(OUT(j)) + (ON_OFFER(j) ? 0 : X(j)); }
        return;
    }
    real log_total = log_sum(r);
    EACH_OPTION(j) { OUT(j) = r.beta * X(j) - log_total; }
}

LOOP void log_likelihood(problem *p, row r) {
    int32_t a = p->action[r.i];
    real inverse = 1 / terms_to_out(r), lead = 0, uniform = 1 / offered(r), own = X(a);
    real s = OUT(a) * inverse, probability = (1 - r.xi) * s + r.xi * uniform;
    real w = (1 - r.xi) * s / probability;
    EACH_OPTION(j) {
        lead += OUT(j) * (ON_OFFER(j) ? own - X(j) : 0);
        OUT(j) *= -w * r.beta * inverse;
    }
    OUT(a) += w * r.beta;
    p->value[r.i] = log(probability);
    p->d_beta[r.i] = w * lead * inverse;
    p->d_xi[r.i] = (uniform - s) / probability;
}

LOOP void categorical_log_prob(problem *p, row r) {
    r.beta = 1;
    int32_t a = p->action[r.i];
    real low = (real)p->min_prob, high = (real)p->max_prob;
    real inverse = 1 / terms_to_out(r), total = 0, unclamped = 0;
    EACH_OPTION(j) {
        real s = OUT(j) *= inverse, c = clamp(s, low, high);
        total += c;
        unclamped += c == s ? s : 0;
    }
    real own = clamp(OUT(a), low, high), passes = own == OUT(a) ? 1 : 0;
    EACH_OPTION(j) {
        OUT(j) *= (unclamped - (clamp(OUT(j), low, high) == OUT(j) ? (real)1 : 0)) / total - passes;
    }
    OUT(a) += passes;
    p->value[r.i] = log(own / total);
}

/* Sorts by insertion, keeping the first top_k alone. These loops apply no other cut without it. */
LOOP int32_t rank(const problem *p, row r, real *keys, int32_t *ids) {
    int32_t count = 0, width = (int32_t)list_width(p);
    real sign = r.beta < 0 ? -1 : 1;
    EACH_OPTION(j) {
        real key = sign * X(j);
        if ((count < width || key > keys[width - 1]) && ON_OFFER(j)) {
            int32_t place = count < width ? count++ : width - 1;
            for (; place > 0 && keys[place - 1] < key; place--) {
                keys[place] = keys[place - 1], ids[place] = ids[place - 1];
            }
            keys[place] = key, ids[place] = (int32_t)j;
        }
    }
    return count;
}

LOOP void top(problem *p, row r) {
    int32_t *ids = p->ids + r.i * (ptrdiff_t)list_width(p);
    real *logs = p->out + r.i * (ptrdiff_t)list_width(p);
    real log_total = log_sum(r), lapse = r.xi / offered(r);
    int32_t count = p->count[r.i] = rank(p, r, logs, ids);
    for (int32_t k = 0; k < count; k++) {
        real log_s = fabs(r.beta) * logs[k] - log_total;
        logs[k] = r.masked ? log((1 - r.xi) * term(log_s) + lapse) : log_s;
    }
}

static int ascending(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

LOOP void top_choice(problem *p, row r) {
    real *terms = r.scratch;
    int32_t *ids = (int32_t *)(terms + r.n), count = rank(p, r, terms, ids), kept = 0;
    real top = fabs(r.beta) * terms[0], total = 0, sum = 0;
    for (int32_t k = 0; k < count; k++) {
        total += terms[k] = term(fabs(r.beta) * terms[k] - top);
    }
    do {
        sum += terms[kept++];
    } while (kept < count && sum < (real)p->cut.top_p * total && terms[kept] >= (real)p->cut.min_p);
    if (p->checking) {
        qsort(ids, (size_t)kept, sizeof *ids, ascending);
        for (int32_t k = 0; k < kept; k++) {
            terms[k] = term(r.beta * X(ids[k]) - top);
        }
    }
    for (int32_t k = 0; r.masked && k < kept; k++) {
        terms[k] = (1 - r.xi) * terms[k] + r.xi * sum / (real)kept;
    }
    p->index[r.i] = ids[search(kept, terms, 1, next_uniform(&p->prng) * sum)];
}

typedef struct spread {
    real sum, log_total, entropy;
} spread;

/* Without noise, the entropy needs one logarithm a row. */
LOOP spread terms_and_entropy(row r) {
    real top = largest(r, r.x), sum = 0, weighted = 0;
    EACH_OPTION(j) {
        real z = r.beta * X(j) - top;
        sum += r.scratch[j] = term(z);
        weighted += r.scratch[j] * z;
    }
    return (spread){sum, top + log(sum), log(sum) - weighted / sum};
}

LOOP void act(problem *p, row r) {
    if (r.masked) {
        choice(p, r);
        real nats = 0;
        EACH_OPTION(j) { nats -= r.scratch[j] * safe_log(r.scratch[j]); }
        p->value[r.i] = log(r.scratch[p->index[r.i]]), p->entropy[r.i] = nats;
        return;
    }
    spread s = terms_and_entropy(r);
    int32_t a = p->index[r.i] = search(r.n, r.scratch, 1, next_uniform(&p->prng) * s.sum);
    p->value[r.i] = r.beta * X(a) - s.log_total, p->entropy[r.i] = s.entropy;
}

LOOP void evaluate_with_noise(problem *p, row r, int32_t a, real by_log, real by_entropy) {
    real inverse = 1 / terms_to_scratch(r), lapse = r.xi / offered(r), nats = 0, mean = 0;
    EACH_OPTION(j) {
        real s = r.scratch[j] *= inverse, probability = (1 - r.xi) * s + lapse;
        real log_p = OUT(j) = log(probability);
        nats -= ON_OFFER(j) ? probability * log_p : 0;
        mean += s * log_p;
    }
    p->value[r.i] = OUT(a), p->entropy[r.i] = nats;
    real factor = r.beta * (1 - r.xi);
    real own = by_log * r.scratch[a] / ((1 - r.xi) * r.scratch[a] + lapse);
    EACH_OPTION(j) { OUT(j) = -factor * r.scratch[j] * (own + by_entropy * (OUT(j) - mean)); }
    OUT(a) += factor * own;
}

LOOP void evaluate(problem *p, row r) {
    int32_t a = p->action[r.i];
    real by_log = p->log_prob_weight[r.i], by_entropy = p->entropy_weight[r.i];
    if (r.masked) {
        evaluate_with_noise(p, r, a, by_log, by_entropy);
        return;
    }
    spread s = terms_and_entropy(r);
    real factor = -r.beta / s.sum, shift = s.entropy - s.log_total;
    EACH_OPTION(j) {
        OUT(j) = factor * r.scratch[j] * (by_log + by_entropy * (r.beta * X(j) + shift));
    }
    OUT(a) += r.beta * by_log;
    p->value[r.i] = r.beta * X(a) - s.log_total, p->entropy[r.i] = s.entropy;
}

LOOP void backward(problem *p, row r) {
    (void)p;
    real mean = 0;
    EACH_OPTION(j) { mean += X(j) * Y(j); }
    EACH_OPTION(j) { OUT(j) = r.beta * X(j) * (Y(j) - mean); }
}

LOOP void kl(problem *p, row r) {
    real x_top = largest(r, r.x), y_top = largest(r, r.y), mean = 0;
    real x_inverse = 1 / store_terms(r, r.x, x_top, r.out, r.step);
    real y_inverse = 1 / store_terms(r, r.y, y_top, r.d_y, r.step);
    EACH_OPTION(j) {
        OUT(j) *= x_inverse;
        mean += OUT(j) * (r.scratch[j] = ON_OFFER(j) ? r.beta * (X(j) - Y(j)) : 0);
    }
    EACH_OPTION(j) {
        D_Y(j) = r.beta * (D_Y(j) * y_inverse - OUT(j));
        OUT(j) *= r.beta * (r.scratch[j] - mean);
    }
    p->value[r.i] = mean + (y_top - x_top) + log(x_inverse / y_inverse);
}

LOOP row row_at(const problem *p, ptrdiff_t i, ptrdiff_t step, bool masked) {
    ptrdiff_t start = i * p->batch.in.row;
    const softmax_policy *policy = p->policy + i * (ptrdiff_t)p->batch.policy_stride;
    return (row){p->x + start,
                 p->y + start,
                 p->out + start,
                 p->d_y + start,
                 p->scratch,
                 (ptrdiff_t)p->batch.cols,
                 step,
                 i,
                 (real)policy->beta,
                 (real)policy->xi,
                 masked};
}

#define EACH_ROW(call)                                                                             \
    for (ptrdiff_t i = 0; i < (ptrdiff_t)p->batch.rows; i++) {                                     \
        call;                                                                                      \
    }

#define DEFINE(constant, name)                                                                     \
    __attribute__((noinline)) static void name##_row(problem *p, ptrdiff_t i) {                    \
        name(p, row_at(p, i, 1, false));                                                           \
    }                                                                                              \
    static void name##_rows(problem *p) {                                                          \
        if (p->masked) {                                                                           \
            EACH_ROW(name(p, row_at(p, i, 1, true)))                                               \
        } else if (p->by_row) {                                                                    \
            EACH_ROW(name##_row(p, i))                                                             \
        } else if (p->batch.in.col == 1) {                                                         \
            EACH_ROW(name(p, row_at(p, i, 1, false)))                                              \
        } else {                                                                                   \
            EACH_ROW(name(p, row_at(p, i, p->batch.in.col, false)))                                \
        }                                                                                          \
    }
EACH_OPERATION(DEFINE)

/* Packs x into out. */
static void copy(problem *p) {
    ptrdiff_t n = (ptrdiff_t)p->batch.cols, step = p->batch.in.col;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)p->batch.rows; i++) {
        for (ptrdiff_t j = 0; j < n; j++) {
            p->out[i * n + j] = p->x[i * p->batch.in.row + j * step];
        }
    }
}

#define ENTRY(constant, name) name##_rows,
contender *const TABLE[] = {EACH_OPERATION(ENTRY) copy};
