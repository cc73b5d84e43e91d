/* Sweeps through the places where an intermediate value could overflow or underflow although the
 * result does not. */
#include "flushing.h"

#include <stdlib.h>

typedef struct setting {
    softmax_policy policy;
    double min_prob, max_prob;
    softmax_cut cut;
    double depth; /* of most options under the leader, in beta x */
} setting;

/* The second option stays just clear of underflow. */
static void fill_at_offset(const problem *row, const setting *s, double offset, dice *d) {
    double beta = takes(row->op, POLICY | BETA) ? s->policy.beta : 1;
    const double depths[] = {0, in_f32 ? 79 : 700, s->depth, s->depth * (1 + uniform(d))};
    double values[COUNT(depths)], rivals[COUNT(depths)];
    for (size_t k = 0; k < COUNT(depths); k++) {
        values[k] = value_at(row, beta, offset - depths[k]);
        rivals[k] = (uniform(d) - offset) / beta;
    }
    for (size_t j = 0; j < row->cols; j++) {
        size_t k = j < 2 ? j : 2 + j % 2;
        row->x[j] = values[k];
        row->y[j] = rivals[k];
    }
}

/* The largest beta x crosses the whole range of exp, in small steps where the precision has terms.
 */
static void sweep_offsets(operation op, void (*attempt)(problem *, form)) {
    static const setting settings[] = {
        {{1, 0}, 0.1, 1, {.top_p = 0.9}, 0},
        {{1, 0.1}, 1e-4, 0.5, {3, 1, 0, 0}, 2},
        {{-3.7, 1e-12}, 0, 1, {0, 1, 0.05, 0}, 1},
        {{0.01, 0.9}, 1e-30, 1e-20, {40, 0.95, 0.05, 1}, 30},
        {{20, 0}, 1, 1, {.top_p = 1}, 8},
    };
    static const size_t lengths[] = {2, 5, 35, 1000};
    dice d = 15;
    for (const setting *s = settings; s < settings + COUNT(settings); s++) {
        for (const size_t *cols = lengths; cols < lengths + COUNT(lengths); cols++) {
            problem p = ordinary(op, *cols < 100 ? 2 : 1, *cols, &d);
            p.per_row = false;
            *p.policy = s->policy;
            p.min_prob = s->min_prob;
            p.max_prob = s->max_prob;
            p.cut = s->cut;
            int far_step = in_f32 ? 20 : 2, near_step = in_f32 ? 1 : 2;
            for (int offset = -760; offset <= 760;
                 offset += abs(offset) <= 120 ? near_step : far_step) {
                for (size_t i = 0; i < p.rows; i++) {
                    problem row = rows_of(&p, i, 1);
                    fill_at_offset(&row, s, offset + near_step * uniform(&d), &d);
                    *row.action = (int32_t)below(&d, p.cols < 4 ? p.cols : 4);
                    *row.u = uniform(&d);
                }
                attempt(&p, (form){.calls = one_in(&d, 2) ? ROW_FORM : ONE_BATCH});
            }
            free_problem(&p);
        }
    }
}

static void check_plainly(problem *p, form f) { check(p, f); }

static void every_offset_gives_the_same_function(operation op) { sweep_offsets(op, check_plainly); }

static void every_offset_holds_when_subnormals_are_flushed(operation op) {
    sweep_offsets(op, check_flushing);
}

/* The gaps from the action overflow, and so does their sum, but the action was surely a lapse. */
static void d_beta_survives_gaps_that_overflow(void) {
    problem p = new_problem(LOG_LIKELIHOOD, in_f32, 1, 65);
    p.policy->xi = 0.1;
    for (size_t j = 1; j < p.cols; j += 3) {
        p.x[j] = largest_real();
    }
    p.x[0] = -largest_real();
    check_every_path(&p);
    free_problem(&p);
}

/* Values at the ends of the range, so that their differences and sums overflow. */
static void sums_of_huge_terms_give_no_nan(operation op) {
    static const size_t lengths[] = {2, 3, 9, 33, 65, 200, 1500};
    const double huge = largest_real();
    const double betas[] = {1, 0, -1, 1 / huge, -40 / huge, 1e-5, 1e308};
    const double xis[] = {0, 0.1, 1, 1e-30}, values[] = {huge, -huge, 0, huge / 2, -huge / 3};
    dice d = 31;
    for (size_t trial = 0; trial < 2 * COUNT(lengths) * COUNT(betas); trial++) {
        problem p = ordinary(op, 4, lengths[trial % COUNT(lengths)], &d);
        for (size_t i = 0; i < p.rows; i++) {
            p.policy[i] =
                (softmax_policy){betas[trial / COUNT(lengths) % COUNT(betas)], PICK(&d, xis)};
        }
        size_t sorts = 1 + below(&d, COUNT(values));
        for (size_t k = 0; k < p.rows * p.cols; k++) {
            double x = k % p.cols == (size_t)p.action[k / p.cols] ? PICK(&d, values)
                                                                  : values[below(&d, sorts)];
            p.x[k] = op == BACKWARD ? p.x[k] : takes(op, WEIGHTS) ? fabs(x) : x;
            p.y[k] = values[below(&d, sorts)];
        }
        check_every_path(&p);
        free_problem(&p);
    }
}

/* Bounds and xi are doubles, so in float they may be subnormal or smaller still. The options lie on
 * both sides of each. */
static void tiny_parameters_keep_their_digits(operation op) {
    static const double sizes[] = {1e-30, 1e-36, 1e-38,  1e-40,  3e-43,  1e-45,
                                   1e-47, 1e-60, 1e-300, 1e-308, 1e-315, 1e-323};
    static const size_t lengths[] = {2, 3, 20, 300};
    dice d = 32;
    for (size_t trial = 0; trial < 3 * COUNT(sizes) * COUNT(lengths); trial++) {
        double size = sizes[trial / 3 % COUNT(sizes)];
        problem p = ordinary(op, 9, lengths[trial / 3 / COUNT(sizes)], &d);
        p.min_prob = trial % 3 == 2 ? 0 : size;
        p.max_prob = trial % 3 == 0 ? 1 : 30 * size;
        p.cut = (softmax_cut){.top_p = trial % 3 ? 1 : size, .min_p = size};
        for (size_t i = 0; i < p.rows; i++) {
            p.policy[i] = (softmax_policy){1, size};
        }
        for (size_t k = 0; k < p.rows * p.cols; k++) {
            p.x[k] = k % p.cols ? log(size) + 4 * p.x[k] : 0;
        }
        p.x[p.cols + 1] = -INFINITY;
        p.action[0] = 0;
        p.action[1] = 1;
        check_every_path(&p);
        free_problem(&p);
    }
}

/* Dividing by a small max_prob brings back into range the probabilities that underflow. */
static void small_max_prob_magnifies_the_faintest_options(operation op) {
    problem p = new_problem(op, in_f32, 2, 40);
    p.action[1] = 1;
    for (int power = 0; power >= -200; power--) {
        p.max_prob = ldexp(1.3, power - 1);
        double faintest = log(p.max_prob) + (double)logl(underflow_limit(in_f32));
        for (size_t k = 0; k < p.rows * p.cols; k++) {
            p.x[k] = k % p.cols ? faintest + 2 - 0.7 * (double)(k % p.cols) : 0;
        }
        check(&p, (form){0});
    }
    free_problem(&p);
}

/* Each is too small to show, but so many of them make up the leader's log-probability. */
static void many_subnormal_floors_add_up(operation op) {
    const double smallest = in_f32 ? FLT_MIN : DBL_MIN, sizes[] = {0.0085, 0.0031, 0.9};
    problem p = new_problem(op, in_f32, 1, 400000);
    for (size_t j = 1; j < p.cols; j++) {
        p.x[j] = j % 2 ? -2000 : log(smallest) - 6;
    }
    *p.log_prob_weight = *p.entropy_weight = 1;
    p.cut.top_k = 2;
    for (size_t i = 0; i < COUNT(sizes); i++) {
        p.min_prob = sizes[i] * smallest;
        p.policy->xi = p.min_prob * (double)p.cols;
        check(&p, (form){0});
    }
    free_problem(&p);
}

const test extreme_tests[] = {
    FOR_EACH(every_offset_gives_the_same_function),
    FOR_EACH(every_offset_holds_when_subnormals_are_flushed),
    ONCE(d_beta_survives_gaps_that_overflow),
    FOR_EACH(sums_of_huge_terms_give_no_nan),
    FOR_EACH_TAKING(POLICY | BOUNDS, tiny_parameters_keep_their_digits),
    FOR_EACH_TAKING(BOUNDS, small_max_prob_magnifies_the_faintest_options),
    FOR_EACH_TAKING(POLICY | BOUNDS, many_subnormal_floors_add_up),
    {0},
};
