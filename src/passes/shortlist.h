/* Most cuts keep a few options of a long row. Two quick walks then copy its leaders to a list, in
 * index order, and the rest of the work is done there. */
#ifndef SOFTMAX_PASSES_SHORTLIST_H
#define SOFTMAX_PASSES_SHORTLIST_H

#include "cut.h"

/* The list's room, the cells into which a row is split, and the most leaders that are sought. */
enum {
    LISTED = BY_PRECISION(128, 88),
    CELLS = 128,
    LEADERS = BY_PRECISION(100, 64),
    LEADERS_BY_MASS = 64
};

typedef struct shortlist {
    plan plan;
    size_t count; /* 0: there is none, and the whole row serves */
    real x[LISTED];
    int32_t ids[LISTED];
} shortlist;

INLINE tile tile_of_list(const tile *t, plan *walk, const real *x, size_t count) {
    return tile_over(t, walk, x, (softmax_strides){0, 1}, 1, count);
}

/* Some of a tile's one row, as `rows` rows of `cols` options from `start`. */
INLINE tile tile_of_cells(const tile *t, plan *walk, size_t start, size_t rows, size_t cols) {
    ptrdiff_t step = t->in_strides.col;
    return tile_over(t, walk, t->in[0] + (ptrdiff_t)start * step,
                     (softmax_strides){(ptrdiff_t)cols * step, step}, rows, cols);
}

/* The highest key of each cell of `length` options, or infinity if a score there is bad. */
OUTLINE size_t find_cell_peaks(const tile *t, real sign, size_t length, real *peaks) {
    size_t done = 0;
    for (size_t rows; done * length < t->cols; done += rows) {
        size_t left = t->cols - done * length;
        rows = left < length ? 1 : least(LANES, left / length);
        plan walk;
        tile cells = tile_of_cells(t, &walk, done * length, rows, least(left, length));
        store_first(peaks + done, rows, highest_or_bad(&cells, splat(sign), sign < 0));
    }
    return done;
}

/* Of a list with something on offer. */
OUTLINE void cut_list(const tile *t, const real *x, size_t count, real sign, size_t wanted,
                      boundary *b) {
    plan walk;
    tile list = tile_of_list(t, &walk, x, count);
    cut_by_count(&list, splat(sign), wanted, b);
}

INLINE bool outranks(real key, size_t index, real least_key, int32_t last) {
    return (key > least_key) | ((key == least_key) & ((int32_t)index <= last));
}

/* Drops all but the leaders, and returns the key that a later option must be over to join them. */
OUTLINE real thin_out(const tile *t, shortlist *list, real sign, size_t leaders) {
    boundary b;
    cut_list(t, list->x, list->count, sign, leaders, &b);
    real key = lane_of(b.key, 0);
    size_t count = list->count;
    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        list->x[list->count] = list->x[i];
        list->ids[list->count] = list->ids[i];
        list->count += outranks(list->x[i] * sign, i, key, index_in_lane(b.last, 0));
    }
    return key;
}

INLINE real just_under(real key) {
    return key - (key < 0 ? -key : key) * (real)0x1p-20 - two_to(MIN_POWER);
}

/* Under the key of any option that min_p keeps. log2 of a fraction f is at least f - 1. */
INLINE real floor_of_min_p(real highest, double beta, double min_p) {
    binary share = in_binary(min_p);
    double drop = (1.001 - share.power - share.fraction) * 0.6932 / unsigned_part(beta);
    return just_under((real)(highest - drop));
}

/* Lists the `leaders` that rank first, or more, unless min_p keeps fewer. Returns whether all that
 * it keeps are listed. A bad row gets no list. */
OUTLINE bool list_leaders(const tile *t, double beta, size_t leaders, double min_p,
                          shortlist *list) {
    real *peaks = (real *)t->scratch, sign = beta < 0 ? -1 : 1, highest = -INFINITY;
    size_t length = (t->cols - 1) / (CELLS * 64) * 64 + 64;
    size_t cells = find_cell_peaks(t, sign, length, peaks);
    for (size_t i = 0; i < cells; i++) {
        highest = peaks[i] > highest ? peaks[i] : highest;
    }
    list->count = 0;
    if (highest == INFINITY || highest == -INFINITY) {
        return false;
    }
    real needed = is_zero(min_p) ? -INFINITY : floor_of_min_p(highest, beta, min_p), floor = needed;
    size_t promising = 0;
    for (size_t i = 0; i < cells; i++) {
        promising += peaks[i] > floor;
    }
    if (promising > leaders) {
        boundary b;
        cut_list(t, peaks, cells, 1, leaders, &b);
        real key = just_under(lane_of(b.key, 0));
        floor = key > floor ? key : floor;
    }

    for (size_t i = 0; i < cells; i++) {
        size_t start = i * length, end = peaks[i] > floor ? least(start + length, t->cols) : start;
        for (size_t col = start; col < end; col += LANES) {
            const real *x = t->in[0] + offset_of(t->in_strides, 0, col);
            size_t lanes = least(LANES, end - col);
            vec scores = load_some(x, t->in_strides.col, lanes);
            vec keys = RARELY(sign < 0) ? rescaled(scores, splat(-1)) : scores;
            for (unsigned over = lane_bits(below(splat(floor), keys) & first_lanes(lanes));
                 RARELY(over); over &= over - 1) {
                int lane = __builtin_ctz(over);
                list->x[list->count] = x[lane * t->in_strides.col];
                list->ids[list->count] = (int32_t)col + lane;
                list->count += list->x[list->count] * sign > floor;
                floor = list->count == LISTED ? thin_out(t, list, sign, leaders) : floor;
            }
        }
    }
    return floor == needed;
}

OUTLINE bool holds_top_p(const tile *t, const policy *p, shortlist *list, vec *total) {
    tile leaders = tile_of_list(t, &list->plan, list->x, list->count);
    vec sign = sign_of(t->job->cut, p);
    terms e;
    measure(t, p, highest_level(&leaders, sign, true, 0), &e);
    *total = sum_terms(t, &e, false);
    return lane_of(*total, 0) * (real)t->job->cut->top_p <=
           lane_of(sum_terms(&leaders, &e, false), 0);
}

/* Lists a row's leaders if they are sure to include its survivors. Returns the row's total where
 * top_p is a share of that, and otherwise 0. */
OUTLINE vec make_shortlist(const tile *t, const policy *p, shortlist *list) {
    const softmax_cut *cut = t->job->cut;
    bool by_count = cuts_by_count(cut, t->cols), by_mass = cuts_by_mass(cut);
    bool few = by_count && cut->top_k <= LEADERS, shares_of_all = by_mass && !by_count;
    vec total = zeros();
    if (!few && !shares_of_all && (by_mass || is_zero(cut->min_p))) {
        return total;
    }
    /* top_p is a share of all that top_k keeps, so min_p must not shorten the list first. */
    bool complete =
        list_leaders(t, cut->before_beta ? 1 : t->policy->beta, few ? cut->top_k : LEADERS_BY_MASS,
                     by_count && by_mass ? 0 : cut->min_p, list);
    if (shares_of_all && list->count) {
        complete |= holds_top_p(t, p, list, &total);
    }
    list->count = few || complete ? list->count : 0;
    return list->count ? total : zeros();
}

/* The cells' peaks use the start of the scratch, as do the sums and draws of a list, which follows.
 */
enum {
    ROW_SCRATCH = (CELLS * sizeof(double) + sizeof(vec) - 1) / sizeof(vec),
    CUT_SCRATCH = ROW_SCRATCH + sizeof(shortlist) / sizeof(vec) + 1
};

/* Finds the cut and rejects bad rows. `among` becomes the tile, or the shortlist that it returns.
 */
INLINE const shortlist *cut_tile(tile *t, const policy *p, tile *among, boundary *b) {
    shortlist *list = NULL;
    vec total = zeros();
    if (EXTENT == LONG_ROWS && t->cols > TILED_CUTS && !t->bad_rows) {
        list = (shortlist *)(t->scratch + ROW_SCRATCH);
        list->count = 0;
        total = make_shortlist(t, p, list);
        list = list->count ? list : NULL;
    }
    *among = list ? tile_of_list(t, &list->plan, list->x, list->count) : *t;
    check_peak(t, find_cut(among, p, total, b));
    return list;
}

#endif
