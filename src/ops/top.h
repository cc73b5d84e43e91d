/* The options that survive a cut, by rank, and their log p on the uncut row. */
#ifndef SOFTMAX_OPS_TOP_H
#define SOFTMAX_OPS_TOP_H

#include "../passes/noise.h"
#include "../passes/ranking.h"

/* Listing across takes as long for one row as for all, so a tile needs enough of them. */
enum { OPTIONS_PER_ROW_ACROSS = 6 };

/* In a tile of short rows, the scores become keys and each option goes straight to its place. */
INLINE void list_across(const tile *t, const boundary *b, const mixture *m) {
    TALLY(survivors, COUNTS);
    EACH_OPTION_SELDOM(at, t, (&survivors), {
        count(at, &survivors, on_offer(input(at, 0)) & survives(at, b, input(at, 0)));
        output(at, 0, key_of(input(at, 0), b->sign));
    });
    put_indexes(t, t->job->index, bits_of(survivors.value));

    size_t width = ranking_width(t->job);
    int32_t *ids = t->job->ranked_ids + t->first * width;
    real *log_probs = t->job->ranked_values;
    EACH_OPTION_SELDOM(at, t, (NULL), {
        words ahead = options_ahead(at);
        index_lanes places = {.all = to_indexes(ahead + lane_numbers() * (word)width)};
        vec logs = log_probs ? any_log_prob(AS_IS, m, key_of(input(at, 0), b->sign)) : zeros();
        for (unsigned listed = rows_in(t, precedes(ahead, splat_word((word)width))); listed;
             listed &= listed - 1) {
            int row = __builtin_ctz(listed);
            ids[places.each[row]] = (int32_t)at->visited;
            if (log_probs) {
                log_probs[t->first * width + (size_t)places.each[row]] = ((real *)&logs)[row];
            }
        }
    });
}

INLINE void list_row(const tile *t, size_t row, const tile *among, const shortlist *list,
                     const boundary *b, const mixture *m) {
    const softmax_job *job = t->job;
    size_t start = (t->first + row) * ranking_width(job);
    int32_t *ids = job->ranked_ids + start;
    real *log_probs = job->ranked_values;
    line options = {among->in[0] + offset_of(among->in_strides, row, 0), among->in_strides.col,
                    lane_of(b->sign, row)};
    size_t count = t->bad_rows >> row & 1
                       ? 0
                       : rank(options, among->cols, lane_of(b->key, row),
                              index_in_lane(b->last, row), ranking_width(job), ids);
    job->index[t->first + row] = (int32_t)count;
    for (size_t done = 0; log_probs && done < count; done += LANES) {
        size_t lanes = least(LANES, count - done);
        vec x = zeros();
        for (size_t i = 0; i < lanes; i++) {
            x = where(is_lane(i), splat(options.x[ids[done + i] * options.step]), x);
        }
        store_first(log_probs + start + done, lanes, any_log_prob(view_of_row(row), m, x));
    }
    for (size_t i = 0; list && i < count; i++) {
        ids[i] = list->ids[ids[i]];
    }
}

LIGHT_PASS void list_rows(const tile *restrict t, const tile *among, const shortlist *list,
                          const boundary *b, const mixture *restrict m) {
    if (EXTENT == SHORT_ROWS && t->cols <= OPTIONS_PER_ROW_ACROSS * t->rows) {
        list_across(t, b, m);
        return;
    }
    for (size_t row = 0; row < rows_of(t); row++) {
        list_row(t, row, among, list, b, m);
    }
}

/* Of the uncut row, whose peak is in `leaders`. */
INLINE void find_mixture(const tile *t, const policy *p, const tile *leaders, mixture *m) {
    find_peak(leaders, p, 0, &m->e);
    m->z = sum_apart(t, &m->e, 0, false);
    mix(t, p, m, false);
}

LIGHT_PASS void list_survivors(const tile *restrict t, const policy *p, const tile *among,
                               const shortlist *list, const boundary *b) {
    mixture m = {0};
    if (t->job->ranked_values) {
        bool lists_peak = list && (!t->job->cut->before_beta || !p->scales);
        find_mixture(t, p, lists_peak ? among : t, &m);
    }
    list_rows(t, among, list, b, &m);
}

INLINE void top(tile *t, const policy *p) {
    tile among;
    boundary b;
    const shortlist *list = cut_tile(t, p, &among, &b);
    list_survivors(t, p, &among, list, &b);
}

#endif
