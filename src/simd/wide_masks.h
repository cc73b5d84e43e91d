/* Masks held as vectors whose lanes are all ones or all zeros; see scalar.h. */
#ifndef SOFTMAX_SIMD_WIDE_MASKS_H
#define SOFTMAX_SIMD_WIDE_MASKS_H

#include "lanes.h"

typedef words mask;
typedef BY_PRECISION(int32_t, int64_t) signed_words __attribute__((vector_size(VECTOR_BYTES)));

INLINE mask below(vec a, vec b) { return (mask)(a < b); }
INLINE mask at_most(vec a, vec b) { return (mask)(a <= b); }
INLINE mask equal(vec a, vec b) { return (mask)(a == b); }
INLINE mask equal_words(words a, words b) { return (mask)(a == b); }
INLINE mask precedes(words a, words b) { return (mask)((signed_words)a < (signed_words)b); }
INLINE mask negated(mask m) { return ~m; }
INLINE vec only(mask m, vec v) { return (vec)(m & (words)v); }
INLINE words only_words(mask m, words v) { return m & v; }
static inline vec where(mask m, vec yes, vec no);
INLINE words plus_one_if(mask m, words count) { return count - m; }

INLINE doubles where_at_most(doubles a, doubles b, doubles yes, doubles no) {
    return (doubles)where((mask)(a <= b), (vec)yes, (vec)no);
}

INLINE mask first_lanes(size_t count) {
    static const word window[16] = {(word)-1, (word)-1, (word)-1, (word)-1,
                                    (word)-1, (word)-1, (word)-1, (word)-1};
    typedef mask unaligned_mask __attribute__((aligned(sizeof(word))));
    return *(const unaligned_mask *)(window + 8 - count);
}

#endif
