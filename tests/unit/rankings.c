/* top and top_choice against a full sort and against each other, on rows that are hard to rank. */
#include "check.h"

#include <stdlib.h>

typedef enum profile {
    BELL,
    FLAT,
    NEARLY_FLAT,
    RISING,
    FALLING,
    FEW_VALUES,
    COMB,
    MOSTLY_MASKED,
    PROFILES
} profile;

static double score_in(profile shape, size_t j, size_t cols, dice *d) {
    double along = (double)j / (double)cols;
    switch (shape) {
    case BELL:
        return 6 * (uniform(d) + uniform(d) + uniform(d)) - 9;
    case FLAT:
        return 0.3;
    case NEARLY_FLAT: /* neighbouring numbers, which only their last bits tell apart */
        return 1 + epsilon() * (double)below(d, 1000);
    case RISING:
        return 8 * along - 4;
    case FALLING:
        return 4 - 8 * along;
    case FEW_VALUES:
        return (double)below(d, 5) - 2;
    case COMB: /* all the leaders share a lane */
        return uniform(d) + (j % 128 == 5 ? 9 : 0);
    case MOSTLY_MASKED:
        return j == cols / 2 || one_in(d, 50) ? uniform(d) : -INFINITY;
    case PROFILES:
        break;
    }
    abort();
}

static problem profiled(profile shape, size_t rows, size_t cols, dice *d) {
    problem p = ordinary(TOP, rows, cols, d);
    for (size_t k = 0; k < rows * cols; k++) {
        p.x[k] = score_in(shape, k % cols, cols, d);
    }
    return p;
}

/* top's log_probs are the bits of the uncut row's. */
static void check_listed(const problem *p, const answer *listing) {
    answer uncut = run_as(LOG_PROBS, *p, (form){0});
    for (size_t i = 0; i < p->rows; i++) {
        answer row = answer_row(listing, p, i);
        for (size_t j = 0, length = length_of(p, &row, IDS); j < length; j++) {
            double want = uncut.out[EACH][i * p->cols + (size_t)row.out[IDS][j]];
            if (!same_bits(row.out[LISTED][j], want)) {
                problem failed = rows_of(p, i, 1);
                print_call(&failed, (form){0});
                fail_msg("log_probs[%zu] is %a, and %a uncut", j, row.out[LISTED][j], want);
            }
        }
    }
    free_answer(&uncut);
}

/* top_choice is a right choice from just the options that top lists, however a boundary fell. */
static void check_drawn(const problem *p, const answer *listing) {
    problem drawing = *p, rest = new_problem(CHOICE, in_f32, 1, p->cols);
    drawing.op = TOP_CHOICE;
    answer drawn = run(&drawing, (form){0});
    check_same(&drawing, (form){.in = COLUMN_MAJOR}, &drawn);
    for (size_t i = 0; i < p->rows; i++) {
        problem row = rows_of(&drawing, i, 1);
        answer listed = answer_row(listing, p, i), got = answer_row(&drawn, p, i);
        copy_row(&row, 0, &rest);
        for (size_t j = 0; j < p->cols; j++) {
            rest.x[j] = -INFINITY;
        }
        for (size_t j = 0, length = length_of(p, &listed, IDS); j < length; j++) {
            size_t id = (size_t)listed.out[IDS][j];
            rest.x[id] = row.x[id];
        }
        truth t = truth_of(&rest);
        check_miss(&row, (form){0}, INDEX, worst_miss(&rest, &t, &got, INDEX));
        free_truth(&t);
    }
    free_answer(&drawn);
    free_problem(&rest);
}

static void check_both_operations(const problem *p) {
    answer listing = checked(p, (form){0});
    check_same(p, (form){.in = COLUMN_MAJOR, .omitted = 1U << LISTED}, &listing);
    check_listed(p, &listing);
    check_drawn(p, &listing);
    free_answer(&listing);
}

static void cuts_agree_on_hard_rows(void) {
    dice d = 37;
    for (int trial = 0; trial < 400; trial++) {
        problem p = hard(TOP, 5, any_length(&d), &d);
        check_both_operations(&p);
        free_problem(&p);
    }
}

static void cuts_agree_on_every_profile(void) {
    dice d = 38;
    for (size_t trial = 0; trial < 60 * PROFILES; trial++) {
        size_t cols = any_length(&d) * (trial % 3 ? 1 : 23);
        problem p = profiled((profile)(trial % PROFILES), 3, cols, &d);
        p.u[1] = 1;
        check_both_operations(&p);
        free_problem(&p);
    }
}

/* Whatever scratch holds the leaders, some top_k just fills it. */
static void every_top_k_is_met(void) {
    dice d = 39;
    for (size_t k = 1; k <= 2100; k += k < 70 || k % 64 == 63 || k % 64 == 0 ? 1 : 63 - k % 64) {
        problem p = profiled((profile)below(&d, PROFILES), 1, 2 * k + below(&d, 3000), &d);
        p.cut = (softmax_cut){.top_k = k, .top_p = one_in(&d, 3) ? 0.99 : 1};
        check_both_operations(&p);
        free_problem(&p);
    }
}

static void cuts_hold_on_a_whole_vocabulary(void) {
    static const softmax_cut cuts[] = {
        {0, 0.9, 0, 0}, {40, 0.95, 0.05, 0}, {0, 1, 0.05, 1}, {150000, 0.9999, 1e-9, 0}};
    dice d = 40;
    for (profile shape = 0; shape < PROFILES; shape++) {
        problem p = profiled(shape, 1, 152000, &d);
        for (size_t c = shape % 2; c < COUNT(cuts); c += 2) {
            p.cut = cuts[c];
            *p.policy = (softmax_policy){one_in(&d, 4) ? -1 : 1.25, one_in(&d, 4) ? 0.2 : 0};
            *p.u = uniform(&d);
            check_both_operations(&p);
        }
        free_problem(&p);
    }
}

/* The limit at which the option of this rank just survives. */
static long double boundary_at(const problem *p, size_t place, bool of_top_p) {
    problem uncut = *p;
    uncut.op = TOP_CHOICE;
    truth t = truth_of(&uncut);
    long double share = 0;
    for (size_t i = place + 1; i-- > 0;) {
        share += chance_of(&t, t.ranked[i]);
    }
    long double ratio = chance_of(&t, t.ranked[place]) / chance_of(&t, *t.ranked);
    free_truth(&t);
    return of_top_p ? share : ratio;
}

/* Within the accuracy bound of a boundary both operations lean the same way, and just beyond it
 * they are right. With much noise every survivor shows in the draws. */
static void limits_near_a_boundary_fall_one_way(void) {
    static const double distances[] = {-3 * PROBABILITY_ULP, -1, 0, 1, 3 * PROBABILITY_ULP};
    dice d = 41;
    for (size_t trial = 0; trial < 120; trial++) {
        problem p =
            profiled(trial % 3 ? BELL : FEW_VALUES, 4, any_length(&d) * (trial % 5 ? 1 : 9), &d);
        p.per_row = false;
        *p.policy = (softmax_policy){trial % 7 ? 1 : 3.7, 0};
        repeat_first_row(&p);
        bool of_top_p = trial % 2;
        long double boundary = boundary_at(&p, below(&d, p.cols), of_top_p);
        p.policy->xi = 0.9;
        for (size_t i = 0; i < COUNT(distances); i++) {
            double limit = fmin(1, (double)(boundary * (1 + distances[i] * epsilon())));
            p.cut = (softmax_cut){.top_p = of_top_p ? limit : 1, .min_p = of_top_p ? 0 : limit};
            for (size_t row = 0; row < p.rows; row++) {
                p.u[row] = uniform(&d);
            }
            check_both_operations(&p);
        }
        free_problem(&p);
    }
}

/* A few options of a long row lie just either side of min_p, as closely as their offset allows. */
static void min_p_is_exact_at_any_offset(void) {
    static const double limits[] = {1, 0.999, 0.5, 0.3, 0.05, 0x1p-10, 1e-20},
                        betas[] = {1, -1, 0.37};
    dice d = 42;
    for (size_t trial = 0; trial < 60 * COUNT(limits); trial++) {
        problem p = new_problem(TOP, in_f32, 1, trial % 4 ? 400 : 20);
        p.cut.min_p = limits[trial % COUNT(limits)];
        double beta = p.policy->beta = PICK(&d, betas);
        double offset = one_in(&d, 3) ? 0 : between_powers(&d, -4, 0) / epsilon() / 16;
        double spread = between_powers(&d, -12, 0);
        for (size_t j = 0; j < p.cols; j++) {
            double depth = j % 19 == 1 ? -log(p.cut.min_p) + spread * (2 * uniform(&d) - 1) : 200;
            p.x[j] = offset - (j ? fmax(depth, 0) : 0) / beta;
        }
        *p.u = uniform(&d);
        check_both_operations(&p);
        free_problem(&p);
    }
}

const test ranking_tests[] = {
    ONCE(cuts_agree_on_hard_rows),
    ONCE(cuts_agree_on_every_profile),
    ONCE(every_top_k_is_met),
    ONCE(cuts_hold_on_a_whole_vocabulary),
    ONCE(limits_near_a_boundary_fall_one_way),
    ONCE(min_p_is_exact_at_any_offset),
    {0},
};
