/* Checks in a process that flushes subnormals, as one linked with -ffast-math does. */
#ifndef TESTS_FLUSHING_H
#define TESTS_FLUSHING_H

#include "check.h"

/* A subnormal argument is itself flushed, so this first lifts any in p. Skips the test on a machine
 * that cannot flush. */
void check_flushing(problem *p, form f);

#endif
