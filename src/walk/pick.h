/* Picks an entry from a short list of weights for each row, by running sums in double. */
#ifndef SOFTMAX_WALK_PICK_H
#define SOFTMAX_WALK_PICK_H

#include "tile.h"

/* The longest list of sums. */
enum { SEGMENTS = 16 };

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

#endif
