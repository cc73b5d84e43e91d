/* Checks a call's arguments and sends it to a kernel. Inlined, so that each operation keeps only
 * its own checks. */
#ifndef SOFTMAX_API_CALL_H
#define SOFTMAX_API_CALL_H

#include "../simd/real.h"
#include "backend.h"
#include "batch.h"
#include "traps.h"

INLINE bool lacks_pointer(unsigned takes, const softmax_job *job) {
    unsigned absent = (job->policy ? 0 : POLICY) | (job->cut ? 0 : CUT) |
                      (job->in[1] ? 0 : SECOND_IN) | (job->actions ? 0 : ACTIONS) |
                      (job->rng && job->rng->uniform ? 0 : RNG) | (job->index ? 0 : INDEX) |
                      (job->ranked_ids ? 0 : RANKING) | (job->out[0] ? 0 : OUT) |
                      (job->value[0] ? 0 : VALUE);
    return !job->in[0] || takes & absent;
}

INLINE bool are_bounds(double low, double high) {
    return is_between(DBL_TRUE_MIN, high, 1) && (is_between(0, low, high) || is_zero(low));
}

INLINE softmax_status check_job(unsigned takes, const softmax_job *job, bool policy_per_row) {
    if (RARELY(lacks_pointer(takes, job))) {
        return SOFTMAX_NULL_POINTER;
    }
    if (RARELY(job->cols == 0 || job->cols > INT32_MAX)) {
        return SOFTMAX_BAD_LENGTH;
    }
    if (takes & (POLICY | BETA) && !policy_per_row && RARELY(check_policy(job->policy))) {
        return check_policy(job->policy);
    }
    if (takes & BOUNDS && RARELY(!are_bounds(job->min_prob, job->max_prob))) {
        return SOFTMAX_BAD_BOUNDS;
    }
    if (takes & CUT &&
        RARELY(!is_between(DBL_TRUE_MIN, job->cut->top_p, 1) || !is_probability(job->cut->min_p))) {
        return SOFTMAX_BAD_CUT;
    }
    return RARELY(job->out[1] && job->out[1] == job->out[0]) ? SOFTMAX_OVERLAP : SOFTMAX_OK;
}

/* Clearing the rest of the job would take as long as a short row does. */
INLINE void copy_taken(unsigned takes, const softmax_job *from, softmax_job *to) {
#define COPY_IF(condition, field) (void)((condition) && (to->field = from->field, true))
    to->cols = from->cols;
    to->in[0] = from->in[0];
    COPY_IF(takes & SECOND_IN, in[1]);
    COPY_IF(outs_of(takes) > 0, out[0]), COPY_IF(outs_of(takes) > 1, out[1]);
    COPY_IF(values_of(takes) > 0, value[0]);
    COPY_IF(takes & ANY_VALUE, value[1]), COPY_IF(takes & ANY_VALUE, value[2]);
    COPY_IF(takes & INDEX, index);
    COPY_IF(takes & (POLICY | BETA), policy);
    COPY_IF(takes & BOUNDS, min_prob), COPY_IF(takes & BOUNDS, max_prob);
    COPY_IF(takes & CUT, cut);
    COPY_IF(takes & ACTIONS, actions);
    COPY_IF(takes & LOSS_WEIGHTS, loss_weights[0]), COPY_IF(takes & LOSS_WEIGHTS, loss_weights[1]);
    COPY_IF(takes & RNG, rng);
    COPY_IF(takes & RANKING, ranked_ids), COPY_IF(takes & RANKING, ranked_values);
}

INLINE bool is_packed(softmax_strides row) { return row.col == 1 || (!row.col && !row.row); }

INLINE softmax_status call_row(kernel *const kernels[][2], unsigned takes, size_t n,
                               softmax_job given) {
    given.cols = n;
    softmax_status status = check_job(takes, &given, false);
    if (RARELY(status)) {
        return status;
    }
    softmax_job job;
    copy_taken(takes, &given, &job);
    double uniform;
    if (takes & RNG) {
        uniform = job.rng->uniform(job.rng->state);
        job.uniforms = &uniform;
        job.first_drawn = 0;
    }
    static const softmax_batch one_row = {.rows = 1, .in = {0, 1}, .out = {0, 1}};

    return run_kernel(kernels[current_backend()][n > LONGEST_SHORT(takes)], &job, &one_row, 0, 1);
}

#define READER(backend) KERNEL(read_policies, backend, REAL_BITS, LONG_ROWS)
#define DECLARE_READER(backend, ...) policy_reader READER(backend);
#define LIST_READER(backend, ...) .backend = READER(backend),
EACH_BACKEND(DECLARE_READER, 0)

INLINE softmax_status call_batch(kernel *const kernels[][EXTENTS], unsigned takes,
                                 const softmax_batch *batch, softmax_job given) {
    if (!batch || batch->rows == 0) {
        return batch ? SOFTMAX_OK : SOFTMAX_NULL_POINTER;
    }
    given.cols = batch->cols;
    softmax_status status = check_job(takes, &given, takes & POLICY && batch->policy_stride);
    if (RARELY(status)) {
        return status;
    }
    softmax_job job;
    copy_taken(takes, &given, &job);
    static const policy_readers readers = {EACH_BACKEND(LIST_READER, 0)};
    job.readers = takes & POLICY ? &readers : NULL;
    bool alone = batch->rows == 1 && !batch->policy_stride && is_packed(batch->in) &&
                 (!outs_of(takes) || is_packed(batch->out));
    return softmax_run_batch(kernels[current_backend()][job.cols > LONGEST_SHORT(takes) ? LONG_ROWS
                                                        : alone                         ? SHORT_ROW
                                                                : SHORT_ROWS],
                             takes, &job, batch, sizeof(real));
}

/* Defines NAME_row and NAME_batch. Each has its own table, so a program links only what
 * it calls. */
#define DECLARE_KERNELS(backend, for_row, for_short_rows, name)                                    \
    kernel KERNEL(name, backend, REAL_BITS, SHORT_ROW),                                            \
        KERNEL(name, backend, REAL_BITS, SHORT_ROWS), KERNEL(name, backend, REAL_BITS, LONG_ROWS);
#define LIST_KERNELS(backend, for_row, for_short_rows, name)                                       \
    {KERNEL(name, backend, REAL_BITS, for_row), KERNEL(name, backend, REAL_BITS, for_short_rows),  \
     KERNEL(name, backend, REAL_BITS, LONG_ROWS)},
#define LIST_ROW_KERNELS(backend, for_row, for_short_rows, name)                                   \
    {KERNEL(name, backend, REAL_BITS, for_row), KERNEL(name, backend, REAL_BITS, LONG_ROWS)},
#define DEFINE_CALLS(name, takes)                                                                  \
    EACH_BACKEND(DECLARE_KERNELS, name)                                                            \
    INLINE softmax_status name##_row(size_t n, softmax_job job) {                                  \
        static kernel *const kernels[][2] = {EACH_BACKEND(LIST_ROW_KERNELS, name)};                \
        return call_row(kernels, takes, n, job);                                                   \
    }                                                                                              \
    INLINE softmax_status name##_batch(const softmax_batch *batch, softmax_job job) {              \
        static kernel *const kernels[][EXTENTS] = {EACH_BACKEND(LIST_KERNELS, name)};              \
        return call_batch(kernels, takes, batch, job);                                             \
    }
EACH_KERNEL(DEFINE_CALLS)

#endif
