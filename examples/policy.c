/* The softmax policy, with irreducible noise and a cut, of the scores on the command line. */
#include "cli.h"
#include "table.h"

#include <math.h>
#include <stdlib.h>

static const char usage[] = "policy [FLAG VALUE]... SCORE...\n"
                            "Prints the probability of choosing each option. A score of -inf is\n"
                            "an option that is not on offer. Try: policy --beta 5 0.1 0 0.2";

/* Copies the scores, with -INFINITY for each that is cut. To draw without printing the
 * probabilities, softmax_top_choice is all that is needed. */
static void apply_cut(const softmax_policy *policy, const softmax_cut *cut, const double *scores,
                      size_t n, double *kept) {
    int32_t count, *ids = allocate(n, sizeof *ids);
    check(softmax_top(policy, cut, scores, n, &count, ids, NULL));
    for (size_t i = 0; i < n; i++) {
        kept[i] = -INFINITY;
    }
    for (int32_t rank = 0; rank < count; rank++) {
        kept[ids[rank]] = scores[ids[rank]];
    }
    free(ids);
}

int main(int argc, char **argv) {
    softmax_policy policy = {.beta = 1, .xi = 0};
    softmax_cut cut = {.top_p = 1};
    double top_k = 0, draws = 0, seed = 1;
    const flag flags[] = {
        {"--beta", "inverse temperature", .value = &policy.beta},
        {"--xi", "irreducible noise, from 0 to 1", .value = &policy.xi},
        {"--top-k", "keep this many of the likeliest; 0 keeps all", &top_k, 0, INT32_MAX},
        {"--top-p", "of those, the fewest whose share reaches this", .value = &cut.top_p},
        {"--min-p", "of those, the ones this likely beside the leader", .value = &cut.min_p},
        {"--draws", "how many choices to draw", &draws, 0, UINT32_MAX},
        {"--seed", "seed of the draws", &seed, 0, UINT32_MAX},
        {0},
    };
    double *scores = allocate(argc, sizeof *scores), *probs = allocate(argc, sizeof *probs);
    size_t n = parse_arguments(usage, flags, argv, scores);
    cut.top_k = (size_t)top_k;

    apply_cut(&policy, &cut, scores, n, probs);
    check(softmax_irreducible_noise(&policy, probs, n, probs));

    print_table(scores, probs, n, (size_t)draws, (uint64_t)seed);
    free(scores);
    free(probs);
    finish();
}
