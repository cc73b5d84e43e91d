/* act, evaluate and backward. */
#include "example.h"

static void masked_option_gives_the_entropy_no_nan(void) {
    const double slope = 0.19661193324148185;
    EXPECT(EVALUATE, .beta = 1, .entropy_weight = 1, .x = LIST(0, 1, -INFINITY),
           .value = LIST(-1.3132616875182228), .nats = LIST(0.5822031088882179),
           .each = LIST(slope, -slope, 0));
    EXPECT(ACT, .beta = 1, .u = 0.26, .x = LIST(0, 1, -INFINITY), .index = LIST(0),
           .value = LIST(-1.3132616875182228), .nats = LIST(0.5822031088882179));
}

static void entropy_includes_the_noise(void) {
    EXPECT(EVALUATE, .beta = 2, .xi = 0.1, .action = 3, .log_prob_weight = -0.5,
           .entropy_weight = 0.25, .x = LIST(0, 1, -INFINITY, -3),
           .value = LIST(-3.393253562486102), .nats = LIST(0.5478765425688061),
           .each = LIST(0.08452492142655281, -0.07701234253013697, 0, -0.007512578896415837));
}

static void entropy_near_certainty_keeps_its_digits(void) {
    const double rest = 8.75651076269652e-27;
    EXPECT(EVALUATE, .beta = 1, .log_prob_weight = 1, .x = LIST(0, -60), .value = LIST(-rest),
           .nats = LIST(5.341471565244877e-25), .each = LIST(rest, -rest));
}

static void masked_action_keeps_the_gradient_of_the_entropy(void) {
    const double slope = 0.19661193324148185;
    EXPECT(EVALUATE, .beta = 1, .action = 2, .log_prob_weight = 5, .entropy_weight = 1,
           .x = LIST(0, 1, -INFINITY), .value = LIST(-INFINITY), .nats = LIST(0.5822031088882179),
           .each = LIST(slope, -slope, 0));
}

static void huge_beta_leaves_the_entropy_of_the_ties(void) {
    EXPECT(EVALUATE, .beta = 1e308, .action = 1, .x = LIST(2, -2, 2, -INFINITY),
           .value = LIST(-INFINITY), .nats = LIST(0.6931471805599453), .each = LIST(0));
}

static void act_draws_what_choice_draws_and_evaluate_gives_its_bits(void) {
    dice d = 33;
    for (int trial = 0; trial < 400; trial++) {
        problem p =
            (trial % 2 ? hard : ordinary)(ACT, 9, any_length(&d) * (trial % 50 ? 1 : 40), &d);
        /* Half the uniforms lie on a boundary, where only the same rounding gives the same action.
         */
        answer probs = run_as(IRREDUCIBLE_NOISE, p, (form){0});
        for (size_t i = 0; i < p.rows; i += 2) {
            p.u[i] = 0;
            for (size_t j = 0; j <= (size_t)p.action[i]; j++) {
                p.u[i] = fmin(1, p.u[i] + probs.out[EACH][i * p.cols + j]);
            }
        }
        answer acted = run(&p, (form){0}), chosen = run_as(CHOICE, p, (form){0});
        check_agreement(&p, &acted, &chosen, INDEX);
        for (size_t i = 0; i < p.rows; i++) {
            p.action[i] = (int32_t)acted.out[INDEX][i];
        }
        answer evaluated = run_as(EVALUATE, p, (form){.omitted = trial % 4 < 2 ? 1U << EACH : 0});
        check_agreement(&p, &acted, &evaluated, VALUE);
        check_agreement(&p, &acted, &evaluated, NATS);
        check_same(&p, (form){.omitted = 1U << VALUE | 1U << NATS}, &acted);
        free_answer(&probs);
        free_answer(&acted);
        free_answer(&chosen);
        free_answer(&evaluated);
        free_problem(&p);
    }
}

static softmax_status without_log_prob_weights(const call *c) {
    call changed = *c;
    changed.log_prob_weight = NULL;
    return invoke(&changed);
}

static softmax_status without_entropy_weights(const call *c) {
    call changed = *c;
    changed.entropy_weight = NULL;
    return invoke(&changed);
}

static void null_weights_stand_for_zeros(void) {
    dice d = 34;
    for (int trial = 0; trial < 40; trial++) {
        problem p = ordinary(EVALUATE, 19, any_length(&d), &d);
        for (size_t i = 0; i < p.rows; i++) {
            (trial % 2 ? p.log_prob_weight : p.entropy_weight)[i] = 0;
        }
        check(&p, (form){.via = trial % 2 ? without_log_prob_weights : without_entropy_weights});
        free_problem(&p);
    }
}

static void zero_probability_ignores_its_upstream_gradient(void) {
    EXPECT(BACKWARD, .beta = 2, .x = LIST(0.25, 0, 0.75), .y = LIST(1, INFINITY, -3),
           .each = LIST(1.5, 0, -1.5));
    EXPECT(BACKWARD, .beta = 2, .x = LIST(0.25, 0.75, -0.0), .y = LIST(1, -3, NAN), .n = 70,
           .each = LIST(1.5, -1.5, 0));
    EXPECT(BACKWARD, .beta = 1e308, .x = LIST(0, 0), .y = LIST(NAN, 1), .each = LIST(0));
}

static void upstream_difference_would_overflow(void) {
    const double huge = in_f32 ? 0x1.8p127 : 0x1.8p1023;
    EXPECT(BACKWARD, .beta = 1, .x = LIST(0.25, 0.75), .y = LIST(huge, -huge),
           .each = LIST(0.375 * huge, -0.375 * huge));
    /* Weights need not be probabilities, and then their product with the difference overflows. */
    EXPECT(BACKWARD, .beta = 0x1p-6, .x = LIST(8), .y = LIST(huge / 8),
           .each = LIST(-7 * (huge / 64)));
}

const test training_tests[] = {
    ONCE(masked_option_gives_the_entropy_no_nan),
    ONCE(entropy_includes_the_noise),
    ONCE(entropy_near_certainty_keeps_its_digits),
    ONCE(masked_action_keeps_the_gradient_of_the_entropy),
    ONCE(huge_beta_leaves_the_entropy_of_the_ties),
    ONCE(act_draws_what_choice_draws_and_evaluate_gives_its_bits),
    ONCE(null_weights_stand_for_zeros),
    ONCE(zero_probability_ignores_its_upstream_gradient),
    ONCE(upstream_difference_would_overflow),
    {0},
};
