#include "example.h"

static double item(list l, size_t j) { return l.values[j < l.count ? j : l.count - 1]; }

static problem problem_of(const example *e) {
    size_t cols = e->n ? e->n : e->x.count;
    problem p = new_problem(e->op, in_f32, cols < 1000 ? 17 : 1, cols);
    for (size_t j = 0; j < cols; j++) {
        p.x[j] = item(e->x, j);
        p.y[j] = e->y.count ? item(e->y, j) : 0;
    }
    *p.policy = (softmax_policy){e->beta, e->xi};
    p.min_prob = e->min_prob;
    p.max_prob = e->max_prob;
    *p.action = e->action;
    *p.u = e->u;
    *p.log_prob_weight = e->log_prob_weight;
    *p.entropy_weight = e->entropy_weight;
    p.cut = e->cut;
    p.cut.top_p = e->cut.top_p == 0 ? 1 : e->cut.top_p;
    repeat_first_row(&p);
    return p;
}

static void check_written_results(const example *e, const problem *row) {
    const list wanted[RESULTS] = {[EACH] = e->each,   [EACH_Y] = e->each_y, [VALUE] = e->value,
                                  [NATS] = e->nats,   [D_BETA] = e->d_beta, [D_XI] = e->d_xi,
                                  [INDEX] = e->index, [IDS] = e->ids,       [LISTED] = e->listed};
    form alone = {.calls = ROW_FORM};
    answer got = checked(row, alone);
    truth t = truth_of(row);
    assert_int_equal(got.status, e->status);
    for (result r = 0; r < RESULTS; r++) {
        for (size_t j = 0; wanted[r].count && j < length_of(row, &got, r); j++) {
            exact want = exact_at(row, &t, &got, r, j);
            want.value = item(wanted[r], j);
            double value = got.out[r][j];
            check_miss(row, alone, r,
                       (miss){ulp_error(value, &want, in_f32), j, value, want.value});
        }
    }
    free_truth(&t);
    free_answer(&got);
}

void check_example(const example *e) {
    problem p = problem_of(e), row = rows_of(&p, 0, 1);
    check_written_results(e, &row);
    check_every_path(&p);
    free_problem(&p);
}
