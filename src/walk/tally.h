/* Reduces each row to one value, and defines the order of summation, which depends on the row's
 * length alone.
 *
 * A list is summed in chunks of four, as (a + c) + (b + d), and the chunks by Kahan's method. A
 * short row is one list. In a longer one, option j belongs to the list, or strand, j % STRANDS, and
 * the strands' sums are added with every rounding error kept. So a large term is rounded at most
 * four times in a short row, and five in a long one. */
#ifndef SOFTMAX_WALK_TALLY_H
#define SOFTMAX_WALK_TALLY_H

#include "../math/pair.h"
#include "transpose.h"

/* A lane meets the strands of GROUPS vectors in turn. */
enum { CHUNK = 4, GROUPS = STRANDS / LANES, MOST_SUMS = 3 };
enum { CHAINS = 2 * GROUPS > CHUNK ? 2 * GROUPS : CHUNK };

typedef enum reduction { SUMS, MAXIMA, COUNTS, FIRSTS } reduction;

#define TALLY(name, reduction)                                                                     \
    tally name;                                                                                    \
    start(&(name), reduction)

typedef struct tally {
    reduction reduction;
    vec partial[CHAINS]; /* these take the next terms in rotation */
    vec sum[GROUPS], lost[GROUPS];
    vec *parts; /* where sums wait until all of them can be folded at once */
    vec value;  /* the result, per row; of COUNTS and FIRSTS, as words */
} tally;

/* A maximum may miss a NaN. */
INLINE vec identity(reduction r) {
    return r == SUMS     ? splat((real)-0.0)
           : r == MAXIMA ? splat(-INFINITY)
           : r == FIRSTS ? from_bits(splat_word(INT32_MAX))
                         : zeros();
}

INLINE vec combined(reduction r, vec a, vec b) {
    return r == SUMS     ? a + b
           : r == MAXIMA ? larger(a, b)
           : r == FIRSTS ? from_bits(lower_index(bits_of(a), bits_of(b)))
                         : from_bits(bits_of(a) + bits_of(b));
}

INLINE void clear(tally *s) {
    UNROLLED
    for (size_t i = 0; i < CHAINS; i++) {
        s->partial[i] = identity(s->reduction);
        s->sum[i % GROUPS] = s->lost[i % GROUPS] = zeros();
    }
}

INLINE void start(tally *s, reduction r) {
    s->reduction = r;
    s->value = identity(r);
    clear(s);
}

INLINE void rotate(vec *v, size_t count, vec last) {
    UNROLLED
    for (size_t i = 0; i + 1 < count; i++) {
        v[i] = v[i + 1];
    }
    v[count - 1] = last;
}

INLINE void take(tally *s, size_t chains, vec v) {
    rotate(s->partial, chains, combined(s->reduction, s->partial[0], v));
}

/* Of a tally other than a sum. */
INLINE vec so_far(const tally *s, size_t chains) {
    vec v = s->partial[0];
    UNROLLED
    for (size_t i = 1; i < CHUNK; i++) {
        v = i < chains ? combined(s->reduction, v, s->partial[i]) : v;
    }
    return v;
}

INLINE vec open_chunk(const tally *s, size_t groups, size_t g) {
    return (s->partial[g] + s->partial[g + groups]) + s->lost[g];
}

INLINE void close_chunk(tally *s, size_t groups) {
    UNROLLED
    for (size_t g = 0; g < GROUPS; g++) {
        if (g < groups) {
            vec chunk = open_chunk(s, groups, g), sum = s->sum[g] + chunk;
            s->lost[g] = chunk - (sum - s->sum[g]);
            s->sum[g] = sum;
            s->partial[g] = s->partial[g + groups] = identity(SUMS);
        }
    }
}

INLINE vec sum_so_far(const tally *s, size_t groups, size_t g) {
    return s->sum[g] + open_chunk(s, groups, g);
}

/* Of `count` reals, in every lane. Zeros follow them to the end of a chunk. */
INLINE vec sum_of_list(const real *list, size_t count) {
    tally s;
    start(&s, SUMS);
    for (size_t done = 0;; done += CHUNK) {
        UNROLLED
        for (size_t i = 0; i < CHUNK; i++) {
            take(&s, 2, splat(list[done + i]));
        }

        if (done + CHUNK >= count) {
            return sum_so_far(&s, 1, 0);
        }
        close_chunk(&s, 1);
    }
}

/* The same of a vector's first chunk, in each of those lanes. */
INLINE vec sum_of_chunk(vec v) {
    v += swap_lanes(v, 2 % LANES);
    return v + swap_lanes(v, 1 % LANES) + 0;
}

INLINE pair plus_strand(pair total, vec strand) {
    pair sum = two_sum(total.high, strand);
    return (pair){sum.high, total.low + sum.low};
}

/* The parts hold a vector of strands for each group and row. */
OUTLINE vec fold_along(vec *parts, size_t rows) {
    real *strands = (real *)parts;
    pair total = {zeros(), zeros()};
    for (size_t strand = 0; rows == 1 && strand < STRANDS; strand++) {
        total = plus_strand(total, splat(strands[strand]));
    }
    for (size_t strand = 0; rows > 1 && strand < STRANDS; strand += PIECE) {
        vec square[PIECE];
        move_square(strands + strand / LANES * rows * LANES + strand % LANES, LANES, square, true);
        UNROLLED
        for (size_t i = 0; i < PIECE; i++) {
            total = plus_strand(total, square[i]);
        }
    }
    return total.high + total.low;
}

/* The parts hold the rows of one strand after another, with no gap if they are `dense`. */
OUTLINE vec fold_across(const vec *parts, size_t rows, bool dense) {
    pair total = {zeros(), zeros()};
    for (size_t strand = 0; strand < STRANDS; strand++) {
        total = plus_strand(total, load((const real *)parts + strand * (dense ? rows : LANES)));
    }
    return only(first_lanes(rows), total.high + total.low);
}

/* Combines the first `count` lanes into each of them, in no fixed order. */
INLINE vec fold_lanes(reduction r, vec v, size_t count) {
    UNROLLED
    for (size_t distance = 1; distance < LANES; distance *= 2) {
        if (distance == PIECE && count <= PIECE) {
            break;
        }
        v = combined(r, v, swap_lanes(v, distance));
    }
    return v;
}

/* Combines `per_row` with each lane of v, whose rows count upward from row[0], modulo `rows`. */
SELDOM vec fold_dense(reduction r, vec per_row, vec v, words row, word rows) {
    words lane = lane_numbers() - BITS_AS(word, row);
    for (word start = 0; start < LANES + rows; start += rows, lane += rows) {
        mask exists = equal_words(lane / LANES, splat_word(0));
        per_row = where(exists, combined(r, per_row, permute(v, selector(lane % LANES))), per_row);
    }
    return per_row;
}

#endif
