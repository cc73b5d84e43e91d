/* Opens each file that compiles headers for one precision. It has no include guard, so that a
 * second such file in the same translation unit is refused. */
#ifdef SOFTMAX_SIMD_REAL_H
#error "libsoftmax needs separate translation units: compile each of its .c files alone"
#endif

#include "compiler.h"
