/* Each fills in the truth of a valid row. Whatever it does not set is exactly 0. */
#ifndef TESTS_REFERENCE_DEFINITIONS_H
#define TESTS_REFERENCE_DEFINITIONS_H

#include "row.h"

typedef void definition(const row *r, truth *t);

/* values.c */
definition define_probabilities, define_log_probs, define_logsumexp, define_mode, define_entropy,
    define_act;

/* categorical.c */
definition define_categorical, define_categorical_log_prob;

/* gradients.c */
definition define_log_likelihood, define_evaluate, define_backward, define_kl;

/* cut.c */
definition define_top, define_top_choice;

/* Of p, or of the normalised weights. */
exact entropy_of(const row *r);

/* log p, which is exactly -INFINITY for a kind that is not on offer. */
exact log_prob_of(const row *r, const kind *k);

#endif
