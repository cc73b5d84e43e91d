/* Clang sets no macro for the parts of -ffast-math, but its optimiser gives them away: under them,
 * one of these comparisons becomes a constant, and the build stops. */
#include "../compiler.h"

#if defined(__clang__) && __has_attribute(error)
__attribute__((error("libsoftmax needs IEEE arithmetic: add -fno-fast-math after the other flags "
                     "for its sources"))) void
softmax_unsafe_math(void);

__attribute__((used)) static void refuse_unsafe_math(double x, double y) {
    if (__builtin_constant_p((int)(x != x)) || // NOLINT(misc-redundant-expression)
        __builtin_constant_p((int)(x == __builtin_inf())) ||
        __builtin_constant_p((int)((x + 0x1p52) - 0x1p52 < x)) ||
        __builtin_constant_p((int)(y / 3 < y * (1.0 / 3)))) {
        softmax_unsafe_math();
    }
}
#endif
