#include "check.h"

problem ordinary(operation op, size_t rows, size_t cols, dice *d) {
    problem p = new_problem(op, in_f32, rows, cols);
    fill_ordinary(&p, d);
    return p;
}

problem hard(operation op, size_t rows, size_t cols, dice *d) {
    problem p = new_problem(op, in_f32, rows, cols);
    fill_hard(&p, d);
    return p;
}

size_t any_length(dice *d) { return 1 + below(d, (size_t)2 << below(d, 9)); }

void print_call(const problem *p, form f) {
    (void)fprintf(stderr, "%s %s %s (", operation_name(p->op), precision_name(p->f32),
                  softmax_backend());
    print_form(stderr, f);
    (void)fputs(")\n  ", stderr);
    print_row(stderr, p, 40);
    (void)fputs("\n", stderr);
}

static void check_conduct(const problem *p, form f, const answer *got, softmax_status status) {
    size_t draws = takes(p->op, RNG) ? p->rows : 0;
    if (got->status != status || got->draws != draws || got->trespassed) {
        problem row = *p;
        for (size_t i = 1; status && i < p->rows && !status_of(&row); i++) {
            row = rows_of(p, i, 1);
        }
        print_call(&row, f);
        fail_msg("%zu rows: status %d for %d, %zu draws for %zu%s", p->rows, got->status, status,
                 got->draws, draws, got->trespassed ? ", and a stray write" : "");
    }
}

void check_miss(const problem *row, form f, result r, miss m) {
    if (!(m.ulp <= signatures[row->op].results[r].bound)) {
        print_call(row, f);
        fail_msg("%s[%zu] is %a (%.9g), wanted %a (%.9Lg): %.3g ULP",
                 signatures[row->op].results[r].name, m.option, m.got, m.got, (double)m.want,
                 m.want, m.ulp);
    }
}

void check_row(const problem *row, form f, const truth *t, const answer *got) {
    for (result r = 0; r < RESULTS; r++) {
        if (got->out[r]) {
            check_miss(row, f, r, worst_miss(row, t, got, r));
        }
    }
}

answer checked(const problem *p, form f) {
    if (!REFERENCE_IS_USABLE) {
        skip();
    }
    answer got = run(p, f);
    softmax_status first_bad = SOFTMAX_OK;
    for (size_t i = 0; i < p->rows; i++) {
        problem row = rows_of(p, i, 1);
        truth t = truth_of(&row);
        first_bad = first_bad ? first_bad : t.status;
        t.flushed = f.flushed;
        answer of_row = answer_row(&got, p, i);
        check_row(&row, f, &t, &of_row);
        free_truth(&t);
    }
    check_conduct(p, f, &got, first_bad);
    return got;
}

void check(const problem *p, form f) {
    answer got = checked(p, f);
    free_answer(&got);
}

bool same_bits(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

void check_same(const problem *p, form f, const answer *want) {
    answer got = run(p, f);
    for (size_t i = 0; i < p->rows; i++) {
        answer here = answer_row(&got, p, i), there = answer_row(want, p, i);
        for (result r = 0; r < RESULTS; r++) {
            for (size_t j = 0, length = here.out[r] ? length_of(p, &here, r) : 0; j < length; j++) {
                if (!same_bits(here.out[r][j], there.out[r][j])) {
                    problem row = rows_of(p, i, 1);
                    print_call(&row, f);
                    fail_msg("row %zu of %zu: %s[%zu] is %a here and %a elsewhere", i, p->rows,
                             signatures[p->op].results[r].name, j, here.out[r][j], there.out[r][j]);
                }
            }
        }
    }
    check_conduct(p, f, &got, want->status);
    free_answer(&got);
}

void check_every_path(const problem *p) {
    answer packed = checked(p, (form){0});
    check_same(p, (form){ROW_FORM, .lower = true}, &packed);
    check_same(p, (form){.in = COLUMN_MAJOR, .out = COLUMN_MAJOR}, &packed);
    check_same(p, (form){.in = SCATTERED, .out = REVERSED, .lower = true}, &packed);
    if (gives(p->op, EACH)) {
        check_same(p, (form){.in_place = true, .lower = true}, &packed);
    }
    if (takes(p->op, SECOND)) {
        check_same(p, (form){.in_place = true, .crossed = true}, &packed);
    }
    free_answer(&packed);
}

void check_agreement(const problem *p, const answer *got, const answer *other, result r) {
    for (size_t i = 0; i < p->rows; i++) {
        if (!same_bits(got->out[r][i], other->out[r][i])) {
            problem row = rows_of(p, i, 1);
            print_call(&row, (form){0});
            fail_msg("%s is %a, and %a from the other operation", signatures[p->op].results[r].name,
                     got->out[r][i], other->out[r][i]);
        }
    }
}

answer run_as(operation op, problem p, form f) {
    p.op = op;
    return run(&p, f);
}

void try_many_calls(operation op, bool only_valid, void (*attempt)(problem *, form)) {
    static const size_t lengths[] = {1, 2, 3, 4, 8, 16, 17, 32, 33, 100, 300, 1100, 5000};
    static const form forms[] = {{.calls = ROW_FORM},
                                 {0},
                                 {.in = COLUMN_MAJOR, .out = COLUMN_MAJOR},
                                 {.in = SCATTERED, .out = REVERSED}};
    dice d = 22;
    for (size_t trial = 0; trial < 2 * COUNT(lengths) * COUNT(forms); trial++) {
        size_t cols = lengths[trial % COUNT(lengths)];
        problem p = (trial % 3 ? hard : ordinary)(op, cols <= 100 ? 17 : 3, cols, &d);
        if (!only_valid) {
            spoil_row(&p, 1, &d);
        } else if (takes(op, ACTION)) { /* a missed trial may hold anything */
            p.action[1] = -1;
            p.x[cols] = INFINITY;
            p.x[2 * cols - 1] = p.log_prob_weight[1] = p.entropy_weight[1] = NAN;
        }
        attempt(&p, forms[trial % COUNT(forms)]);
        free_problem(&p);
    }
}
