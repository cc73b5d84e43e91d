/* Seeded numbers. Only exactly rounded arithmetic makes them, so they are the same anywhere. */
#ifndef TESTS_DICE_H
#define TESTS_DICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any number will do as a seed. */
typedef uint64_t dice;

double uniform(dice *d);
size_t below(dice *d, size_t limit);
bool one_in(dice *d, size_t n);

/* Any bit pattern of the precision, NaN and infinities included. */
double any_bits(dice *d, bool f32);

/* Evenly spread on a logarithmic scale, from 2^low to 2^high. */
double between_powers(dice *d, int low, int high);

#define PICK(d, array) ((array)[below(d, sizeof(array) / sizeof *(array))])

#endif
