/* Every kernel of one instruction set and precision. */
#ifndef SOFTMAX_KERNELS_TABLE_H
#define SOFTMAX_KERNELS_TABLE_H

#include "categorical.h"
#include "stripe.h"
#include "traverse.h"
#include "weights.h"

#define DEFINE_KERNELS(op, number)                                                                 \
    OUTLINE softmax_status op##_batch(const softmax_job *job, const softmax_batch *batch,          \
                                      size_t first, size_t rows) {                                 \
        return run_tiles(false, REQUIRED[number], op, job, batch, first, rows);                    \
    }                                                                                              \
    OUTLINE softmax_status op##_lone(const softmax_job *job) {                                     \
        return run_tiles(true, REQUIRED[number], op, job, &ONE_ROW, 0, 1);                         \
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

/* After a stripe fails, this many rows go tile by tile before the next try. */
enum { ROWS_BETWEEN_TRIES = 512 };

static softmax_status compute_either(const softmax_job *job, const softmax_batch *batch,
                                     size_t first, size_t rows) {
    size_t cols = job->cols;
    if (LANES == 1 || rows < 2 * LANES || cols < 2 || cols > STAGED_COLS ||
        !is_packed(batch->in, cols) || !is_packed(batch->out, cols) || batch->policy_stride ||
        !is_ordinary(*job->policy)) {
        return compute_batch(job, batch, first, rows);
    }
    softmax_status status = SOFTMAX_OK;
    for (size_t end = first + rows; first < end; first += rows) {
        first += compute_stripes(*job->policy, (const real *)job->x + first * cols,
                                 (real *)job->out + first * cols, end - first, cols);
        rows = least(ROWS_BETWEEN_TRIES, end - first);
        softmax_status next = compute_batch(job, batch, first, rows);
        status = status ? status : next;
    }
    return status;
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
