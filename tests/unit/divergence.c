/* kl. */
#include "example.h"

#include <string.h>

static void option_masked_in_x_adds_nothing(void) {
    const double slope = 0.3932238664829637;
    EXPECT(KL, .beta = 1, .x = LIST(0, 1, -INFINITY), .y = LIST(1, 0, 0),
           .value = LIST(0.7003001836738381), .each = LIST(-slope, slope, 0),
           .each_y = LIST(0.307175463395834, -0.5191170210129195, 0.21194155761708544));
}

static void option_masked_in_y_alone_is_infinitely_far(void) {
    const double scores[] = {1, -2000}, betas[] = {1, 0, -1};
    for (size_t i = 0; i < COUNT(scores) * COUNT(betas); i++) {
        EXPECT(KL, .beta = betas[i / 2], .x = LIST(0, scores[i % 2]), .y = LIST(0, -INFINITY),
               .value = LIST(INFINITY), .each = LIST(0), .each_y = LIST(0));
    }
}

static void probability_that_underflows_in_y_is_finitely_far(void) {
    EXPECT(KL, .beta = 1, .x = LIST(-INFINITY, 0), .y = LIST(0, -2000), .value = LIST(2000),
           .each = LIST(0), .each_y = LIST(1, -1));
}

/* beta times a gap of y is far out of range, and the option's share of x may bring it back. */
static void steep_beta_and_distant_scores_keep_their_size(void) {
    const int range = in_f32 ? FLT_MAX_EXP : DBL_MAX_EXP;
    dice d = 43;
    for (int trial = 0; trial < 300; trial++) {
        problem p = new_problem(KL, in_f32, 1, trial % 4 ? 3 : 40);
        double beta = p.policy->beta =
            (trial % 2 ? 1 : -1) * between_powers(&d, 60, trial % 3 ? 140 : 1023);
        for (size_t j = 1; j < p.cols; j++) {
            p.x[j] = trial % 5 ? -0.6 * range * uniform(&d) / beta : 0;
            p.y[j] = copysign(between_powers(&d, range - 80, range - 1), -beta);
        }
        check_every_path(&p);
        free_problem(&p);
    }
}

/* Neighbouring scores of y are far apart under this beta, though not out of range. */
static void steep_beta_and_near_scores_keep_their_size(void) {
    dice d = 44;
    for (size_t cols = 2; cols <= 40; cols += 38) {
        problem p = new_problem(KL, in_f32, 5, cols);
        double beta = p.policy->beta = in_f32 ? 0x1p95 : 0x1p130;
        for (size_t k = 0; k < p.rows * cols; k++) {
            p.x[k] = k % cols ? -(40 + 20 * uniform(&d)) / beta : 0;
            p.y[k] = 2 - epsilon() * (double)below(&d, 4);
        }
        check_every_path(&p);
        free_problem(&p);
    }
}

/* The slope by x is a normal number, though a share times a gap of y is far under the range. */
static void steep_beta_lifts_a_slope_out_of_underflow(void) {
    const double x[] = {-0x1.4bf598ae9638dp-1016, -0x1.3741f2afa4f68p-1015,
                        -0x1.4bf598ae9638dp-1016, -0x1.4b3a5fef1425p-1019};
    const double y[] = {0x1.b3a05869b56e2p-666, -0x1.a2e0cad64887dp-446, -0x1.53158e53c7653p+203,
                        0x1.6be47a1053b72p-745};
    problem p = new_problem(KL, false, 1, COUNT(x));
    p.policy->beta = DBL_MAX;
    memcpy(p.x, x, sizeof x);
    memcpy(p.y, y, sizeof y);
    check_every_path(&p);
    free_problem(&p);
}

static softmax_status with_one_array_for_both(const call *c) {
    call changed = *c;
    changed.y = c->x;
    return invoke(&changed);
}

static void check_exactly_zero(problem *p) {
    memcpy(p->y, p->x, p->rows * p->cols * sizeof *p->x);
    answer got = checked(p, (form){0});
    for (size_t i = 0; i < p->rows; i++) {
        assert_true(got.out[VALUE][i] == 0);
    }
    check_same(p, (form){.via = with_one_array_for_both}, &got);
    check_same(p, (form){ROW_FORM, .omitted = 1U << EACH | 1U << EACH_Y}, &got);
    free_answer(&got);
    free_problem(p);
}

static void equal_rows_are_exactly_zero_apart(void) {
    problem written = new_problem(KL, in_f32, 1, 4);
    written.policy->beta = 1.7;
    memcpy(written.x, (const double[]){0.3, -INFINITY, 700, 699}, 4 * sizeof(double));
    check_exactly_zero(&written);
    dice d = 35;
    for (int trial = 0; trial < 200; trial++) {
        problem p = (trial % 2 ? hard : ordinary)(KL, 5, any_length(&d), &d);
        check_exactly_zero(&p);
    }
}

/* The rows differ by a constant or by a few ULP, so rounding decides the sign of the sum. */
static void divergence_is_never_negative(void) {
    dice d = 36;
    for (int trial = 0; trial < 200; trial++) {
        problem p = ordinary(KL, 17, any_length(&d), &d);
        double shift = trial % 2 ? uniform(&d) : 0;
        for (size_t k = 0; k < p.rows * p.cols; k++) {
            p.y[k] = p.x[k] * (1 + epsilon() * (double)below(&d, 4)) + shift;
        }
        answer got = checked(&p, (form){0});
        for (size_t i = 0; i < p.rows; i++) {
            assert_false(signbit(got.out[VALUE][i]));
        }
        free_answer(&got);
        free_problem(&p);
    }
}

const test divergence_tests[] = {
    ONCE(option_masked_in_x_adds_nothing),
    ONCE(option_masked_in_y_alone_is_infinitely_far),
    ONCE(probability_that_underflows_in_y_is_finitely_far),
    ONCE(steep_beta_and_distant_scores_keep_their_size),
    ONCE(steep_beta_and_near_scores_keep_their_size),
    ONCE(steep_beta_lifts_a_slope_out_of_underflow),
    ONCE(equal_rows_are_exactly_zero_apart),
    ONCE(divergence_is_never_negative),
    {0},
};
