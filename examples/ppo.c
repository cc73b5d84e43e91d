/* Trains a table of logits by PPO (Schulman et al., 2017) to leave a maze. A move into a wall is
 * illegal, and has a logit of -INFINITY. */
#include "cli.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "ppo [FLAG VALUE]...\n"
    "Trains a policy by PPO to cross a maze, and prints the mean return of\n"
    "its episodes beside the best possible.";

enum { WIDTH = 7, CELLS = 6 * WIDTH, MOVES = 4, START = WIDTH + 1 };
static const char maze[CELLS + 1] = "#######"
                                    "#   #E#"
                                    "# # # #"
                                    "# #   #"
                                    "#   # #"
                                    "#######";
static const int step_of[MOVES] = {-WIDTH, 1, WIDTH, -1};

/* The exit pays 1, and an episode that has not found it by the horizon pays nothing. */
enum { EPISODES = 64, HORIZON = 50, MOST_STEPS = EPISODES * HORIZON, EPOCHS = 4 };
static const double discount = 0.9, clip = 0.2, entropy_bonus = 0.001, learning_rate = 20;

typedef struct agent {
    double logits[CELLS][MOVES];
    double value[CELLS]; /* the critic: a running mean of the returns from each cell */
} agent;

typedef struct rollout {
    size_t steps;
    int cell[MOST_STEPS];
    int32_t action[MOST_STEPS];
    double old_log_prob[MOST_STEPS], advantage[MOST_STEPS];
} rollout;

static const softmax_policy policy = {.beta = 1};

static void mask_walls(agent *a) {
    for (int cell = 0; cell < CELLS; cell++) {
        for (int move = 0; maze[cell] == ' ' && move < MOVES; move++) {
            a->logits[cell][move] = maze[cell + step_of[move]] == '#' ? -INFINITY : 0;
        }
    }
}

/* By value iteration. */
static double best_return(void) {
    double best[CELLS] = {0};
    for (int sweep = 0; sweep < HORIZON; sweep++) {
        for (int cell = 0; cell < CELLS; cell++) {
            for (int move = 0; maze[cell] == ' ' && move < MOVES; move++) {
                int next = cell + step_of[move];
                best[cell] = fmax(best[cell], maze[next] == 'E' ? 1 : discount * best[next]);
            }
        }
    }
    return best[START];
}

/* Appends an episode to the rollout, teaches the critic, and gives the return. */
static double play(agent *a, const softmax_rng *rng, rollout *r) {
    const size_t first = r->steps;
    int cell = START;
    while (maze[cell] != 'E' && r->steps - first < HORIZON) {
        size_t t = r->steps++;
        r->cell[t] = cell;
        check(softmax_act(&policy, a->logits[cell], MOVES, rng, &r->action[t], &r->old_log_prob[t],
                          NULL));
        cell += step_of[r->action[t]];
        if (maze[cell] == '#') {
            fail("the policy walked into a wall");
        }
    }
    double gain = maze[cell] == 'E' ? 1 / discount : 0;
    for (size_t t = r->steps; t-- > first;) {
        gain *= discount;
        r->advantage[t] = gain - a->value[r->cell[t]];
        a->value[r->cell[t]] += 0.02 * r->advantage[t];
    }
    return gain;
}

/* One step up the gradient of the clipped objective and the entropy bonus. */
static void improve(agent *a, const rollout *r) {
    const agent before = *a;
    for (size_t t = 0; t < r->steps; t++) {
        const double *logits = before.logits[r->cell[t]], advantage = r->advantage[t];
        double log_prob, gradient[MOVES];
        check(softmax_evaluate(&policy, logits, MOVES, r->action[t], 0, 0, &log_prob, NULL, NULL));

        const double ratio = exp(log_prob - r->old_log_prob[t]);
        const int clipped = advantage > 0 ? ratio > 1 + clip : ratio < 1 - clip;
        check(softmax_evaluate(&policy, logits, MOVES, r->action[t],
                               clipped ? 0 : ratio * advantage, entropy_bonus, NULL, NULL,
                               gradient));
        /* An illegal move's gradient is 0, so its logit stays -INFINITY. */
        for (int move = 0; move < MOVES; move++) {
            a->logits[r->cell[t]][move] += learning_rate * gradient[move] / (double)r->steps;
        }
    }
}

int main(int argc, char **argv) {
    (void)argc;
    double updates = 100, seed = 1;
    const flag flags[] = {
        {"--updates", "how many rollouts to learn from", &updates, 1, INT32_MAX},
        {"--seed", "seed of the draws", &seed, 0, UINT32_MAX},
        {0},
    };
    parse_arguments(usage, flags, argv, NULL);

    softmax_prng prng;
    softmax_prng_seed(&prng, (uint64_t)seed);
    const softmax_rng rng = {softmax_prng_uniform, &prng};
    agent a = {0};
    mask_walls(&a);
    rollout *r = allocate(1, sizeof *r);

    puts("update  return  optimum");
    for (int update = 0; update < updates; update++) {
        double total = 0;
        r->steps = 0;
        for (int episode = 0; episode < EPISODES; episode++) {
            total += play(&a, &rng, r);
        }
        for (int epoch = 0; epoch < EPOCHS; epoch++) {
            improve(&a, r);
        }
        if (update % 10 == 0 || update == updates - 1) {
            printf("%6d  %6.4f  %7.4f\n", update, total / EPISODES, best_return());
        }
    }
    free(r);
    finish();
}
