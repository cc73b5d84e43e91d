#include "dispatch.h"

extern const softmax_kernels softmax_portable_f64, softmax_portable_f32;
extern const softmax_kernels softmax_avx2_f64, softmax_avx2_f32;
extern const softmax_kernels softmax_avx512_f64, softmax_avx512_f32;
extern const softmax_kernels softmax_neon_f64, softmax_neon_f32;

static bool always(void) { return true; }

#if defined(SOFTMAX_HAVE_AVX2) || defined(SOFTMAX_HAVE_AVX512)
#include <cpuid.h>

/* Besides the CPU having the features, the system must save their registers. */
static bool x86_has(unsigned leaf7_features, unsigned saved_registers) {
    const unsigned leaf1_features = bit_OSXSAVE | bit_AVX | bit_FMA;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & leaf1_features) != leaf1_features ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & leaf7_features) != leaf7_features) {
        return false;
    }
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & saved_registers) == saved_registers;
}

enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
static bool has_avx2(void) { return x86_has(bit_AVX2, SAVES_YMM); }
static bool has_avx512(void) { return x86_has(bit_AVX2 | bit_AVX512F | bit_AVX512DQ, SAVES_ZMM); }
#endif

const softmax_isa softmax_isas[] = {
#ifdef SOFTMAX_HAVE_AVX512
    {"avx512", has_avx512, &softmax_avx512_f64, &softmax_avx512_f32},
#endif
#ifdef SOFTMAX_HAVE_AVX2
    {"avx2", has_avx2, &softmax_avx2_f64, &softmax_avx2_f32},
#endif
#ifdef SOFTMAX_HAVE_NEON
    {"neon", always, &softmax_neon_f64, &softmax_neon_f32},
#endif
    {"portable", always, &softmax_portable_f64, &softmax_portable_f32},
};
const size_t softmax_isa_count = sizeof softmax_isas / sizeof *softmax_isas;

const softmax_isa *_Atomic softmax_cached_isa;

const softmax_isa *softmax_detect_isa(void) {
    const softmax_isa *isa = softmax_isas;
    while (!isa->supported()) {
        isa++;
    }
    atomic_store_explicit(&softmax_cached_isa, isa, memory_order_relaxed);
    return isa;
}

const char *softmax_backend(void) { return current_isa()->name; }
