/* Checks a call's arguments and sends it to a kernel. Inlined, so that each operation keeps only
 * its own checks. */
#ifndef SOFTMAX_CALL_H
#define SOFTMAX_CALL_H

#include "batch.h"
#include "dispatch.h"
#include "simd/real.h"

/* Also completes the job. */
INLINE softmax_status check_job(unsigned required, size_t cols, bool shared_policy,
                                softmax_job *job) {

    unsigned missing = (job->policy ? 0 : POLICY) | (job->out ? 0 : OUT) |
                       (job->value ? 0 : VALUE) | (job->index ? 0 : INDEX) |
                       (job->actions ? 0 : ACTIONS) | (job->rng && job->rng->uniform ? 0 : RNG);
    if (RARELY(!job->x || required & missing)) {
        return SOFTMAX_NULL_POINTER;
    }
    if (RARELY(cols == 0 || cols > INT32_MAX)) {
        return SOFTMAX_BAD_LENGTH;
    }
    job->cols = cols;
    if (required & (POLICY | BETA)) {
        return shared_policy ? check_policy(job->policy) : SOFTMAX_OK;
    }

    double low = job->min_prob, high = job->max_prob;
    bool ordered = low >= 0 && low <= high && high <= 1 && high > 0;
    return required & BOUNDS && !ordered ? SOFTMAX_BAD_BOUNDS : SOFTMAX_OK;
}

INLINE const softmax_kernels *kernels(void) { return current_isa()->BY_PRECISION(f32, f64); }

INLINE softmax_status call_row(softmax_operation op, size_t n, softmax_job *job) {
    softmax_status status = check_job(REQUIRED[op], n, true, job);
    if (RARELY(status)) {
        return status;
    }
    double uniform;
    if (REQUIRED[op] & RNG) {
        uniform = job->rng->uniform(job->rng->state);
        job->uniforms = &uniform;
    }
    const softmax_kernels *k = kernels();
    return n <= k->lone_cols ? k->of[op].lone(job) : k->of[op].batch(job, &ONE_ROW, 0, 1);
}

INLINE softmax_status call_batch(softmax_operation op, const softmax_batch *given,
                                 softmax_job *job) {
    if (!given || given->rows == 0) {
        return given ? SOFTMAX_OK : SOFTMAX_NULL_POINTER;
    }
    softmax_batch batch = *given;
    if (!(REQUIRED[op] & POLICY)) {
        batch.policy_stride = 0;
    }
    softmax_status status = check_job(REQUIRED[op], batch.cols, !batch.policy_stride, job);
    return status ? status : softmax_run_batch(kernels()->of[op].batch, job, &batch, sizeof(real));
}

#endif
