#include "batch.h"

#include "traps.h"

/* A task of fewer elements costs more to hand over than to do. */
enum { TASK_ELEMENTS = 49152, MAX_TASKS = 64, ROW_MULTIPLE = 16 };

/* Draws are made this many rows at a time, as their uniforms wait on the stack. Longer rows and
 * cuts need more of the stack for themselves, and are more work, so their rounds and tasks are
 * smaller. */
enum { DRAW_ROUND = 96, LONG_DRAW_SHARE = 2, CUT_SHARE = 6 };

static size_t distance(ptrdiff_t stride) {
    return stride < 0 ? 0 - (size_t)stride : (size_t)stride;
}

/* Writes {0, 0} out in full, and tells whether every element has an address. */
static bool resolve_strides(softmax_strides *strides, const softmax_batch *batch,
                            size_t real_size) {
    if (strides->row == 0 && strides->col == 0) {
        *strides = (softmax_strides){(ptrdiff_t)batch->cols, 1};
    }
    /* The stride of a dimension of one is never used, so any is as good as the fastest. */
    strides->row = batch->rows > 1 ? strides->row : 0;
    strides->col = batch->cols > 1 ? strides->col : 1;
    size_t down, across, reach;
    return !__builtin_mul_overflow(batch->rows - 1, distance(strides->row), &down) &&
           !__builtin_mul_overflow(batch->cols - 1, distance(strides->col), &across) &&
           !__builtin_add_overflow(down, across, &reach) &&
           !__builtin_mul_overflow(reach, real_size, &reach) && reach <= PTRDIFF_MAX - real_size;
}

/* The least move that returns to an element is col / g rows and row / g columns, with g the
 * strides' greatest common divisor. */
static bool overlaps_itself(softmax_strides strides, size_t rows, size_t cols) {
    size_t row = distance(strides.row), col = distance(strides.col);
    if (col == 1) {
        return rows > 1 && row < cols;
    }
    size_t divisor = row;
    for (size_t rest = col; rest;) {
        size_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return divisor == 0 || (col / divisor < rows && row / divisor < cols);
}

static bool fits(size_t rows, size_t row_bytes) {
    return !__builtin_mul_overflow(rows, row_bytes, &row_bytes) && row_bytes <= PTRDIFF_MAX;
}

static softmax_status check_batch(unsigned takes, const softmax_job *job, softmax_batch *batch,
                                  size_t real_size) {
    if (batch->executor && !batch->executor->run) {
        return SOFTMAX_NULL_POINTER;
    }
    bool writes = false, in_place = false;
    for (size_t i = 0; i < outs_of(takes); i++) {
        writes |= job->out[i] != NULL;
        in_place |= job->out[i] == job->in[0] || (takes & SECOND_IN && job->out[i] == job->in[1]);
    }
    batch->out = writes ? batch->out : batch->in;
    batch->policy_stride = takes & POLICY ? batch->policy_stride : 0;
    size_t per_row_size = batch->policy_stride ? sizeof(softmax_policy)
                          : values_of(takes)   ? real_size
                                               : sizeof(int32_t);
    if (!resolve_strides(&batch->in, batch, real_size) ||
        !resolve_strides(&batch->out, batch, real_size) || !fits(batch->rows, per_row_size) ||
        (takes & RANKING && !(fits(ranking_width(job), real_size) &&
                              fits(batch->rows, ranking_width(job) * real_size)))) {
        return SOFTMAX_BAD_STRIDES;
    }
    bool same_strides = batch->in.row == batch->out.row && batch->in.col == batch->out.col;
    if (writes &&
        (overlaps_itself(batch->out, batch->rows, batch->cols) || (in_place && !same_strides))) {
        return SOFTMAX_OVERLAP;
    }
    return batch->policy_stride > 1 ? SOFTMAX_BAD_POLICY_STRIDE : SOFTMAX_OK;
}

typedef struct split {
    kernel *run;
    const softmax_job *job;
    const softmax_batch *batch;
    size_t first, rows, rows_per_task;
    unsigned char status[MAX_TASKS];
} split;

static void run_task(void *arg, size_t index) {
    split *s = arg;
    size_t skipped = index * s->rows_per_task, left = s->rows - skipped;
    s->status[index] = (unsigned char)run_kernel(s->run, s->job, s->batch, s->first + skipped,
                                                 left < s->rows_per_task ? left : s->rows_per_task);
}

static softmax_status run_rows(kernel *run, size_t share, const softmax_job *job,
                               const softmax_batch *batch, size_t first, size_t rows) {
    size_t tasks = batch->executor ? rows / ((TASK_ELEMENTS / share - 1) / job->cols + 1) : 0;
    if (tasks < 2) {
        return run_kernel(run, job, batch, first, rows);
    }
    split s = {run,   job,  batch,
               first, rows, (rows - 1) / (tasks < MAX_TASKS ? tasks : MAX_TASKS) + 1,
               {0}};
    /* Whole tiles, where rows share vectors and cache lines. */
    if (s.rows_per_task > ROW_MULTIPLE || (batch->in.row == 1 && rows > ROW_MULTIPLE)) {
        s.rows_per_task += (0 - s.rows_per_task) % ROW_MULTIPLE;
    }
    tasks = (rows - 1) / s.rows_per_task + 1;
    batch->executor->run(batch->executor->context, run_task, &s, tasks);
    for (size_t i = 0; i < tasks; i++) {
        if (s.status[i]) {
            return (softmax_status)s.status[i];
        }
    }
    return SOFTMAX_OK;
}

OUTLINE softmax_status run_draws(kernel *run, size_t share, softmax_job *job,
                                 const softmax_batch *batch) {
    size_t round = DRAW_ROUND / share;
    double uniforms[round];
    softmax_rng rng = *job->rng;
    softmax_status status = SOFTMAX_OK;
    job->uniforms = uniforms;
    for (size_t first = 0, rows; first < batch->rows; first += rows) {
        rows = batch->rows - first < round ? batch->rows - first : round;
        job->first_drawn = first;
        for (size_t i = 0; i < rows; i++) {
            uniforms[i] = rng.uniform(rng.state);
        }
        softmax_status next = run_rows(run, share, job, batch, first, rows);
        status = status ? status : next;
    }
    job->uniforms = NULL;
    return status;
}

softmax_status softmax_run_batch(kernel *run, unsigned takes, softmax_job *job,
                                 const softmax_batch *given, size_t real_size) {
    /* Field by field, as wider loads would wait for the caller's stores. */
    softmax_batch batch = {given->rows,
                           given->cols,
                           {given->in.row, given->in.col},
                           {given->out.row, given->out.col},
                           given->policy_stride,
                           given->executor};
    softmax_status status = check_batch(takes, job, &batch, real_size);
    if (status) {
        return status;
    }
    size_t share = takes & CUT                         ? CUT_SHARE
                   : takes & RNG && batch.cols > SHORT ? LONG_DRAW_SHARE
                                                       : 1;
    return takes & RNG ? run_draws(run, share, job, &batch)
                       : run_rows(run, share, job, &batch, 0, batch.rows);
}
