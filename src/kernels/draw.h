/* Draws an option from weights that are never stored. A row is cut into at most SEGMENTS segments,
 * each summed in double; the uniform picks one, which is cut again, down to one option. The cuts
 * and the order of the sums depend on the row's length alone. */
#ifndef SOFTMAX_KERNELS_DRAW_H
#define SOFTMAX_KERNELS_DRAW_H

#include "terms.h"

enum { ACCUMULATORS = 8 / DOUBLES };

INLINE doubles splat_double(double value) { return value - (doubles){0}; }

/* Up to LANES options of one row, from `col` but before `end`. */
INLINE tally weights_at(const state *s, body *f, unsigned flags, spot row, size_t col, size_t end) {
    row.in_at = (ptrdiff_t)col * row.in_step;
    row.count = least(LANES, end - col);
    return row.count < LANES ? within(first_lanes(row.count), f(s, row), flags) : f(s, row);
}

/* Option j goes to sum j % 8. */
INLINE void add_weights(tally w, size_t vector, doubles *sums, tally *counted) {
    counted->count += w.count;
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        sums[(vector * PARTS + part) % ACCUMULATORS] += widen(w.sum, part);
    }
}

INLINE void sum_segment(const state *s, body *f, unsigned flags, spot row, size_t col, size_t end,
                        double *weight, real *count) {
    doubles sums[ACCUMULATORS] = {0};
    tally counted = {0};
    for (; row.in_step == 1 && col + SEGMENTS <= end; col += SEGMENTS) {
        UNROLLED
        for (size_t v = 0; v < SEGMENTS / LANES; v++) {
            add_weights(f(s, along(row.in, NULL, col + v * LANES, flags)), v, sums, &counted);
        }
    }
    for (size_t v = 0; col < end; col += LANES, v++) {
        tally w = weights_at(s, f, flags, row, col, end);
        UNROLLED
        for (size_t turn = 0; turn * LANES < 8; turn++) {
            if (v * LANES % 8 == turn * LANES) {
                add_weights(w, turn, sums, &counted);
            }
        }
    }
    UNROLLED
    for (size_t half = 4; half > 0; half /= 2) {
        UNROLLED
        for (size_t i = 0; i < half / DOUBLES; i++) {
            sums[i] += sums[i + half / DOUBLES];
        }
        if (half < DOUBLES) {
            sums[0] += swap_doubles(sums[0], half);
        }
    }
    memcpy(weight, sums, sizeof *weight);
    if (flags & NOISY) {
        vec total = to_real(fold_lanes(counted, LANES, COUNT, false).count);
        *count = lane_of(&total, 0);
    }
}

/* Fills one row's place in the table, with segments of one option. */
INLINE void list_options(block *b, const state *s, body *f, unsigned flags, spot at, size_t row,
                         size_t start, size_t segments) {
    for (size_t first = 0; first < segments; first += LANES) {
        tally w = start + first < b->cols ? weights_at(s, f, flags, at, start + first, b->cols)
                                          : empty_tally(0);
        vec counts = to_real(w.count);
        per_row weights;
        UNROLLED
        for (size_t part = 0; part < PARTS; part++) {
            weights.part[part] = widen(w.sum, part);
        }
        UNROLLED
        for (size_t i = 0; i < LANES; i++) {
            if (i % 4 == 0 && first + i >= segments) {
                break;
            }
            b->segment_weight[first + i][row] = weights.of[i];
            if (flags & NOISY) {
                ((real *)&b->segment_count[first + i])[row] = lane_of(&counts, i);
            }
        }
    }
}

INLINE void fill_table(block *b, const state *s, body *f, unsigned flags) {
    const search *at = &b->search;
    if (LANES > 1 && b->shape == STAGED) {
        for (size_t col = 0; col < b->cols; col++) {
            tally w = f(s, staged_at(b, col, flags));
            UNROLLED
            for (size_t part = 0; part < PARTS; part++) {
                doubles wide = widen(w.sum, part);
                memcpy(&b->segment_weight[col][part * DOUBLES], &wide, sizeof wide);
            }
            if (flags & NOISY) {
                b->segment_count[col] = to_real(w.count);
            }
        }
        return;
    }
    for (size_t row = 0; row < b->rows; row++) {
        state own;
        state_of_row(s, row, &own);
        spot place = along(b->in + offset_of(b->in_strides, row, 0), NULL, 0, flags);
        place.in_step = b->in_strides.col;
        size_t start = (size_t)(int32_t)at->start.of[row], length = at->length;
        if (length == 1) {
            list_options(b, &own, f, flags, place, row, start, at->segments);
            continue;
        }
        for (size_t i = 0; i < at->segments; i++, start += length) {
            sum_segment(&own, f, flags, place, start, least(start + length, b->cols),
                        &b->segment_weight[i][row], (real *)&b->segment_count[i] + row);
        }
    }
}

/* A vector of a table's row. One row alone is spread, as it was stored alone. */
INLINE doubles weights_in(const block *b, size_t segment, size_t part, bool alone) {
    doubles v;
    memcpy(&v, &b->segment_weight[segment][part * DOUBLES], sizeof v);
    return alone ? splat_double(b->segment_weight[segment][0]) : v;
}

INLINE doubles counts_in(const block *b, size_t segment, size_t part, bool alone) {
    const vec *counts = &b->segment_count[segment];
    return alone ? splat_double(lane_of(counts, 0)) : widen(*counts, part);
}

/* Sets the targets from the first table, which covers whole rows. */
INLINE void aim(const tile *t, search *at, bool noisy, bool alone) {
    size_t parts = alone ? 1 : PARTS;
    UNROLLED
    for (size_t part = 0; part < parts; part++) {
        doubles total = {0}, offered = {0};
        for (size_t i = 0; i < at->segments; i++) {
            total += weights_in(t->block, i, part, alone);
            offered += noisy ? counts_in(t->block, i, part, alone) : offered;
        }
        doubles u = at->target.part[part];
        at->target.part[part] = where_at_most(splat_double(1), u, splat_double(DBL_MAX), u * total);
        if (noisy) {
            at->keep.part[part] = 1 - at->lapse.part[part];
            at->lapse.part[part] *= total / offered;
        }
    }
}

/* Moves to the last possible segment that starts at or before the target. */
INLINE void narrow(const block *b, search *at, bool noisy, bool alone) {
    size_t parts = alone ? 1 : PARTS;
    double length = (int32_t)at->length;
    doubles passed[PARTS] = {0}, before[PARTS] = {0}, skipped[PARTS] = {0}, first = {0};
    for (size_t i = 0; i < at->segments; i++) {
        UNROLLED
        for (size_t part = 0; part < parts; part++) {
            doubles p = weights_in(b, i, part, alone), target = at->target.part[part];
            if (noisy) {
                p = p * at->keep.part[part] + counts_in(b, i, part, alone) * at->lapse.part[part];
            }
            doubles from = where_at_most(p, splat_double(0), splat_double(INFINITY), passed[part]);
            skipped[part] = where_at_most(from, target, first, skipped[part]);
            before[part] = where_at_most(from, target, from, before[part]);
            passed[part] += p;
        }
        first += length;
    }
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        at->start.part[part] += skipped[part];
        at->target.part[part] -= before[part];
    }
}

/* Reads the uniforms into the targets and xi into the lapses. Returns the rows with a bad uniform.
 */
INLINE unsigned start_search(const tile *t, search *at, bool noisy) {
    unsigned strays = 0;
    at->start = at->target = at->keep = at->lapse = (per_row){0};
    for (size_t row = 0; row < t->rows; row++) {
        double u = t->job->uniforms[t->first % DRAW_ROUND + row];
        double xi = noisy ? t->job->policy[(t->first + row) * t->policy_stride].xi : 0;
        if (RARELY(!is_probability(u))) {
            strays |= 1U << row;
        }
        if (t->lone) {
            at->target.part[0] = splat_double(u);
            at->lapse.part[0] = splat_double(xi);
        } else {
            at->target.of[row] = u;
            at->lapse.of[row] = xi;
        }
    }
    return strays;
}

typedef void shared_fill(block *b, const state *s);

/* Rows with bad scores or weights must have been rejected already. */
INLINE void draw(tile *t, const state *s, body *f, unsigned flags, shared_fill *fill) {
    block *b = t->block;
    bool noisy = flags & NOISY, lone = t->lone;
    search *at = &b->search;
    unsigned strays = start_search(t, at, noisy);
    if (!lone && !is_copied(t) && t->rows < LANES) {
        memset(b->segment_weight, 0, sizeof b->segment_weight);
        memset(b->segment_count, 0, sizeof b->segment_count);
    }
    for (size_t span = b->cols;; span = at->length) {
        bool last = t->tiny || span <= SEGMENTS;
        at->length = last ? 1 : ((span - 1) / (SEGMENTS * SEGMENTS) + 1) * SEGMENTS;
        at->segments = last ? span : (span - 1) / at->length + 1;
        if (t->tiny) {
            list_options(b, s, f, flags, along(b->in, NULL, 0, flags), 0, 0, span);
        } else {
            fill(b, s);
        }
        if (span == b->cols) {
            aim(t, at, noisy, lone);
        }
        narrow(b, at, noisy, lone);
        if (last) {
            break;
        }
    }
    int32_t index[LANES];
    for (size_t row = 0; row < LANES; row++) {
        index[row] = (int32_t)at->start.of[lone ? 0 : row];
    }
    copy_per_row(t, t->job->index + t->first, index, sizeof *index);
    reject(t, strays, SOFTMAX_BAD_UNIFORM);
}

#define DRAW(name, f, flags)                                                                       \
    OUTLINE void name##_fill(block *b, const state *s) { fill_table(b, s, f, flags); }             \
    INLINE void name(tile *t, const state *s) { draw(t, s, f, flags, name##_fill); }

INLINE tally term_and_offer(const state *s, spot at) {
    vec x = input(at);
    return (tally){.sum = term(s, x, at.flags), .count = one_if(on_offer(x))};
}
DRAW(draw_plain, term_and_offer, 0)
DRAW(draw_noisy, term_and_offer, NOISY)
DRAW(draw_general, term_and_offer, NOISY | GENERAL)

INLINE tally checked_score(const state *s, spot at) {
    vec x = input(at);
    return (tally){.extra =
                       where(below(x, splat(INFINITY)), peak_body(s, at).extra, splat(INFINITY))};
}
SWEEP(checked_peak, checked_score, EXTRA_MAX | UNROLL)
SWEEP(checked_peak_general, checked_score, EXTRA_MAX | GENERAL)

INLINE void choice(tile *t, state *s) {
    vec top = (t->ordinary ? checked_peak(t, s) : checked_peak_general(t, s)).extra;
    reject(t, rows_in(t, equal(top, splat(INFINITY))), SOFTMAX_BAD_SCORE);
    reject(t, rows_in(t, negated(on_offer(top))), SOFTMAX_NOTHING_ON_OFFER);
    set_peak(t, s, top);
    if (RARELY(t->general)) {
        draw_general(t, s);
    } else if (t->noisy) {
        draw_noisy(t, s);
    } else {
        draw_plain(t, s);
    }
}

#endif
