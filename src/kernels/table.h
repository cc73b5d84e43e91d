/* Every kernel of one instruction set and precision. */
#ifndef SOFTMAX_KERNELS_TABLE_H
#define SOFTMAX_KERNELS_TABLE_H

#include "shortcut.h"
#include "traverse.h"
#include "weights.h"

#define BATCH_KERNEL(name)                                                                         \
    OUTLINE softmax_status name(const softmax_job *job, const softmax_batch *batch, size_t first,  \
                                size_t rows)
#define ROW_KERNEL(name) OUTLINE softmax_status name(const softmax_job *job)

/* The usual one-row call has a copy to itself, in which most of the state is constant. */
#define DEFINE_KERNELS(op, number)                                                                 \
    BATCH_KERNEL(op##_batch) { return run_tiles(REQUIRED[number], op, job, batch, first, rows); }  \
    ROW_KERNEL(op##_longer) { return run_lone(false, REQUIRED[number], op, job); }                 \
    ROW_KERNEL(op##_unusual) { return run_lone(true, REQUIRED[number], op, job); }                 \
    ROW_KERNEL(op##_tiny) {                                                                        \
        if (REQUIRED[number] & (POLICY | BETA) && !is_ordinary(*job->policy)) {                    \
            __builtin_unreachable();                                                               \
        }                                                                                          \
        return run_lone(true, REQUIRED[number], op, job);                                          \
    }                                                                                              \
    ROW_KERNEL(op##_lone) {                                                                        \
        bool usual = !(REQUIRED[number] & (POLICY | BETA)) || is_ordinary(*job->policy);           \
        return job->cols > STRANDS ? op##_longer(job)                                              \
               : usual             ? op##_tiny(job)                                                \
                                   : op##_unusual(job);                                                        \
    }

DEFINE_KERNELS(compute, COMPUTE)
DEFINE_KERNELS(irreducible_noise, IRREDUCIBLE_NOISE)
DEFINE_KERNELS(choice, CHOICE)
DEFINE_KERNELS(categorical, CATEGORICAL)
DEFINE_KERNELS(sample, SAMPLE)
DEFINE_KERNELS(mode, MODE)
DEFINE_KERNELS(entropy, ENTROPY)
DEFINE_KERNELS(logsumexp, LOGSUMEXP)
DEFINE_KERNELS(log_probs, LOG_PROBS)
DEFINE_KERNELS(log_likelihood, LOG_LIKELIHOOD)
DEFINE_KERNELS(categorical_log_prob, CATEGORICAL_LOG_PROB)

#define DEFINE_SHORTCUT(op, number)                                                                \
    OUTLINE size_t op##_packed(const softmax_job *job, const softmax_batch *batch, size_t first,   \
                               size_t end) {                                                       \
        return run_stripes(number, true, job, batch, first, end);                                  \
    }                                                                                              \
    OUTLINE size_t op##_columns(const softmax_job *job, const softmax_batch *batch, size_t first,  \
                                size_t end) {                                                      \
        return run_stripes(number, false, job, batch, first, end);                                 \
    }                                                                                              \
    OUTLINE softmax_status op##_shortcut(const softmax_job *job, const softmax_batch *batch,       \
                                         size_t first, size_t rows) {                              \
        return with_shortcut(number, op##_packed, op##_columns, op##_batch, job, batch, first,     \
                             rows);                                                                \
    }

DEFINE_SHORTCUT(compute, COMPUTE)
DEFINE_SHORTCUT(irreducible_noise, IRREDUCIBLE_NOISE)
DEFINE_SHORTCUT(categorical, CATEGORICAL)

#define KERNELS(op, kind)                                                                          \
    { op##_##kind, LANES > 1 ? op##_lone : NULL }

#define KERNEL_TABLE                                                                               \
    {                                                                                              \
        .lone_cols = LANES > 1 ? LONE_COLS : 0,                                                    \
        .of = {                                                                                    \
            [COMPUTE] = KERNELS(compute, shortcut),                                                \
            [IRREDUCIBLE_NOISE] = KERNELS(irreducible_noise, shortcut),                            \
            [CHOICE] = KERNELS(choice, batch),                                                     \
            [CATEGORICAL] = KERNELS(categorical, shortcut),                                        \
            [SAMPLE] = KERNELS(sample, batch),                                                     \
            [MODE] = KERNELS(mode, batch),                                                         \
            [ENTROPY] = KERNELS(entropy, batch),                                                   \
            [LOGSUMEXP] = KERNELS(logsumexp, batch),                                               \
            [LOG_PROBS] = KERNELS(log_probs, batch),                                               \
            [LOG_LIKELIHOOD] = KERNELS(log_likelihood, batch),                                     \
            [CATEGORICAL_LOG_PROB] = KERNELS(categorical_log_prob, batch),                         \
        },                                                                                         \
    }

#endif
