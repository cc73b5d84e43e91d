/* A Q-learning agent on a bandit whose arms pay 0 or 1, with chances that drift. */
#ifndef QLEARNING_H
#define QLEARNING_H

#include <softmax.h>

enum { ALPHA, BETA, XI, PARAMETERS }; /* learning rate, inverse temperature, lapse rate */

/* An agent's trials, and the likelihood's working space. */
typedef struct history history;

history *history_new(size_t trials);
void history_free(history *h);

/* Overwrites the history with the choices and rewards of an agent with these parameters. */
void simulate(const double parameters[PARAMETERS], softmax_prng *prng, history *h);

/* The negative log-likelihood per trial and, unless `gradient` is NULL, its derivatives. */
double mean_loss(const double parameters[PARAMETERS], history *h, double gradient[PARAMETERS]);

#endif
