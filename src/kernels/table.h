/* Every kernel of one instruction set and precision. */
#ifndef SOFTMAX_KERNELS_TABLE_H
#define SOFTMAX_KERNELS_TABLE_H

#include "shortcut.h"
#include "traverse.h"
#include "weights.h"

/* A lone row has a second copy for an ordinary beta, in which most of the state is constant. */
#define DEFINE_KERNELS(op, number)                                                                 \
    OUTLINE softmax_status op##_batch(const softmax_job *job, const softmax_batch *batch,          \
                                      size_t first, size_t rows) {                                 \
        return run_tiles(REQUIRED[number], op, job, batch, first, rows);                           \
    }                                                                                              \
    OUTLINE softmax_status op##_unusual(const softmax_job *job) {                                  \
        return run_lone(REQUIRED[number], op, job);                                                \
    }                                                                                              \
    OUTLINE softmax_status op##_lone(const softmax_job *job) {                                     \
        bool unusual = REQUIRED[number] & (POLICY | BETA) && !is_ordinary(*job->policy);           \
        return RARELY(unusual) ? op##_unusual(job) : run_lone(REQUIRED[number], op, job);          \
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
        .lone_cols = LANES > 1 ? STRANDS : 0,                                                      \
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
