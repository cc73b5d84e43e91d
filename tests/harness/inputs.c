#include "inputs.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const double ln2 = 0.6931471805599453;

enum { MOST_DISTINCT = 4000 }; /* longer rows repeat values, which the reference works out once */

double masked(const problem *p) { return takes(p->op, WEIGHTS) ? 0 : -INFINITY; }

static double hard_beta(dice *d) {
    static const double notable[] = {
        0,       1,      1,     3.7,  0.1,    20,    0x1p-60,      0x1p60,
        0x1p-61, 0x1p61, 1e-46, 1e39, 1e-308, 1e308, DBL_TRUE_MIN, DBL_MAX};
    static const int octaves[] = {3, 3, 8, 70, 160, 1023};
    int reach = PICK(d, octaves);
    double beta = one_in(d, 3) ? PICK(d, notable) : between_powers(d, -reach, reach);
    return one_in(d, 4) ? -beta : beta;
}

static double hard_probability(dice *d) {
    static const double notable[] = {1,     1 - 0x1p-53, 1 - 0x1p-25, 0.5,
                                     0.1,   1e-4,        0x1p-12,     1e-12,
                                     1e-38, 1e-46,       1e-308,      DBL_TRUE_MIN};
    static const int lowest[] = {-2, -6, -16, -60, -160, -1074};
    return one_in(d, 3) ? PICK(d, notable) : between_powers(d, PICK(d, lowest), 0);
}

static void hard_bounds(problem *p, dice *d) {
    double a = one_in(d, 4) ? 0 : hard_probability(d);
    double b = one_in(d, 3) ? 1 : hard_probability(d);
    p->min_prob = fmin(a, b);
    p->max_prob = fmax(a, b);
}

static softmax_cut any_cut(size_t cols, bool is_hard, dice *d) {
    const size_t counts[] = {1, 2, 5, 40, cols - 1, cols, cols + 1, SIZE_MAX};
    softmax_cut cut = {.top_p = 1, .before_beta = one_in(d, 3) ? -7 : 0};
    if (one_in(d, 2)) {
        cut.top_k = one_in(d, 2) ? PICK(d, counts) : below(d, cols + 1);
    }
    if (one_in(d, 2)) {
        cut.top_p = is_hard && one_in(d, 3) ? hard_probability(d)
                                            : 1 - between_powers(d, is_hard ? -30 : -5, 0);
    }
    if (one_in(d, 2)) {
        cut.min_p = is_hard ? hard_probability(d) : between_powers(d, -8, 0);
    }
    return cut;
}

static double either_sign(dice *d, double x) { return one_in(d, 2) ? x : -x; }

static double hard_loss_weight(dice *d) {
    return one_in(d, 4) ? 0 : either_sign(d, one_in(d, 3) ? 1 : between_powers(d, -20, 20));
}

/* The largest beta x: 0, or near a place where exp or the library changes its ways. */
static double hard_offset(dice *d) {
    static const double edges[] = {1,   10,  23,  40,  87,  104, 340, SOFTMAX_SHIFT_THRESHOLD,
                                   709, 745, 1e4, 1e8, 1e15};
    if (one_in(d, 3)) {
        return 0;
    }
    double edge = PICK(d, edges);
    edge += one_in(d, 4) ? 0 : 4 * uniform(d) - 2;
    return one_in(d, 2) ? edge : -edge;
}

double value_at(const problem *p, double beta, double exponent) {
    double largest = p->f32 ? FLT_MAX : DBL_MAX, value = beta == 0 ? exponent : exponent / beta;
    if (takes(p->op, WEIGHTS)) {
        double octaves = fmax(-2000, fmin(exponent / ln2, 2000));
        value = ldexp(1 + (octaves - floor(octaves)), (int)floor(octaves));
    }
    return value > largest ? largest : value < -largest ? -largest : value;
}

static double any_valid(const problem *p, dice *d) {
    double x = any_bits(d, p->f32);
    return !isfinite(x) ? 1 : takes(p->op, WEIGHTS) ? fabs(x) : x;
}

typedef enum sort { SPREAD, TIES, DOMINANT, PLATEAU, HALF_ULPS, UNSCALED, ANY_BITS, SORTS } sort;

/* Returns the place of a value that is on offer, the largest unless any bits are. */
static size_t fill_row(const problem *p, sort s, double offset, dice *d) {
    static const double spreads[] = {1e-9, 1e-3, 1, 3, 8, 20, 45, 90, 120, 400, 750, 1500};
    double beta = takes(p->op, POLICY | BETA) && s != UNSCALED ? p->policy->beta : 1;
    double spread = PICK(d, spreads);
    double level = spread * uniform(d);
    if (s == HALF_ULPS) {
        /* Terms just under half an ULP of the largest, or of a sum of a few, vanish when added. */
        level = ((p->f32 ? FLT_MANT_DIG : DBL_MANT_DIG) - (int)below(d, 3)) * ln2;
        level += one_in(d, 2) ? 0.001 : uniform(d);
    }
    for (size_t j = 0; j < p->cols; j++) {
        if (j >= MOST_DISTINCT) {
            p->x[j] = p->x[below(d, MOST_DISTINCT)];
            continue;
        }
        double depth = s == TIES                        ? level * (double)below(d, 3)
                       : s == DOMINANT                  ? level + uniform(d)
                       : s == PLATEAU || s == HALF_ULPS ? level
                                                        : spread * uniform(d);
        p->x[j] = s == ANY_BITS ? any_valid(p, d) : value_at(p, beta, offset - depth);
    }
    size_t top = one_in(d, 2) ? 0 : below(d, p->cols);
    p->x[top] = s == ANY_BITS ? p->x[top] : value_at(p, beta, offset);
    if (takes(p->op, WEIGHTS) && x_at(p, top) == 0) {
        p->x[top] = p->f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    }
    *p->action = (int32_t)(one_in(d, 3) ? top : below(d, p->cols));
    return top;
}

/* Past the distinct values y depends on x alone, so that their pairs repeat too. */
static void repeat_pairs(const problem *p) {
    for (size_t j = MOST_DISTINCT; j < p->cols; j++) {
        dice by_x;
        memcpy(&by_x, &p->x[j], sizeof by_x);
        p->y[j] = p->y[below(&by_x, MOST_DISTINCT)];
    }
}

/* As backward expects of its weights. */
static void scale_to_sum_one(const problem *p) {
    double largest = 0, total = 0;
    for (size_t j = 0; j < p->cols; j++) {
        largest = fmax(largest, p->x[j]);
    }
    for (size_t j = 0; j < p->cols; j++) {
        total += p->x[j] / largest;
    }
    for (size_t j = 0; j < p->cols; j++) {
        p->x[j] = p->x[j] / largest / total;
    }
}

/* Of any size, some nearly equal, and anything at all where they are to be ignored. */
static void fill_hard_upstream(const problem *p, dice *d) {
    static const double ignored[] = {NAN, INFINITY, -INFINITY, 1};
    double size = one_in(d, 2) ? 1 : any_valid(p, d) / 4, spread = one_in(d, 3) ? 0x1p-20 : 2;
    bool any_sizes = one_in(d, 6);
    scale_to_sum_one(p);
    for (size_t j = 0; j < p->cols; j++) {
        p->y[j] = any_sizes ? either_sign(d, any_valid(p, d)) : size * (1 - spread * uniform(d));
    }
    repeat_pairs(p);
    for (size_t j = 0; j < p->cols; j++) {
        p->y[j] = x_at(p, j) == 0 ? PICK(d, ignored) : p->y[j];
    }
}

/* Scores unrelated to x, or close to it, with some of its masks and now and then one more. */
static void fill_hard_rival(const problem *p, dice *d) {
    problem rival = *p;
    rival.x = p->y;
    sort s = (sort)below(d, SORTS);
    size_t top = fill_row(&rival, s, hard_offset(d), d);
    double closeness = one_in(d, 3) ? between_powers(d, -50, 0) : 0;
    bool shares_masks = one_in(d, 2);
    repeat_pairs(p);
    for (size_t j = 0; j < p->cols; j++) {
        if (isfinite(p->x[j]) ? closeness > 0 : shares_masks) {
            p->y[j] = p->x[j] * (1 - closeness * (double)(j % 3) / 2);
        }
    }
    if (p->cols > 1 && one_in(d, 12)) {
        p->y[top] = -INFINITY;
        p->y[(top + 1) % p->cols] = 0;
    }
}

static void fill_hard_row(const problem *p, dice *d) {
    sort s = (sort)below(d, SORTS);
    size_t top = fill_row(p, s, hard_offset(d), d);
    double share = one_in(d, 4) ? uniform(d) : 0;
    for (size_t j = 0; share > 0 && j < p->cols; j++) {
        p->x[j] = j != top && uniform(d) < share ? masked(p) : p->x[j];
    }
    if (takes(p->op, SECOND)) {
        (takes(p->op, WEIGHTS) ? fill_hard_upstream : fill_hard_rival)(p, d);
    }
}

void fill_hard(problem *p, dice *d) {
    static const double ends[] = {0, 1, 1 - 0x1p-53, 0x1p-53};
    hard_bounds(p, d);
    p->cut = any_cut(p->cols, true, d);
    p->per_row = takes(p->op, POLICY) && one_in(d, 2);
    for (size_t i = 0; i < p->rows; i++) {
        p->policy[i].beta = hard_beta(d);
        p->policy[i].xi = one_in(d, 3) ? 0 : hard_probability(d);
        p->log_prob_weight[i] = hard_loss_weight(d);
        p->entropy_weight[i] = hard_loss_weight(d);
        p->u[i] = one_in(d, 5) ? PICK(d, ends) : uniform(d);
        problem row = rows_of(p, i, 1);
        fill_hard_row(&row, d);
    }
}

static void fill_ordinary_row(const problem *p, dice *d) {
    for (size_t j = 0; j < p->cols; j++) {
        double u = uniform(d);
        p->x[j] = j >= MOST_DISTINCT      ? p->x[(size_t)(u * MOST_DISTINCT)]
                  : takes(p->op, WEIGHTS) ? 1 - u
                                          : 6 * u - 3;
    }
    if (!takes(p->op, SECOND)) {
        return;
    }
    if (takes(p->op, WEIGHTS)) {
        scale_to_sum_one(p);
    }
    for (size_t j = 0; j < p->cols; j++) {
        p->y[j] = 6 * uniform(d) - 3;
    }
    repeat_pairs(p);
}

void fill_ordinary(problem *p, dice *d) {
    p->min_prob = 0.1 * uniform(d) / (double)p->cols;
    p->max_prob = one_in(d, 2) ? 1 : 1.5 / (double)(p->cols + 1);
    p->cut = any_cut(p->cols, false, d);
    p->per_row = takes(p->op, POLICY) && one_in(d, 2);
    for (size_t i = 0; i < p->rows; i++) {
        p->policy[i].beta = one_in(d, 4) ? 1 : 4 * uniform(d) - 1;
        p->policy[i].xi = one_in(d, 2) ? 0 : 0.3 * uniform(d);
        p->action[i] = (int32_t)below(d, p->cols);
        p->log_prob_weight[i] = 2 * uniform(d) - 1;
        p->entropy_weight[i] = one_in(d, 4) ? 0 : uniform(d) - 0.25;
        p->u[i] = uniform(d);
        problem row = rows_of(p, i, 1);
        fill_ordinary_row(&row, d);
    }
}

void fill_lossy(problem *p, dice *d) {
    fill_ordinary(p, d);
    p->min_prob = 0;
    for (size_t i = 0; i < p->rows; i++) {
        problem row = rows_of(p, i, 1);
        /* A largest term just over a power of two has the largest ULP for its size. */
        double offset = one_in(d, 2) ? 0 : uniform(d);
        (void)fill_row(&row, HALF_ULPS, offset, d);
        for (size_t j = 0; takes(p->op, SECOND) && j < p->cols; j++) {
            row.y[j] = row.y[0] + (double)(j % 2) / 8;
        }
    }
}

problem assorted_problem(operation op, bool f32, size_t number) {
    dice d = number;
    size_t cols = number < 280 ? number / 2 + 1 : 141 + below(&d, 5000);
    problem p = new_problem(op, f32, cols < 40 ? 17 : 2, cols);
    (number % 2 ? fill_hard : fill_ordinary)(&p, &d);
    return p;
}

void spoil_row(problem *p, size_t row, dice *d) {
    static const double bad_values[] = {NAN, -NAN, INFINITY}, bad_uniforms[] = {NAN, -0.25, 1.5};
    double *x = (takes(p->op, SECOND) && one_in(d, 2) ? p->y : p->x) + row * p->cols;
    if (takes(p->op, LOSS_WEIGHTS) && one_in(d, 4)) {
        double *weights = one_in(d, 2) ? p->log_prob_weight : p->entropy_weight;
        weights[row] = PICK(d, bad_values);
    } else if (takes(p->op, ACTION) && one_in(d, 2)) {
        p->action[row] = one_in(d, 2) ? -1 : (int32_t)p->cols;
    } else if (takes(p->op, RNG) && one_in(d, 3)) {
        p->u[row] = PICK(d, bad_uniforms);
    } else if (one_in(d, 3)) {
        for (size_t j = 0; j < p->cols; j++) {
            x[j] = masked(p);
        }
    } else {
        size_t j = below(d, p->cols);
        x[j] = takes(p->op, WEIGHTS) && one_in(d, 3) ? -1 : PICK(d, bad_values);
    }
}
