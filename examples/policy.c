/* The softmax policy, with irreducible noise, of the scores on the command line. */
#include "cli.h"
#include "table.h"

#include <stdlib.h>

static const char usage[] = "policy [FLAG VALUE]... SCORE...\n"
                            "Prints the probability of choosing each option. A score of -inf is\n"
                            "an option that is not on offer. Try: policy --beta 5 0.1 0 0.2";

int main(int argc, char **argv) {
    softmax_policy policy = {.beta = 1, .xi = 0};
    double draws = 0, seed = 1;
    const flag flags[] = {
        {"--beta", "inverse temperature", .value = &policy.beta},
        {"--xi", "irreducible noise, from 0 to 1", .value = &policy.xi},
        {"--draws", "how many choices to draw", &draws, 0, UINT32_MAX},
        {"--seed", "seed of the draws", &seed, 0, UINT32_MAX},
        {0},
    };
    double *scores = allocate(argc, sizeof *scores), *probs = allocate(argc, sizeof *probs);
    size_t n = parse_arguments(usage, flags, argv, scores);

    check(softmax_irreducible_noise(&policy, scores, n, probs));

    print_table(scores, probs, n, (size_t)draws, (uint64_t)seed);
    free(scores);
    free(probs);
}
