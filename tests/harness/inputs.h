/* Seeded inputs. Only exactly rounded arithmetic makes them, so they are the same on any machine.
 */
#ifndef TESTS_INPUTS_H
#define TESTS_INPUTS_H

#include "dice.h"
#include "problem.h"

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

/* The score x with this beta x, or a weight of roughly its exponential; the largest if too large.
 */
double value_at(const problem *p, double beta, double exponent);

/* The value of an option that is not on offer. */
double masked(const problem *p);

#endif
