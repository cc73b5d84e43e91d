#include "table.h"

#include "cli.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char full_bar[] = "########################################";

static size_t *count_draws(const double *probs, size_t n, size_t draws, uint64_t seed) {
    softmax_prng prng;
    softmax_prng_seed(&prng, seed);
    const softmax_rng rng = {softmax_prng_uniform, &prng};

    size_t *counts = allocate(n, sizeof *counts);
    for (size_t i = 0; i < draws; i++) {
        int32_t drawn;
        check(softmax_sample(probs, n, &rng, &drawn));
        counts[drawn]++;
    }
    return counts;
}

void print_table(const double *scores, const double *probs, size_t n, size_t draws, uint64_t seed) {
    size_t *counts = count_draws(probs, n, draws, seed);
    printf("option       score  probability%s\n", draws ? "  frequency" : "");
    for (size_t i = 0; i < n; i++) {
        printf("%6zu  %10g  %11.8f", i, scores[i], probs[i]);
        if (draws) {
            printf("  %9.6f", (double)counts[i] / (double)draws);
        }
        printf("  |%.*s\n", (int)lround(probs[i] * (sizeof full_bar - 1)), full_bar);
    }
    free(counts);
}
