/* A host that traps invalid, divide-by-zero and overflow lives through valid input, and finds its
 * own mode in its callbacks and afterwards. */
#include "check.h"
#include "host.h"
#include "schedulers.h"

#include <stdatomic.h>

/* What the trapping host has seen during one call. */
static struct {
    atomic_bool trapped, mode_changed;
    atomic_size_t tasks;
    fp_mode mode;
} host;

static void look_at_mode(void) { host.mode_changed |= !is_current(host.mode); }

/* Runs the function on this thread in that mode, and puts the thread's mode back. */
static void run_in_mode(fp_mode mode, void (*function)(void *), void *argument) {
    fp_mode usual = current_mode();
    restore_mode(mode);
    bool survived = survives(function, argument);
    host.trapped |= !survived;
    host.mode_changed |= survived && !is_current(mode);
    restore_mode(usual);
}

typedef struct hosted_call {
    call call;
    const softmax_rng *rng;
    softmax_status status;
} hosted_call;

static double draw_and_look(void *hosted) {
    const softmax_rng *rng = ((hosted_call *)hosted)->rng;
    look_at_mode();
    return rng->uniform(rng->state);
}

static void make_call(void *hosted) {
    hosted_call *h = hosted;
    h->status = invoke(&h->call);
}

static softmax_status invoke_hosted(const call *c) {
    hosted_call h = {*c, c->rng, SOFTMAX_OK};
    h.call.rng = &(softmax_rng){draw_and_look, &h};
    run_in_mode(host.mode, make_call, &h);
    return h.status;
}

static fp_mode trapping_mode(void) {
    if (!can_trap()) {
        skip();
    }
    fp_mode usual = current_mode();
    start_trapping();
    fp_mode trapping = current_mode();
    restore_mode(usual);
    return trapping;
}

/* Traps must not change a bit of the answer either. */
static void attempt_hosted(problem *p, form f) {
    host.trapped = host.mode_changed = false;
    f.via = invoke_hosted;
    answer got = run(p, f);
    if (host.trapped || host.mode_changed) {
        print_call(p, f);
        fail_msg("one of %zu rows %s", p->rows, host.trapped ? "trapped" : "changed the mode");
    }
    assert_int_equal(got.status, SOFTMAX_OK);
    check_same(p, (form){0}, &got);
    free_answer(&got);
}

static void valid_input_never_traps(operation op) {
    host.mode = trapping_mode();
    try_many_calls(op, true, attempt_hosted);
}

/* Only valid input is promised not to trap, but no way out may leave the traps off. */
static void attempt_to_fail(problem *p, form f) {
    host.mode_changed = false;
    f.via = invoke_hosted;
    answer of_bad_row = run(p, f);
    p->policy->beta = p->min_prob = INFINITY;
    answer of_bad_argument = run(p, f);
    assert_false(host.mode_changed);
    free_answer(&of_bad_row);
    free_answer(&of_bad_argument);
}

static void errors_leave_the_traps_on(operation op) {
    host.mode = trapping_mode();
    try_many_calls(op, false, attempt_to_fail);
}

/* Each of these rows invites 0 * inf, inf - inf, log 0 or a result that truly overflows. */
static void edges_of_the_domain_never_trap(operation op) {
    static const softmax_policy policies[] = {{0, 0},    {0, 1},     {1, 0},
                                              {-1, 0.5}, {1e308, 0}, {-1e308, 1}};
    const double huge = largest_real();
    const double scores[][3] = {
        {0, -INFINITY, 1}, {0, -800, 0}, {huge, -huge, 0}, {5, -INFINITY, -INFINITY}};
    const double weights[][3] = {{1, 0, 1}, {1, 1e-320, 1e-44}, {huge, huge, huge}, {5, 0, 0}};
    host.mode = trapping_mode();
    for (size_t trial = 0; trial < 2 * COUNT(policies) * COUNT(scores); trial++) {
        size_t sort = trial / COUNT(policies) % COUNT(scores);
        problem p = new_problem(op, in_f32, 3, trial < COUNT(policies) * COUNT(scores) ? 3 : 600);
        for (size_t j = 0; j < p.cols; j++) {
            p.x[j] = (takes(op, WEIGHTS) ? weights : scores)[sort][j % 3];
            p.y[j] = op == KL ? scores[(sort + trial) % COUNT(scores)][j % 3] : scores[2][j % 3];
        }
        *p.policy = policies[trial % COUNT(policies)];
        p.min_prob = p.cut.min_p = p.policy->xi;
        *p.log_prob_weight = *p.entropy_weight = trial % 5 ? 1 : huge;
        repeat_first_row(&p);
        p.action[1] = 1;
        p.u[2] = 1;
        attempt_hosted(&p, (form){0});
        attempt_hosted(&p, (form){.calls = ROW_FORM});
        free_problem(&p);
    }
}

typedef struct relayed_task {
    void (*task)(void *, size_t);
    void *arg;
    const fp_mode *mode;
    size_t index;
} relayed_task;

static void do_task(void *relayed) {
    const relayed_task *r = relayed;
    r->task(r->arg, r->index);
}

static void relay_task(void *relayed, size_t index) {
    relayed_task own = *(relayed_task *)relayed;
    own.index = index;
    host.tasks++;
    run_in_mode(*own.mode, do_task, &own);
}

static void run_on_threads_in_mode(void *mode, void (*task)(void *, size_t), void *arg,
                                   size_t count) {
    look_at_mode();
    run_on_threads(NULL, relay_task, &(relayed_task){task, arg, mode, 0}, count);
}

/* A pool's threads have modes of their own, whatever the caller's is. */
static void executor_threads_never_trap(operation op) {
    fp_mode trapping = trapping_mode();
    dice d = 29;
    problem p = hard(op, 270, 1103, &d);
    for (int caller_traps = 0; caller_traps < 2; caller_traps++) {
        host.mode = caller_traps ? trapping : current_mode();
        host.tasks = 0;
        attempt_hosted(&p,
                       (form){.executor = &(softmax_executor){run_on_threads_in_mode, &trapping}});
        assert_true(host.tasks > 1);
    }
    free_problem(&p);
}

const test trap_tests[] = {
    FOR_EACH(valid_input_never_traps),
    FOR_EACH(errors_leave_the_traps_on),
    FOR_EACH(edges_of_the_domain_never_trap),
    FOR_EACH(executor_threads_never_trap),
    {0},
};
