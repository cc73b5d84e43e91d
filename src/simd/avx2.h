/* The primitives of scalar.h in AVX2 and FMA, and the target of every function after them. */
#ifndef SOFTMAX_SIMD_AVX2_H
#define SOFTMAX_SIMD_AVX2_H

#define TARGET "avx2,fma"
#include "x86.h"

#define VECTOR_BYTES 32
#include "wide_masks.h"

#define BACKEND avx2
#define FUSED true
#define OP(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)

INLINE doubles widen(vec v, size_t part) {
    return BY_PRECISION(
        _mm256_cvtps_pd(part ? _mm256_extractf128_ps(v, 1) : _mm256_castps256_ps128(v)),
        ((void)part, v));
}
INLINE vec narrow(const doubles *parts) {
    return BY_PRECISION(_mm256_set_m128(_mm256_cvtpd_ps(parts[1]), _mm256_cvtpd_ps(parts[0])),
                        *parts);
}

INLINE words lower_index(words a, words b) {
    return (words)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

INLINE words selector(words from) {
    return BY_PRECISION(from, (from << 1 | from << 33 | (word)1 << 32));
}
INLINE vec permute(vec v, words selected) {
    return (vec)_mm256_permutevar8x32_ps((__m256)v, (__m256i)selected);
}

INLINE vec look_up(const real table[8], words index) {
    __m256 first = _mm256_loadu_ps((const float *)table);
    if (REAL_BITS == 32) {
        return (vec)_mm256_permutevar8x32_ps(first, (__m256i)index);
    }
    /* One lookup for the low halves of the doubles and one for the high. */
    __m256 second = _mm256_loadu_ps((const float *)(table + 4));
    __m256 low =
        (__m256)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(first, second, 0x88), 0xd8);
    __m256 high =
        (__m256)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(first, second, 0xdd), 0xd8);
    __m256i twice = _mm256_shuffle_epi32((__m256i)index, 0xa0);
    return (vec)_mm256_blend_ps(_mm256_permutevar8x32_ps(low, twice),
                                _mm256_permutevar8x32_ps(high, twice), 0xaa);
}

INLINE vec mul_add(vec a, vec b, vec c) { return OP(fmadd)(a, b, c); }
INLINE vec larger(vec a, vec b) { return OP(max)(a, b); }
INLINE vec smaller(vec a, vec b) { return OP(min)(a, b); }

INLINE mask not_below(vec a, vec b) { return (mask)OP(cmp)(a, b, _CMP_NLT_UQ); }
INLINE unsigned lane_bits(mask m) { return (unsigned)OP(movemask)((vec)m); }
INLINE vec where(mask m, vec yes, vec no) { return OP(blendv)(no, yes, (vec)m); }

INLINE vec load_first(const real *from, size_t count) {
    return OP(maskload)(from, (__m256i)first_lanes(count));
}

/* In plain stores, since the masked one is microcoded on AMD before Zen 4. */
INLINE void store_first(real *to, size_t count, vec v) {
    if (count == LANES) {
        OP(storeu)(to, v);
        return;
    }
    size_t bytes = count * sizeof(real);
    char *next = (char *)to;
    __m128i rest = _mm256_castsi256_si128((__m256i)v);
    if (bytes & 16) {
        _mm_storeu_si128((__m128i *)next, rest);
        rest = _mm256_extracti128_si256((__m256i)v, 1);
        next += 16;
    }
    if (bytes & 8) {
        _mm_storel_epi64((__m128i *)next, rest);
        rest = _mm_unpackhi_epi64(rest, rest);
        next += 8;
    }
    if (bytes & 4) {
        _mm_store_ss((float *)next, (__m128)rest);
    }
}

INLINE vec load_pieces(const real *from, ptrdiff_t stride) {
    return (vec)_mm256_loadu2_m128((const float *)(from + stride), (const float *)from);
}
INLINE void store_pieces(real *to, ptrdiff_t stride, vec v) {
    _mm256_storeu2_m128((float *)(to + stride), (float *)to, (__m256)v);
}

#endif
