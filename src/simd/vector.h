/* What kernels include: the primitives, portable unless a back end has chosen others, and the
 * helpers that follow from them. */
#ifndef SOFTMAX_SIMD_VECTOR_H
#define SOFTMAX_SIMD_VECTOR_H

#ifndef LANES
#include "portable.h"
#endif

typedef vec unaligned __attribute__((aligned(sizeof(real))));

INLINE words bits_of(vec v) {
    words bits;
    memcpy(&bits, &v, sizeof bits);
    return bits;
}

INLINE vec from_bits(words bits) {
    vec v;
    memcpy(&v, &bits, sizeof v);
    return v;
}

INLINE vec zeros(void) { return splat(0); }
INLINE words splat_word(word value) { return (words){0} + value; }
INLINE vec magnitude(vec v) { return from_bits(bits_of(v) & ((word)-1 >> 1)); }
INLINE vec only(mask m, vec v) { return where(m, v, zeros()); }
INLINE words one_if(mask m) { return bits_of(only(m, from_bits(splat_word(1)))); }
INLINE real lane_of(const vec *v, size_t lane) { return ((const real *)v)[lane]; }

INLINE vec gather(const real *from, ptrdiff_t step, size_t count) {
    vec v = zeros();
    for (size_t i = 0; i < count; i++) {
        v = where(equal_words(lane_numbers(), splat_word((word)i)),
                  splat(from[(ptrdiff_t)i * step]), v);
    }
    return v;
}

INLINE void scatter(real *to, ptrdiff_t step, size_t count, vec v) {
    for (size_t i = 0; i < count; i++) {
        to[(ptrdiff_t)i * step] = lane_of(&v, i);
    }
}

/* Lane i is from[i * step] for i < count, and 0 after. */
INLINE vec load(const real *from, ptrdiff_t step, size_t count) {
    if (RARELY(LANES > 1 && step != 1)) {
        return gather(from, step, count);
    }
    if (LANES > 1 && count < LANES) {
        return load_first(from, count);
    }
    return *(const unaligned *)from;
}

INLINE void store(real *to, ptrdiff_t step, size_t count, vec v) {
    if (RARELY(LANES > 1 && step != 1)) {
        scatter(to, step, count, v);
    } else if (LANES > 1 && count < LANES) {
        store_first(to, v, count);
    } else {
        *(unaligned *)to = v;
    }
}

/* Swaps lanes that are `distance` apart, a power of two. */
INLINE vec swap_lanes(vec v, size_t distance) {
    return shuffle(v, v, lane_numbers() ^ (word)distance);
}

/* Transposes the 2 x 2 blocks of a and b whose lanes are `distance` apart. */
INLINE void exchange_lanes(vec *a, vec *b, size_t distance) {
    words upper = lane_numbers() & (word)distance;
    words from = (lane_numbers() ^ upper) + upper * (word)(LANES / distance);
    vec lower_lanes = shuffle(*a, *b, from);
    *b = shuffle(*a, *b, from + (word)distance);
    *a = lower_lanes;
}

/* Given power + POWER_BIAS, what to add to a number's bits to put the whole power in its exponent
 * and the eighths below. The power is capped at MAX_POWER. */
INLINE words power_field(vec biased) {
    return bits_of(smaller(splat(POWER_BIAS + MAX_POWER), biased)) << (FRACTION_BITS - 3);
}

#ifndef HAVE_EXP2_STEP
/* 2^power in the `normal` lanes, from the table of coefficients.h; past MAX_POWER, huge. */
INLINE vec exp2_step(const real eighths[8], vec biased, mask normal) {
    vec step = from_bits(bits_of(look_up(eighths, bits_of(biased))) + power_field(biased));
    /* A float's field wraps round to a subnormal often enough to slow the next multiplication. */
    return REAL_BITS == 32 ? only(normal, step) : step;
}
#endif

#endif
