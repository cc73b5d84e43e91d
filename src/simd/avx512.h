/* The primitives of scalar.h in AVX-512 F and DQ, and the target of every function after them. */
#ifndef SOFTMAX_SIMD_AVX512_H
#define SOFTMAX_SIMD_AVX512_H

/* These releases of Clang need evex512, and to the others it makes the whole target unknown. */
#if __clang_major__ >= 18 && __clang_major__ < 22 && !defined(__apple_build_version__)
#define TARGET "avx512f,avx512dq,fma,bmi2,evex512"
#else
#define TARGET "avx512f,avx512dq,fma,bmi2"
#endif
#include "x86.h"

/* Lane by lane, a shuffle is too much code for Clang to unroll the loops around it. */
#ifdef __clang__
#define OWN_SHUFFLE
#endif
#define VECTOR_BYTES 64
#include "lanes.h"

#define BACKEND avx512
#define FUSED true
#define OP(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)
#define COMPARE BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)
typedef BY_PRECISION(__mmask16, __mmask8) mask;

#ifdef OWN_SHUFFLE
INLINE vec shuffle(vec a, vec b, words from) { return OP(permutex2var)(a, (__m512i)from, b); }
#endif

INLINE doubles widen(vec v, size_t part) {
    return BY_PRECISION(
        _mm512_cvtps_pd(part ? _mm512_extractf32x8_ps(v, 1) : _mm512_castps512_ps256(v)),
        ((void)part, v));
}
INLINE vec narrow(const doubles *parts) {
    return BY_PRECISION(_mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(parts[0])),
                                           _mm512_cvtpd_ps(parts[1]), 1),
                        *parts);
}
INLINE doubles where_at_most(doubles a, doubles b, doubles yes, doubles no) {
    return _mm512_mask_mov_pd(no, _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ), yes);
}

INLINE words lower_index(words a, words b) {
    return (words)BY_PRECISION(_mm512_min_epi32, _mm512_min_epi64)((__m512i)a, (__m512i)b);
}

INLINE words selector(words from) { return from; }
INLINE vec permute(vec v, words selected) { return OP(permutexvar)((__m512i)selected, v); }

INLINE vec look_up(const real table[8], words index) {
    vec all = {0};
    UNROLLED
    for (size_t i = 0; i < LANES; i++) {
        all[i] = table[i % 8];
    }
    return permute(all, index);
}

INLINE vec mul_add(vec a, vec b, vec c) { return OP(fmadd)(a, b, c); }
INLINE vec larger(vec a, vec b) { return OP(max)(a, b); }
INLINE vec smaller(vec a, vec b) { return OP(min)(a, b); }

INLINE mask below(vec a, vec b) { return COMPARE(a, b, _CMP_LT_OQ); }
INLINE mask not_below(vec a, vec b) { return COMPARE(a, b, _CMP_NLT_UQ); }
INLINE mask at_most(vec a, vec b) { return COMPARE(a, b, _CMP_LE_OQ); }
INLINE mask equal(vec a, vec b) { return COMPARE(a, b, _CMP_EQ_OQ); }
INLINE mask equal_words(words a, words b) {
    return BY_PRECISION(_mm512_cmpeq_epi32_mask, _mm512_cmpeq_epi64_mask)((__m512i)a, (__m512i)b);
}
INLINE mask precedes(words a, words b) {
    return BY_PRECISION(_mm512_cmpgt_epi32_mask, _mm512_cmpgt_epi64_mask)((__m512i)b, (__m512i)a);
}
INLINE mask negated(mask m) { return (mask)~m; }
INLINE mask is_finite(vec v) {
    enum { NAN_OR_INFINITE = 0x99 };
    return negated(BY_PRECISION(_mm512_fpclass_ps_mask(v, NAN_OR_INFINITE),
                                _mm512_fpclass_pd_mask(v, NAN_OR_INFINITE)));
}
INLINE mask first_lanes(size_t count) { return (mask)((1U << count) - 1); }
INLINE unsigned lane_bits(mask m) { return m; }
INLINE vec where(mask m, vec yes, vec no) { return OP(mask_mov)(no, m, yes); }
INLINE vec only(mask m, vec v) { return OP(maskz_mov)(m, v); }
INLINE words only_words(mask m, words v) {
    return (words)BY_PRECISION(_mm512_maskz_mov_epi32, _mm512_maskz_mov_epi64)(m, (__m512i)v);
}
INLINE words plus_one_if(mask m, words count) {
    return (words)BY_PRECISION(_mm512_mask_mov_epi32, _mm512_mask_mov_epi64)((__m512i)count, m,
                                                                             (__m512i)(count + 1));
}

INLINE vec load_first(const real *from, size_t count) {
    return OP(maskz_loadu)(first_lanes(count), from);
}
INLINE void store_first(real *to, size_t count, vec v) {
    OP(mask_storeu)(to, first_lanes(count), v);
}

INLINE vec load_pieces(const real *from, ptrdiff_t stride) {
    __m512 v = _mm512_castps128_ps512(_mm_loadu_ps((const float *)from));
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(from + stride)), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps((const float *)(from + 2 * stride)), 2);
    return (vec)_mm512_insertf32x4(v, _mm_loadu_ps((const float *)(from + 3 * stride)), 3);
}
INLINE vec load_wide_pieces(const real *from, ptrdiff_t stride) {
    __m512 v = _mm512_castps256_ps512(_mm256_loadu_ps((const float *)from));
    return (vec)_mm512_insertf32x8(v, _mm256_loadu_ps((const float *)(from + stride)), 1);
}
INLINE void store_wide_pieces(real *to, ptrdiff_t stride, vec v) {
    _mm256_storeu_ps((float *)to, _mm512_castps512_ps256((__m512)v));
    _mm256_storeu_ps((float *)(to + stride), _mm512_extractf32x8_ps((__m512)v, 1));
}
INLINE void store_pieces(real *to, ptrdiff_t stride, vec v) {
    _mm_storeu_ps((float *)to, _mm512_castps512_ps128((__m512)v));
    _mm_storeu_ps((float *)(to + stride), _mm512_extractf32x4_ps((__m512)v, 1));
    _mm_storeu_ps((float *)(to + 2 * stride), _mm512_extractf32x4_ps((__m512)v, 2));
    _mm_storeu_ps((float *)(to + 3 * stride), _mm512_extractf32x4_ps((__m512)v, 3));
}

#endif
