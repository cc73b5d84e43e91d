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
    EXPECT(op, .beta = 1, .max_prob = 1, .action = -1, .entropy_weight = NAN,
           .x = LIST(NAN, INFINITY, 1), .value = LIST(0), .each = LIST(0));
    EXPECT(op, .beta = 1, .max_prob = 1, .action = INT32_MIN, .x = LIST(-INFINITY), .n = 70,
           .value = LIST(0), .each = LIST(0));
}

/* The function whose gradient the operation gives. For backward that is the upstream gradient times
 * the policy, so here its x holds the scores. */
static double objective(problem p) {
    p.f32 = false; /* whatever the precision under test */
    answer a = run_as(p.op == BACKWARD ? COMPUTE : p.op, p, (form){0});
    double value = a.out[VALUE] ? *a.out[VALUE] : 0;
    if (p.op == EVALUATE) {
        value = *p.log_prob_weight * value + *p.entropy_weight * *a.out[NATS];
    }
    for (size_t j = 0; p.op == BACKWARD && j < p.cols; j++) {
        value += p.y[j] * a.out[EACH][j];
    }
    free_answer(&a);
    return value;
}

static void check_slope(problem p, double *argument, double gradient) {
    const double step = 1e-6, middle = *argument;
    double values[2];
    for (int side = 0; side < 2; side++) {
        *argument = middle + (side ? step : -step);
        values[side] = objective(p);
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
        answer policy = run_as(COMPUTE, p, (form){0});
        problem given = p;
        given.x = op == BACKWARD ? policy.out[EACH] : p.x;
        answer got = run(&given, (form){0});
        free_answer(&policy);
        for (size_t j = 0; j < cols; j++) {
            check_slope(p, &p.x[j], got.out[EACH][j]);
            if (gives(op, EACH_Y)) {
                check_slope(p, &p.y[j], got.out[EACH_Y][j]);
            }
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
    FOR_EACH_TAKING(ACTION | SECOND, gradients_match_finite_differences),
    {0},
};
