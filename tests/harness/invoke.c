#include "invoke.h"

#include "bounds.h"

#include <stdlib.h>

#define REQUIRED(name, bound)                                                                      \
    { name, bound, false }
#define OPTIONAL(name, bound)                                                                      \
    { name, bound, true }

const signature signatures[OPERATIONS] = {
    [COMPUTE] = {POLICY, {[EACH] = REQUIRED("probs", PROBABILITY_ULP)}},
    [IRREDUCIBLE_NOISE] = {POLICY, {[EACH] = REQUIRED("probs", PROBABILITY_ULP)}},
    [CHOICE] = {POLICY | RNG, {[INDEX] = REQUIRED("action", 0)}},
    [CATEGORICAL] = {BOUNDS, {[EACH] = REQUIRED("probs", PROBABILITY_ULP)}},
    [SAMPLE] = {WEIGHTS | RNG, {[INDEX] = REQUIRED("index", 0)}},
    [MODE] = {WEIGHTS, {[INDEX] = REQUIRED("index", 0)}},
    [ENTROPY] = {WEIGHTS, {[VALUE] = REQUIRED("nats", LOGARITHM_ULP)}},
    [LOGSUMEXP] = {BETA, {[VALUE] = REQUIRED("value", SUM_OF_TERMS_ULP)}},
    [LOG_PROBS] = {POLICY, {[EACH] = REQUIRED("log_probs", LOGARITHM_ULP)}},
    [LOG_LIKELIHOOD] = {POLICY | ACTION,
                        {[VALUE] = REQUIRED("value", LOGARITHM_ULP),
                         [D_BETA] = OPTIONAL("d_beta", SUM_OF_TERMS_ULP),
                         [D_XI] = OPTIONAL("d_xi", SUM_OF_TERMS_ULP),
                         [EACH] = OPTIONAL("d_x", SUM_OF_TERMS_ULP)}},
    [CATEGORICAL_LOG_PROB] = {BOUNDS | ACTION,
                              {[VALUE] = REQUIRED("value", LOGARITHM_ULP),
                               [EACH] = OPTIONAL("d_logits", SUM_OF_TERMS_ULP)}},
    [TOP] = {POLICY | CUT,
             {[INDEX] = REQUIRED("count", 0),
              [IDS] = REQUIRED("ids", 0),
              [LISTED] = OPTIONAL("log_probs", LOGARITHM_ULP)}},
    [TOP_CHOICE] = {POLICY | CUT | RNG, {[INDEX] = REQUIRED("action", 0)}},
    [ACT] = {POLICY | RNG,
             {[INDEX] = REQUIRED("action", 0),
              [VALUE] = OPTIONAL("log_prob", LOGARITHM_ULP),
              [NATS] = OPTIONAL("entropy", LOGARITHM_ULP)}},
    [EVALUATE] = {POLICY | ACTION | LOSS_WEIGHTS,
                  {[VALUE] = OPTIONAL("log_prob", LOGARITHM_ULP),
                   [NATS] = OPTIONAL("entropy", LOGARITHM_ULP),
                   [EACH] = OPTIONAL("d_x", SUM_OF_TERMS_ULP)}},
    [BACKWARD] = {BETA | WEIGHTS | SECOND, {[EACH] = REQUIRED("d_x", SUM_OF_TERMS_ULP)}},
    [KL] = {BETA | SECOND,
            {[VALUE] = REQUIRED("value", SUM_OF_TERMS_ULP),
             [EACH] = OPTIONAL("d_x", SUM_OF_TERMS_ULP),
             [EACH_Y] = OPTIONAL("d_y", SUM_OF_TERMS_ULP)}},
};

#define EITHER_PRECISION(name, ...) (c->f32 ? name##_f32(__VA_ARGS__) : name(__VA_ARGS__))
#define FIRST_OF(weights) (c->f32 ? *(const float *)(weights) : *(const double *)(weights))

/* The row and batch forms differ only in the suffix, the shape and how per-row values are passed.
 */
#define DEFINE_FORM(function, suffix, shape, action, log_prob_weight, entropy_weight)              \
    static softmax_status function(const call *c) {                                                \
        void *const *out = c->out;                                                                 \
        switch (c->op) {                                                                           \
        case COMPUTE:                                                                              \
            return EITHER_PRECISION(softmax_compute##suffix, c->policy, c->x, shape, out[EACH]);   \
        case IRREDUCIBLE_NOISE:                                                                    \
            return EITHER_PRECISION(softmax_irreducible_noise##suffix, c->policy, c->x, shape,     \
                                    out[EACH]);                                                    \
        case CHOICE:                                                                               \
            return EITHER_PRECISION(softmax_choice##suffix, c->policy, c->x, shape, c->rng,        \
                                    out[INDEX]);                                                   \
        case CATEGORICAL:                                                                          \
            return EITHER_PRECISION(softmax_categorical##suffix, c->min_prob, c->max_prob, c->x,   \
                                    shape, out[EACH]);                                             \
        case SAMPLE:                                                                               \
            return EITHER_PRECISION(softmax_sample##suffix, c->x, shape, c->rng, out[INDEX]);      \
        case MODE:                                                                                 \
            return EITHER_PRECISION(softmax_mode##suffix, c->x, shape, out[INDEX]);                \
        case ENTROPY:                                                                              \
            return EITHER_PRECISION(softmax_entropy##suffix, c->x, shape, out[VALUE]);             \
        case LOGSUMEXP:                                                                            \
            return EITHER_PRECISION(softmax_logsumexp##suffix, c->policy->beta, c->x, shape,       \
                                    out[VALUE]);                                                   \
        case LOG_PROBS:                                                                            \
            return EITHER_PRECISION(softmax_log_probs##suffix, c->policy, c->x, shape, out[EACH]); \
        case LOG_LIKELIHOOD:                                                                       \
            return EITHER_PRECISION(softmax_log_likelihood##suffix, c->policy, c->x, shape,        \
                                    action, out[VALUE], out[D_BETA], out[D_XI], out[EACH]);        \
        case CATEGORICAL_LOG_PROB:                                                                 \
            return EITHER_PRECISION(softmax_categorical_log_prob##suffix, c->min_prob,             \
                                    c->max_prob, c->x, shape, action, out[VALUE], out[EACH]);      \
        case TOP:                                                                                  \
            return EITHER_PRECISION(softmax_top##suffix, c->policy, c->cut, c->x, shape,           \
                                    out[INDEX], out[IDS], out[LISTED]);                            \
        case TOP_CHOICE:                                                                           \
            return EITHER_PRECISION(softmax_top_choice##suffix, c->policy, c->cut, c->x, shape,    \
                                    c->rng, out[INDEX]);                                           \
        case ACT:                                                                                  \
            return EITHER_PRECISION(softmax_act##suffix, c->policy, c->x, shape, c->rng,           \
                                    out[INDEX], out[VALUE], out[NATS]);                            \
        case EVALUATE:                                                                             \
            return EITHER_PRECISION(softmax_evaluate##suffix, c->policy, c->x, shape, action,      \
                                    log_prob_weight, entropy_weight, out[VALUE], out[NATS],        \
                                    out[EACH]);                                                    \
        case BACKWARD:                                                                             \
            return EITHER_PRECISION(softmax_backward##suffix, c->policy->beta, c->x, c->y, shape,  \
                                    out[EACH]);                                                    \
        case KL:                                                                                   \
            return EITHER_PRECISION(softmax_kl##suffix, c->policy->beta, c->x, c->y, shape,        \
                                    out[VALUE], out[EACH], out[EACH_Y]);                           \
        }                                                                                          \
        abort();                                                                                   \
    }

DEFINE_FORM(invoke_row, , c->batch->cols, *c->action, FIRST_OF(c->log_prob_weight),
            FIRST_OF(c->entropy_weight))
DEFINE_FORM(invoke_batch, _batch, c->batch, c->action, c->log_prob_weight, c->entropy_weight)

softmax_status invoke(const call *c) { return c->row_form ? invoke_row(c) : invoke_batch(c); }
