/* compute, irreducible_noise and categorical over stripes. This is the first try of store_terms,
 * with the same bits. Whatever it cannot do is left to the tiles. */
#ifndef SOFTMAX_KERNELS_SHORTCUT_H
#define SOFTMAX_KERNELS_SHORTCUT_H

#include "categorical.h"
#include "stripe.h"

typedef tally stripe_pass(const stripe *p, state *s, body *f, unsigned flags);

INLINE tally term_and_mask(const state *s, spot at) {
    vec x = input(at), value = term(s, x, at.flags);
    return (tally){.result = value, .sum = value, .extra = -x};
}

/* Fails on a row that needs a maximum or is bad, and with noise on an option not on offer. */
INLINE bool try_stripe(softmax_operation op, const softmax_job *job, const stripe *p, state *s,
                       stripe_pass *pass) {
    bool noisy = op == IRREDUCIBLE_NOISE;
    tally all = pass(p, s, term_and_mask, SUM | STORE | (noisy ? EXTRA_MAX : 0));
    mask fine = noisy ? below(all.extra, splat(INFINITY)) : first_lanes(LANES);
    for (size_t i = 0; i < p->tiles; i++) {
        vec total = p->values[i].high;
        fine &= proves_window(total, p->cols);
        p->values[i] = op == CATEGORICAL ? bounds_of(job->min_prob, job->max_prob, total)
                       : noisy           ? noisy_inverse(s, total)
                                         : ratio(splat(1), total);
    }
    if (RARELY(lane_bits(negated(fine)))) {
        return false;
    }
    if (op == CATEGORICAL) {
        (void)pass(p, s, clamped_term, SUM | STORE | STORED);
        for (size_t i = 0; i < p->tiles; i++) {
            p->values[i] = ratio(splat(1), p->values[i].high);
        }
    }
    (void)pass(p, s, share_of_total, STORE | STORED | (noisy ? NOISY : 0));
    return true;
}

/* Returns the first row that it has not done. */
INLINE size_t run_stripes(softmax_operation op, bool packed, const softmax_job *job,
                          const softmax_batch *batch, size_t first, size_t end) {
    pair values[COLUMN_TILES];
    vec scratch[PACKED_VECTORS];
    stripe p = {.cols = job->cols,
                .in_stride = batch->in.col,
                .out_stride = batch->out.col,
                .values = packed ? NULL : values};
    state s;
    share_policy(&(tile){0}, op == CATEGORICAL ? UNIT_POLICY : *job->policy, &s);
    s.offset = splat(HEADROOM);
    s.lapse = lifted_lapse(&s, splat((real)(int32_t)p.cols));
    size_t most = packed ? lay_out(&p, scratch) : COLUMN_TILES;
    for (;; first += p.tiles * LANES) {
        p.tiles = packed ? least(most, (end - first) / LANES) : most;
        if (p.tiles == 0 || end - first < p.tiles * LANES) {
            break;
        }
        p.in = (const real *)job->x + offset_of(batch->in, first, 0);
        p.out = (real *)job->out + offset_of(batch->out, first, 0);
        if (!(packed ? try_stripe(op, job, &p, &s, pass_packed)
                     : try_stripe(op, job, &p, &s, pass_columns))) {
            break;
        }
    }
    return first;
}

typedef size_t stripe_kernel(const softmax_job *job, const softmax_batch *batch, size_t first,
                             size_t end);

/* After a stripe fails, this many rows go tile by tile before the next try. */
enum { ROWS_BETWEEN_TRIES = 512 };

INLINE softmax_status with_shortcut(softmax_operation op, stripe_kernel *packed,
                                    stripe_kernel *columns, softmax_batch_kernel *tiles,
                                    const softmax_job *job, const softmax_batch *batch,
                                    size_t first, size_t rows) {
    size_t cols = job->cols;
    stripe_kernel *stripes = NULL;
    bool shared =
        op == CATEGORICAL ? !needs_boost(job) : !batch->policy_stride && is_ordinary(*job->policy);
    if (cols > 1 && LANES > 1 && rows >= 2 * LANES && shared) {
        if (cols <= PACKED_COLS && is_packed(batch->in, cols) && is_packed(batch->out, cols)) {
            stripes = packed;
        } else if (job->x != job->out && batch->in.row == 1 && batch->out.row == 1) {
            stripes = columns;
        }
    }
    if (!stripes) {
        return tiles(job, batch, first, rows);
    }
    softmax_status status = SOFTMAX_OK;
    for (size_t end = first + rows; (first = stripes(job, batch, first, end)) < end;
         first += rows) {
        rows = least(ROWS_BETWEEN_TRIES, end - first);
        softmax_status next = tiles(job, batch, first, rows);
        status = status ? status : next;
    }
    return status;
}

#endif
