/* Lengths, row counts, layouts and alignments: right once, then the same bits everywhere. */
#include "check.h"

static void check_shape(operation op, size_t rows, size_t cols, dice *d) {
    for (int is_hard = 0; is_hard < 2; is_hard++) {
        problem p = (is_hard ? hard : ordinary)(op, rows, cols, d);
        check_every_path(&p);
        free_problem(&p);
    }
}

static void every_short_length(operation op) {
    dice d = 10;
    for (size_t cols = 1; cols <= 140; cols++) {
        check_shape(op, cols <= 50 ? 19 : 2, cols, &d);
    }
}

/* Enough rows to fill the lanes, at the lengths where a batch may stop putting a row in each. */
static void middling_lengths(operation op) {
    dice d = 28;
    for (size_t step = 48; step <= 512; step += step < 128 ? 16 : 64) {
        for (size_t cols = step; cols <= step + 1; cols++) {
            check_shape(op, 17 + cols % 2 * 16, cols, &d);
        }
    }
}

static void lengths_around_powers_of_two(operation op) {
    dice d = 11;
    for (size_t power = 256; power <= 4096; power *= power < 1024 ? 2 : 4) {
        for (size_t cols = power - 1; cols <= power + 1; cols++) {
            check_shape(op, power < 1024 ? 2 : 1, cols, &d);
        }
    }
}

static void row_counts_around_the_vector_widths(operation op) {
    static const size_t counts[] = {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 255, 256, 257};
    static const size_t lengths[] = {1, 2, 3, 4, 8, 35, 51};
    dice d = 12;
    for (size_t c = 0; c < COUNT(counts); c++) {
        for (size_t l = 0; l < COUNT(lengths); l++) {
            check_shape(op, counts[c], lengths[l], &d);
        }
    }
}

/* Column-major, these share vectors in another pattern for each count of rows. */
static void few_long_rows(operation op) {
    dice d = 29;
    for (size_t rows = 2; rows <= 17; rows++) {
        check_shape(op, rows, 64 + rows, &d);
        check_shape(op, rows, 129 - rows % 3, &d);
    }
}

/* Short rows are worked on in blocks, so one row's noise must not depend on where it falls. */
static void noise_in_one_row_of_many(operation op) {
    dice d = 30;
    for (size_t row = 0; row < 70; row += 3) {
        problem p = ordinary(op, 70, 3, &d);
        p.per_row = true;
        for (size_t i = 0; i < p.rows; i++) {
            p.policy[i] = (softmax_policy){1.5, (i == row) == (row % 2) ? 0.25 : 0};
        }
        check_every_path(&p);
        free_problem(&p);
    }
}

/* A long run of ordinary rows, and then the same with one unusual value among them. */
static void many_rows_under_one_policy(operation op) {
    dice d = 27;
    for (size_t cols = 2; cols <= 200; cols += cols < 34 ? 1 : cols < 48 ? 7 : 31) {
        problem p = ordinary(op, cols <= 4 ? 700 : cols <= 48 ? 103 : 35, cols, &d);
        p.per_row = false;
        p.policy->beta = fabs(p.policy->beta);
        check_every_path(&p);
        double *x = &p.x[below(&d, p.rows * cols)];
        *x = (const double[]){-INFINITY, 900, NAN}[cols % 3];
        check_every_path(&p);
        free_problem(&p);
    }
}

static const struct {
    size_t rows, cols;
} shapes[] = {{1, 1},   {1, 7},   {35, 1},  {35, 2},  {17, 3}, {32, 4},
              {19, 13}, {17, 32}, {18, 70}, {9, 150}, {2, 530}};

static void for_each_shape(operation op, void (*try_forms)(const problem *, const answer *)) {
    dice d = 13;
    for (size_t s = 0; s < 2 * COUNT(shapes); s++) {
        problem p = (s % 2 ? hard : ordinary)(op, shapes[s / 2].rows, shapes[s / 2].cols, &d);
        if (s % 2 && p.rows > 2) {
            spoil_row(&p, below(&d, p.rows), &d);
        }
        answer packed = checked(&p, (form){0});
        try_forms(&p, &packed);
        free_answer(&packed);
        free_problem(&p);
    }
}

static void try_layouts(const problem *p, const answer *packed) {
    check_same(p, (form){.calls = BATCHES_OF_ONE}, packed);
    check_same(p, (form){BATCHES_OF_ONE, SCATTERED, REVERSED, .lower = true}, packed);
    check_same(p, (form){ROW_FORM, .in_place = true}, packed);
    for (layout in = 0; in < LAYOUTS; in++) {
        check_same(p, (form){.in = in, .in_place = true, .lower = true}, packed);
        if (takes(p->op, SECOND)) {
            check_same(p, (form){.in = in, .in_place = true, .crossed = true}, packed);
        }
        for (layout out = 0; out < (gives(p->op, EACH) ? LAYOUTS : 1); out++) {
            check_same(p, (form){.in = in, .out = out}, packed);
        }
    }
}

static void try_alignments(const problem *p, const answer *packed) {
    for (size_t shift = 0; shift < 16; shift++) {
        layout l = shift % 4 == 3 ? COLUMN_MAJOR : PACKED;
        check_same(p, (form){.in = l, .out = l, .shift = shift}, packed);
        check_same(p, (form){.shift = shift, .lower = true}, packed);
    }
}

static void every_pair_of_layouts(operation op) { for_each_shape(op, try_layouts); }
static void every_alignment(operation op) { for_each_shape(op, try_alignments); }

/* With this many rows, a first few are split off to align the rest, and no term is kept. */
static void columns_that_are_aligned_alike(operation op) {
    static const size_t lengths[] = {3, 30, 70, 400};
    dice d = 31;
    for (size_t i = 0; i < COUNT(lengths); i++) {
        problem p = (i % 2 ? ordinary : hard)(op, lengths[i] < 400 ? 256 : 128, lengths[i], &d);
        answer packed = checked(&p, (form){0});
        for (size_t shift = 0; shift < 16; shift += 5) {
            check_same(&p, (form){.in = COLUMN_MAJOR, .out = COLUMN_MAJOR, .shift = shift},
                       &packed);
        }
        check_same(&p, (form){.in = COLUMN_MAJOR, .in_place = true, .shift = 3}, &packed);
        free_answer(&packed);
        free_problem(&p);
    }
}

/* Each row keeps its own policy, action and uniform. */
static void one_row_repeated(operation op) {
    dice d = 24;
    for (size_t s = 0; s < COUNT(shapes); s++) {
        problem p = hard(op, shapes[s].rows, shapes[s].cols, &d);
        for (size_t k = p.cols; k < p.rows * p.cols; k++) {
            p.x[k] = p.x[k - p.cols];
            p.y[k] = p.y[k - p.cols];
        }
        answer packed = checked(&p, (form){0});
        check_same(&p, (form){.in = REPEATED}, &packed);
        check_same(&p, (form){.in = REPEATED, .out = COLUMN_MAJOR, .lower = true}, &packed);
        free_answer(&packed);
        free_problem(&p);
    }
}

static void optional_results_may_be_left_out(operation op) {
    static const size_t lengths[] = {1, 2, 5, 16, 33, 100, 600};
    unsigned optional = 0;
    for (result r = 0; r < RESULTS; r++) {
        optional |= (unsigned)is_optional(op, r) << r;
    }
    dice d = 5;
    for (unsigned omitted = 0; omitted <= optional; omitted++) {
        for (size_t l = 0; !(omitted & ~optional) && l < COUNT(lengths); l++) {
            problem p = hard(op, 19, lengths[l], &d);
            spoil_row(&p, 3, &d);
            spoil_row(&p, 17, &d);
            answer got = checked(&p, (form){.omitted = omitted});
            check_same(&p, (form){ROW_FORM, .omitted = omitted}, &got);
            check_same(&p, (form){.in = COLUMN_MAJOR, .omitted = omitted}, &got);
            check_same(&p, (form){.in_place = true, .omitted = omitted}, &got);
            check_same(&p,
                       (form){.in_place = true, .crossed = takes(op, SECOND), .omitted = omitted},
                       &got);
            free_answer(&got);
            free_problem(&p);
        }
    }
}

/* One softmax_batch often serves several operations, some of which take no policy or no `out`. */
static softmax_status invoke_with_spare_fields_set(const call *c) {
    softmax_batch batch = *c->batch;
    batch.policy_stride |= !takes(c->op, POLICY);
    batch.out = c->out[EACH] || c->out[EACH_Y] ? batch.out : (softmax_strides){PTRDIFF_MAX, 0};
    call changed = *c;
    changed.batch = &batch;
    return invoke(&changed);
}

static void fields_that_do_not_apply_are_ignored(operation op) {
    dice d = 26;
    problem p = ordinary(op, 19, 5, &d);
    check(&p, (form){.omitted = is_optional(op, EACH) ? 1U << EACH | 1U << EACH_Y : 0,
                     .via = invoke_with_spare_fields_set});
    free_problem(&p);
}

const test shape_tests[] = {
    FOR_EACH(every_short_length),
    FOR_EACH(middling_lengths),
    FOR_EACH(lengths_around_powers_of_two),
    FOR_EACH(row_counts_around_the_vector_widths),
    FOR_EACH(few_long_rows),
    FOR_EACH_TAKING(POLICY, noise_in_one_row_of_many),
    FOR_EACH(many_rows_under_one_policy),
    FOR_EACH(every_pair_of_layouts),
    FOR_EACH(every_alignment),
    FOR_EACH(columns_that_are_aligned_alike),
    FOR_EACH(one_row_repeated),
    FOR_EACH(optional_results_may_be_left_out),
    FOR_EACH(fields_that_do_not_apply_are_ignored),
    {0},
};
