/* top and top_choice on rows with known results. */
#include "example.h"

/* top lists `ids`, and top_choice draws the first and the last of them at the ends of u. */
static void check_survivors(example e) {
    double first = INFINITY, last = 0;
    for (size_t i = 0; i < e.ids.count; i++) {
        first = fmin(first, e.ids.values[i]);
        last = fmax(last, e.ids.values[i]);
    }
    e.index = (list)LIST((double)e.ids.count);
    check_example(&e);
    for (int u = 0; u <= 1; u++) {
        EXPECT(TOP_CHOICE, e.beta, e.xi, .u = u, .cut = e.cut, .x = e.x, .n = e.n,
               .index = LIST(u ? last : first));
    }
}

#define EXPECT_SURVIVORS(...) check_survivors((example){TOP, __VA_ARGS__})

static void tie_at_top_k_keeps_exactly_k(void) {
    EXPECT_SURVIVORS(.beta = 1, .cut.top_k = 1, .x = LIST(3, 3, 2), .ids = LIST(0),
                     .listed = LIST(-0.8619948040582511));
    EXPECT_SURVIVORS(.beta = 1, .cut.top_k = 3, .x = LIST(1, 5, 1, 1, 4), .ids = LIST(1, 4, 0),
                     .listed = LIST(-0.35264528624925057, -1.3526452862492506, -4.352645286249251));
    EXPECT_SURVIVORS(.beta = 1, .cut.top_k = 2, .x = LIST(-1, -0.0, -0.0, 0), .n = 700,
                     .ids = LIST(1, 2));
}

static void top_k_reaches_into_a_long_run_of_zeros(void) {
    EXPECT_SURVIVORS(.beta = 1, .cut.top_k = 3, .x = LIST(-1, 1, 0), .n = 5000,
                     .ids = LIST(1, 2, 3));
}

static void share_that_equals_top_p_is_enough(void) {
    EXPECT_SURVIVORS(.beta = 0, .cut.top_p = 0.5, .x = LIST(1, 3, 2, 0), .ids = LIST(1, 2));
    EXPECT_SURVIVORS(.beta = 1, .cut.top_p = 0.5, .x = LIST(7), .n = 4, .ids = LIST(0, 1),
                     .listed = LIST(-1.3862943611198906));
}

static void option_that_crosses_top_p_is_kept(void) {
    EXPECT_SURVIVORS(.beta = 1, .cut.top_p = 0.7, .x = LIST(0, 2, 1), .ids = LIST(1, 2),
                     .listed = LIST(-0.4076059644443803, -1.4076059644443804));
}

static void top_p_is_measured_after_top_k_and_before_min_p(void) {
    const list x = LIST(2, 1, 0.5, 0.4, 0.3);
    EXPECT_SURVIVORS(.beta = 1, .cut = {2, 0.7, 0, 0}, .x = x, .ids = LIST(0),
                     .listed = LIST(in_f32 ? -0.6808669091099695 : -0.6808669073985036));
    EXPECT_SURVIVORS(.beta = 1, .cut = {0, 0.7, 0.3, 0}, .x = x, .ids = LIST(0, 1));
}

static void cut_is_measured_at_beta_or_before_it(void) {
    const list x = LIST(2, 0, -2), log_probs = LIST(-0.4076059644443803, -1.4076059644443804);
    EXPECT_SURVIVORS(.beta = 0.5, .cut.min_p = 0.2, .x = x, .ids = LIST(0, 1), .listed = log_probs);
    EXPECT_SURVIVORS(.beta = 0.5, .cut = {0, 1, 0.2, 1}, .x = x, .ids = LIST(0),
                     .listed = log_probs);
    EXPECT_SURVIVORS(.beta = -0.5, .cut = {2, 1, 0, 1}, .x = x, .ids = LIST(0, 1));
}

static void top_k_stops_at_masked_options(void) {
    EXPECT_SURVIVORS(.beta = 1, .cut.top_k = 3, .x = LIST(-INFINITY, 1, -INFINITY, 2),
                     .ids = LIST(3, 1), .listed = LIST(-0.3132616875182228, -1.3132616875182228));
}

static void greedy_choice_on_negative_scores(void) {
    EXPECT_SURVIVORS(.beta = 1, .cut.top_k = 1, .x = LIST(-103, -101, -102), .ids = LIST(1),
                     .listed = LIST(-0.4076059644443803));
}

static void leader_always_survives(void) {
    EXPECT_SURVIVORS(.beta = 1, .cut.top_p = 1e-300, .x = LIST(0.1, 0.3, 0.2), .ids = LIST(1),
                     .listed = LIST(in_f32 ? -1.0019428421233187 : -1.001942848229244));
    EXPECT_SURVIVORS(.beta = 3.7, .cut.min_p = 1, .x = LIST(0.1, 0.3, 0.2, 0.3), .ids = LIST(1, 3));
}

static void negative_beta_ranks_upwards(void) {
    EXPECT_SURVIVORS(.beta = -1, .cut.top_k = 2, .x = LIST(1, -INFINITY, -4, 0), .ids = LIST(2, 3),
                     .listed = LIST(-0.02474489013882265, -4.024744890138822));
}

static void zero_beta_still_ranks_by_score(void) {
    const list x = LIST(1, 3, -INFINITY, 2, 0);
    EXPECT_SURVIVORS(.beta = 0, .cut.top_p = 0.6, .x = x, .ids = LIST(1, 3, 0));
    EXPECT_SURVIVORS(.beta = -0.0, .cut = {2, 1, 1, 0}, .x = x, .ids = LIST(1, 3));
}

static void noise_is_shared_by_the_survivors_alone(void) {
    const list x = LIST(-3000, 0, -2000, -1000);
    EXPECT_SURVIVORS(.beta = 1, .xi = 0.5, .cut.top_k = 3, .x = x, .ids = LIST(1, 3, 2),
                     .listed = LIST(-0.4700036292457356, -2.0794415416798357));
    EXPECT_SURVIVORS(.beta = 1, .xi = 1, .cut.top_p = 0.9, .x = x, .ids = LIST(1));
    EXPECT(TOP_CHOICE, .beta = 1, .xi = 0.5, .cut.top_k = 2, .u = 0.749, .x = x, .index = LIST(1));
    EXPECT(TOP_CHOICE, .beta = 1, .xi = 0.5, .cut.top_k = 2, .u = 0.751, .x = x, .index = LIST(3));
}

static void nan_far_from_the_leaders_is_found(operation op) {
    problem p = new_problem(op, in_f32, 1, 503);
    p.cut.top_k = 2;
    p.x[0] = 9;
    p.x[1] = 8;
    p.x[502] = NAN;
    *p.u = 0.5;
    assert_int_equal(status_of(&p), SOFTMAX_BAD_SCORE);
    check_every_path(&p);
    free_problem(&p);
}

const test cut_tests[] = {
    ONCE(tie_at_top_k_keeps_exactly_k),
    ONCE(top_k_reaches_into_a_long_run_of_zeros),
    ONCE(share_that_equals_top_p_is_enough),
    ONCE(option_that_crosses_top_p_is_kept),
    ONCE(top_p_is_measured_after_top_k_and_before_min_p),
    ONCE(cut_is_measured_at_beta_or_before_it),
    ONCE(top_k_stops_at_masked_options),
    ONCE(greedy_choice_on_negative_scores),
    ONCE(leader_always_survives),
    ONCE(negative_beta_ranks_upwards),
    ONCE(zero_beta_still_ranks_by_score),
    ONCE(noise_is_shared_by_the_survivors_alone),
    FOR_EACH_TAKING(CUT, nan_far_from_the_leaders_is_found),
    {0},
};
