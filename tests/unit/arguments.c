/* A bad argument gets its own status at once: nothing is written and nothing is drawn. */
#include "check.h"
#include "fence.h"

#include <string.h>

enum { ROWS = 3, COLS = 4, ROOM = 64 };

/* A valid call, for a test to break in one way. */
static struct {
    call call;
    softmax_batch batch;
    softmax_policy policy[ROWS];
    softmax_cut cut;
    softmax_rng rng;
    int32_t action[ROWS];
    size_t draws;
    double x[ROOM], y[ROOM], loss_weights[ROWS], out[RESULTS][ROOM];
} given;

static double counted_uniform(void *draws) {
    ++*(size_t *)draws;
    return 0.5;
}

static void start(operation op) {
    memset(&given, 0, sizeof given);
    memset(given.x, PAINT, sizeof given.x); /* a valid score and weight in either precision */
    memset(given.y, PAINT, sizeof given.y);
    given.cut.top_p = 1;
    given.batch = (softmax_batch){.rows = ROWS, .cols = COLS};
    given.rng = (softmax_rng){counted_uniform, &given.draws};
    given.call = (call){op,
                        in_f32,
                        .policy = given.policy,
                        .max_prob = 1,
                        .cut = &given.cut,
                        .x = given.x,
                        .y = given.y,
                        .log_prob_weight = given.loss_weights,
                        .entropy_weight = given.loss_weights,
                        .batch = &given.batch,
                        .action = given.action,
                        .rng = &given.rng};
    for (result r = 0; r < RESULTS; r++) {
        given.call.out[r] = given.out[r];
    }
}

static void expect_nothing_done(bool row_form, softmax_status status) {
    memset(given.out, PAINT, sizeof given.out);
    given.draws = 0;
    given.call.row_form = row_form;
    assert_int_equal(invoke(&given.call), status);
    assert_int_equal(leading_paint(given.out, sizeof given.out), sizeof given.out);
    assert_int_equal(leading_paint(given.x, sizeof given.x), sizeof given.x);
    assert_int_equal(leading_paint(given.y, sizeof given.y), sizeof given.y);
    assert_int_equal(given.draws, 0);
}

static void batch_refuses(softmax_status status) { expect_nothing_done(false, status); }

static void both_forms_refuse(softmax_status status) {
    expect_nothing_done(true, status);
    batch_refuses(status);
}

static void batch_accepts(void) {
    given.call.row_form = false;
    assert_int_equal(invoke(&given.call), SOFTMAX_OK);
}

static void null_data_is_refused(operation op) {
    start(op);
    batch_accepts();
    given.call.x = NULL;
    both_forms_refuse(SOFTMAX_NULL_POINTER);
    start(op);
    given.call.batch = NULL;
    batch_refuses(SOFTMAX_NULL_POINTER);
    for (result r = 0; r < RESULTS; r++) {
        if (gives(op, r) && !is_optional(op, r)) {
            start(op);
            given.call.out[r] = NULL;
            both_forms_refuse(SOFTMAX_NULL_POINTER);
        }
    }
}

static void null_policy_is_refused(operation op) {
    start(op);
    given.call.policy = NULL;
    both_forms_refuse(SOFTMAX_NULL_POINTER);
    given.batch.policy_stride = 1;
    batch_refuses(SOFTMAX_NULL_POINTER);
}

static void null_second_input_is_refused(operation op) {
    start(op);
    given.call.y = NULL;
    both_forms_refuse(SOFTMAX_NULL_POINTER);
}

static void bad_cut_is_refused(operation op) {
    const double limits[][2] = {{0, 0},
                                {-0.0, 0},
                                {-1, 0},
                                {1 + DBL_EPSILON, 0},
                                {NAN, 0},
                                {INFINITY, 0},
                                {1, -DBL_TRUE_MIN},
                                {1, 1 + DBL_EPSILON},
                                {1, NAN}};
    start(op);
    for (size_t i = 0; i < COUNT(limits); i++) {
        given.cut = (softmax_cut){.top_k = i % 2, .top_p = limits[i][0], .min_p = limits[i][1]};
        both_forms_refuse(SOFTMAX_BAD_CUT);
    }
    given.cut = (softmax_cut){SIZE_MAX, DBL_TRUE_MIN, -0.0, 1};
    batch_accepts();
    given.call.cut = NULL;
    both_forms_refuse(SOFTMAX_NULL_POINTER);
}

static void null_actions_are_refused(operation op) {
    start(op);
    given.call.action = NULL;
    batch_refuses(SOFTMAX_NULL_POINTER);
}

static void null_generator_is_refused(operation op) {
    start(op);
    given.rng.uniform = NULL;
    both_forms_refuse(SOFTMAX_NULL_POINTER);
    given.call.rng = NULL;
    both_forms_refuse(SOFTMAX_NULL_POINTER);
}

static void executor_without_a_callback_is_refused(operation op) {
    static const softmax_executor empty = {NULL, NULL};
    start(op);
    given.batch.executor = &empty;
    batch_refuses(SOFTMAX_NULL_POINTER);
}

static void bad_length_is_refused(operation op) {
    const size_t lengths[] = {0, (size_t)INT32_MAX + 1,
                              (size_t)UINT32_MAX + (SIZE_MAX > UINT32_MAX ? 5 : 0), SIZE_MAX};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        start(op);
        given.batch.cols = lengths[i];
        both_forms_refuse(SOFTMAX_BAD_LENGTH);
    }
}

static void bad_beta_is_refused(operation op) {
    const double betas[] = {NAN, -NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT(betas); i++) {
        start(op);
        given.policy->beta = betas[i];
        both_forms_refuse(SOFTMAX_BAD_BETA);
    }
}

static void bad_xi_is_refused(operation op) {
    const double xis[] = {NAN, -DBL_TRUE_MIN, -1, 1 + DBL_EPSILON, INFINITY};
    for (size_t i = 0; i < COUNT(xis); i++) {
        start(op);
        given.policy->xi = xis[i];
        both_forms_refuse(SOFTMAX_BAD_XI);
    }
    given.policy->xi = -0.0;
    batch_accepts();
}

static void bad_bounds_are_refused(operation op) {
    const double bounds[][2] = {{0.6, 0.4},         {0.5 + DBL_EPSILON, 0.5}, {0, 0},
                                {-DBL_TRUE_MIN, 1}, {0, 1 + DBL_EPSILON},     {NAN, 1},
                                {0, NAN},           {-INFINITY, INFINITY}};
    for (size_t i = 0; i < COUNT(bounds); i++) {
        start(op);
        given.call.min_prob = bounds[i][0];
        given.call.max_prob = bounds[i][1];
        both_forms_refuse(SOFTMAX_BAD_BOUNDS);
    }
}

static void bad_policy_stride_is_refused(operation op) {
    start(op);
    given.batch.policy_stride = 2;
    batch_refuses(SOFTMAX_BAD_POLICY_STRIDE);
    given.batch.policy_stride = SIZE_MAX;
    batch_refuses(SOFTMAX_BAD_POLICY_STRIDE);
}

static void strides_that_overflow_are_refused(operation op) {
    const ptrdiff_t most = PTRDIFF_MAX / (in_f32 ? 4 : 8); /* elements within reach */
    const softmax_strides strides[] = {
        {PTRDIFF_MAX, 1},     {1, PTRDIFF_MAX},      {PTRDIFF_MIN, 1},
        {1, PTRDIFF_MIN},     {most / 2 + 1, 1},     {1, -most / 3 - 1},
        {most / 3, most / 4}, {most / 3, -most / 4}, /* only the two together reach too far */
    };
    for (size_t i = 0; i < COUNT(strides); i++) {
        start(op);
        given.batch.in = strides[i];
        batch_refuses(SOFTMAX_BAD_STRIDES);
        if (gives(op, EACH)) {
            start(op);
            given.batch.out = strides[i];
            batch_refuses(SOFTMAX_BAD_STRIDES);
        }
    }
}

static void too_many_rows_are_refused(operation op) {
    const size_t counts[] = {SIZE_MAX, SIZE_MAX / COLS + 2, PTRDIFF_MAX / 4};
    for (size_t i = 0; i < COUNT(counts); i++) {
        start(op);
        given.batch.rows = counts[i];
        batch_refuses(SOFTMAX_BAD_STRIDES);
    }
    /* One repeated row is in reach, but its results are not. */
    given.batch.rows = SIZE_MAX / 2;
    given.batch.in = (softmax_strides){0, 1};
    batch_refuses(SOFTMAX_BAD_STRIDES);
    /* Here one value a row is in reach, but not one for each option, nor a policy for each row. */
    given.batch.rows = PTRDIFF_MAX / 12;
    if (gives(op, EACH) || gives(op, IDS)) {
        batch_refuses(SOFTMAX_BAD_STRIDES);
    }
    given.batch.policy_stride = 1;
    if (takes(op, POLICY)) {
        batch_refuses(SOFTMAX_BAD_STRIDES);
    }
}

static bool elements_collide(softmax_strides s, ptrdiff_t rows, ptrdiff_t cols) {
    for (ptrdiff_t a = 0; a < rows * cols; a++) {
        for (ptrdiff_t b = 0; b < a; b++) {
            if (a / cols * s.row + a % cols * s.col == b / cols * s.row + b % cols * s.col) {
                return true;
            }
        }
    }
    return false;
}

/* Every small shape and pair of strides, against a search for two results in one place. */
static void output_is_refused_just_when_it_overlaps(operation op) {
    for (int shape = 0; shape < ROWS * COLS; shape++) {
        for (int pair = 0; pair < 11 * 11; pair++) {
            softmax_strides out = {pair / 11 - 5, pair % 11 - 5};
            ptrdiff_t rows = shape / COLS + 1, cols = shape % COLS + 1;
            start(op);
            given.batch = (softmax_batch){(size_t)rows, (size_t)cols, .out = out};
            given.call.out[EACH] = given.out[EACH] + ROOM / 2;
            given.call.out[EACH_Y] = given.out[EACH_Y] + ROOM / 2;
            if (gives(op, EACH) && (out.row || out.col) && elements_collide(out, rows, cols)) {
                batch_refuses(SOFTMAX_OVERLAP);
            } else {
                batch_accepts();
            }
        }
    }
}

static void in_place_needs_the_same_strides(operation op) {
    for (result r = EACH; r <= EACH_Y; r++) {
        for (int on_y = 0; on_y <= takes(op, SECOND); on_y++) {
            start(op);
            given.call.out[r] = on_y ? given.y : given.x;
            given.batch.out = (softmax_strides){1, ROWS};
            if (gives(op, r)) {
                batch_refuses(SOFTMAX_OVERLAP);
            }
            given.batch.out = (softmax_strides){COLS, 1}; /* packed, spelt out */
            batch_accepts();
        }
    }
}

static void one_array_for_two_results_is_refused(void) {
    start(KL);
    given.call.out[EACH_Y] = given.call.out[EACH];
    both_forms_refuse(SOFTMAX_OVERLAP);
}

static void no_rows_succeed_whatever_else_is_passed(operation op) {
    start(op);
    given.batch.rows = 0;
    expect_nothing_done(false, SOFTMAX_OK);
    given.batch = (softmax_batch){.in = {PTRDIFF_MAX, 1}, .out = {1, 1}, .policy_stride = 7};
    given.policy->beta = NAN;
    given.call =
        (call){op, in_f32, .policy = takes(op, BETA) ? given.policy : NULL, .batch = &given.batch};
    expect_nothing_done(false, SOFTMAX_OK);
}

const test argument_tests[] = {
    FOR_EACH(null_data_is_refused),
    FOR_EACH_TAKING(POLICY, null_policy_is_refused),
    FOR_EACH_TAKING(SECOND, null_second_input_is_refused),
    FOR_EACH_TAKING(CUT, bad_cut_is_refused),
    FOR_EACH_TAKING(ACTION, null_actions_are_refused),
    FOR_EACH_TAKING(RNG, null_generator_is_refused),
    FOR_EACH(executor_without_a_callback_is_refused),
    FOR_EACH(bad_length_is_refused),
    FOR_EACH_TAKING(POLICY | BETA, bad_beta_is_refused),
    FOR_EACH_TAKING(POLICY, bad_xi_is_refused),
    FOR_EACH_TAKING(BOUNDS, bad_bounds_are_refused),
    FOR_EACH_TAKING(POLICY, bad_policy_stride_is_refused),
    FOR_EACH(strides_that_overflow_are_refused),
    FOR_EACH(too_many_rows_are_refused),
    FOR_EACH(output_is_refused_just_when_it_overlaps),
    FOR_EACH(in_place_needs_the_same_strides),
    ONCE(one_array_for_two_results_is_refused),
    FOR_EACH(no_rows_succeed_whatever_else_is_passed),
    {0},
};
