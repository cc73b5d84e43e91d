/* The choice of back end, made on the first call. */
#ifndef SOFTMAX_API_BACKEND_H
#define SOFTMAX_API_BACKEND_H

#include "../compiler.h"

#include <stdatomic.h>

/* X(name, the extent whose kernel serves one short row, and several, argument) for each back end of
 * this build, from the plainest. A CPU that runs one runs those before it. */
#ifdef SOFTMAX_VECTORS
#define PORTABLE(X, argument) X(portable, SHORT_ROW, SHORT_ROWS, argument)
#else
#define PORTABLE(X, argument) X(portable, LONG_ROWS, LONG_ROWS, argument)
#endif

#if defined(SOFTMAX_AVX)
#define EACH_BACKEND(X, argument)                                                                  \
    PORTABLE(X, argument)                                                                          \
    X(avx2, SHORT_ROW, SHORT_ROWS, argument) X(avx512, SHORT_ROW, SHORT_ROWS, argument)
#elif defined(SOFTMAX_NEON)
#define EACH_BACKEND(X, argument) X(neon, SHORT_ROW, SHORT_ROWS, argument)
#else
#define EACH_BACKEND(X, argument) PORTABLE(X, argument)
#endif

#define BACKEND_NUMBER(backend, ...) BACKEND_##backend,
enum { EACH_BACKEND(BACKEND_NUMBER, 0) BACKENDS };

/* The number of the one in use, or -1 before the first call. */
extern atomic_int softmax_chosen_backend;

/* Stores and returns the number of the best that this CPU runs. */
int softmax_choose_backend(void);

INLINE int current_backend(void) {
    int chosen =
        BACKENDS > 1 ? atomic_load_explicit(&softmax_chosen_backend, memory_order_relaxed) : 0;
    return RARELY(chosen < 0) ? softmax_choose_backend() : chosen;
}

#endif
