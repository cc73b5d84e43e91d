/* What the sources need of the compiler, so that no build has to pass a flag. Comes first. */
#ifndef SOFTMAX_COMPILER_H
#define SOFTMAX_COMPILER_H

#if __FINITE_MATH_ONLY__ || defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) ||             \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) || defined(_M_FP_FAST)
#error "libsoftmax needs IEEE arithmetic: add -fno-fast-math after the other flags for its sources"
#endif
#if __FLT_EVAL_METHOD__ == 2 || __FLT_EVAL_METHOD__ < 0
#error "libsoftmax needs IEEE arithmetic: on 32-bit x86 add -msse2 -mfpmath=sse"
#endif
_Static_assert(sizeof 1.0 == 8, "libsoftmax needs doubles: drop -fsingle-precision-constant");

/* Only the code says which products are fused. GCC would also turn short loops into calls of
 * memcpy, whose first costs the loader 3 KiB of stack, and without optimisation it would not keep
 * to the stack bound at all. */
#ifdef __clang__
#pragma clang fp contract(off)
#else
#ifndef __OPTIMIZE__
#pragma GCC optimize("O2")
#endif
#pragma GCC optimize("fp-contract=off", "no-tree-loop-distribute-patterns", "no-tree-vectorize")
#endif

#include <float.h>
#include <math.h>
#include <softmax.h>
#include <stdbool.h>

/* Clang would make the same calls, and keep the arrays that they copy in memory. */
#ifdef __clang__
#define OWN_LOOPS __attribute__((no_builtin("memcpy", "memmove", "memset")))
#else
#define OWN_LOOPS
#endif

/* With everything inlined, a build for a sanitizer or a debugger takes minutes over one file. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SOFTMAX_FOR_DEBUGGING
#elif defined(__clang__)
#if !defined(__OPTIMIZE__) || __has_feature(address_sanitizer) ||                                  \
    __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer) ||                          \
    __has_feature(undefined_behavior_sanitizer)
#define SOFTMAX_FOR_DEBUGGING
#endif
#endif

#ifdef SOFTMAX_FOR_DEBUGGING
#define INLINE static inline __attribute__((unused))
#else
#define INLINE static inline OWN_LOOPS __attribute__((always_inline, unused))
#endif
#define OUTLINE static OWN_LOOPS __attribute__((noinline, unused))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* clang-format off */
#define BITS_AS(type, value) (((union { __typeof__(value) from; type to; }){value}).to)
/* clang-format on */

/* For a loop whose length is a constant once it is inlined. */
#if defined(__OPTIMIZE_SIZE__) || defined(SOFTMAX_FOR_DEBUGGING)
#define UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

/* Whether the portable back end uses the compiler's vectors. For WebAssembly, Clang 14 turns them
 * into code that gives wrong results, and 19 is the first release known not to. */
#if defined(__SSE2__) || defined(__aarch64__) || defined(__VSX__) ||                               \
    (defined(__wasm_simd128__) && __clang_major__ >= 19)
#define SOFTMAX_VECTORS
#endif

/* The other back ends that this target gets. NEON needs no fallback, and replaces the portable one.
 * GCC on Windows spills AVX registers to a stack that it has not aligned, and before release 19
 * clang-cl hides the intrinsics. */
#ifndef SOFTMAX_NO_SIMD
#if defined(__aarch64__) && defined(__ARM_NEON)
#define SOFTMAX_NEON
#elif defined(__x86_64__) && !((defined(_WIN32) || defined(__CYGWIN__)) && !defined(__clang__)) && \
    !(defined(_MSC_VER) && __clang_major__ < 19)
#define SOFTMAX_AVX
#endif
#endif

#endif
