/* Parameter recovery: simulates Q-learning agents, then fits each by maximum likelihood. */
#include "cli.h"
#include "qlearning.h"

#include <math.h>
#include <nlopt.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "bandit [FLAG VALUE]...\n"
    "Simulates Q-learning agents on a four-armed bandit, each with its own learning rate\n"
    "(alpha), inverse temperature (beta) and lapse rate (xi). Fits them back, and prints the\n"
    "true and fitted parameters, with the negative log-likelihood (NLL) of each.";

/* Agents are drawn from these ranges, and the fit searches wider ones. */
static const double least_true[PARAMETERS] = {0.1, 3, 0.02}, most_true[PARAMETERS] = {0.6, 10, 0.3};
static const double least_fit[PARAMETERS] = {0, 0, 0}, most_fit[PARAMETERS] = {1, 50, 1};
static const double first_guess[PARAMETERS] = {0.5, 2, 0.1};

static double objective(unsigned n, const double *parameters, double *gradient, void *h) {
    (void)n;
    return mean_loss(parameters, h, gradient);
}

static double fit(history *h, double parameters[PARAMETERS]) {
    nlopt_opt optimiser = nlopt_create(NLOPT_LD_SLSQP, PARAMETERS);
    nlopt_set_min_objective(optimiser, objective, h);
    nlopt_set_lower_bounds(optimiser, least_fit);
    nlopt_set_upper_bounds(optimiser, most_fit);
    nlopt_set_ftol_abs(optimiser, 1e-12);
    nlopt_set_maxeval(optimiser, 1000);

    double loss;
    memcpy(parameters, first_guess, sizeof first_guess);
    nlopt_result result = nlopt_optimize(optimiser, parameters, &loss);
    nlopt_destroy(optimiser);
    /* A search that rounding stopped has still found its best point. */
    if (result == NLOPT_MAXEVAL_REACHED || (result < 0 && result != NLOPT_ROUNDOFF_LIMITED)) {
        fail("the fit did not converge (NLopt result %d); try more --trials", result);
    }
    return loss;
}

int main(int argc, char **argv) {
    (void)argc;
    double agents = 10, trials = 5000, seed = 1;
    const flag flags[] = {
        {"--agents", "how many agents to simulate", &agents, 1, INT32_MAX},
        {"--trials", "choices of each agent", &trials, 1, INT32_MAX},
        {"--seed", "seed of the simulation", &seed, 0, UINT32_MAX},
        {0},
    };
    parse_arguments(usage, flags, argv, NULL);

    softmax_prng prng;
    softmax_prng_seed(&prng, (uint64_t)seed);
    history *h = history_new((size_t)trials);
    double error[PARAMETERS] = {0};

    puts("                alpha            beta              xi                   NLL\n"
         "agent     true    fit     true    fit     true    fit        true       fit");
    for (int agent = 0; agent < agents; agent++) {
        double truth[PARAMETERS], fitted[PARAMETERS];
        for (int p = 0; p < PARAMETERS; p++) {
            truth[p] = least_true[p] + (most_true[p] - least_true[p]) * softmax_prng_uniform(&prng);
        }
        simulate(truth, &prng, h);
        double loss = fit(h, fitted);

        printf("%5d", agent + 1);
        for (int p = 0; p < PARAMETERS; p++) {
            printf("  %7.3f %6.3f", truth[p], fitted[p]);
            error[p] += fabs(fitted[p] - truth[p]) / agents;
        }
        printf("  %10.2f %9.2f\n", trials * mean_loss(truth, h, NULL), trials * loss);
    }
    printf("Mean absolute error: alpha %.3f, beta %.3f, xi %.3f\n", error[ALPHA], error[BETA],
           error[XI]);
    history_free(h);
    finish();
}
