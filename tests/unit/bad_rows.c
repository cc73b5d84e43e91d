/* A bad row gets NaN or -1 and the status that names its fault, and costs no other row anything. */
#include "example.h"

/* An example that is valid for any operation, but for what the arguments say. */
#define EXPECT_BAD(op, ...) EXPECT(op, .beta = 1, .max_prob = 1, __VA_ARGS__)

static void bad_values_are_named(operation op) {
    softmax_status bad = takes(op, WEIGHTS) ? SOFTMAX_BAD_WEIGHT : SOFTMAX_BAD_SCORE;
    EXPECT_BAD(op, .x = LIST(1, NAN), .status = bad);
    EXPECT_BAD(op, .x = LIST(3, INFINITY, 2), .status = bad);
    EXPECT_BAD(op, .x = LIST(3, INFINITY, -2), .status = bad);
    EXPECT_BAD(op, .x = LIST(NAN, -INFINITY), .n = 70, .status = bad);
    EXPECT(op, .beta = 0, .max_prob = 1, .x = LIST(INFINITY, 1), .status = bad);
    EXPECT(op, .beta = -1, .max_prob = 1, .x = LIST(1, INFINITY), .status = bad);
}

static void nothing_on_offer_is_named(operation op) {
    EXPECT_BAD(op, .x = LIST(-INFINITY, -INFINITY), .status = SOFTMAX_NOTHING_ON_OFFER);
    EXPECT_BAD(op, .xi = 1, .min_prob = 0.5, .x = LIST(-INFINITY), .n = 70,
               .status = SOFTMAX_NOTHING_ON_OFFER);
}

static void bad_weights_are_named(operation op) {
    EXPECT(op, .x = LIST(1, in_f32 ? -FLT_TRUE_MIN : -DBL_TRUE_MIN), .status = SOFTMAX_BAD_WEIGHT);
    EXPECT(op, .x = LIST(-1, 0), .status = SOFTMAX_BAD_WEIGHT);
    softmax_status of_zeros = op == BACKWARD ? SOFTMAX_OK : SOFTMAX_ZERO_WEIGHTS;
    EXPECT(op, .x = LIST(0, -0.0), .status = of_zeros);
    EXPECT(op, .x = LIST(0), .n = 70, .status = of_zeros);
}

static void bad_action_is_named(operation op) {
    EXPECT_BAD(op, .action = 2, .x = LIST(1, 2), .status = SOFTMAX_BAD_ACTION);
    EXPECT_BAD(op, .action = INT32_MAX, .x = LIST(1), .n = 70, .status = SOFTMAX_BAD_ACTION);
}

static void bad_uniform_is_named(operation op) {
    const double uniforms[] = {1.5, 1 + DBL_EPSILON, -DBL_TRUE_MIN, NAN, INFINITY};
    for (size_t i = 0; i < COUNT(uniforms); i++) {
        EXPECT_BAD(op, .u = uniforms[i], .x = LIST(1, 1), .status = SOFTMAX_BAD_UNIFORM,
                   .index = LIST(-1));
    }
}

static void bad_gradient_is_named(void) {
    const double bad[] = {NAN, INFINITY, -INFINITY};
    const softmax_status status = SOFTMAX_BAD_GRADIENT;
    for (size_t i = 0; i < COUNT(bad); i++) {
        EXPECT_BAD(EVALUATE, .log_prob_weight = bad[i], .x = LIST(1, 2), .status = status);
        EXPECT_BAD(EVALUATE, .entropy_weight = bad[i], .x = LIST(1), .n = 70, .status = status);
        EXPECT_BAD(EVALUATE, .log_prob_weight = bad[i], .x = LIST(-INFINITY, 2), .status = status);
        EXPECT_BAD(EVALUATE, .entropy_weight = bad[i], .action = 1, .x = LIST(1),
                   .status = SOFTMAX_BAD_ACTION);
        EXPECT_BAD(BACKWARD, .x = LIST(1, FLT_TRUE_MIN), .y = LIST(1, bad[i]), .status = status);
        EXPECT(BACKWARD, .beta = 0, .x = LIST(1, 0), .y = LIST(bad[i]), .n = 70, .status = status);
        EXPECT_BAD(BACKWARD, .x = LIST(1, -1), .y = LIST(bad[i], 1), .status = SOFTMAX_BAD_WEIGHT);
    }
}

static void fault_in_either_row_of_kl_is_named(void) {
    const list none = LIST(-INFINITY, -INFINITY), bad = LIST(1, NAN), good = LIST(-INFINITY, 2);
    EXPECT_BAD(KL, .x = good, .y = LIST(INFINITY, 1), .status = SOFTMAX_BAD_SCORE);
    EXPECT_BAD(KL, .x = good, .y = none, .status = SOFTMAX_NOTHING_ON_OFFER);
    EXPECT_BAD(KL, .x = none, .y = good, .status = SOFTMAX_NOTHING_ON_OFFER);
    EXPECT_BAD(KL, .x = none, .y = bad, .status = SOFTMAX_BAD_SCORE);
    EXPECT_BAD(KL, .x = bad, .y = none, .status = SOFTMAX_BAD_SCORE);
}

static void row_with_several_faults_reports_the_lowest(operation op) {
    bool weights = takes(op, WEIGHTS);
    EXPECT_BAD(op, .u = 2, .action = 9, .x = LIST(0, NAN),
               .status = weights ? SOFTMAX_BAD_WEIGHT : SOFTMAX_BAD_SCORE);
    EXPECT_BAD(op, .u = 2, .action = 9, .x = LIST(weights ? 0 : -INFINITY),
               .status = weights ? SOFTMAX_ZERO_WEIGHTS : SOFTMAX_NOTHING_ON_OFFER);
}

/* Row i has the value in option i, so it visits every lane, along the row and across the rows. */
static void special_value_in_each_lane(operation op) {
    static const size_t lengths[] = {1, 2, 3, 4, 7, 8, 16, 17, 32, 33, 67};
    const double huge = largest_real(), tiny = in_f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double specials[] = {NAN, INFINITY, -INFINITY, huge, -huge, tiny, -tiny, -0.0, 750};
    dice d = 7;
    for (size_t l = 0; l < COUNT(lengths); l++) {
        for (size_t s = 0; s < COUNT(specials) << takes(op, SECOND); s++) {
            problem p = ordinary(op, lengths[l], lengths[l], &d);
            for (size_t i = 0; i < p.rows; i++) {
                (s < COUNT(specials) ? p.x : p.y)[i * p.cols + i] = specials[s % COUNT(specials)];
            }
            check_every_path(&p);
            free_problem(&p);
        }
    }
}

static void first_bad_row_gives_the_status_and_spares_the_rest(operation op) {
    static const size_t lengths[] = {2, 5, 16, 40, 300};
    dice d = 8;
    for (size_t l = 0; l < COUNT(lengths); l++) {
        for (size_t bad = 0; bad < 20; bad++) {
            problem p = ordinary(op, 20, lengths[l], &d);
            spoil_row(&p, bad, &d);
            spoil_row(&p, bad + below(&d, p.rows - bad), &d);
            check_every_path(&p);
            free_problem(&p);
        }
    }
}

/* A missed trial too: its scores are ignored, but not its policy. */
static void bad_policy_spoils_only_its_row(operation op) {
    const softmax_policy bad[] = {{NAN, 0}, {INFINITY, 0}, {-INFINITY, 2},
                                  {1, NAN}, {1, -0.1},     {1, 1 + DBL_EPSILON}};
    dice d = 9;
    for (size_t trial = 0; trial < 54; trial++) {
        size_t rows = trial < 6 ? 1 : 18, row = trial % rows;
        problem p = ordinary(op, rows, trial % 5 < 3 ? 3 : 40, &d);
        p.per_row = true;
        p.policy[row] = bad[trial % COUNT(bad)];
        if (below(&d, 2)) {
            spoil_row(&p, row, &d);
            p.action[row] = -1;
        }
        answer got = checked(&p, (form){0});
        assert_int_equal(got.status, trial % COUNT(bad) < 3 ? SOFTMAX_BAD_BETA : SOFTMAX_BAD_XI);
        check_same(&p, (form){.in = COLUMN_MAJOR, .out = COLUMN_MAJOR}, &got);
        free_answer(&got);
        free_problem(&p);
    }
}

const test bad_row_tests[] = {
    FOR_EACH(bad_values_are_named),
    FOR_EACH_TAKING(POLICY | BOUNDS, nothing_on_offer_is_named),
    FOR_EACH_TAKING(WEIGHTS, bad_weights_are_named),
    FOR_EACH_TAKING(ACTION, bad_action_is_named),
    FOR_EACH_TAKING(RNG, bad_uniform_is_named),
    ONCE(bad_gradient_is_named),
    ONCE(fault_in_either_row_of_kl_is_named),
    FOR_EACH_TAKING(ACTION | RNG, row_with_several_faults_reports_the_lowest),
    FOR_EACH(special_value_in_each_lane),
    FOR_EACH(first_bad_row_gives_the_status_and_spares_the_rest),
    FOR_EACH_TAKING(POLICY, bad_policy_spoils_only_its_row),
    {0},
};
