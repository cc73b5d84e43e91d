/* categorical and categorical_log_prob on rows with known results. */
#include "example.h"

static void clamp_lifts_a_rare_class(void) {
    EXPECT(CATEGORICAL, .min_prob = 1e-4, .max_prob = 1, .x = LIST(0, -12, 1),
           .each = LIST(0.26891452987257153, 9.999016621017663e-05, 0.7309854799612183));
}

static void clamp_ends_outside_its_bounds(void) {
    EXPECT(CATEGORICAL, .min_prob = 0.01, .max_prob = 0.5, .x = LIST(20, 0), .n = 100,
           .each = LIST(0.33557046979865773, 0.006711409395973154));
}

static void clamp_lifts_a_masked_class(void) {
    EXPECT(CATEGORICAL, .min_prob = 0.1, .max_prob = 1, .x = LIST(1, -INFINITY, 0),
           .each = LIST(0.6645987078454589, 0.09090909090909091, 0.2444922012454501));
    EXPECT(CATEGORICAL_LOG_PROB, .min_prob = 0.5, .max_prob = 1, .action = 1,
           .x = LIST(1, -INFINITY), .value = LIST(-1.0986122886681098), .each = LIST(0));
}

/* Both of its sums have one large term, beside which the small ones round alike. */
static void errors_of_two_sums_stay_in_bounds(void) {
    dice d = 34;
    for (int trial = 0; trial < 40; trial++) {
        problem p = new_problem(CATEGORICAL, in_f32, 200, 49 + below(&d, 50));
        p.max_prob = trial % 2 ? 0.5 + 0.05 * uniform(&d) : 1 - 0.02 * uniform(&d);
        for (size_t i = 0; i < p.rows; i++) {
            double peak = 10 * uniform(&d), rest = peak + log(epsilon()) + 3 * uniform(&d) - 2;
            for (size_t j = 0; j < p.cols; j++) {
                p.x[i * p.cols + j] = j == i % p.cols ? peak : rest;
            }
        }
        check(&p, (form){0});
        free_problem(&p);
    }
}

static void equal_bounds_are_uniform(void) {
    const double bounds[] = {1, 0.3, 1e-30, 1e-300, DBL_TRUE_MIN};
    for (size_t i = 0; i < COUNT(bounds); i++) {
        EXPECT(CATEGORICAL, .min_prob = bounds[i], .max_prob = bounds[i],
               .x = LIST(5, -INFINITY, -900, 1), .each = LIST(0.25));
    }
}

static void clamped_total_would_overflow(void) {
    EXPECT(CATEGORICAL, .min_prob = 0.1, .max_prob = 1, .x = LIST(in_f32 ? 45 : 345), .n = 1000,
           .each = LIST(0.001));
}

static void tiny_bounds_see_probabilities_that_underflow(void) {
    /* exp(-750) is 1.9016849634750064e-326, a 260th of the smallest double. */
    EXPECT(CATEGORICAL, .max_prob = DBL_TRUE_MIN, .x = LIST(0, -750, -INFINITY),
           .each = LIST(0.9961657051879013, 0.003834294812098746, 0));
}

static void logarithm_has_no_floor(void) {
    EXPECT(CATEGORICAL_LOG_PROB, .max_prob = 1, .action = 1, .x = LIST(0, -50, 1),
           .value = LIST(-51.31326168751822),
           .each = LIST(-0.2689414213699951, 1, -0.7310585786300049));
    EXPECT(CATEGORICAL_LOG_PROB, .max_prob = 1, .action = 1, .x = LIST(0, -1e6),
           .value = LIST(-1e6), .each = LIST(-1, 1));
}

static void dominant_class_keeps_its_digits(void) {
    EXPECT(CATEGORICAL_LOG_PROB, .max_prob = 1, .x = LIST(0, -69),
           .value = LIST(-1.0806392777072785e-30));
}

static void gradient_passes_through_the_renormalisation(void) {
    EXPECT(CATEGORICAL_LOG_PROB, .min_prob = 0.1, .max_prob = 1, .action = 1, .x = LIST(0, -3, 1),
           .value = LIST(-2.385810833788802),
           .each = LIST(-0.003226520318169112, 0.011997111868202105, -0.008770591550032994));
}

static void gradient_passes_at_a_bound_and_not_beyond(void) {
    const struct {
        double min_prob, max_prob, own_gradient;
    } cases[] = {
        {0.25, 1, 0.75}, {0, 0.25, 0.75}, {0.25, 0.25, 0.75}, {0.2501, 1, 0}, {0, 0.2499, 0}};
    problem even = new_problem(CATEGORICAL_LOG_PROB, in_f32, 1, 4);
    for (size_t i = 0; i < COUNT(cases); i++) {
        even.min_prob = cases[i].min_prob;
        even.max_prob = cases[i].max_prob;
        answer got = checked(&even, (form){0});
        assert_true(fabs(got.out[EACH][0] - cases[i].own_gradient) < 1e-6);
        assert_true(fabs(got.out[EACH][3] + cases[i].own_gradient / 3) < 1e-6);
        free_answer(&got);
    }
    free_problem(&even);
}

static void impossible_class_has_no_gradient(void) {
    EXPECT(CATEGORICAL_LOG_PROB, .max_prob = 0.6, .action = 2, .x = LIST(0, 1, -INFINITY),
           .value = LIST(-INFINITY), .each = LIST(0));
}

const test categorical_tests[] = {
    ONCE(clamp_lifts_a_rare_class),
    ONCE(clamp_ends_outside_its_bounds),
    ONCE(clamp_lifts_a_masked_class),
    ONCE(errors_of_two_sums_stay_in_bounds),
    ONCE(equal_bounds_are_uniform),
    ONCE(clamped_total_would_overflow),
    ONCE(tiny_bounds_see_probabilities_that_underflow),
    ONCE(logarithm_has_no_floor),
    ONCE(dominant_class_keeps_its_digits),
    ONCE(gradient_passes_through_the_renormalisation),
    ONCE(gradient_passes_at_a_bound_and_not_beyond),
    ONCE(impossible_class_has_no_gradient),
    {0},
};
