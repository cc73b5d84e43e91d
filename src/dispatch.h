/* Chooses the back end that this CPU runs best. */
#ifndef SOFTMAX_DISPATCH_H
#define SOFTMAX_DISPATCH_H

#include "job.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct softmax_isa {
    const char *name;
    bool (*supported)(void);
    const softmax_kernels *f64, *f32;
} softmax_isa;

/* The back ends of this build, best first. The last is the portable one. */
extern const softmax_isa softmax_isas[];
extern const size_t softmax_isa_count;

/* NULL until the first call. Tests and benchmarks store here to select a back end. */
extern const softmax_isa *_Atomic softmax_cached_isa;

const softmax_isa *softmax_detect_isa(void);

static inline const softmax_isa *current_isa(void) {
    /* Relaxed is enough: the tables are constant, and racing first calls store the same pointer. */
    const softmax_isa *isa = atomic_load_explicit(&softmax_cached_isa, memory_order_relaxed);
    return isa ? isa : softmax_detect_isa();
}

#endif
