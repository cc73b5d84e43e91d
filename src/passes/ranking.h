/* Puts the survivors of one row in order, in the caller's own array. */
#ifndef SOFTMAX_PASSES_RANKING_H
#define SOFTMAX_PASSES_RANKING_H

#include "shortlist.h"

typedef struct line {
    const real *x;
    ptrdiff_t step;
    real sign;
} line;

INLINE real key_at(line l, int32_t id) { return l.x[id * l.step] * l.sign; }

INLINE bool ranks_after(line l, int32_t a, int32_t b) {
    real first = key_at(l, a), second = key_at(l, b);
    return (first < second) | ((first == second) & (a > b));
}

/* In a heap whose root ranks last, puts `id` in the hole at `hole` or under it. */
INLINE void sift(line l, int32_t *ids, size_t count, size_t hole, int32_t id) {
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && ranks_after(l, ids[child + 1], ids[child]);
        if (!ranks_after(l, ids[child], id)) {
            break;
        }
        ids[hole] = ids[child];
    }
    ids[hole] = id;
}

INLINE void sort_by_heap(line l, int32_t *ids, size_t count) {
    for (size_t hole = count / 2; hole-- > 0;) {
        sift(l, ids, count, hole, ids[hole]);
    }
    while (--count > 0) {
        int32_t id = ids[count];
        ids[count] = ids[0];
        sift(l, ids, count, 0, id);
    }
}

/* Counts the options ahead of each, which takes no branch. The ids start in index order. */
enum { COUNTED = 40 };
INLINE void sort_by_counting(line l, int32_t *ids, size_t count) {
    real keys[COUNTED];
    int32_t given[COUNTED];
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_at(l, given[i] = ids[i]);
    }
    for (size_t first = 0; first < count; first += LANES) {
        vec own = load_first(keys + first, least(LANES, count - first));
        words ahead = splat_word(0), place = lane_numbers() + (word)first;
        for (size_t i = 0; i < count; i++) {
            mask earlier = equal(own, splat(keys[i])) & precedes(splat_word((word)i), place);
            ahead = plus_one_if(below(own, splat(keys[i])) | earlier, ahead);
        }
        index_lanes ranks = {.all = to_indexes(ahead)};
        for (size_t i = first; i < count && i < first + LANES; i++) {
            ids[ranks.each[i - first]] = given[i];
        }
    }
}

/* Returns the number of survivors, which `room` holds. */
OUTLINE size_t rank(line l, size_t cols, real least_key, int32_t last, size_t room, int32_t *ids) {
    size_t count = 0;
    for (size_t col = 0; col < cols && count < room; col++) {
        ids[count] = (int32_t)col;
        real x = l.x[(ptrdiff_t)col * l.step];
        count += (x > -INFINITY) & outranks(x * l.sign, col, least_key, last);
    }
    if (count > COUNTED) {
        sort_by_heap(l, ids, count);
    } else if (count > 1) {
        sort_by_counting(l, ids, count);
    }
    return count;
}

#endif
