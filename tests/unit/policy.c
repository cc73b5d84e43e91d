/* compute and irreducible_noise on rows with known results. */
#include "example.h"

static void documented_policy(void) {
    EXPECT(COMPUTE, .beta = 5, .x = LIST(0.1, 0, 0.2),
           .each = LIST(0.3071958857184984, 0.18632372322584756, 0.506480391055654));
}

static void documented_noise(void) {
    EXPECT(IRREDUCIBLE_NOISE, .beta = 1.5, .xi = 0.1, .x = LIST(0.4, 0.9),
           .each = LIST(0.3387391707421463, 0.6612608292578537));
}

static void either_side_of_the_threshold(void) {
    const double edge = SOFTMAX_SHIFT_THRESHOLD;
    const list half_apart = LIST(0.37754066879814546, 0.6224593312018546);
    const list one_apart = LIST(0.7310585786300049, 0.2689414213699951);
    EXPECT(COMPUTE, .beta = 1, .x = LIST(edge - 0.5, edge), .each = half_apart);
    EXPECT(COMPUTE, .beta = 1, .x = LIST(edge, edge + 0.5), .each = half_apart);
    EXPECT(COMPUTE, .beta = 1, .x = LIST(-edge, -edge - 1), .each = one_apart);
    EXPECT(COMPUTE, .beta = 1, .x = LIST(-edge - 1, -edge - 2), .each = one_apart);
    EXPECT(COMPUTE, .beta = 1, .x = LIST(800, 710, 0), .each = LIST(1, 8.194012623990515e-40, 0));
}

/* Just past the threshold, a term that still counts can be over twice as far from 0 as the peak. */
static void gaps_to_a_shift_are_exact(void) {
    dice d = 32;
    problem p = new_problem(COMPUTE, in_f32, 400, 2);
    p.policy->beta = (SOFTMAX_SHIFT_THRESHOLD + 0.1) / 1023.9;
    for (size_t i = 0; i < p.rows; i++) {
        p.x[2 * i] = (i % 2 ? -1 : 1) * (1023.9 + 0.1 * uniform(&d));
        p.x[2 * i + 1] = p.x[2 * i] - (i % 4 < 2 ? 1024 + uniform(&d) : 1024 * uniform(&d));
    }
    check(&p, (form){0});
    free_problem(&p);
}

/* Whatever the order of summation: offers each option in turn a term of just under half an ULP of
 * the peak's, and keeps it if the peak's probability is still 1. */
static void sum_loses_few_terms(void) {
    dice d = 33;
    for (int trial = 0; trial < 40; trial++) {
        problem p = new_problem(COMPUTE, in_f32, 1, trial % 4 ? 250 : 45);
        size_t peak = p.cols / 3 + below(&d, p.cols / 3);
        double large = 0.002 * (1 + uniform(&d)), small = log(epsilon() / 2) - large;
        for (size_t j = 0; j < p.cols; j++) {
            p.x[j] = j == peak ? large : -INFINITY;
        }
        for (size_t j = 0; j < p.cols; j++) {
            p.x[j] = j == peak ? large : small;
            answer got = checked(&p, (form){0});
            p.x[j] = j == peak || got.out[EACH][peak] == 1 ? p.x[j] : -INFINITY;
            free_answer(&got);
        }
        free_problem(&p);
    }
}

static void sum_would_overflow_inside_the_threshold(void) {
    EXPECT(COMPUTE, .beta = 1, .x = LIST(700), .n = 17725, .each = LIST(1.0 / 17725));
    EXPECT(COMPUTE, .beta = 1, .x = LIST(88), .n = 17725, .each = LIST(1.0 / 17725));
}

static void terms_would_underflow_inside_the_threshold(void) {
    EXPECT(COMPUTE, .beta = 1, .x = LIST(-700, -740, -746),
           .each = LIST(1, 4.248354255291589e-18, 1.0530617357553812e-20));
    EXPECT(COMPUTE, .beta = 1, .x = LIST(-100, -750), .each = LIST(1, 5.111951948651156e-283));
}

static void terms_would_leave_the_range_of_float(void) {
    EXPECT(COMPUTE, .beta = 10, .x = LIST(9, 8),
           .each = LIST(0.9999546021312976, 4.5397868702434395e-05));
    EXPECT(COMPUTE, .beta = 1, .x = LIST(-104, -105),
           .each = LIST(0.7310585786300049, 0.2689414213699951));
}

static void huge_beta_gives_the_limit_with_ties_shared(void) {
    EXPECT(COMPUTE, .beta = 1e308, .x = LIST(2, 1, 2), .each = LIST(0.5, 0, 0.5));
    EXPECT(COMPUTE, .beta = -DBL_MAX, .x = LIST(2, 1, 2), .each = LIST(0, 1, 0));
    EXPECT(COMPUTE, .beta = 1e308, .x = LIST(0, -FLT_TRUE_MIN, -0.0), .each = LIST(0.5, 0, 0.5));
}

/* The exponential's power must not wrap round, nor its polynomial hide the overflow. */
static void huge_score_takes_everything(void) {
    problem p = new_problem(COMPUTE, in_f32, 5000, 2);
    for (size_t i = 0; i < p.rows; i++) {
        p.x[2 * i] = pow(2, 6 + 54 * (double)i / (double)p.rows);
    }
    check(&p, (form){.calls = ROW_FORM});
    free_problem(&p);
}

/* Unshifted, the exponential loses accuracy and then fails, somewhere past the threshold. */
static void common_offset_of_every_size(void) {
    problem p = new_problem(COMPUTE, in_f32, 3000, 2);
    p.policy->beta = 3.7;
    for (size_t i = 0; i < p.rows; i++) {
        p.x[2 * i] = (i % 2 ? -1 : 1) * pow(2, 5 + 45 * (double)i / (double)p.rows);
        p.x[2 * i + 1] = p.x[2 * i] - 1 - (double)(i % 7) / 8;
    }
    check_every_path(&p);
    free_problem(&p);
}

/* The policy's share is under the smallest normal number, and still shows beside the noise. */
static void underflowing_share_adds_to_tiny_noise(void) {
    problem p = new_problem(IRREDUCIBLE_NOISE, in_f32, 3000, 2);
    p.policy->xi = 4096 * (in_f32 ? FLT_MIN : DBL_MIN);
    for (size_t i = 0; i < p.rows; i++) {
        p.x[2 * i] = -(double)i / 8;
        p.x[2 * i + 1] = p.x[2 * i] + log(in_f32 ? FLT_MIN : DBL_MIN) - (double)(i % 5);
    }
    check_every_path(&p);
    free_problem(&p);
}

/* Each small term is just under half an ULP of the first, and lies where an interleaved sum and its
 * final fold would add it to the first alone, and lose it. */
static void sum_keeps_terms_that_meet_the_largest_alone(void) {
    for (size_t spacing = 4; spacing <= 64; spacing *= 2) {
        problem p = new_problem(COMPUTE, in_f32, 1, 32 * spacing);
        for (size_t j = 1; j < p.cols; j++) {
            bool meets_alone = j % spacing == 0 || (j < spacing && (j & (j - 1)) == 0);
            p.x[j] = meets_alone ? log(0.99 * epsilon() / 2) : -INFINITY;
        }
        check_every_path(&p);
        free_problem(&p);
    }
}

static void zero_beta_is_uniform(void) {
    EXPECT(COMPUTE, .beta = 0, .x = LIST(FLT_MAX, 0, -FLT_MAX, 1), .each = LIST(0.25));
    EXPECT(COMPUTE, .beta = -0.0, .x = LIST(3, -INFINITY, 1), .each = LIST(0.5, 0, 0.5));
}

static void gap_to_the_maximum_would_overflow(void) {
    double far = in_f32 ? 0x1p127 : 1e308, beta = in_f32 ? 0x1p-127 : 1e-308;
    EXPECT(COMPUTE, .beta = beta, .x = LIST(far, -far),
           .each = LIST(0.8807970779778824, 0.11920292202211757));
}

static void beta_is_beyond_the_range_of_float(void) {
    EXPECT(COMPUTE, .beta = 0x1p149, .x = LIST(0x1p-149, 0),
           .each = LIST(0.7310585786300049, 0.2689414213699951));
}

static void beta_times_x_would_round(void) {
    const list probs = LIST(0.024127021417669196, 0.9758729785823308);
    double far = in_f32 ? 1e7 : 1e15;
    EXPECT(COMPUTE, .beta = 3.7, .x = LIST(100, 101), .each = probs);
    EXPECT(COMPUTE, .beta = 3.7, .x = LIST(far, far + 1), .each = probs);
}

static void sum_would_drift_on_a_long_row(void) {
    EXPECT(COMPUTE, .beta = 1, .x = LIST(0, -17), .n = 1000000,
           .each = LIST(0.9602464353819375, 3.975360437166686e-08));
}

static void masked_option_gets_no_noise_whatever_the_sign_of_beta(void) {
    const list x = LIST(0, 1, -INFINITY);
    const double less = 0.3382589949589966, more = 0.6617410050410034;
    EXPECT(IRREDUCIBLE_NOISE, .beta = 1, .xi = 0.3, .x = x, .each = LIST(less, more, 0));
    EXPECT(IRREDUCIBLE_NOISE, .beta = 0, .xi = 0.3, .x = x, .each = LIST(0.5, 0.5, 0));
    EXPECT(IRREDUCIBLE_NOISE, .beta = -1, .xi = 0.3, .x = x, .each = LIST(more, less, 0));
}

static void option_that_underflows_is_still_on_offer(void) {
    EXPECT(IRREDUCIBLE_NOISE, .beta = 1e308, .xi = 0.5, .x = LIST(1, -FLT_MAX, -INFINITY),
           .each = LIST(0.75, 0.25, 0));
}

static void all_noise_is_uniform(void) {
    EXPECT(IRREDUCIBLE_NOISE, .beta = 9, .xi = 1, .x = LIST(1, 2, 3, 4), .each = LIST(0.25));
}

static void compute_does_not_apply_xi(void) {
    EXPECT(COMPUTE, .beta = 1, .xi = 0.9, .x = LIST(1, 0),
           .each = LIST(0.7310585786300049, 0.2689414213699951));
}

const test policy_tests[] = {
    ONCE(documented_policy),
    ONCE(documented_noise),
    ONCE(either_side_of_the_threshold),
    ONCE(gaps_to_a_shift_are_exact),
    ONCE(sum_loses_few_terms),
    ONCE(sum_would_overflow_inside_the_threshold),
    ONCE(terms_would_underflow_inside_the_threshold),
    ONCE(terms_would_leave_the_range_of_float),
    ONCE(huge_beta_gives_the_limit_with_ties_shared),
    ONCE(huge_score_takes_everything),
    ONCE(common_offset_of_every_size),
    ONCE(underflowing_share_adds_to_tiny_noise),
    ONCE(sum_keeps_terms_that_meet_the_largest_alone),
    ONCE(zero_beta_is_uniform),
    ONCE(gap_to_the_maximum_would_overflow),
    ONCE(beta_is_beyond_the_range_of_float),
    ONCE(beta_times_x_would_round),
    ONCE(sum_would_drift_on_a_long_row),
    ONCE(masked_option_gets_no_noise_whatever_the_sign_of_beta),
    ONCE(option_that_underflows_is_still_on_offer),
    ONCE(all_noise_is_uniform),
    ONCE(compute_does_not_apply_xi),
    {0},
};
