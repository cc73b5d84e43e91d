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

#if EXTENT == LONG_ROWS
#include "../passes/decode.h"
#endif

typedef void operation(tile *t, const policy *p);

INLINE softmax_policy policy_of(unsigned takes, const softmax_job *job) {
    return takes & (POLICY | BETA) ? *job->policy : (softmax_policy){1, 0};
}

INLINE softmax_status run_tile(operation *op, tile *t, policy *p, bool per_row, size_t first,
                               size_t rows) {
    open_tile(t, first, rows);
    t->policy = t->takes & CUT ? t->job->policy + (per_row ? first : 0) : NULL;
    if (per_row && LANES == 1) {
        softmax_status status = check_policy(t->job->policy + first);
        reject(t, status != SOFTMAX_OK, status);
        share_policy(p, status ? &(softmax_policy){1, 0} : t->job->policy + first);
    } else if (per_row) {
        bad_policies bad = read_policies(p, t->job->policy + first, rows);
        reject(t, bad.beta, SOFTMAX_BAD_BETA);
        reject(t, bad.xi, SOFTMAX_BAD_XI);
    }
    op(t, p);
    return close_tile(t);
}

INLINE softmax_status run_tiles(operation *op, tile *t, const softmax_job *job,
                                const softmax_batch *batch, size_t first, size_t rows) {
    start_job(t, job, batch->in, batch->out);
    policy p;
    bool per_row = t->takes & POLICY && batch->policy_stride;
    if (!(t->takes & (POLICY | BETA))) {
        share_usual_policy(&p, policy_of(t->takes, job));
    } else if (!per_row) {
        share_policy(&p, job->policy);
    }

    plan walk;
    walk.along = false;
    t->plan = &walk;
    vec *scratch = t->scratch;
    bool staged = EXTENT == SHORT_ROWS;
    size_t most = rows_per_tile(t), end = first + rows, planned = 0;
    size_t per_block = staged ? SCRATCH(t->takes) / (unsigned)vectors_per_tile(t) * LANES : most;
    walk.ahead = per_block * (size_t)t->in_strides.row * sizeof(real);
    softmax_status status = SOFTMAX_OK;
    for (; first < end; first += rows) {
        rows = least(per_block, end - first);
        if (staged) {
            open_block(t, first, rows);
        } else if (HAS_STRANDS && rows != planned) {
            make_plan(&walk, t->in_strides, t->out_strides, planned = rows, t->cols);
        }
        if (HAS_STRANDS && walk.along) {
            bool far = first + rows < end && rows * t->cols <= FAR_AHEAD / sizeof(real);
            walk.ahead = far ? rows * (size_t)t->in_strides.row * sizeof(real) : NEAR_AHEAD;
        }
        size_t done = 0;
        do {
            softmax_status next =
                run_tile(op, t, &p, per_row, first + done, least(most, rows - done));
            status = status ? status : next;
            t->scratch += staged ? vectors_per_tile(t) : 0;
        } while (staged && (done += LANES) < rows);
        t->scratch = scratch;
        if (staged) {
            close_block(t, first, rows);
        }
    }
    t->plan = NULL;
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

#define MOST(a, b) ((size_t)(a) > (size_t)(b) ? (size_t)(a) : (size_t)(b))
#define SCRATCH_FOR(takes)                                                                         \
    (EXTENT != LONG_ROWS                                                                           \
         ? SCRATCH(takes)                                                                          \
         : MOST((takes)&CUT ? CUT_SCRATCH : SCRATCH(takes),                                        \
                (takes)&RNG ? MOST(DRAW_SCRATCH, (takes)&CUT ? 2 * SEGMENTS : 0) : 0))

/* Two kinds of kernel hand their rows on. A cut of one short row is no quicker alone than in a
 * tile; and see KEEPS_TO_AVX2. */
#define DEFINE_KERNEL(name, its_takes)                                                             \
    kernel KERNEL(name, BACKEND, REAL_BITS, EXTENT), KERNEL(name, BACKEND, REAL_BITS, SHORT_ROWS), \
        KERNEL(name, avx2, REAL_BITS, EXTENT);                                                     \
    OWN_LOOPS softmax_status KERNEL(name, BACKEND, REAL_BITS, EXTENT)(                             \
        const softmax_job *job, const softmax_batch *batch, size_t first, size_t rows) {           \
        if (EXTENT == SHORT_ROW && (its_takes)&CUT) {                                              \
            return KERNEL(name, BACKEND, REAL_BITS, SHORT_ROWS)(job, batch, first, rows);          \
        }                                                                                          \
        if (sizeof(vec) == 64 && KEEPS_TO_AVX2(its_takes, EXTENT)) {                               \
            return KERNEL(name, avx2, REAL_BITS, EXTENT)(job, batch, first, rows);                 \
        }                                                                                          \
        _Alignas(doubles) _Alignas(vec) vec scratch[SCRATCH_FOR(its_takes)];                       \
        tile t;                                                                                    \
        t.takes = (its_takes);                                                                     \
        t.scratch = scratch;                                                                       \
        return EXTENT == SHORT_ROW ? run_row(name, &t, job)                                        \
                                   : run_tiles(name, &t, job, batch, first, rows);                 \
    }

EACH_KERNEL(DEFINE_KERNEL) // NOLINT(misc-no-recursion): only one row's kernel calls another.

#ifdef END_OF_TARGET
END_OF_TARGET
#endif

#endif
