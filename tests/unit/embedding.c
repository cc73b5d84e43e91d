/* The library as a guest: its stack, errno and the floating-point mode. */
#include "flushing.h"
#include "host.h"
#include "schedulers.h"
#include "stack.h"

#include <errno.h>

static softmax_status invoke_watched(const call *c) {
    fp_mode before = current_mode();
    errno = EILSEQ;
    softmax_status status = invoke(c);
    assert_int_equal(errno, EILSEQ);
    assert_true(is_current(before));
    return status;
}

static void attempt_watched(problem *p, form f) {
    f.via = invoke_watched;
    check(p, f);
}

static void errno_and_mode_are_left_alone(operation op) {
    try_many_calls(op, false, attempt_watched);
}

static void results_hold_when_subnormals_are_flushed(operation op) {
    try_many_calls(op, false, check_flushing);
}

/* (1 - xi) / total can be subnormal although no argument or result is anywhere near it. */
static void nearly_all_noise_holds_when_subnormals_are_flushed(operation op) {
    problem p = new_problem(op, in_f32, 1, 2);
    p.policy->xi = 1 - 64 * epsilon();
    *p.log_prob_weight = *p.entropy_weight = 1;
    for (int largest = -760; largest <= 760; largest++) {
        p.x[0] = largest;
        p.x[1] = largest - 30;
        check_flushing(&p, (form){0});
    }
    free_problem(&p);
}

static softmax_status invoke_on_a_painted_stack(const call *c) {
    softmax_status status;
    assert_in_range(stack_used_by(c, &status), 1, STACK_BYTES);
    return status;
}

static void attempt_on_a_painted_stack(problem *p, form f) {
    f.via = invoke_on_a_painted_stack;
    problem few = rows_of(p, 0, f.calls == ROW_FORM ? 2 : p->rows);
    answer a = run(&few, f);
    free_answer(&a);
}

static void stack_is_bounded(operation op) {
#ifdef INSTRUMENTED
    skip();
#endif
    try_many_calls(op, false, attempt_on_a_painted_stack);
    dice d = 23;
    problem deep = ordinary(op, 2, 70000, &d);
    deep.cut = (softmax_cut){.top_k = 60000, .top_p = 0.999};
    size_t tasks = 0;
    attempt_on_a_painted_stack(&deep,
                               (form){.executor = &(softmax_executor){run_in_reverse, &tasks}});
    free_problem(&deep);
}

const test embedding_tests[] = {
    FOR_EACH(errno_and_mode_are_left_alone),
    FOR_EACH(results_hold_when_subnormals_are_flushed),
    FOR_EACH_TAKING(POLICY, nearly_all_noise_holds_when_subnormals_are_flushed),
    FOR_EACH(stack_is_bounded),
    {0},
};
