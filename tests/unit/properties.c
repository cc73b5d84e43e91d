/* What must hold for any input, tried on seeded ones. */
#include "backends.h"
#include "bounds.h"
#include "check.h"

#include <string.h>

static void hard_rows_are_within_the_bounds(operation op) {
    dice d = 14;
    for (int trial = 0; trial < 300; trial++) {
        problem p = hard(op, 5, any_length(&d), &d);
        check_every_path(&p);
        free_problem(&p);
    }
}

static void sums_keep_their_small_terms(operation op) {
    static const size_t lengths[] = {8, 16, 17, 31, 32, 33, 64, 65, 128, 256, 1000, 4097, 70001};
    dice d = 19;
    for (size_t l = 0; l < COUNT(lengths); l++) {
        problem p = new_problem(op, in_f32,
                                lengths[l] < 1000   ? 17
                                : lengths[l] < 5000 ? 4
                                                    : 1,
                                lengths[l]);
        fill_lossy(&p, &d);
        check_every_path(&p);
        free_problem(&p);
    }
}

static void any_bit_pattern_is_right_or_refused(operation op) {
    dice d = 16;
    for (int trial = 0; trial < 150; trial++) {
        problem p = hard(op, 9, 1 + any_length(&d) / 4, &d);
        p.per_row = takes(op, POLICY);
        for (size_t k = 0; k < p.rows * p.cols; k++) {
            double x = any_bits(&d, in_f32);
            p.x[k] = takes(op, WEIGHTS) && k / p.cols > 0 ? fabs(x) : x;
            p.y[k] = any_bits(&d, in_f32);
        }
        for (size_t i = 0; i < p.rows; i++) {
            double beta = any_bits(&d, false);
            p.policy[i].beta = p.per_row || isfinite(beta) ? beta : 1;
            p.policy[i].xi = i % 2 ? any_bits(&d, false) : p.policy[i].xi;
            p.log_prob_weight[i] = i % 3 ? any_bits(&d, in_f32) : p.log_prob_weight[i];
            p.entropy_weight[i] = i < 5 ? any_bits(&d, in_f32) : p.entropy_weight[i];
            p.u[i] = i % 3 ? p.u[i] : any_bits(&d, false);
            p.action[i] = i % 4 ? p.action[i] : (int32_t)(uint32_t)below(&d, UINT32_MAX);
        }
        answer got = checked(&p, (form){0});
        check_same(&p, (form){.in = COLUMN_MAJOR}, &got);
        free_answer(&got);
        free_problem(&p);
    }
}

static void probabilities_sum_to_one(void) {
    static const operation ops[] = {COMPUTE, IRREDUCIBLE_NOISE, CATEGORICAL};
    dice d = 17;
    for (size_t trial = 0; trial < 900; trial++) {
        problem p = hard(ops[trial % COUNT(ops)], 1, any_length(&d), &d);
        answer got = run(&p, (form){0});
        long double sum = 0;
        for (size_t j = 0; j < p.cols; j++) {
            assert_true(got.out[EACH][j] >= 0 && got.out[EACH][j] <= 1);
            sum += got.out[EACH][j];
        }
        assert_true(fabsl(sum - 1) <= PROBABILITY_ULP * epsilon());
        free_answer(&got);
        free_problem(&p);
    }
}

/* Drops the first option from the answer, whose memory it changes and shares. */
static answer renumbered(const problem *p, const answer *a) {
    answer rest = *a;
    for (result r = 0; r < RESULTS; r++) {
        bool names_options = r == IDS || (r == INDEX && p->op != TOP);
        for (size_t j = 0; a->out[r] && names_options && j < width_of(p, r); j++) {
            a->out[r][j]--;
        }
        rest.out[r] = a->out[r] ? a->out[r] + is_per_option(r) : NULL;
    }
    return rest;
}

/* Both answers are held against the truth of the row without the option. */
static void masking_an_option_equals_removing_it(operation op) {
    dice d = 18;
    for (int trial = 0; trial < 100; trial++) {
        problem whole = hard(op, 1, any_length(&d) + 1, &d), rest = whole;
        whole.min_prob = rest.min_prob = 0;
        whole.x[0] = masked(&whole);
        whole.y[0] = -INFINITY;
        whole.x[1] = whole.x[1] == masked(&whole) || x_at(&whole, 1) == 0 ? 1 : whole.x[1];
        *whole.action += *whole.action == 0;
        rest.action = &(int32_t){*whole.action - 1};
        rest.x++;
        rest.y++;
        rest.cols--;
        answer got = checked(&whole, (form){0});
        truth t = truth_of(&rest);
        answer without = renumbered(&whole, &got);
        check_row(&rest, (form){0}, &t, &without);
        free_truth(&t);
        free_answer(&got);
        free_problem(&whole);
    }
}

static const char *other_fused_backend(const char *tested) {
    const char *other = NULL;
    for (size_t i = 0; i < backend_count(); i++) {
        const char *name = backend_name(i);
        other = strcmp(name, tested) != 0 && is_fused(name) && select_backend(name) ? name : other;
    }
    select_backend(tested);
    return other;
}

static void fused_backends_give_the_same_bits(operation op) {
    const char *tested = softmax_backend(), *other = other_fused_backend(tested);
    if (!is_fused(tested) || !other) {
        skip();
    }
    for (size_t number = 0; number < ASSORTED_PROBLEMS; number++) {
        problem p = assorted_problem(op, in_f32, number);
        select_backend(other);
        answer theirs = run(&p, (form){0});
        select_backend(tested);
        check_same(&p, (form){0}, &theirs);
        free_answer(&theirs);
        free_problem(&p);
    }
}

const test property_tests[] = {
    FOR_EACH(hard_rows_are_within_the_bounds),
    FOR_EACH(sums_keep_their_small_terms),
    FOR_EACH(any_bit_pattern_is_right_or_refused),
    ONCE(probabilities_sum_to_one),
    FOR_EACH(masking_an_option_equals_removing_it),
    FOR_EACH(fused_backends_give_the_same_bits),
    {0},
};
