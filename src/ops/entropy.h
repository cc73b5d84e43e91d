/* -sum p log p = -log p[peak] - sum p log(weight / peak), in which nothing cancels. */
#ifndef SOFTMAX_OPS_ENTROPY_H
#define SOFTMAX_OPS_ENTROPY_H

#include "../passes/partition.h"
#include "../passes/weights.h"

/* weight lift, within an ULP. Float probabilities are often subnormal, which slows a product
 * but not a sum. */
INLINE vec lifted(vec weight, vec lift) {
    return REAL_BITS == 32 ? mul_add(weight + FLT_MIN, lift, lift * -FLT_MIN)
                           : rounded(weight * lift);
}

INLINE void entropy(tile *t, const policy *unused) {
    (void)unused;
    vec largest = larger(find_largest_weight(t), zeros()); /* an empty lane would be slow */
    /* A power of two that makes every weight that counts normal, and leaves room for their sum. */
    vec lift = scaled(splat(1), smaller(HEADROOM - split(largest).power, splat(MAX_POWER)));
    vec top = lifted(largest, lift);
    parting parts;
    start_parting(&parts);
    TALLY(logs, SUMS);
    EACH_OPTION_COMPACT(at, t, (&parts.rest, &logs, &parts.ties), {
        vec term = lifted(input(at, 0), of_row(at, lift)), peak = of_row(at, top);
        add_part(at, &parts, equal(term, peak), term);
        add(at, &logs, term * quick_log_ratio(term, peak));
    });
    partition z = with_top(&parts, top);
    put_values(t, t->job->value[0], 0 - log_top_of(z) - part_of(logs.value, z.total));
}

#endif
