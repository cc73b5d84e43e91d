/* Measures the kernels' exp and log alone, against libm in a wider type. Built for each precision,
 * with and without FMA; a scalar with FMA rounds as the vector back ends do. With an argument, it
 * tries every float or 2^28 doubles, and without one a sample of those. */
#include "simd/scalar.h"

#include "math/log.h"

#include <stdio.h>

enum { SKIPPED = 77 };
static const double EXP_BOUND = 1.5, LOG_BOUND = 2, QUICK_LOG_BOUND = 4;

typedef BY_PRECISION(double, long double) wider;

typedef struct worst {
    double ulp, input;
} worst;

static void note(worst *w, real input, real got, wider wanted) {
    int power;
    (void)frexp((double)wanted, &power);
    double ulp = fabs((double)((got - wanted) / two_to(power - 1))) * two_to(FRACTION_BITS);
    if (!(ulp <= w->ulp)) {
        *w = (worst){ulp, input};
    }
}

static void measure(real x, worst *of_exp, worst *of_log, worst *of_quick) {
    const long double log2e = 0x1.71547652b82fe1777d0ffda0d23ap0L;
    const real high = (real)log2e;
    const real low = (real)(REAL_BITS == 32 ? log2e - high : 0x1.777d0ffda0d24p-56);
    if (x > (MIN_POWER + 16) * LN2 && x < MAX_POWER * LN2) {
        note(of_exp, x, exp2_of(split_product(x, (pair){high, low}, POWER_BIAS)),
             BY_PRECISION(exp, expl)(x));
    }
    if (x >= two_to(MIN_POWER) && x <= REAL_MAX && x != 1) {
        note(of_log, x, log_ratio(x, 1, x - 1, 0), BY_PRECISION(log, logl)(x));
        note(of_quick, x, quick_log_ratio(x, 1), BY_PRECISION(log, logl)(x));
    }
}

int main(int argc, char **argv) {
    (void)argv;
#ifdef __FMA__
    if (!__builtin_cpu_supports("fma")) {
        return SKIPPED;
    }
#endif
    if (sizeof(wider) == sizeof(real)) {
        return SKIPPED;
    }
    worst of_exp = {0}, of_log = {0}, of_quick = {0};
    uint64_t count = UINT64_C(1) << (argc > 1 ? BY_PRECISION(32, 28) : 20);
    softmax_prng prng;
    softmax_prng_seed(&prng, 1);
    for (uint64_t i = 0; i < count; i++) {
        /* An odd multiplier visits each bit pattern once. Doubles also need samples near 1. */
        real x = from_bits((word)(i * UINT64_C(0x9e3779b97f4a7c15)));
        if (REAL_BITS == 64 && i % 4) {
            x = (real)((2 * softmax_prng_uniform(&prng) - 1) * (i % 2 ? 3 : 708));
        }
        measure(x, &of_exp, &of_log, &of_quick);
    }
    printf("exp %.2f ULP at %a, log %.2f ULP at %a, quick log %.2f ULP at %a\n", of_exp.ulp,
           of_exp.input, of_log.ulp, of_log.input, of_quick.ulp, of_quick.input);
    return !(of_exp.ulp <= EXP_BOUND && of_log.ulp <= LOG_BOUND && of_quick.ulp <= QUICK_LOG_BOUND);
}
