#include "dice.h"

#include <math.h>

/* Knuth's linear congruential generator, so that no input depends on the library's own. */
static uint64_t roll(dice *d) {
    *d = *d * 6364136223846793005U + 1442695040888963407U;
    return *d ^ *d >> 32;
}

double uniform(dice *d) { return (double)(roll(d) >> 11) * 0x1p-53; }
size_t below(dice *d, size_t limit) { return (size_t)((roll(d) >> 32) * limit >> 32); }
bool one_in(dice *d, size_t n) { return below(d, n) == 0; }

double any_bits(dice *d, bool f32) {
    union {
        uint64_t bits;
        double f64;
        float f32;
    } pattern = {roll(d)};
    return f32 ? pattern.f32 : pattern.f64;
}

double between_powers(dice *d, int low, int high) {
    int exponent = low + (int)below(d, (size_t)(high - low));
    return ldexp(1 + uniform(d), exponent);
}
