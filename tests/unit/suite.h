/* The list of tests. main.c runs it on one back end in one precision. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include "../harness/invoke.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct test {
    const char *name; /* NULL ends a list */
    void (*once)(void);
    void (*for_each)(operation);
    unsigned taking; /* for_each is given the operations that take one of these inputs; 0 is all */
} test;

#define ONCE(function)                                                                             \
    { #function, .once = (function) }
#define FOR_EACH(function)                                                                         \
    { #function, .for_each = (function) }
#define FOR_EACH_TAKING(inputs, function)                                                          \
    { #function, .for_each = (function), .taking = (inputs) }

extern const test policy_tests[], categorical_tests[], draw_tests[], weight_tests[],
    logarithm_tests[], gradient_tests[], training_tests[], divergence_tests[], cut_tests[],
    ranking_tests[], argument_tests[], bad_row_tests[], shape_tests[], property_tests[],
    extreme_tests[], executor_tests[], embedding_tests[], trap_tests[];

/* The precision under test. */
extern bool in_f32;

#endif
