/* Included ahead of the AVX-512 back end, this makes it run on AVX2: SIMDe's intrinsics, and the
 * few that Debian 12's release of it lacks. */
#ifndef TESTS_AVX512_EMULATION_H
#define TESTS_AVX512_EMULATION_H

#include <immintrin.h>
#include <string.h>

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

static inline void copy_lanes(void *to, const void *from, unsigned mask, size_t size) {
    for (size_t at = 0; mask; at += size, mask >>= 1) {
        if (mask & 1) {
            memcpy((char *)to + at, (const char *)from + at, size);
        }
    }
}

static inline simde__m512 load_lanes(unsigned mask, const void *from, size_t size) {
    simde__m512 v = {0};
    copy_lanes(&v, from, mask, size);
    return v;
}

static inline void store_lanes(void *to, unsigned mask, simde__m512 v, size_t size) {
    copy_lanes(to, &v, mask, size);
}

static inline __m256 half_of(simde__m512 v, int half) {
    return _mm256_loadu_ps((const float *)&v + 8 * half);
}

/* The only classes that the back end asks for are NaN and the infinities. */
#define NOT_FINITE(type, v) ~simde_mm512_cmp_##type##_mask((v) - (v), (v) - (v), SIMDE_CMP_EQ_OQ)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#undef _mm512_extractf32x8_ps
#define _mm512_extractf32x8_ps half_of
#undef _mm512_fpclass_ps_mask
#undef _mm512_fpclass_pd_mask
#define _mm512_fpclass_ps_mask(v, classes) (__mmask16) NOT_FINITE(ps, v)
#define _mm512_fpclass_pd_mask(v, classes) (__mmask8) NOT_FINITE(pd, v)
#define _mm512_cvtps_pd(v) __builtin_convertvector(v, simde__m512d)
#define _mm512_cvtpd_ps(v) __builtin_convertvector(v, __m256)
#define _mm512_maskz_loadu_ps(mask, from) load_lanes(mask, from, 4)
#define _mm512_maskz_loadu_pd(mask, from) (simde__m512d) load_lanes(mask, from, 8)
#define _mm512_mask_storeu_ps(to, mask, v) store_lanes(to, mask, v, 4)
#define _mm512_mask_storeu_pd(to, mask, v) store_lanes(to, mask, (simde__m512)(v), 8)
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#endif
