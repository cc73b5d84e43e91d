/* Seeded inputs. Only exactly rounded arithmetic makes them, so they are the same on any machine.
 */
#ifndef TESTS_INPUTS_H
#define TESTS_INPUTS_H

#include "problem.h"

/* Any number will do as a seed. */
typedef uint64_t dice;

double uniform(dice *d);
size_t below(dice *d, size_t limit);

/* Any bit pattern of the precision, NaN and infinities included. */
double any_bits(dice *d, bool f32);

/* Valid rows as a model would give them: moderate scores and parameters, no masks. */
void fill_ordinary(problem *p, dice *d);

/* Valid rows, each of its own sort: extreme parameters, offsets and spreads, ties, masks, and sums
 * that lose the most to rounding. */
void fill_hard(problem *p, dice *d);

/* One dominant term and many equal ones, just under half an ULP of it: the rows on which a
 * sum loses the most. */
void fill_lossy(problem *p, dice *d);

/* A fixed assortment for comparing back ends: every short length and some long ones. */
enum { ASSORTED_PROBLEMS = 320 };
problem assorted_problem(operation op, bool f32, size_t number);

/* Makes a row bad in one of the ways that apply to the operation, or a missed trial. */
void spoil_row(problem *p, size_t row, dice *d);

/* The value of an option that is not on offer. */
double masked(const problem *p);

#endif
