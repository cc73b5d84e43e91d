/* Masks held as vectors whose lanes are all ones or all zeros; see portable.h. */
#ifndef SOFTMAX_SIMD_WIDE_MASKS_H
#define SOFTMAX_SIMD_WIDE_MASKS_H

#include "lanes.h"

typedef words mask;

INLINE mask below(vec a, vec b) { return (mask)(a < b); }
INLINE mask not_below(vec a, vec b) { return ~below(a, b); }
INLINE mask at_most(vec a, vec b) { return (mask)(a <= b); }
INLINE mask equal(vec a, vec b) { return (mask)(a == b); }
INLINE mask equal_words(words a, words b) { return (mask)(a == b); }
INLINE mask negated(mask m) { return ~m; }
INLINE vec where(mask m, vec yes, vec no) { return (vec)((m & (words)yes) | (~m & (words)no)); }

INLINE doubles where_at_most(doubles a, doubles b, doubles yes, doubles no) {
    return (doubles)where((mask)(a <= b), (vec)yes, (vec)no);
}

INLINE mask first_lanes(size_t count) {
    static const int32_t window[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    mask m;
    memcpy(&m, window + 8 - count * (REAL_BITS / 32), sizeof m);
    return m;
}

#endif
