/* A row's total with the peak's term kept apart, so that the digits of 1 - s[peak] survive. */
#ifndef SOFTMAX_PASSES_PARTITION_H
#define SOFTMAX_PASSES_PARTITION_H

#include "../math/log.h"
#include "terms.h"

/* `top` is the peak's term, and `rest` the sum of all the others. */
typedef struct partition {
    vec top, rest, total;
} partition;

/* A walk's tallies for a partition. */
typedef struct parting {
    tally rest, ties;
} parting;

INLINE void start_parting(parting *parts) {
    start(&parts->rest, SUMS);
    start(&parts->ties, COUNTS);
}

INLINE void add_part(const cursor *at, parting *parts, mask is_peak, vec term) {
    add(at, &parts->rest, where(is_peak, zeros(), term));
    count(at, &parts->ties, is_peak);
}

/* With nothing on offer there are no ties, and the total is 0. */
INLINE partition with_top(const parting *parts, vec top) {
    vec ties = to_real(bits_of(parts->ties.value));
    vec rest = mul_add(ties - 1, top, parts->rest.value);
    return (partition){top, rest, rest + top};
}

/* Adds the term of an input's options to its partition, keeps it if asked, and returns it. */
INLINE vec add_term(const cursor *at, parting *parts, const terms *e, vec level, exponent power,
                    size_t which, bool keeps) {
    vec term = exp2_of(power);
    look_ahead(at, which);
    add_part(at, parts, equal(level, of_row(at, e->peak)), term);
    if (keeps) {
        keep(at, which, term);
    }
    return term;
}

INLINE partition partition_of(const parting *parts, const terms *e) {
    return with_top(parts, term_of(AS_IS, e, e->peak));
}

LIGHT_PASS partition sum_apart(const tile *restrict t, const terms *given, size_t which,
                               bool keeps) {
    COPY_TERMS(e, given);
    parting parts;
    start_parting(&parts);

    EACH_OPTION_AFTER(at, t, (&parts.rest, &parts.ties), UNROLL, power, exponent_at, &e, which, {
        add_term(at, &parts, &e, level_of(at->view, &e, input(at, which)), power, which, keeps);
    });
    return partition_of(&parts, &e);
}

OUTLINE void note_partitions(const block *restrict b, bool keeps) {
    EACH_TILE(t, p, b) {
        terms e;
        find_peak(t, p, 0, &e);
        partition z = sum_apart(t, &e, 0, keeps);
        notes_of(t)->top = z.top, notes_of(t)->sum = z.rest;
    }
}

INLINE partition noted_partition(const tile *t) {
    const notes *n = notes_of(t);
    return (partition){n->top, n->sum, n->sum + n->top};
}

/* Of the terms that find_peak gave. */
INLINE partition find_partition(const tile *t, const terms *e, bool keeps) {
    if (leads_block(t)) {
        note_partitions(t->leads, keeps);
    }
    COPY_TERMS(passed, e);
    return takes_notes(t) ? noted_partition(t) : sum_apart(t, &passed, 0, keeps);
}

/* What goes into the rest and comes out again keeps a tiny share from being a slow subnormal. */
INLINE vec log_top_of(partition z) {
    vec least = splat(two_to(MIN_POWER + 1));
    return log_ratio(z.top, z.total, mul_add(z.total, -least, -z.rest), zeros()) + least;
}

OUTLINE void note_logs(const block *restrict b) {
    EACH_TILE(t, p, b) { notes_of(t)->log_top = log_top_of(noted_partition(t)); }
}

/* log s[peak], of the partition that was last found. */
INLINE vec log_top_share(const tile *t, partition z) {
    if (leads_block(t)) {
        note_logs(t->leads);
    }
    return takes_notes(t) ? notes_of(t)->log_top : log_top_of(z);
}

/* A term that was found over 2^power, to subtract from a total. The floor is lost in that, and
 * keeps it from being subnormal. */
INLINE vec term_beside_total(vec term, vec power) { return scaled(larger(term, splat(1)), power); }

/* The sum of the terms other than an option's own. Only the peak's can be over half the total. */
INLINE vec other_terms(partition z, mask is_peak, vec own) {
    return where(is_peak, z.rest, z.total - own);
}

#endif
