/* Prints a distribution, and the frequencies of seeded draws from it. */
#ifndef TABLE_H
#define TABLE_H

#include <stddef.h>
#include <stdint.h>

/* With 0 draws the table has no column of frequencies. */
void print_table(const double *scores, const double *probs, size_t n, size_t draws, uint64_t seed);

#endif
