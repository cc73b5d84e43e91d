/* log_probs and logsumexp on rows with known results. */
#include "example.h"

static void dominant_option_keeps_its_digits(void) {
    EXPECT(LOG_PROBS, .beta = 1, .x = LIST(0, -69), .each = LIST(-1.0806392777072785e-30, -69));
    EXPECT(LOG_PROBS, .beta = 1, .xi = 1e-12, .x = LIST(0, -30),
           .each = LIST(-5.935762296884756e-13, -28.15261074818495));
    EXPECT(LOGSUMEXP, .beta = 1, .x = LIST(0, -69), .value = LIST(1.0806392777072785e-30));
}

static void subnormal_share_counts_beside_a_tiny_peak(void) {
    problem p = new_problem(LOGSUMEXP, in_f32, 60, 2);
    double least = in_f32 ? FLT_MIN : DBL_MIN;
    for (size_t i = 0; i < p.rows; i++) {
        p.x[2 * i] = 2048 * least;
        p.x[2 * i + 1] = log(least) + 20 - (double)i / 2;
    }
    check(&p, (form){0});
    free_problem(&p);
}

static void large_common_offset_cancels(void) {
    EXPECT(LOG_PROBS, .beta = 1, .x = LIST(1e8, 1e8), .each = LIST(-0.6931471805599453));
}

static void term_that_underflows_has_a_logarithm(void) {
    EXPECT(LOG_PROBS, .beta = 1, .x = LIST(3, -INFINITY, -2000), .each = LIST(0, -INFINITY, -2003));
}

static void noise_that_underflows_has_a_logarithm(void) {
    EXPECT(LOG_PROBS, .beta = 1, .xi = DBL_TRUE_MIN, .x = LIST(0, -2000, -INFINITY),
           .each = LIST(0, -1075 * 0.6931471805599453, -INFINITY));
}

static void only_option_is_certain(void) {
    EXPECT(LOG_PROBS, .beta = -3, .xi = 0.3, .x = LIST(-INFINITY, 5), .each = LIST(-INFINITY, 0));
}

static void logsumexp_of_nothing_succeeds(void) {
    for (int beta = -1; beta <= 1; beta++) {
        EXPECT(LOGSUMEXP, .beta = beta, .x = LIST(-INFINITY, -INFINITY), .value = LIST(-INFINITY));
    }
}

static void logsumexp_at_zero_beta_counts_the_options(void) {
    EXPECT(LOGSUMEXP, .beta = 0, .x = LIST(FLT_MAX, -INFINITY, -4),
           .value = LIST(0.6931471805599453));
}

static void logarithm_that_overflows_is_infinite(void) {
    EXPECT(LOGSUMEXP, .beta = 1e308, .x = LIST(2, 1), .value = LIST(INFINITY));
    EXPECT(LOGSUMEXP, .beta = -1e308, .x = LIST(2, 3), .value = LIST(-INFINITY));
    EXPECT(LOG_PROBS, .beta = 1e308, .x = LIST(2, -2), .each = LIST(0, -INFINITY));
}

const test logarithm_tests[] = {
    ONCE(dominant_option_keeps_its_digits),      ONCE(subnormal_share_counts_beside_a_tiny_peak),
    ONCE(large_common_offset_cancels),           ONCE(term_that_underflows_has_a_logarithm),
    ONCE(noise_that_underflows_has_a_logarithm), ONCE(only_option_is_certain),
    ONCE(logsumexp_of_nothing_succeeds),         ONCE(logsumexp_at_zero_beta_counts_the_options),
    ONCE(logarithm_that_overflows_is_infinite),  {0},
};
