/* The list of operations, and the entry points that are made from it. */
#include "r_call.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#define ARG_CUT ARG_TOP_K, ARG_TOP_P, ARG_MIN_P, ARG_BEFORE_BETA
#define SCORES b->x, &b->batch

/* X(name, whether it draws, R's arguments, R's results, the arguments of the library's function) */
/* clang-format off */
#define EACH_OPERATION(X)                                                                          \
    X(compute, false, (ARG_X, ARG_BETA),                                                           \
      ({"probs", PER_OPTION, false}),                                                              \
      (b->policy, SCORES, out[0]))                                                                 \
    X(irreducible_noise, false, (ARG_X, ARG_BETA, ARG_XI),                                         \
      ({"probs", PER_OPTION, false}),                                                              \
      (b->policy, SCORES, out[0]))                                                                 \
    X(log_probs, false, (ARG_X, ARG_BETA, ARG_XI),                                                 \
      ({"log_probs", PER_OPTION, false}),                                                          \
      (b->policy, SCORES, out[0]))                                                                 \
    X(logsumexp, false, (ARG_X, ARG_ONE_BETA),                                                     \
      ({"value", PER_ROW, false}),                                                                 \
      (a->one_beta, SCORES, out[0]))                                                               \
    X(choice, true, (ARG_X, ARG_BETA, ARG_XI),                                                     \
      ({"action", INDEX, false}),                                                                  \
      (b->policy, SCORES, rng, out[0]))                                                            \
    X(log_likelihood, false, (ARG_X, ARG_ACTION, ARG_BETA, ARG_XI, ARG_GRADIENT),                  \
      ({"value", PER_ROW, false}, {"d_beta", PER_ROW, true}, {"d_xi", PER_ROW, true},              \
       {"d_x", PER_OPTION, true}),                                                                 \
      (b->policy, SCORES, b->action, out[0], out[1], out[2], out[3]))                              \
    X(sample, true, (ARG_WEIGHTS),                                                                 \
      ({"index", INDEX, false}),                                                                   \
      (SCORES, rng, out[0]))                                                                       \
    X(mode, false, (ARG_WEIGHTS),                                                                  \
      ({"index", INDEX, false}),                                                                   \
      (SCORES, out[0]))                                                                            \
    X(entropy, false, (ARG_WEIGHTS),                                                               \
      ({"nats", PER_ROW, false}),                                                                  \
      (SCORES, out[0]))                                                                            \
    X(categorical, false, (ARG_LOGITS, ARG_MIN_PROB, ARG_MAX_PROB),                                \
      ({"probs", PER_OPTION, false}),                                                              \
      (a->min_prob, a->max_prob, SCORES, out[0]))                                                  \
    X(categorical_log_prob, false,                                                                 \
      (ARG_LOGITS, ARG_CATEGORY, ARG_MIN_PROB, ARG_MAX_PROB, ARG_GRADIENT),                        \
      ({"value", PER_ROW, false}, {"d_logits", PER_OPTION, true}),                                 \
      (a->min_prob, a->max_prob, SCORES, b->action, out[0], out[1]))                               \
    X(top, false, (ARG_X, ARG_BETA, ARG_XI, ARG_CUT),                                              \
      ({"count", COUNT, false}, {"ids", RANKED_INDEX, false}, {"log_probs", RANKED_VALUE, false}), \
      (b->policy, &a->cut, SCORES, out[0], out[1], out[2]))                                        \
    X(top_choice, true, (ARG_X, ARG_BETA, ARG_XI, ARG_CUT),                                        \
      ({"action", INDEX, false}),                                                                  \
      (b->policy, &a->cut, SCORES, rng, out[0]))                                                   \
    X(act, true, (ARG_X, ARG_BETA, ARG_XI),                                                        \
      ({"action", INDEX, false}, {"log_prob", PER_ROW, false}, {"entropy", PER_ROW, false}),       \
      (b->policy, SCORES, rng, out[0], out[1], out[2]))                                            \
    X(evaluate, false,                                                                             \
      (ARG_X, ARG_ACTION, ARG_BETA, ARG_XI, ARG_LOG_PROB_WEIGHT, ARG_ENTROPY_WEIGHT, ARG_GRADIENT),\
      ({"log_prob", PER_ROW, false}, {"entropy", PER_ROW, false}, {"d_x", PER_OPTION, true}),      \
      (b->policy, SCORES, b->action, b->log_prob_weight, b->entropy_weight, out[0], out[1],        \
       out[2]))                                                                                    \
    X(backward, false, (ARG_PROBS, ARG_D_PROBS, ARG_ONE_BETA),                                     \
      ({"d_x", PER_OPTION, false}),                                                                \
      (a->one_beta, b->x, b->y, &b->batch, out[0]))                                                \
    X(kl, false, (ARG_X, ARG_Y, ARG_ONE_BETA, ARG_GRADIENT),                                       \
      ({"value", PER_ROW, false}, {"d_x", PER_OPTION, true}, {"d_y", PER_OPTION, true}),           \
      (a->one_beta, b->x, b->y, &b->batch, out[0], out[1], out[2]))
/* clang-format on */

#define LIST(...)                                                                                  \
    { __VA_ARGS__ }

#define DEFINE(name, draws, given, returned, passed)                                               \
    static const argument name##_arguments[] = LIST given;                                         \
    static softmax_status run_##name(const arguments *a, const block *b, const softmax_rng *rng,   \
                                     void *const *out) {                                           \
        (void)a, (void)rng;                                                                        \
        return softmax_##name##_batch passed;                                                      \
    }                                                                                              \
    static SEXP call_##name(SEXP call) {                                                           \
        static const operation op = {name##_arguments, LIST returned, run_##name, draws};          \
        return call_operation(&op, CDR(call));                                                     \
    }
EACH_OPERATION(DEFINE)

static SEXP version(void) { return Rf_mkString(softmax_version()); }

static SEXP backend(void) { return Rf_mkString(softmax_backend()); }

#define ROUTINE(function) ((DL_FUNC)(void (*)(void))(function))
#define REGISTER(name, ...)                                                                        \
    {#name, ROUTINE(call_##name), sizeof name##_arguments / sizeof(argument)},

attribute_visible void R_init_softmax(DllInfo *dll) {
    static const R_CallMethodDef queries[] = {
        {"version", ROUTINE(version), 0}, {"backend", ROUTINE(backend), 0}, {0}};
    static const R_ExternalMethodDef operations[] = {EACH_OPERATION(REGISTER){0}};
    R_registerRoutines(dll, NULL, queries, NULL, operations);
    R_useDynamicSymbols(dll, FALSE);
    R_forceSymbols(dll, TRUE);
}
