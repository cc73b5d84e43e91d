/* Usage: suite BACKEND f32|f64 [PATTERN], where PATTERN picks tests by name, such as '*entropy*'.
 */
#include "backends.h"
#include "problem.h"
#include "suite.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool in_f32;

typedef struct instance {
    const test *test;
    operation op;
    char name[128];
} instance;

enum { MOST_INSTANCES = 2048 };
static instance instances[MOST_INSTANCES];
static struct CMUnitTest units[MOST_INSTANCES];
static size_t count;

static void run_instance(void **state) {
    const instance *i = *state;
    if (i->test->once) {
        i->test->once();
    } else {
        i->test->for_each(i->op);
    }
}

static void enlist(const test *t, operation op, const char *pattern) {
    assert_true(count < MOST_INSTANCES);
    instance *i = &instances[count];
    *i = (instance){t, op, ""};
    (void)snprintf(i->name, sizeof i->name, t->once ? "%s" : "%s: %s", t->name, operation_name(op));
    if (fnmatch(pattern, i->name, 0) == 0) {
        units[count++] = (struct CMUnitTest){i->name, run_instance, .initial_state = i};
    }
}

int main(int argc, char **argv) {
    static const test *const lists[] = {policy_tests,
                                        categorical_tests,
                                        draw_tests,
                                        weight_tests,
                                        logarithm_tests,
                                        gradient_tests,
                                        training_tests,
                                        divergence_tests,
                                        cut_tests,
                                        ranking_tests,
                                        argument_tests,
                                        bad_row_tests,
                                        shape_tests,
                                        property_tests,
                                        extreme_tests,
                                        executor_tests,
                                        embedding_tests,
                                        trap_tests,
                                        NULL};
    if (argc < 3 || (strcmp(argv[2], "f32") != 0 && strcmp(argv[2], "f64") != 0)) {
        (void)fprintf(stderr, "usage: %s BACKEND f32|f64 [PATTERN]\n", argv[0]);
        return EXIT_FAILURE;
    }
    if (!select_backend(argv[1])) {
        printf("skipped: this build or this CPU has no %s\n", argv[1]);
        return EXIT_SKIPPED;
    }
    in_f32 = !strcmp(argv[2], "f32");
    const char *pattern = argc > 3 ? argv[3] : "*";
    for (size_t l = 0; lists[l]; l++) {
        for (const test *t = lists[l]; t->name; t++) {
            for (operation op = 0; op < (t->once ? 1 : OPERATIONS); op++) {
                if (!t->taking || takes(op, t->taking)) {
                    enlist(t, op, pattern);
                }
            }
        }
    }
    if (count == 0) {
        (void)fprintf(stderr, "no test's name matches %s\n", pattern);
        return EXIT_FAILURE;
    }
    return _cmocka_run_group_tests(argv[1], units, count, NULL, NULL) ? EXIT_FAILURE : EXIT_SUCCESS;
}
