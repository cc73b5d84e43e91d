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

static void print_call(const problem *p, form f) {
    (void)fprintf(stderr, "%s %s %s (", signatures[p->op].name, precision_name(p->f32),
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
        for (result r = 0; r < RESULTS; r++) {
            if (got.out[r]) {
                check_miss(&row, f, r, worst_miss(&row, &t, r, got.out[r] + i * width_of(p, r)));
            }
        }
        free_truth(&t);
    }
    check_conduct(p, f, &got, first_bad);
    return got;
}

void check(const problem *p, form f) {
    answer got = checked(p, f);
    free_answer(&got);
}

static bool same_bits(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

void check_same(const problem *p, form f, const answer *want) {
    answer got = run(p, f);
    for (result r = 0; r < RESULTS; r++) {
        size_t width = width_of(p, r);
        for (size_t k = 0; got.out[r] && k < p->rows * width; k++) {
            if (!same_bits(got.out[r][k], want->out[r][k])) {
                problem row = rows_of(p, k / width, 1);
                print_call(&row, f);
                fail_msg("row %zu of %zu: %s[%zu] is %a here and %a elsewhere", k / width, p->rows,
                         signatures[p->op].results[r].name, k % width, got.out[r][k],
                         want->out[r][k]);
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
    free_answer(&packed);
}

void run_in_reverse(void *context, void (*task)(void *, size_t), void *arg, size_t count) {
    *(size_t *)context += count;
    while (count > 0) {
        task(arg, --count);
    }
}
