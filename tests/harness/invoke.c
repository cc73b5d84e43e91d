#include "invoke.h"

#include "bounds.h"

const signature signatures[OPERATIONS] = {
    [COMPUTE] = {"compute", POLICY, {[EACH] = {"probs", PROBABILITY_ULP}}},
    [IRREDUCIBLE_NOISE] = {"irreducible_noise", POLICY, {[EACH] = {"probs", PROBABILITY_ULP}}},
    [CHOICE] = {"choice", POLICY | RNG, {[INDEX] = {"action", 0}}},
    [CATEGORICAL] = {"categorical", BOUNDS, {[EACH] = {"probs", PROBABILITY_ULP}}},
    [SAMPLE] = {"sample", WEIGHTS | RNG, {[INDEX] = {"index", 0}}},
    [MODE] = {"mode", WEIGHTS, {[INDEX] = {"index", 0}}},
    [ENTROPY] = {"entropy", WEIGHTS, {[VALUE] = {"nats", LOGARITHM_ULP}}},
    [LOGSUMEXP] = {"logsumexp", BETA, {[VALUE] = {"value", SUM_OF_TERMS_ULP}}},
    [LOG_PROBS] = {"log_probs", POLICY, {[EACH] = {"log_probs", LOGARITHM_ULP}}},
    [LOG_LIKELIHOOD] = {"log_likelihood",
                        POLICY | ACTION,
                        {[VALUE] = {"value", LOGARITHM_ULP},
                         [D_BETA] = {"d_beta", SUM_OF_TERMS_ULP},
                         [D_XI] = {"d_xi", SUM_OF_TERMS_ULP},
                         [EACH] = {"d_x", SUM_OF_TERMS_ULP}}},
    [CATEGORICAL_LOG_PROB] =
        {"categorical_log_prob",
         BOUNDS | ACTION,
         {[VALUE] = {"value", LOGARITHM_ULP}, [EACH] = {"d_logits", SUM_OF_TERMS_ULP}}},
};

#define EITHER_PRECISION(name, ...) (c->f32 ? name##_f32(__VA_ARGS__) : name(__VA_ARGS__))

/* The row and batch forms differ only in the suffix, the shape and how the action is passed. */
#define DEFINE_FORM(function, suffix, shape, action)                                               \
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
        default:                                                                                   \
            return EITHER_PRECISION(softmax_categorical_log_prob##suffix, c->min_prob,             \
                                    c->max_prob, c->x, shape, action, out[VALUE], out[EACH]);      \
        }                                                                                          \
    }

DEFINE_FORM(invoke_row, , c->batch->cols, *c->action)
DEFINE_FORM(invoke_batch, _batch, c->batch, c->action)

softmax_status invoke(const call *c) { return c->row_form ? invoke_row(c) : invoke_batch(c); }
