/* Defines every operation's kernel for the back end, precision and extent in hand. */
#ifndef SOFTMAX_BACKENDS_KERNELS_H
#define SOFTMAX_BACKENDS_KERNELS_H

#include "../ops/act.h"
#include "../ops/backward.h"
#include "../ops/categorical.h"
#include "../ops/categorical_log_prob.h"
#include "../ops/choice.h"
#include "../ops/compute.h"
#include "../ops/entropy.h"
#include "../ops/evaluate.h"
#include "../ops/irreducible_noise.h"
#include "../ops/kl.h"
#include "../ops/log_likelihood.h"
#include "../ops/log_probs.h"
#include "../ops/logsumexp.h"
#include "../ops/mode.h"
#include "../ops/sample.h"
#include "../ops/top.h"
#include "../ops/top_choice.h"
#include "run.h"
#include "stack.h"

#if EXTENT == LONG_ROWS
#include "../passes/decode.h"
#endif

/* One short row of floats gains too little from vectors of 64 bytes to be worth their code. */
enum { TOO_WIDE = sizeof(vec) == 64 && EXTENT == SHORT_ROW && REAL_BITS == 32 };

/* Some kernels hand their rows on: to AVX2, which gives the same bits; or to a tile, as a cut of
 * one short row is no quicker alone. */
#define DEFINE_KERNEL(name, its_takes)                                                             \
    kernel KERNEL(name, BACKEND, REAL_BITS, EXTENT), KERNEL(name, BACKEND, REAL_BITS, SHORT_ROWS), \
        KERNEL(name, avx2, REAL_BITS, EXTENT);                                                     \
    OWN_LOOPS softmax_status KERNEL(name, BACKEND, REAL_BITS, EXTENT)(                             \
        const softmax_job *job, const softmax_batch *batch, size_t first, size_t rows) {           \
        if (TOO_WIDE || OUTGROWS_STACK(its_takes)) {                                               \
            return KERNEL(name, avx2, REAL_BITS, EXTENT)(job, batch, first, rows);                 \
        }                                                                                          \
        if (EXTENT == SHORT_ROW && (its_takes)&CUT) {                                              \
            return KERNEL(name, BACKEND, REAL_BITS, SHORT_ROWS)(job, batch, first, rows);          \
        }                                                                                          \
        _Static_assert(HOLDS_A_TILE(its_takes), "the scratch is too small");                       \
        _Alignas(doubles) _Alignas(vec) vec scratch[SCRATCH_FOR(its_takes)];                       \
        tile t;                                                                                    \
        t.takes = (its_takes);                                                                     \
        t.scratch = scratch;                                                                       \
        if (EXTENT == SHORT_ROW) {                                                                 \
            return run_row(name, &t, job);                                                         \
        }                                                                                          \
        start_job(&t, job, batch->in, batch->out);                                                 \
        return EXTENT == SHORT_ROWS                                                                \
                   ? run_short_rows(name, &t, SCRATCH_FOR(its_takes), batch, first, rows)          \
                   : run_long_rows(name, &t, batch, first, rows);                                  \
    }

EACH_KERNEL(DEFINE_KERNEL) // NOLINT(misc-no-recursion): only one row's kernel calls another.

#ifdef END_OF_TARGET
END_OF_TARGET
#endif

#endif
