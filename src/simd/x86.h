/* Compiles every function from here on for the features that TARGET names, so that no build has to
 * pass them as flags. A back end closes with END_OF_TARGET. */
#ifndef SOFTMAX_SIMD_X86_H
#define SOFTMAX_SIMD_X86_H

#include "../compiler.h"

#include <immintrin.h>

#define PRAGMA_TEXT(text) _Pragma(#text)
#define PRAGMA(text) PRAGMA_TEXT(text)

/* Where the flags give the features already, a header may be read alone or emulated. */
#if defined(TARGET) && !defined(SOFTMAX_TARGET_BY_FLAGS)
#ifdef __clang__
PRAGMA(clang attribute push(__attribute__((target(TARGET))), apply_to = function))
#define END_OF_TARGET PRAGMA(clang attribute pop)
#else
PRAGMA(GCC target(TARGET))
#endif
#endif

#endif
