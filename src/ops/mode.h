/* The index of the first largest weight. */
#ifndef SOFTMAX_OPS_MODE_H
#define SOFTMAX_OPS_MODE_H

#include "../passes/weights.h"

INLINE void mode(tile *t, const policy *unused) {
    (void)unused;
    vec largest = find_largest_weight(t);
    TALLY(first, FIRSTS);
    EACH_OPTION(at, t, (&first), {
        mask is_largest = equal(input(at, 0), of_row(at, largest));
        add(at, &first, where(is_largest, from_bits(at->option), identity(FIRSTS)));
    });
    put_indexes(t, t->job->index, bits_of(first.value));
}

#endif
