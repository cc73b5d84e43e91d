#include "backend.h"

#ifdef SOFTMAX_AVX
#include <cpuid.h>

enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe0 };

#ifdef __APPLE__
#include <stdlib.h>
#include <sys/sysctl.h>

/* macOS enables this state when a thread first uses it. Before Darwin 21.3 it loses the masks. */
static bool saves_zmm(unsigned enabled) {
    char release[32] = "", *minor;
    int offered = 0;
    (void)enabled;
    (void)sysctlbyname("hw.optional.avx512f", &offered, &(size_t){sizeof offered}, NULL, 0);
    (void)sysctlbyname("kern.osrelease", release, &(size_t){sizeof release - 1}, NULL, 0);
    long major = strtol(release, &minor, 10);
    return offered && (major > 21 || (major == 21 && strtol(minor + 1, NULL, 10) >= 3));
}
#else
static bool saves_zmm(unsigned enabled) { return (enabled & SAVES_ZMM) == SAVES_ZMM; }
#endif

static bool has_all(unsigned features, unsigned wanted) { return (features & wanted) == wanted; }

/* Besides the CPU having the features, the system must save their registers. */
static int best_backend(void) {
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA) ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has_all(b, bit_AVX2)) {
        return BACKEND_portable;
    }
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if (!has_all(a, SAVES_YMM)) {
        return BACKEND_portable;
    }
    bool has_avx512 = has_all(b, bit_AVX512F | bit_AVX512DQ | bit_BMI2) && saves_zmm(a);
    return has_avx512 ? BACKEND_avx512 : BACKEND_avx2;
}
#else
static int best_backend(void) { return BACKENDS - 1; }
#endif

atomic_int softmax_chosen_backend = -1;

int softmax_choose_backend(void) {
    int best = best_backend();
    atomic_store_explicit(&softmax_chosen_backend, best, memory_order_relaxed);
    return best;
}

#define BACKEND_NAME(backend, ...) #backend,
const char *softmax_backend(void) {
    static const char *const names[] = {EACH_BACKEND(BACKEND_NAME, 0)};
    return names[current_backend()];
}
