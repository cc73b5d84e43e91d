/* Masks give infinities and NaN along the way, so a host's floating-point traps are held while a
 * kernel runs. Where none is enabled, that costs one read of the control register. */
#ifndef SOFTMAX_API_TRAPS_H
#define SOFTMAX_API_TRAPS_H

#include "../job.h"

#if defined(__SSE2__)

typedef unsigned fp_mode;
enum { ALL_MASKED = 0x1f80 };

INLINE void set_mode(fp_mode mode) { __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory"); }

INLINE bool hold_traps(fp_mode *mode) {
    __asm__ volatile("stmxcsr %0" : "=m"(*mode));
    return RARELY(~*mode & ALL_MASKED) && (set_mode(*mode | ALL_MASKED), true);
}

#elif defined(__aarch64__)

typedef uint64_t fp_mode;
enum { TRAP_ENABLES = 0x9f00 };

INLINE void set_mode(fp_mode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }

INLINE bool hold_traps(fp_mode *mode) {
    __asm__ volatile("mrs %0, fpcr" : "=r"(*mode));
    return RARELY(*mode & TRAP_ENABLES) && (set_mode(*mode & ~(fp_mode)TRAP_ENABLES), true);
}

#elif __STDC_HOSTED__ && __ARM_ARCH_PROFILE != 'M' && !defined(__riscv) && !defined(__wasm__)
#include <fenv.h>

typedef fenv_t fp_mode;
INLINE void set_mode(fp_mode mode) { (void)fesetenv(&mode); }
INLINE bool hold_traps(fp_mode *mode) { return feholdexcept(mode) == 0; }

#else /* These CPUs cannot trap. */

typedef char fp_mode;
INLINE void set_mode(fp_mode mode) { (void)mode; }
INLINE bool hold_traps(fp_mode *mode) { return *mode = 0, false; }

#endif

/* Each thread has a floating-point mode of its own, and the caller's code runs in the caller's. */
INLINE softmax_status run_kernel(kernel *run, const softmax_job *job, const softmax_batch *batch,
                                 size_t first, size_t rows) {
    fp_mode mode;
    bool held = hold_traps(&mode);
    softmax_status status = run(job, batch, first, rows);
    if (held) {
        set_mode(mode);
    }
    return status;
}

#endif
