/* What the layers above include: the primitives, portable unless a back end has chosen others, and
 * the helpers that follow from them. */
#ifndef SOFTMAX_SIMD_VECTOR_H
#define SOFTMAX_SIMD_VECTOR_H

#include "real.h"

#ifndef BACKEND
#ifdef SOFTMAX_VECTORS
#include "portable.h"
#else
#include "scalar.h"
#endif
#endif

// NOLINTNEXTLINE(bugprone-sizeof-expression): without vectors, the two types are one.
enum { DOUBLES = sizeof(doubles) / sizeof(double), PARTS = LANES / DOUBLES };

typedef vec unaligned __attribute__((aligned(sizeof(real))));
typedef doubles unaligned_doubles __attribute__((aligned(4)));

INLINE words bits_of(vec v) { return BITS_AS(words, v); }
INLINE vec from_bits(words bits) { return BITS_AS(vec, bits); }

INLINE vec zeros(void) { return splat(0); }
INLINE words splat_word(word value) { return (words){0} + value; }
INLINE doubles splat_double(double value) { return value - (doubles){0}; }
INLINE vec magnitude(vec v) { return from_bits(bits_of(v) & ~SIGN_BIT); }
#if LANES * REAL_BITS < 512
INLINE mask is_finite(vec v) { return at_most(magnitude(v), splat(REAL_MAX)); }
#endif
INLINE mask is_lane(size_t lane) { return equal_words(lane_numbers(), splat_word((word)lane)); }

INLINE words where_words(mask m, words yes, words no) {
    return bits_of(where(m, from_bits(yes), from_bits(no)));
}

/* One lane's value in all of them, and alone. */
INLINE vec spread_lane(vec v, size_t lane) { return permute(v, selector(splat_word((word)lane))); }
INLINE real lane_of(vec v, size_t lane) { return BITS_AS(real, spread_lane(v, lane)); }
INLINE int32_t index_in_lane(words v, size_t lane) {
    return (int32_t)BITS_AS(word, spread_lane(from_bits(v), lane));
}

/* Swaps lanes that are `distance` apart, a power of two. */
INLINE vec swap_lanes(vec v, size_t distance) {
    return shuffle(v, v, lane_numbers() ^ (word)distance);
}

INLINE doubles swap_doubles(doubles v, size_t distance) {
#if LANES == 1
    return (void)distance, v;
#else
    return (doubles)swap_lanes((vec)v, distance * PARTS);
#endif
}

/* The doubles of a followed by b, from the first or the second, in steps of two. */
INLINE doubles every_other(doubles a, doubles b, word first) {
#if LANES == 1
    return first ? b : a;
#else
    words lane = lane_numbers();
    return (doubles)shuffle((vec)a, (vec)b, 2 * lane - lane % PARTS + first * PARTS);
#endif
}

/* Under -ffp-contract=fast, which no pragma undoes, Clang would fuse a product into the next sum.
 */
INLINE vec rounded(vec product) {
#if defined(__clang__) && LANES > 1 && !defined(SOFTMAX_TARGET_BY_FLAGS)
#if defined(__SSE2__)
    __asm__("" : "+v"(product));
#elif defined(__aarch64__)
    __asm__("" : "+w"(product));
#endif
#endif
    return product;
}

INLINE vec load(const real *from) { return *(const unaligned *)from; }
INLINE void store(real *to, vec v) { *(unaligned *)to = v; }

/* As load_pieces and store_pieces, for pieces twice as wide, where a vector has room for one. */
#if LANES * REAL_BITS < 512
INLINE vec load_wide_pieces(const real *from, ptrdiff_t stride) { return (void)stride, load(from); }
INLINE void store_wide_pieces(real *to, ptrdiff_t stride, vec v) { (void)stride, store(to, v); }
#endif

/* Around a call, Clang would put every vector that is in use on the stack. */
#ifdef __clang__
#define SELDOM INLINE
#define KEPT_SMALL _Pragma("clang loop unroll(disable) vectorize(disable)")
enum { INLINES_SELDOM = true };
#else
#define SELDOM OUTLINE
#define KEPT_SMALL
enum { INLINES_SELDOM = false };
#endif

/* Merges neighbours as a tree, so that the loads need not wait for each other. */
INLINE vec gather_whole(const real *from, ptrdiff_t step) {
    vec merged[LANES];
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        vec v = splat(from[(ptrdiff_t)i * step]);
        UNROLLED
        for (size_t bit = 1; i & bit; bit *= 2) {
            v = where(equal_words(lane_numbers() & (word)bit, splat_word(0)), merged[i - bit], v);
        }
        merged[i] = v;
    }
    return merged[LANES - 1];
}

/* Lane i is from[i * step] for i < count. */
SELDOM vec gather(const real *from, ptrdiff_t step, size_t count) {
    if (count == LANES && step == -1) {
        vec v = load(from - (LANES - 1));
        return shuffle(v, v, LANES - 1 - lane_numbers());
    }
    if (count == LANES && step == 2) {
        words even = 2 * lane_numbers();
        return shuffle(load(from), load(from + LANES - 1), even + even / LANES);
    }
    if (count == LANES && !INLINES_SELDOM) {
        return gather_whole(from, step);
    }
    vec v = zeros();
    KEPT_SMALL
    for (size_t i = 0; i < count; i++) {
        v = where(is_lane(i), splat(from[(ptrdiff_t)i * step]), v);
    }
    return v;
}

SELDOM void scatter(real *to, ptrdiff_t step, size_t count, vec v) {
    if (count == LANES && step == -1) {
        store(to - (LANES - 1), shuffle(v, v, LANES - 1 - lane_numbers()));
        return;
    }
    KEPT_SMALL
    for (size_t i = 0; i < count; i++) {
        to[(ptrdiff_t)i * step] = ((const real *)&v)[i];
    }
}

/* These touch `count` elements, from 1 to LANES, that are `step` apart. */
INLINE vec load_some(const real *from, ptrdiff_t step, size_t count) {
    return LANES > 1 && RARELY(step != 1) ? gather(from, step, count) : load_first(from, count);
}

INLINE void store_some(real *to, ptrdiff_t step, size_t count, vec v) {
    if (LANES > 1 && RARELY(step != 1)) {
        scatter(to, step, count, v);
    } else {
        store_first(to, count, v);
    }
}

#endif
