/* The operations that draw: the rule at its boundaries, and the distribution. */
#include "example.h"

static void zero_weight_is_never_drawn(void) {
    const list tenths = LIST(0, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0);
    EXPECT(SAMPLE, .u = 0, .x = tenths, .index = LIST(1));
    EXPECT(SAMPLE, .u = 0.9999999999999999, .x = tenths, .index = LIST(10));
    EXPECT(SAMPLE, .u = 1, .x = tenths, .index = LIST(10));
}

static void weights_need_not_sum_to_one(void) {
    EXPECT(SAMPLE, .u = 0.25, .x = LIST(2, 6), .index = LIST(1));
    EXPECT(SAMPLE, .u = 0.25 - 0x1p-50, .x = LIST(2, 6), .index = LIST(0));
}

static void total_may_overflow_or_be_subnormal(void) {
    const double sizes[] = {in_f32 ? FLT_MAX : DBL_MAX, in_f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        EXPECT(SAMPLE, .u = 0.49, .x = LIST(sizes[i]), .n = 4, .index = LIST(1));
        EXPECT(SAMPLE, .u = 0.515, .x = LIST(sizes[i]), .n = 100, .index = LIST(51));
    }
}

static void ends_of_u_reach_the_smallest_weights(void) {
    double tiny = in_f32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    EXPECT(SAMPLE, .u = 0, .x = LIST(0, tiny, 1), .index = LIST(1));
    EXPECT(SAMPLE, .u = -0.0, .x = LIST(-0.0, 1, 1), .index = LIST(1));
    EXPECT(SAMPLE, .u = 1, .x = LIST(1, tiny, 0), .n = 300, .index = LIST(1));
    EXPECT(CHOICE, .beta = 1, .u = 1, .x = LIST(0, -60, -INFINITY), .index = LIST(1));
}

static void coarse_running_sum_would_lose_the_tail(void) {
    EXPECT(CHOICE, .beta = 1, .u = 0.99975, .x = LIST(0, -18), .n = 50000, .index = LIST(33572));
    EXPECT(SAMPLE, .u = 1 - 0x1p-16, .x = LIST(1, 0x1p-26), .n = 2049, .index = LIST(1024));
}

static void choice_applies_the_noise_once(void) {
    const list x = LIST(-1000, 0, -INFINITY);
    EXPECT(CHOICE, .beta = 1, .xi = 0.5, .u = 0.249, .x = x, .index = LIST(0));
    EXPECT(CHOICE, .beta = 1, .xi = 0.5, .u = 0.251, .x = x, .index = LIST(1));
    EXPECT(CHOICE, .beta = 1, .xi = 0.5, .u = 1, .x = x, .index = LIST(1));
}

/* With a power of two of equal options every boundary is exact, so `<` can be told from `<=` at
 * each level of the search. Options that are masked or cut lie between them. */
static void u_on_a_boundary_takes_the_next_option(operation op) {
    dice d = 1;
    for (size_t offered = 1; offered <= 4096; offered *= 2) {
        for (size_t spacing = 1; spacing <= 3; spacing += 2) {
            size_t cols = offered * spacing, rows = 34, want[34];
            problem p = new_problem(op, in_f32, rows, cols);
            for (size_t j = 0; j < cols; j++) {
                double left_out = takes(op, CUT) && j % 2 ? -0.5 : masked(&p);
                p.x[j] = j % spacing != spacing / 2 ? left_out : op == SAMPLE;
            }
            p.cut.top_k = offered;
            repeat_first_row(&p);
            for (size_t i = 0; i < rows; i++) {
                size_t boundary = i < 16 ? i * offered / 16 : below(&d, offered);
                bool just_under = i % 2 && boundary > 0;
                p.u[i] = (double)boundary / (double)offered - (just_under ? 0x1p-45 : 0);
                want[i] = (boundary - just_under) * spacing + spacing / 2;
            }
            answer got = run(&p, (form){.in = REPEATED});
            for (size_t i = 0; i < rows; i++) {
                assert_int_equal((long)got.out[INDEX][i], want[i]);
            }
            check_same(&p, (form){.calls = ROW_FORM}, &got);
            check_same(&p, (form){.in = COLUMN_MAJOR}, &got);
            free_answer(&got);
            free_problem(&p);
        }
    }
}

/* Rounding can carry u past the last boundary of a segment, onto the zeros behind it. */
static void draws_near_boundaries_are_possible_options(operation op) {
    static const size_t lengths[] = {3, 16, 33, 100, 257, 1025, 5000};
    dice d = 2;
    for (size_t l = 0; l < COUNT(lengths); l++) {
        problem p = ordinary(op, 24, lengths[l], &d);
        p.cut = (softmax_cut){.top_p = 1};
        for (size_t j = 1; j < p.cols; j++) {
            p.x[j] = j % 16 == 15 || j % 16 == 0 || below(&d, 3) ? masked(&p) : p.x[j];
        }
        repeat_first_row(&p);
        truth t = truth_of(&p);
        for (size_t i = 0; i < p.rows; i++) {
            long double boundary = 0;
            for (size_t j = 0; j < p.cols && j <= (i / 3 + 1) * (p.cols < 128 ? 1 + p.cols / 9
                                                                              : p.cols / 128 * 16);
                 j++) {
                boundary += chance_of(&t, j);
            }
            p.u[i] = fmin(1, (double)boundary + ((double)(i % 3) - 1) * 0x1p-53);
        }
        check_every_path(&p);
        free_truth(&t);
        free_problem(&p);
    }
}

static softmax_status with_built_in_generator(const call *c) {
    softmax_prng prng;
    softmax_prng_seed(&prng, c->batch->cols);
    call seeded = *c;
    seeded.rng = &(softmax_rng){softmax_prng_uniform, &prng};
    return invoke(&seeded);
}

static void draws_fit_their_distribution(operation op) {
    static const size_t lengths[] = {2, 7, 40};
    dice d = 3;
    for (size_t l = 0; l < COUNT(lengths); l++) {
        problem p = ordinary(op, 20000, lengths[l], &d);
        *p.policy = (softmax_policy){0.5, 0.2};
        p.cut = (softmax_cut){.top_p = 1};
        repeat_first_row(&p);
        answer got = run(&p, (form){.in = REPEATED, .via = with_built_in_generator});
        truth t = truth_of(&p);
        double chi_square = 0, freedom = (double)p.cols - 1;
        for (size_t j = 0; j < p.cols; j++) {
            double expected = (double)(chance_of(&t, j) * p.rows), seen = 0;
            for (size_t i = 0; i < p.rows; i++) {
                seen += got.out[INDEX][i] == (double)j;
            }
            chi_square += (seen - expected) * (seen - expected) / expected;
        }
        /* Laurent and Massart's bound on the tail, for a chance under exp(-9). */
        assert_true(chi_square < freedom + 6 * sqrt(freedom) + 18);
        free_truth(&t);
        free_answer(&got);
        free_problem(&p);
    }
}

const test draw_tests[] = {
    ONCE(zero_weight_is_never_drawn),
    ONCE(weights_need_not_sum_to_one),
    ONCE(total_may_overflow_or_be_subnormal),
    ONCE(ends_of_u_reach_the_smallest_weights),
    ONCE(coarse_running_sum_would_lose_the_tail),
    ONCE(choice_applies_the_noise_once),
    FOR_EACH_TAKING(RNG, u_on_a_boundary_takes_the_next_option),
    FOR_EACH_TAKING(RNG, draws_near_boundaries_are_possible_options),
    FOR_EACH_TAKING(RNG, draws_fit_their_distribution),
    {0},
};
