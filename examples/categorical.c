/* The clamped categorical distribution of the logits on the command line. */
#include "cli.h"
#include "table.h"

#include <stdlib.h>

static const char usage[] = "categorical [FLAG VALUE]... LOGIT...\n"
                            "Prints the softmax of the logits, clamped and then renormalised.\n"
                            "Try: categorical --min-prob 0.05 --draws 1000 2 0 -inf";

int main(int argc, char **argv) {
    double min_prob = 0, max_prob = 1, draws = 0, seed = 1;
    const flag flags[] = {
        {"--min-prob", "lower bound of the clamp", .value = &min_prob},
        {"--max-prob", "upper bound of the clamp", .value = &max_prob},
        {"--draws", "how many classes to draw", &draws, 0, UINT32_MAX},
        {"--seed", "seed of the draws", &seed, 0, UINT32_MAX},
        {0},
    };
    double *logits = allocate(argc, sizeof *logits), *probs = allocate(argc, sizeof *probs);
    size_t n = parse_arguments(usage, flags, argv, logits);

    check(softmax_categorical(min_prob, max_prob, logits, n, probs));

    print_table(logits, probs, n, (size_t)draws, (uint64_t)seed);
    free(logits);
    free(probs);
    finish();
}
