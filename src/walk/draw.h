/* Draws an option for each row, from weights that are summed in double and need not be stored.
 *
 * A short row is one list of weights. A longer one is cut into at most SEGMENTS segments, whose
 * sums are the list; the one that the uniform picks is cut again, down to single options. The cuts
 * and the order of the sums depend on the row's length alone. */
#ifndef SOFTMAX_WALK_DRAW_H
#define SOFTMAX_WALK_DRAW_H

#include "layout.h"
#include "pick.h"

/* In a segment, option j goes to the sum j % SEGMENT_SUMS. */
enum { SEGMENT_SUMS = LANES > 1 ? 8 : 1 };

/* The weights of the scores x, given what the operation has prepared in `odds`. */
typedef vec weigher(const cursor *at, const void *odds, vec x);

/* Puts a cursor along the options of one long row, from `start` to before `end`. */
INLINE void seek(cursor *at, size_t row, size_t start, size_t end) {
    at->view = view_of_row(row);
    at->option = lane_numbers() + (word)start;
    at->left = (ptrdiff_t)end - (ptrdiff_t)start;
    at->in = offset_of(at->t->in_strides, row, start);
    at->partial = LANES > 1;
}

INLINE vec weights_at(const cursor *at, weigher *weigh, const void *odds) {
    vec weights = weigh(at, odds, input(at, 0));
    return at->partial ? only(is_filled(at), weights) : weights;
}

INLINE void add_weights(doubles sums[SEGMENT_SUMS / DOUBLES], vec weights) {
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        doubles next = sums[0] + widen(rounded(weights), part);
        UNROLLED
        for (size_t i = 0; i + 1 < SEGMENT_SUMS / DOUBLES; i++) {
            sums[i] = sums[i + 1];
        }
        sums[SEGMENT_SUMS / DOUBLES - 1] = next;
    }
}

/* The sums are folded by halves, so it does not matter how far they have rotated. */
INLINE double sum_segment(cursor *at, weigher *weigh, const void *odds) {
    doubles sums[SEGMENT_SUMS / DOUBLES] = {0};
    for (at->partial = false; FUSED && LANES > 1 && at->in_lane == 1 && at->left >= LANES;
         advance(at)) {
        add_weights(sums, weights_at(at, weigh, odds));
    }
    for (at->partial = LANES > 1; at->left > 0; advance(at)) {
        add_weights(sums, weights_at(at, weigh, odds));
    }
    UNROLLED
    for (size_t half = SEGMENT_SUMS / 2; half > 0; half /= 2) {
        UNROLLED
        for (size_t i = 0; i < SEGMENT_SUMS / DOUBLES; i++) {
            if ((i + 1) * DOUBLES <= half) {
                sums[i] += sums[i + half / DOUBLES];
            }
        }
        if (half < DOUBLES) {
            sums[0] += swap_doubles(sums[0], half);
        }
    }
    return BITS_AS(double, sums[0]);
}

INLINE per_row plus(per_row a, per_row b) {
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        a.part[part] += b.part[part];
    }
    return a;
}

/* One of a segment's sums, for every row of a column-major tile. */
INLINE per_row sum_columns(const tile *t, weigher *weigh, const void *odds, size_t col,
                           size_t end) {
    cursor at;
    start_walk(&at, t, PADDED(NULL));
    at.view = AS_IS, at.partial = true, at.visited = 0;
    at.in_lane = 1, at.left = at.filled = (ptrdiff_t)t->rows;
    per_row sum = {{splat_double(0)}};
    for (; col < end; col += SEGMENT_SUMS) {
        at.option = splat_word((word)col), at.in = offset_of(t->in_strides, 0, col);
        vec weights = rounded(weights_at(&at, weigh, odds));
        UNROLLED
        for (size_t part = 0; part < PARTS; part++) {
            sum.part[part] += widen(weights, part);
        }
    }
    return sum;
}

/* Folds the eight sums as sum_segment does. */
INLINE per_row sum_segment_across(const tile *t, weigher *weigh, const void *odds, size_t start,
                                  size_t end) {
    const per_row none = {{splat_double(0)}};
    per_row all = none, half = none, quarter = none;
    for (size_t i = 0; i < 8; i++) {
        size_t first = i % 2 * 4 + i / 2 % 2 * 2 + i / 4;
        quarter = plus(quarter, sum_columns(t, weigh, odds, start + first, end));
        if (i % 2 == 1) {
            half = plus(half, quarter), quarter = none;
        }
        if (i % 4 == 3) {
            all = plus(all, half), half = none;
        }
    }
    return all;
}

/* The scratch holds a table of sums, and then each row's weights beside their transpose. */
enum { DRAW_SCRATCH = 2 * SEGMENTS };
_Static_assert(sizeof(per_row) <= 2 * sizeof(vec), "the table fits");

INLINE words draw_by_segments(const tile *t, weigher *weigh, const void *odds, per_row *target) {
    cursor at;
    start_walk(&at, t, PADDED(NULL));
    at.route = (route){.in = LANES * t->in_strides.col, .lanes = LANES, .options = LANES};
    at.in_lane = t->in_strides.col;
    at.filled = LANES;
    at.out = 0;
    at.visited = 0;
    index_lanes start = {{0}};
    size_t span = t->cols, rows = rows_of(t);
    for (size_t length; span > SEGMENTS; span = length) {
        length = (span - 1) / (SEGMENTS * SEGMENTS) * SEGMENTS + SEGMENTS;
        length += length > CHUNK * SEGMENTS ? -length % (CHUNK * SEGMENTS) : 0;
        size_t count = (span - 1) / length + 1;
        per_row *table = (per_row *)t->scratch;
        /* Only on the first level do the rows' segments lie side by side. */
        bool across = HAS_STRANDS && span == t->cols && !t->plan->along && 4 * rows >= LANES;
        for (size_t i = 0; across && i < count; i++) {
            table[i] =
                sum_segment_across(t, weigh, odds, i * length, least((i + 1) * length, span));
        }
        for (size_t i = 0; !across && rows < LANES && i < count; i++) {
            table[i] = (per_row){{splat_double(0)}};
        }
        for (size_t row = 0; !across && row < rows; row++) {
            size_t from = (size_t)start.each[row], end = least(from + span, t->cols);
            for (size_t i = 0; i < count; i++, from += length) {
                seek(&at, row, least(from, end), least(from + length, end));
                ((double *)&table[i])[row] = sum_segment(&at, weigh, odds);
            }
        }
        words found = pick(rows, table, SUMS_IN_DOUBLE, count, target, span == t->cols);
        start.all += to_indexes(found) * (int32_t)length;
    }

    vec *weights = t->scratch;
    for (size_t row = 0; row < (rows > 1 ? LANES : 1); row++) {
        size_t from = (size_t)start.each[row];
        seek(&at, row, from, row < rows ? t->cols : from);
        for (size_t i = 0; i < (LANES > 1 ? SEGMENTS / LANES : span); i++, advance(&at)) {
            *weights++ = at.left > 0 ? weights_at(&at, weigh, odds) : zeros();
        }
    }
    if (rows > 1) {
        to_columns((const real *)t->scratch, (softmax_strides){SEGMENTS, 1}, LANES, SEGMENTS,
                   weights, 0);
    }
    return to_words(start.all) + pick(rows, rows > 1 ? weights : t->scratch,
                                      rows > 1 ? VECTORS : REALS, span, target, span == t->cols);
}

INLINE per_row read_uniforms(const tile *t) {
    const double *uniforms = t->job->uniforms + (t->first - t->job->first_drawn);
    per_row u;
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        u.part[part] =
            SINGLE_ROW ? splat_double(*uniforms) : get_doubles(uniforms, part * DOUBLES, t->rows);
    }
    return u;
}

/* Comes after the other checks, whose statuses are lower. */
INLINE void check_uniforms(tile *t) {
    doubles zero = splat_double(0), one = splat_double(1);
    per_row u = read_uniforms(t), valid;
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        valid.part[part] =
            where_at_most(zero, u.part[part], where_at_most(u.part[part], one, one, zero), zero);
    }
    reject(t,
           SINGLE_ROW ? !is_probability(BITS_AS(double, u.part[0]))
                      : rows_in(t, equal(narrow(valid.part), zeros())),
           SOFTMAX_BAD_UNIFORM);
}

/* Replaces any kept terms, or without has_room the copy of the scores. */
INLINE words draw(const tile *t, weigher *weigh, const void *odds) {
    per_row u = read_uniforms(t);
    if (EXTENT == LONG_ROWS) {
        return draw_by_segments(t, weigh, odds, &u);
    }
    EACH_OPTION(at, t, (NULL), { keep(at, 0, weigh(at, odds, input(at, 0))); });
    return EXTENT == SHORT_ROW ? pick_inline(1, t->scratch, REALS, t->cols, &u, true)
                               : pick(t->rows, t->scratch + t->kept_at, VECTORS, t->cols, &u, true);
}

#endif
