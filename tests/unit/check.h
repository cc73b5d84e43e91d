/* Assertions on whole answers. A failure prints the call and the row that went wrong. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "../harness/inputs.h"
#include "../harness/judge.h"
#include "../harness/run.h"
#include "suite.h"

#include <math.h>

/* Problems in the precision under test. */
problem ordinary(operation op, size_t rows, size_t cols, dice *d);
problem hard(operation op, size_t rows, size_t cols, dice *d);

/* The status, the count of draws and every result agree with the reference. */
answer checked(const problem *p, form f);
void check(const problem *p, form f);

/* The form gives the same status, draws and bits as `want`. */
void check_same(const problem *p, form f, const answer *want);

/* Right as a packed batch, and the same bits on each other way through the library. */
void check_every_path(const problem *p);

/* The miss is within the bound of its result. */
void check_miss(const problem *row, form f, result r, miss m);

/* An executor's run, on the calling thread. It adds the number of tasks to the size_t `context`. */
void run_in_reverse(void *context, void (*task)(void *, size_t), void *arg, size_t count);

#endif
