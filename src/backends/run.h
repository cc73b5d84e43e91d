/* Runs an operation on each tile of a job, for each extent. */
#ifndef SOFTMAX_BACKENDS_RUN_H
#define SOFTMAX_BACKENDS_RUN_H

#include "../passes/policy.h"

typedef void operation(tile *t, const policy *p);

INLINE softmax_policy policy_of(unsigned takes, const softmax_job *job) {
    return takes & (POLICY | BETA) ? *job->policy : (softmax_policy){1, 0};
}

INLINE softmax_status run_tile(operation *op, tile *t, const policy *p, bool per_row, size_t first,
                               size_t rows) {
    open_tile(t, first, rows);
    t->policy = t->takes & CUT ? t->job->policy + (per_row ? first : 0) : NULL;
    if (per_row) {
        reject(t, p->bad_beta, SOFTMAX_BAD_BETA);
        reject(t, p->bad_xi, SOFTMAX_BAD_XI);
    }
    op(t, p);
    return close_tile(t);
}

/* Returns whether there is a policy per row instead. */
INLINE bool decode_shared(const tile *t, const softmax_batch *batch, policy *p) {
    bool per_row = t->takes & POLICY && batch->policy_stride;
    if (!(t->takes & (POLICY | BETA))) {
        share_usual_policy(p, policy_of(t->takes, t->job));
    } else if (!per_row) {
        share_policy(p, t->job->policy);
    }
    return per_row;
}

INLINE softmax_status run_long_rows(operation *op, tile *t, const softmax_batch *batch,
                                    size_t first, size_t rows) {
    policy p;
    bool per_row = decode_shared(t, batch, &p);
    plan walk;
    walk.along = true;
    t->plan = &walk;
    softmax_status status = SOFTMAX_OK;
    for (size_t most = rows_per_tile(t), end = first + rows, planned = 0; first < end;
         first += rows) {
        rows = rows_from(t, first, end, most);
        if (HAS_STRANDS) {
            if (rows != planned) {
                make_plan(&walk, t->in_strides, t->out_strides, planned = rows, t->cols);
            }
            bool far =
                first + rows < end && (!walk.along || rows * t->cols <= FAR_AHEAD / sizeof(real));
            t->ahead = far ? rows * (size_t)t->in_strides.row * sizeof(real) : NEAR_AHEAD;
        }
        if (per_row) {
            t->job->readers->BACKEND(&p, t->job->policy + first, rows);
        }
        softmax_status next = run_tile(op, t, &p, per_row, first, rows);
        status = status ? status : next;
    }
    t->plan = NULL;
    return status;
}

/* The tiles of a block take the same steps, so they must agree on whether there is noise. */
OUTLINE void read_block_policies(vec *to, size_t share, const softmax_job *job, size_t first,
                                 size_t rows) {
    bool noisy = false, quiet = false;
    for (size_t done = 0; done < rows; done += LANES) {
        policy *p = (policy *)(to + done / LANES * share);
        job->readers->BACKEND(p, job->policy + first + done, least(LANES, rows - done));
        noisy |= p->noisy, quiet |= p->quiet;
    }
    for (size_t done = 0; done < rows; done += LANES) {
        policy *p = (policy *)(to + done / LANES * share);
        p->noisy = noisy, p->quiet = quiet;
    }
}

enum { POLICY_VECTORS = sizeof(policy) / sizeof(vec) };

/* A shared policy comes last in the scratch, and one per row last in each tile's share. */
INLINE softmax_status run_short_rows(operation *op, tile *t, size_t vectors,
                                     const softmax_batch *batch, size_t first, size_t rows) {
    vec *scratch = t->scratch;
    policy *shared = (policy *)(scratch + vectors - POLICY_VECTORS);
    bool per_row = decode_shared(t, batch, shared);
    vectors -= per_row ? 0 : POLICY_VECTORS;
    bool rereads = t->takes & HEAVY || (t->takes & LOG_PROBS && (per_row || shared->noisy));
    size_t share = share_out(t, vectors, rereads, per_row ? POLICY_VECTORS : 0);
    size_t most = (unsigned)vectors / (unsigned)share * LANES;
    vec *own = per_row ? scratch + share - POLICY_VECTORS : (vec *)shared;
    t->ahead = most * (size_t)t->in_strides.row * sizeof(real);
    open_tile(t, first, LANES);
    block b = {*t, 0, share, own, per_row ? share * sizeof(vec) : 0};
    softmax_status status = SOFTMAX_OK;
    for (size_t end = first + rows; first < end; first += rows) {
        rows = rows_from(t, first, end, most);
        open_block(t, share, first, rows);
        if (per_row) {
            read_block_policies(own, share, t->job, first, rows);
        }
        b.tiles = (rows - 1) / LANES + 1;
        b.first.in[0] = in_at(t, 0, first), b.first.in[1] = in_at(t, 1, first);
        t->leads = &b;
        for (size_t done = 0; done < rows; done += LANES, t->scratch += share, t->leads = NULL) {
            const policy *p = per_row ? (policy *)(t->scratch + share) - 1 : shared;
            softmax_status next =
                run_tile(op, t, p, per_row, first + done, least(LANES, rows - done));
            status = status ? status : next;
        }
        t->scratch = scratch;
        close_block(t, share, first, rows);
    }
    return status;
}

INLINE softmax_status run_row(operation *op, tile *t, const softmax_job *job) {
    start_job(t, job, (softmax_strides){0, 1}, (softmax_strides){0, 1});
    policy p;
    share_usual_policy(&p, policy_of(t->takes, job));
    if (RARELY(!is_usual(policy_of(t->takes, job)))) {
        policy decoded; /* so that p can stay in registers */
        share_policy(&decoded, job->policy);
#define COPY(field) p.field = decoded.field
        EACH_VECTOR_OF_POLICY(COPY);
        COPY(scales), COPY(unusual), COPY(noisy), COPY(quiet);
    }
    open_tile(t, 0, 1);
    op(t, &p);
    return close_tile(t);
}

#endif
