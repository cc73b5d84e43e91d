/* Results, statuses and draws do not depend on who runs the work, or in which order. */
#include "check.h"
#include "schedulers.h"

static void executors_change_nothing(operation op) {
    /* Uniforms are drawn ahead for a bounded number of rows, which may be too little work to share.
     */
    static const size_t shapes[][2] = {{45001, 3}, {270, 1103}, {5, 30011}};
    size_t tasks = 0;
    const softmax_executor reverse = {run_in_reverse, &tasks}, threads = {run_on_threads, NULL};
    dice d = 20 + op;
    for (size_t s = 0; s < COUNT(shapes); s++) {
        problem p = ordinary(op, shapes[s][0], shapes[s][1], &d);
        p.per_row = takes(op, POLICY) && s != 2;
        /* The faults differ and lie in different tasks, and the first one must win. */
        p.x[p.rows / 3 * p.cols] = NAN;
        for (size_t i = p.rows / 3 + 1; i < p.rows; i += 1 + p.rows / 16) {
            spoil_row(&p, i, &d);
        }
        answer alone = run(&p, (form){0});
        assert_int_equal(alone.status, takes(op, WEIGHTS) ? SOFTMAX_BAD_WEIGHT : SOFTMAX_BAD_SCORE);
        tasks = 0;
        check_same(&p, (form){.in = COLUMN_MAJOR, .executor = &reverse}, &alone);
        assert_true(tasks > 1 || (takes(op, RNG) && s == 0));
        check_same(&p,
                   (form){.in = s == 2 ? REVERSED : PACKED, .in_place = true, .executor = &threads},
                   &alone);
        free_answer(&alone);
        free_problem(&p);
    }
}

/* Enough work for the most tasks that a batch is split into. */
static void huge_batch_is_split_without_gaps(void) {
    size_t tasks = 0;
    dice d = 25;
    problem p = ordinary(LOGSUMEXP, 4099, 1021, &d);
    answer alone = run(&p, (form){0});
    check_same(&p, (form){.executor = &(softmax_executor){run_in_reverse, &tasks}}, &alone);
    assert_true(tasks > 16);
    free_answer(&alone);
    free_problem(&p);
}

static void small_batch_stays_on_the_calling_thread(operation op) {
    size_t tasks = 0;
    dice d = 21;
    problem p = ordinary(op, 100, 4, &d);
    check(&p, (form){.executor = &(softmax_executor){run_in_reverse, &tasks}});
    assert_int_equal(tasks, 0);
    free_problem(&p);
}

const test executor_tests[] = {
    FOR_EACH(executors_change_nothing),
    ONCE(huge_batch_is_split_without_gaps),
    FOR_EACH(small_batch_stays_on_the_calling_thread),
    {0},
};
