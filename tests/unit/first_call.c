/* A process's first call chooses the back end, and the loader may bind the library's imports on its
 * stack. So each call here is made in a new process, with traps on, on the library as installed. */
#include "../harness/backends.h"
#include "../harness/bounds.h"
#include "../harness/host.h"
#include "../harness/inputs.h"
#include "../harness/run.h"
#include "../harness/stack.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef INSTRUMENTED
static const bool bounds_the_stack = false;
#else
static const bool bounds_the_stack = true;
#endif

static softmax_status invoke_and_exit(const call *c) {
    start_trapping(); /* the measuring thread inherits the mode */
    softmax_status status;
    size_t bytes = stack_used_by(c, &status);
    bool failed = status || (bounds_the_stack && bytes > STACK_BYTES);
    if (failed) {
        (void)fprintf(stderr, "status %d, and %zu bytes of stack\n", status, bytes);
    }
    _exit(failed);
}

static bool first_call_passes(const problem *p, form f) {
    pid_t child = fork();
    if (child == 0) {
        f.via = invoke_and_exit;
        (void)run(p, f);
    }
    int outcome = 0;
    if (child > 0 && waitpid(child, &outcome, 0) == child && outcome == 0) {
        return true;
    }
    (void)fprintf(stderr, "%s %s failed with signal %d (", operation_name(p->op),
                  precision_name(p->f32), WIFSIGNALED(outcome) ? WTERMSIG(outcome) : 0);
    print_form(stderr, f);
    (void)fputs(")\n  ", stderr);
    print_row(stderr, p, 4);
    (void)fputs("\n", stderr);
    return false;
}

static bool first_calls_pass(operation op, bool f32) {
    static const size_t lengths[] = {3, 20, 3000};
    static const softmax_policy policies[] = {{1, 0}, {0, 0.1}, {1e308, 1e-300}, {-1e-308, 1}};
    static const form forms[] = {{.calls = ROW_FORM}, {0}, {.in = COLUMN_MAJOR, .out = SCATTERED}};
    dice d = 30;
    bool passed = true;
    for (size_t trial = 0; passed && trial < COUNT(lengths) * COUNT(policies); trial++) {
        problem p = new_problem(op, f32, 17, lengths[trial % COUNT(lengths)]);
        (trial < COUNT(policies) ? fill_ordinary : fill_hard)(&p, &d);
        *p.policy = policies[trial % COUNT(policies)];
        passed = first_call_passes(&p, forms[trial / COUNT(policies)]);
        free_problem(&p);
    }
    return passed;
}

int main(void) {
    bool passed = true;
    for (operation op = 0; op < OPERATIONS; op++) {
        passed &= first_calls_pass(op, false);
        passed &= first_calls_pass(op, true);
    }
    if (passed && (!bounds_the_stack || !can_trap())) {
        printf("skipped in part: the build is instrumented, or the CPU cannot trap\n");
        return EXIT_SKIPPED;
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
