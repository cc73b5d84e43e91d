#include "operations.h"

/* X(name, the arguments of softmax_name_batch): P is passed as a pointer, and D as a double. */
#define EACH_OPERATION(X, P, D)                                                                    \
    X(compute, P(POLICY), P(SCORES), P(BATCH), P(PER_OPTION))                                      \
    X(irreducible_noise, P(POLICY), P(SCORES), P(BATCH), P(PER_OPTION))                            \
    X(log_probs, P(POLICY), P(SCORES), P(BATCH), P(PER_OPTION))                                    \
    X(choice, P(POLICY), P(SCORES), P(BATCH), P(RNG), P(INDEX))                                    \
    X(logsumexp, D(BETA), P(SCORES), P(BATCH), P(PER_ROW))                                         \
    X(log_likelihood, P(POLICY), P(SCORES), P(BATCH), P(ACTION), P(PER_ROW), P(PER_ROW_2),         \
      P(PER_ROW_3), P(PER_OPTION))                                                                 \
    X(categorical, D(MIN_PROB), D(MAX_PROB), P(SCORES), P(BATCH), P(PER_OPTION))                   \
    X(categorical_log_prob, D(MIN_PROB), D(MAX_PROB), P(SCORES), P(BATCH), P(ACTION), P(PER_ROW),  \
      P(PER_OPTION))                                                                               \
    X(sample, P(WEIGHTS), P(BATCH), P(RNG), P(INDEX))                                              \
    X(mode, P(WEIGHTS), P(BATCH), P(INDEX))                                                        \
    X(entropy, P(WEIGHTS), P(BATCH), P(PER_ROW))                                                   \
    X(top, P(POLICY), P(CUT), P(SCORES), P(BATCH), P(INDEX), P(LISTED_IDS), P(LISTED_LOG_PROBS))   \
    X(top_choice, P(POLICY), P(CUT), P(SCORES), P(BATCH), P(RNG), P(INDEX))                        \
    X(act, P(POLICY), P(SCORES), P(BATCH), P(RNG), P(INDEX), P(PER_ROW), P(PER_ROW_2))             \
    X(evaluate, P(POLICY), P(SCORES), P(BATCH), P(ACTION), P(LOG_PROB_WEIGHT), P(ENTROPY_WEIGHT),  \
      P(PER_ROW), P(PER_ROW_2), P(PER_OPTION))                                                     \
    X(backward, D(BETA), P(WEIGHTS), P(UPSTREAM), P(BATCH), P(PER_OPTION))                         \
    X(kl, D(BETA), P(SCORES), P(OTHER_SCORES), P(BATCH), P(PER_ROW), P(PER_OPTION), P(PER_OPTION_2))

#define POINTER(slot) at[slot]
#define DOUBLE(slot) *(const double *)at[slot]
#define FUNCTIONS(name, ...)                                                                       \
    static softmax_status name##_f64(void *const at[SLOTS]) {                                      \
        return softmax_##name##_batch(__VA_ARGS__);                                                \
    }                                                                                              \
    static softmax_status name##_f32(void *const at[SLOTS]) {                                      \
        return softmax_##name##_batch_f32(__VA_ARGS__);                                            \
    }
EACH_OPERATION(FUNCTIONS, POINTER, DOUBLE)

#define SLOT(slot) slot
#define TEXT(...) #__VA_ARGS__
#define FORM(function) (void (*)(void))(function)
#define ENTRY(name, ...)                                                                           \
    {#name,                                                                                        \
     {__VA_ARGS__},                                                                                \
     name##_f64,                                                                                   \
     name##_f32,                                                                                   \
     TEXT(__VA_ARGS__),                                                                            \
     {FORM(softmax_##name), FORM(softmax_##name##_f32), FORM(softmax_##name##_batch),              \
      FORM(softmax_##name##_batch_f32)}},
const operation operations[OPERATIONS] = {EACH_OPERATION(ENTRY, SLOT, SLOT)};
