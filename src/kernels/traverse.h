/* Cuts a job into tiles of the shape that suits its layout, and runs an operation on each. */
#ifndef SOFTMAX_KERNELS_TRAVERSE_H
#define SOFTMAX_KERNELS_TRAVERSE_H

#include "decode.h"
#include "staging.h"

typedef void operation(tile *t, state *s);

/* A ROWS tile is swept several times, so it should stay in the first-level cache. */
enum { TILE_ELEMENTS = 16384 / sizeof(real), CACHE_ELEMENTS = (1 << 20) / sizeof(real) };

/* Past this, one row gains more from unrolled sweeps than from inlined ones. */
enum { LONE_COLS = 16 * STRANDS };

/* Sets the results of the bad rows to NaN or -1. */
OUTLINE void spoil(const softmax_job *job, softmax_strides out, size_t first, unsigned bad) {
    for (; bad; bad &= bad - 1) {
        size_t row = first + (size_t)__builtin_ctz(bad);
        for (size_t col = 0; job->out && col < job->cols; col++) {
            ((real *)job->out)[offset_of(out, row, col)] = NAN;
        }
        real *per_row[] = {job->value, job->d_beta, job->d_xi};
        for (size_t i = 0; i < LENGTH(per_row); i++) {
            if (per_row[i]) {
                per_row[i][row] = NAN;
            }
        }
        if (job->index) {
            job->index[row] = -1;
        }
    }
}

INLINE shape best_shape(const softmax_job *job, const softmax_batch *batch, size_t rows) {
    bool packed_out = job->out && batch->out.col == 1;
    bool can_run_along = job->cols > STRANDS && (packed_out || (!job->out && batch->in.col == 1));
    if (LANES == 1 || (job->cols > STAGED_COLS && !can_run_along)) {
        return COLUMNS;
    }
    return can_run_along && (job->cols > STAGED_COLS || 2 * rows <= LANES) ? ROWS : STAGED;
}

INLINE softmax_status run_tile(tile *t, state *s, operation *op, const softmax_batch *batch) {
    block *b = t->block;
    b->rows = t->rows;
    b->in = (const real *)t->job->x + offset_of(batch->in, t->first, 0);
    b->out = t->writes ? (real *)t->job->out + offset_of(batch->out, t->first, 0) : NULL;
    if (RARELY(t->writes && shape_of(t) == ROWS && batch->in.col != 1)) {
        b->in_strides = batch->in;
        pack_rows(b);
    }
    t->bad = 0;
    if (t->policy_stride) {
        read_policies(t, s);
    }
    stage(t, true);
    op(t, s);
    if (t->writes) {
        stage(t, false);
    }
    if (RARELY(t->bad)) {
        spoil(t->job, batch->out, t->first, t->bad);
        return t->status;
    }
    return SOFTMAX_OK;
}

INLINE size_t rows_within(size_t elements, size_t cols) {
    size_t rows = LANES;
    while (rows > 1 && cols > elements / rows) {
        rows /= 2;
    }
    return rows;
}

INLINE void start(tile *t, state *s, unsigned required, const softmax_batch *batch) {
    const softmax_job *job = t->job;
    t->block->cols = job->cols;
    t->block->in_strides = batch->in;
    t->block->out_strides = batch->out;
    t->block->outgrows_cache = !t->lone && (double)batch->rows * (double)job->cols > CACHE_ELEMENTS;
    t->hopeful = true;
    t->writes = required & OUT || (required & ACTIONS && job->out);
    t->policy_stride = required & POLICY ? batch->policy_stride : 0;
    share_policy(t, required & (POLICY | BETA) && !t->policy_stride ? *job->policy : UNIT_POLICY,
                 s);
}

INLINE softmax_status run_lone(bool tiny, unsigned required, operation *op,
                               const softmax_job *job) {
    block b;
    state s;
    tile t = {.lone = true, .tiny = tiny, .job = job, .block = &b, .rows = 1};
    b.shape = shape_of(&t);
    start(&t, &s, required, &ONE_ROW);
    return run_tile(&t, &s, op, &ONE_ROW);
}

INLINE softmax_status run_tiles(unsigned required, operation *op, const softmax_job *job,
                                const softmax_batch *batch, size_t first, size_t rows) {
    block b;
    state s;
    tile t = {.job = job, .block = &b};
    b.shape = best_shape(job, batch, rows);
    start(&t, &s, required, batch);

    size_t height = shape_of(&t) == ROWS ? rows_within(TILE_ELEMENTS, b.cols) : LANES;
    softmax_status status = SOFTMAX_OK;
    for (t.first = first; t.first < first + rows; t.first += t.rows) {
        t.rows = least(height, first + rows - t.first);
        softmax_status next = run_tile(&t, &s, op, batch);
        status = status ? status : next;
    }
    return status;
}

#endif
