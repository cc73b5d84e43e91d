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

/* Up to 512, and mostly short, where the most paths are. */
size_t any_length(dice *d);

/* Of the precision under test. */
static inline double epsilon(void) { return in_f32 ? FLT_EPSILON : DBL_EPSILON; }
static inline double largest_real(void) { return in_f32 ? FLT_MAX : DBL_MAX; }

/* The same inputs, given to another operation. */
answer run_as(operation op, problem p, form f);

/* The status, the count of draws and every result agree with the reference. */
answer checked(const problem *p, form f);
void check(const problem *p, form f);

/* The form gives the same status, draws and bits as `want`. */
void check_same(const problem *p, form f, const answer *want);

/* Right as a packed batch, and the same bits on each other way through the library. */
void check_every_path(const problem *p);

/* A result with one value per row has the same bits in the answers of two operations. */
void check_agreement(const problem *p, const answer *got, const answer *other, result r);

/* Any NaN counts as any other. */
bool same_bits(double a, double b);

/* Prints the form and the first row, ahead of a failure. */
void print_call(const problem *p, form f);

/* Every result in the first row of `got` is within its bound. */
void check_row(const problem *row, form f, const truth *t, const answer *got);

/* The miss is within the bound of its result. */
void check_miss(const problem *row, form f, result r, miss m);

/* Attempts each way through the library, with rare values. One row is bad unless only_valid. */
void try_many_calls(operation op, bool only_valid, void (*attempt)(problem *, form));

#endif
