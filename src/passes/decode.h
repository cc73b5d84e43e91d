/* Decodes unusual policies, and a policy per row. */
#ifndef SOFTMAX_PASSES_DECODE_H
#define SOFTMAX_PASSES_DECODE_H

#include "policy.h"

/* Puts any valid policy in these lanes. */
__attribute__((cold)) OUTLINE void set_unusual_policy(policy *p, mask lanes, softmax_policy given) {
    binary beta = in_binary(given.beta);
    int moved = 0, beyond = 0, first = clamp(MIN_POWER, beta.power, MAX_POWER - 1);
    if (!is_usual((softmax_policy){given.beta, 0})) {
        moved = beta.power < 0 ? clamp(MIN_POWER, beta.power, 0) : MAGNIFICATION;
        int power = clamp(MIN_POWER, beta.power - moved, MAX_POWER - 7);
        beyond = clamp(0, beta.power - moved - power, MAX_POWER - 1);
        given.beta = BITS_AS(double, double_bits(beta.fraction) + ((uint64_t)power << 52));
    }
    policy own;
    share_usual_policy(&own, given);
    if (moved) {
        own.scale *= two_to(moved);
        own.stretch *= two_to(beyond);
        own.beta = splat((real)beta.fraction * two_to(first));
        own.beta_more = splat(two_to(clamp(MIN_POWER, beta.power - first, MAX_POWER - 1)));
    }
    if (!is_usual((softmax_policy){0, given.xi})) {
        own.xi = as_unbounded(given.xi);
    }
#define BLEND(field) p->field = where(lanes, own.field, p->field)
    EACH_VECTOR_OF_POLICY(BLEND);
    p->unusual = true;
}

INLINE void set_flags(policy *p, unsigned rows) {
    p->scales = ~lane_bits(equal(p->scale, splat(1))) & rows;
    p->noisy = lane_bits(below(zeros(), p->xi.fraction)) & rows;
    p->quiet = lane_bits(equal(zeros(), p->xi.fraction)) & rows;
}

// NOLINTBEGIN(misc-definitions-in-headers): one file of each back end includes this.
void share_policy(policy *p, const softmax_policy *given) {
    share_usual_policy(p, *given);
    if (RARELY(!is_usual(*given))) {
        set_unusual_policy(p, first_lanes(LANES), *given);
        set_flags(p, 1);
    }
}

/* Marks a bad policy's row, and gives it a harmless one. */
INLINE const softmax_policy *checked(policy *p, const softmax_policy *given, int row) {
    static const softmax_policy harmless = {1, 0};
    softmax_status status = check_policy(&given[row]);
    p->bad_beta |= (unsigned)(status == SOFTMAX_BAD_BETA) << row;
    p->bad_xi |= (unsigned)(status == SOFTMAX_BAD_XI) << row;
    return status ? &harmless : &given[row];
}

#define read_policies KERNEL(read_policies, BACKEND, REAL_BITS, LONG_ROWS)
policy_reader read_policies;

void read_policies(void *decoded, const softmax_policy *given, size_t rows) {
    policy *p = decoded;
    p->bad_beta = p->bad_xi = 0;
    if (LANES == 1) {
        share_policy(p, checked(p, given, 0));
        return;
    }
    doubles beta[PARTS], low[PARTS], xi[PARTS], keep[PARTS], big_beta[PARTS], big_xi[PARTS];
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        doubles a = get_doubles(&given->beta, 2 * part * DOUBLES, 2 * rows);
        doubles b = get_doubles(&given->beta, (2 * part + 1) * DOUBLES, 2 * rows);
        beta[part] = every_other(a, b, 0);
        xi[part] = every_other(a, b, 1);
        keep[part] = 1 - xi[part];
        /* Only 0 is still 0 when this is narrowed. */
        big_beta[part] = beta[part] * BY_PRECISION(0x1p1000, 1);
        big_xi[part] = xi[part] * BY_PRECISION(0x1p1000, 1);
    }
    vec high = narrow(beta), size = magnitude(high), noise = narrow(xi), rest = narrow(keep);
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        low[part] = beta[part] - widen(high, part);
    }
    set_usual_policy(p, (pair){high, narrow(low)}, noise, rest);

    /* Strictly inside the usual ranges, as narrowing rounds. */
    mask usual = (below(splat((real)LEAST_USUAL_BETA), size) | equal(narrow(big_beta), zeros())) &
                 below(size, splat((real)MOST_USUAL_BETA)) & at_most(zeros(), rest) &
                 (below(splat((real)LEAST_USUAL_XI), noise) | equal(narrow(big_xi), zeros()));
    for (unsigned others = lane_bits(negated(usual)); RARELY(others); others &= others - 1) {
        int row = __builtin_ctz(others);
        set_unusual_policy(p, is_lane((size_t)row), *checked(p, given, row));
    }
    set_flags(p, (1U << rows) - 1);
}

// NOLINTEND(misc-definitions-in-headers)

#endif
