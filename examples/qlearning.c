#include "qlearning.h"

#include "cli.h"

#include <stdlib.h>

enum { ARMS = 4 };
static const double switch_rate = 0.02; /* how often an arm gets a new chance of paying */

/* What an agent expects of each arm, and the derivative of that by alpha. */
typedef struct beliefs {
    double q[ARMS], dq_dalpha[ARMS];
} beliefs;

static const beliefs first_beliefs = {.q = {0.5, 0.5, 0.5, 0.5}};

struct history {
    size_t trials;
    int32_t *action;
    double *reward;
    beliefs *before; /* each trial */
    double *log_prob, *d_beta, *d_xi, *d_q;
};

history *history_new(size_t trials) {
    history *h = allocate(1, sizeof *h);
    *h = (history){
        .trials = trials,
        .action = allocate(trials, sizeof(int32_t)),
        .reward = allocate(trials, sizeof(double)),
        .before = allocate(trials, sizeof(beliefs)),
        .log_prob = allocate(trials, sizeof(double)),
        .d_beta = allocate(trials, sizeof(double)),
        .d_xi = allocate(trials, sizeof(double)),
        .d_q = allocate(trials, sizeof(double[ARMS])),
    };
    return h;
}

void history_free(history *h) {
    free(h->action);
    free(h->reward);
    free(h->before);
    free(h->log_prob);
    free(h->d_beta);
    free(h->d_xi);
    free(h->d_q);
    free(h);
}

static void learn(double alpha, int32_t arm, double reward, beliefs *b) {
    double surprise = reward - b->q[arm];
    b->q[arm] += alpha * surprise;
    b->dq_dalpha[arm] = (1 - alpha) * b->dq_dalpha[arm] + surprise;
}

void simulate(const double parameters[PARAMETERS], softmax_prng *prng, history *h) {
    const softmax_policy policy = {parameters[BETA], parameters[XI]};
    const softmax_rng rng = {softmax_prng_uniform, prng};
    beliefs b = first_beliefs;
    double chance[ARMS];
    for (size_t t = 0; t < h->trials; t++) {
        for (int arm = 0; arm < ARMS; arm++) {
            if (t == 0 || softmax_prng_uniform(prng) < switch_rate) {
                chance[arm] = softmax_prng_uniform(prng);
            }
        }
        check(softmax_choice(&policy, b.q, ARMS, &rng, &h->action[t]));
        h->reward[t] = softmax_prng_uniform(prng) < chance[h->action[t]];
        learn(parameters[ALPHA], h->action[t], h->reward[t], &b);
    }
}

/* The library gives the derivatives by beta, xi and each Q; the chain rule gives that by alpha. */
static void mean_gradient(const history *h, double gradient[PARAMETERS]) {
    double sum[PARAMETERS] = {0};
    for (size_t t = 0; t < h->trials; t++) {
        for (int arm = 0; arm < ARMS; arm++) {
            sum[ALPHA] += h->d_q[t * ARMS + arm] * h->before[t].dq_dalpha[arm];
        }
        sum[BETA] += h->d_beta[t];
        sum[XI] += h->d_xi[t];
    }
    for (int p = 0; p < PARAMETERS; p++) {
        gradient[p] = -sum[p] / (double)h->trials;
    }
}

double mean_loss(const double parameters[PARAMETERS], history *h, double gradient[PARAMETERS]) {
    beliefs b = first_beliefs;
    for (size_t t = 0; t < h->trials; t++) {
        h->before[t] = b;
        learn(parameters[ALPHA], h->action[t], h->reward[t], &b);
    }

    /* One call scores every trial. Its row stride steps over the derivatives between the Qs. */
    const softmax_policy policy = {parameters[BETA], parameters[XI]};
    const softmax_batch batch = {
        .rows = h->trials, .cols = ARMS, .in = {sizeof(beliefs) / sizeof(double), 1}};
    check(softmax_log_likelihood_batch(&policy, (const double *)h->before, &batch, h->action,
                                       h->log_prob, h->d_beta, h->d_xi, h->d_q));
    if (gradient) {
        mean_gradient(h, gradient);
    }
    double sum = 0;
    for (size_t t = 0; t < h->trials; t++) {
        sum += h->log_prob[t];
    }
    return -sum / (double)h->trials;
}
