/* Every kernel of one instruction set and precision. */
#ifndef SOFTMAX_KERNELS_TABLE_H
#define SOFTMAX_KERNELS_TABLE_H

#include "categorical.h"
#include "traverse.h"
#include "weights.h"

#define DEFINE_BATCH(name, op, number, inlined)                                                    \
    OUTLINE softmax_status name(const softmax_job *job, const softmax_batch *batch, size_t first,  \
                                size_t rows) {                                                     \
        return run_tiles(inlined, REQUIRED[number], op, job, batch, first, rows);                  \
    }

#define DEFINE_KERNELS(op, number)                                                                 \
    DEFINE_BATCH(op##_batch, op, number, ANY)                                                      \
    OUTLINE softmax_status op##_lone(const softmax_job *job) {                                     \
        return run_tiles(LONE, REQUIRED[number], op, job, &ONE_ROW, 0, 1);                         \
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

/* With so little work per short row, compute is worth a kernel that makes no calls. */
DEFINE_BATCH(compute_staged, compute, COMPUTE, STAGED)

static softmax_status compute_either(const softmax_job *job, const softmax_batch *batch,
                                     size_t first, size_t rows) {
    return (best_shape(job, batch, rows) == STAGED ? compute_staged : compute_batch)(job, batch,
                                                                                     first, rows);
}

#define KERNELS(op)                                                                                \
    { op##_batch, LANES > 1 ? op##_lone : NULL }

#define KERNEL_TABLE                                                                               \
    {                                                                                              \
        .lone_cols = LANES > 1 ? STRANDS : 0,                                                      \
        .of = {                                                                                    \
            [COMPUTE] = {compute_either, LANES > 1 ? compute_lone : NULL},                         \
            [IRREDUCIBLE_NOISE] = KERNELS(irreducible_noise),                                      \
            [CHOICE] = KERNELS(choice),                                                            \
            [CATEGORICAL] = KERNELS(categorical),                                                  \
            [SAMPLE] = KERNELS(sample),                                                            \
            [MODE] = KERNELS(mode),                                                                \
            [ENTROPY] = KERNELS(entropy),                                                          \
            [LOGSUMEXP] = KERNELS(logsumexp),                                                      \
            [LOG_PROBS] = KERNELS(log_probs),                                                      \
            [LOG_LIKELIHOOD] = KERNELS(log_likelihood),                                            \
            [CATEGORICAL_LOG_PROB] = KERNELS(categorical_log_prob),                                \
        },                                                                                         \
    }

#endif
