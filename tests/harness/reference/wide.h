/* The arithmetic of the reference: MPFR for the accuracy program, and long double for the suite,
 * which must run where only cmocka is installed. */
#ifndef TESTS_WIDE_H
#define TESTS_WIDE_H

#include <float.h>
#include <math.h>

#ifdef REFERENCE_MPFR

#include <mpfr.h>

enum { WIDE_BITS = 128 };

/* Holds its own limbs, so that it can be passed by value. */
typedef struct wide {
    mpfr_t number;
    mp_limb_t limbs[WIDE_BITS / GMP_NUMB_BITS];
} wide;

static inline mpfr_ptr number_in(wide *w) {
    mpfr_custom_move(w->number, w->limbs);
    return w->number;
}

static inline mpfr_ptr new_number_in(wide *w) {
    *w = (wide){0};
    (mpfr_custom_init_set)(w->number, MPFR_ZERO_KIND, 0, WIDE_BITS, w->limbs);
    return w->number;
}

static inline wide widen(double x) {
    wide w;
    mpfr_set_d(new_number_in(&w), x, MPFR_RNDN);
    return w;
}

static inline wide unary(int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), wide a) {
    wide w;
    f(new_number_in(&w), number_in(&a), MPFR_RNDN);
    return w;
}

static inline wide binary(int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), wide a,
                          wide b) {
    wide w;
    f(new_number_in(&w), number_in(&a), number_in(&b), MPFR_RNDN);
    return w;
}

static inline long double narrow(wide a) { return mpfr_get_ld(number_in(&a), MPFR_RNDN); }
static inline wide plus(wide a, wide b) { return binary(mpfr_add, a, b); }
static inline wide minus(wide a, wide b) { return binary(mpfr_sub, a, b); }
static inline wide times(wide a, wide b) { return binary(mpfr_mul, a, b); }
static inline wide over(wide a, wide b) { return binary(mpfr_div, a, b); }
static inline wide wide_log(wide a) { return unary(mpfr_log, a); }
static inline wide wide_log1p(wide a) { return unary(mpfr_log1p, a); }

static inline wide exp_of_gap(double beta, double x, double top) {
    return unary(mpfr_exp, times(widen(beta), minus(widen(x), widen(top))));
}

#else

typedef long double wide;

static inline wide widen(double x) { return x; }
static inline long double narrow(wide a) { return a; }
static inline wide plus(wide a, wide b) { return a + b; }
static inline wide minus(wide a, wide b) { return a - b; }
static inline wide times(wide a, wide b) { return a * b; }
static inline wide over(wide a, wide b) { return a / b; }
static inline wide wide_log(wide a) { return logl(a); }
static inline wide wide_log1p(wide a) { return log1pl(a); }

/* exp(beta (x - top)). With 64 bits, rounding an exponent near 700 would cost most of a double's
 * ULP, so what the difference and the product lose is recovered. */
static inline wide exp_of_gap(double beta, double x, double top) {
    wide gap = (wide)x - top, exponent = beta * gap;
    if (LDBL_MANT_DIG > 64 || exponent > -16 || exponent < -2000) {
        return expl(exponent);
    }
    wide from_top = gap - x;
    wide gap_error = (x - (gap - from_top)) - (top + from_top);
    return expl(exponent) * (1 + (fmal(beta, gap, -exponent) + beta * gap_error));
}

#endif

#endif
