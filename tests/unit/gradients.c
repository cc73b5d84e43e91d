/* Likelihoods and their gradients. */
#include "example.h"

static void dominant_action_keeps_its_digits(void) {
    const double rest = 1.0806392777072785e-30;
    EXPECT(LOG_LIKELIHOOD, .beta = 1, .x = LIST(0, -69), .value = LIST(-rest),
           .d_beta = LIST(7.456411016180222e-29), .d_xi = LIST(-0.5), .each = LIST(rest, -rest));
}

static void masked_option_has_no_gradient(void) {
    const double slope = 0.49908926194593095;
    EXPECT(LOG_LIKELIHOOD, .beta = 1, .xi = 0.2, .x = LIST(0, 1, -INFINITY),
           .value = LIST(-1.1546966087777937), .d_beta = LIST(-slope),
           .d_xi = LIST(0.7331628704670774), .each = LIST(slope, -slope, 0));
}

static void masked_action_is_impossible(void) {
    EXPECT(LOG_LIKELIHOOD, .beta = -1, .xi = 0.2, .action = 2, .x = LIST(0, 1, -INFINITY),
           .value = LIST(-INFINITY), .d_beta = LIST(0), .d_xi = LIST(0), .each = LIST(0));
}

static void gradient_that_overflows_is_infinite(void) {
    EXPECT(LOG_LIKELIHOOD, .beta = 1, .action = 1, .x = LIST(0, -800), .value = LIST(-800),
           .d_beta = LIST(-800), .d_xi = LIST(INFINITY), .each = LIST(-1, 1));
}

static void gradients_hold_at_zero_beta(void) {
    EXPECT(LOG_LIKELIHOOD, .beta = 0, .xi = 0.5, .x = LIST(3, 1),
           .value = LIST(-0.6931471805599453), .d_beta = LIST(0.5), .d_xi = LIST(0),
           .each = LIST(0));
}

static void gradients_hold_when_all_is_noise(void) {
    EXPECT(LOG_LIKELIHOOD, .beta = 1, .xi = 1, .x = LIST(0, -900),
           .value = LIST(-0.6931471805599453), .d_beta = LIST(0), .d_xi = LIST(-1),
           .each = LIST(0));
}

static void missed_trial_ignores_its_scores(operation op) {
    EXPECT(op, .beta = 1, .max_prob = 1, .action = -1, .x = LIST(NAN, INFINITY, 1),
           .value = LIST(0), .each = LIST(0));
    EXPECT(op, .beta = 1, .max_prob = 1, .action = INT32_MIN, .x = LIST(-INFINITY), .n = 70,
           .value = LIST(0), .each = LIST(0));
}

static void any_gradient_may_be_left_out(operation op) {
    static const size_t lengths[] = {1, 2, 5, 16, 33, 100};
    dice d = 5;
    for (unsigned omitted = 0; omitted < 1U << RESULTS; omitted++) {
        bool gradients_only = true;
        for (result r = 0; r < RESULTS; r++) {
            gradients_only &= !(omitted >> r & 1) || is_gradient(op, r);
        }
        for (size_t l = 0; gradients_only && l < COUNT(lengths); l++) {
            problem p = hard(op, 19, lengths[l], &d);
            spoil_row(&p, 3, &d);
            spoil_row(&p, 17, &d);
            answer got = checked(&p, (form){.omitted = omitted});
            check_same(&p, (form){ROW_FORM, .omitted = omitted}, &got);
            check_same(&p, (form){.in = COLUMN_MAJOR, .omitted = omitted}, &got);
            free_answer(&got);
            free_problem(&p);
        }
    }
}

/* Differences are taken in double whatever the precision under test. */
static void check_slope(problem p, double *argument, double gradient) {
    const double step = 1e-6, middle = *argument;
    double values[2];
    p.f32 = false;
    for (int side = 0; side < 2; side++) {
        *argument = middle + (side ? step : -step);
        answer a = run(&p, (form){.omitted = ~(1U << VALUE)});
        values[side] = *a.out[VALUE];
        free_answer(&a);
    }
    *argument = middle;
    double slope = (values[1] - values[0]) / (2 * step);
    if (!(fabs(slope - gradient) <= (in_f32 ? 1e-5 : 1e-7) * (1 + fabs(slope)))) {
        fail_msg("with %zu options the gradient is %.9g and the slope %.9g", p.cols, gradient,
                 slope);
    }
}

static void gradients_match_finite_differences(operation op) {
    dice d = 6;
    for (size_t cols = 2; cols < 40; cols++) {
        problem p = ordinary(op, 1, cols, &d);
        p.policy->xi += 0.01;
        p.min_prob *= 5;
        p.x[((size_t)*p.action + 1) % cols] = cols % 3 ? 0 : -INFINITY;
        answer got = run(&p, (form){0});
        for (size_t j = 0; j < cols; j++) {
            check_slope(p, &p.x[j], got.out[EACH][j]);
        }
        if (op == LOG_LIKELIHOOD) {
            check_slope(p, &p.policy->beta, *got.out[D_BETA]);
            check_slope(p, &p.policy->xi, *got.out[D_XI]);
        }
        free_answer(&got);
        free_problem(&p);
    }
}

const test gradient_tests[] = {
    ONCE(dominant_action_keeps_its_digits),
    ONCE(masked_option_has_no_gradient),
    ONCE(masked_action_is_impossible),
    ONCE(gradient_that_overflows_is_infinite),
    ONCE(gradients_hold_at_zero_beta),
    ONCE(gradients_hold_when_all_is_noise),
    FOR_EACH_TAKING(ACTION, missed_trial_ignores_its_scores),
    FOR_EACH_TAKING(ACTION, any_gradient_may_be_left_out),
    FOR_EACH_TAKING(ACTION, gradients_match_finite_differences),
    {0},
};
