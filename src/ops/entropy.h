/* -sum p log p = -log p[peak] - sum p log(weight / peak), in which nothing cancels. */
#ifndef SOFTMAX_OPS_ENTROPY_H
#define SOFTMAX_OPS_ENTROPY_H

#include "../passes/partition.h"
#include "../passes/weights.h"

INLINE void entropy(tile *t, const policy *unused) {
    (void)unused;
    vec largest = find_largest_weight(t), lift = lift_for(largest);
    vec unit = two_to(HEADROOM) / (largest * lift), top = largest * lift * unit;

    parting parts;
    start_parting(&parts);
    TALLY(logs, SUMS);
    EACH_OPTION_COMPACT(at, t, (&parts.rest, &logs, &parts.ties), {
        vec weight = input(at, 0), peak = of_row(at, top);
        vec term = rounded(magnitude(weight) * of_row(at, lift) * of_row(at, unit));

        add_part(at, &parts, equal(weight, of_row(at, largest)), term);
        add(at, &logs, term * log_ratio(term, peak, term - peak, zeros()));
    });
    partition z = with_top(&parts, top);
    put_values(t, t->job->value[0], 0 - log_top_of(z) - logs.value / z.total);
}

#endif
