/* The options that survive a cut, by rank, and their log p on the uncut row. */
#ifndef SOFTMAX_OPS_TOP_H
#define SOFTMAX_OPS_TOP_H

#include "../passes/noise.h"
#include "../passes/ranking.h"

OUTLINE void list_survivors(const tile *t, const policy *p, const tile *among,
                            const shortlist *list, const boundary *b) {
    const softmax_job *job = t->job;
    mixture m = {0};
    real *log_probs = job->ranked_values;
    if (log_probs) {
        bool lists_peak = list && (!job->cut->before_beta || !p->scales);
        find_peak(lists_peak ? among : t, p, 0, &m.e);
        m.z = find_partition(t, &m.e, 0, false);
        mix(t, p, &m, false);
    }

    for (size_t row = 0; row < rows_of(t); row++) {
        size_t start = (t->first + row) * ranking_width(job);
        int32_t *ids = job->ranked_ids + start;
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
            store_first(log_probs + start + done, lanes, any_log_prob(view_of_row(row), &m, x));
        }
        for (size_t i = 0; list && i < count; i++) {
            ids[i] = list->ids[ids[i]];
        }
    }
}

INLINE void top(tile *t, const policy *p) {
    tile among;
    boundary b;
    const shortlist *list = cut_tile(t, p, &among, &b);
    list_survivors(t, p, &among, list, &b);
}

#endif
