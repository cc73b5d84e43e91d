/* Draws an option for each row, from weights that are summed in double and need not be stored.
 *
 * A short row is one list of weights. A longer one is cut into at most SEGMENTS segments, whose
 * sums are the list; the one that the uniform picks is cut again, down to single options. The cuts
 * and the order of the sums depend on the row's length alone. */
#ifndef SOFTMAX_WALK_DRAW_H
#define SOFTMAX_WALK_DRAW_H

#include "layout.h"

/* In a segment, option j goes to the sum j % SEGMENT_SUMS. */
enum { SEGMENTS = 16, SEGMENT_SUMS = LANES > 1 ? 8 : 1 };

/* The weights of the scores x, given what the operation has prepared in `odds`. */
typedef vec weigher(const cursor *at, const void *odds, vec x);

typedef struct per_row {
    doubles part[PARTS];
} per_row;

/* A list's entries: a vector for each, a real that serves all lanes, or a per_row. */
typedef enum entries { VECTORS, REALS, SUMS_IN_DOUBLE } entries;

INLINE doubles entry(const void *list, entries form, size_t i, size_t part) {
    return form == VECTORS ? widen(((const vec *)list)[i], part)
           : form == REALS ? splat_double(((const real *)list)[i])
                           : ((const per_row *)list)[i].part[part];
}

/* The first entry whose running sum is over the target, which then counts from that entry's start.
 * On the first level, the target is still a share of the total. A u of 1 or a rounding may pass
 * every entry: that gives the last positive one, here and on the levels below. */
INLINE words pick_inline(size_t rows, const void *list, entries form, size_t count, per_row *target,
                         bool is_share) {
    per_row index;
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        doubles zero = splat_double(0), sum = zero, before = zero, passed = zero;
        if (part * DOUBLES < rows) {
            for (size_t i = 0; is_share && i < count; i++) {
                sum += entry(list, form, i, part);
            }
            doubles goal = is_share ? target->part[part] * sum : target->part[part];
            sum = zero;
            for (size_t i = 0; i < count; i++) {
                sum += entry(list, form, i, part);
                before = EXTENT == LONG_ROWS ? where_at_most(sum, goal, sum, before) : zero;
                passed += where_at_most(sum, goal, splat_double(1), zero);
            }
            target->part[part] = where_at_most(sum, goal, splat_double(INFINITY), goal - before);
        }
        index.part[part] = passed;
    }
    vec found = narrow(index.part);
    mask past = equal(found, splat((real)(int32_t)count));
    if (RARELY(lane_bits(past) & ((1U << rows) - 1))) {
        found = where(past, zeros(), found);
        for (size_t i = 0; i < count; i++) {
            UNROLLED
            for (size_t part = 0; part < PARTS; part++) {
                index.part[part] = where_at_most(entry(list, form, i, part), splat_double(0),
                                                 splat_double(0), splat_double(1));
            }
            found =
                where(past & below(zeros(), narrow(index.part)), splat((real)(int32_t)i), found);
        }
    }
    return bits_of(found + ROUNDER) % (2 * SHORT);
}

#if LANES == 1
/* The same with the fewest operations on doubles, which such a CPU may have to emulate. Doubles
 * that are not negative compare as their bits do. */
OUTLINE words pick(size_t rows, const void *list, entries form, size_t count, per_row *target,
                   bool is_share) {
    double ends[SEGMENTS], goal = unsigned_part(*target->part);
    size_t last = 0, found = 0;
    (void)rows;
    for (size_t i = 0; i < count; i++) {
        double weight = entry(list, form, i, 0);
        ends[i] = unsigned_part(i ? ends[i - 1] + weight : weight);
        last = is_zero(weight) ? last : i;
    }
    goal = is_share ? goal * ends[count - 1] : goal;
    while (found < count && double_bits(ends[found]) <= double_bits(goal)) {
        found++;
    }
    if (form != REALS) {
        *target->part = found == count ? INFINITY : found ? goal - ends[found - 1] : goal;
    }
    return (words)(found == count ? last : found);
}
#else
OUTLINE words pick(size_t rows, const void *list, entries form, size_t count, per_row *target,
                   bool is_share) {
    return form == REALS     ? pick_inline(1, list, REALS, count, target, is_share)
           : form == VECTORS ? pick_inline(rows, list, VECTORS, count, target, is_share)
                             : pick_inline(rows, list, SUMS_IN_DOUBLE, count, target, is_share);
}
#endif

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
        for (size_t i = 0; rows < LANES && i < count; i++) {
            table[i] = (per_row){{splat_double(0)}};
        }
        for (size_t row = 0; row < rows; row++) {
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
