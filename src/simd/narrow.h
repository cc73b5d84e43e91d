/* The primitives that any vector of 16 bytes has; see scalar.h. */
#ifndef SOFTMAX_SIMD_NARROW_H
#define SOFTMAX_SIMD_NARROW_H

#define VECTOR_BYTES 16
#include "wide_masks.h"

typedef vec piece __attribute__((aligned(sizeof(real))));

INLINE mask not_below(vec a, vec b) { return ~below(a, b); }
INLINE vec where(mask m, vec yes, vec no) { return (vec)((m & (words)yes) | (~m & (words)no)); }

INLINE words lower_index(words a, words b) {
    return (words)where((mask)((ints)a < (ints)b), (vec)a, (vec)b);
}

INLINE doubles widen(vec v, size_t part) { return (doubles){v[2 * part], v[2 * part + 1]}; }
INLINE vec narrow(const doubles *parts) {
    return BY_PRECISION(
        ((vec){(real)parts[0][0], (real)parts[0][1], (real)parts[1][0], (real)parts[1][1]}),
        *parts);
}

INLINE vec load_pieces(const real *from, ptrdiff_t stride) {
    return (void)stride, *(const piece *)from;
}
INLINE void store_pieces(real *to, ptrdiff_t stride, vec v) { (void)stride, *(piece *)to = v; }

INLINE vec load_first(const real *from, size_t count) {
    if (count == LANES) {
        return load_pieces(from, 0);
    }
    return BY_PRECISION(((vec){from[0], count > 1 ? from[1] : 0, count > 2 ? from[2] : 0}),
                        (vec){from[0]});
}

INLINE void store_first(real *to, size_t count, vec v) {
    if (count == LANES) {
        store_pieces(to, 0, v);
        return;
    }
    UNROLLED
    for (size_t i = 0; i < LANES - 1; i++) {
        if (i < count) {
            to[i] = v[i];
        }
    }
}

#endif
