#include "operations.h"

/* X(name, its arguments). P is a pointer and D a double. The shape S, the integer I and the real R
 * are pointers for a batch, and values for one row. */
#define EACH_OPERATION(X, P, D, S, I, R)                                                           \
    X(compute, P(POLICY), P(SCORES), S(BATCH), P(PER_OPTION))                                      \
    X(irreducible_noise, P(POLICY), P(SCORES), S(BATCH), P(PER_OPTION))                            \
    X(log_probs, P(POLICY), P(SCORES), S(BATCH), P(PER_OPTION))                                    \
    X(choice, P(POLICY), P(SCORES), S(BATCH), P(RNG), P(INDEX))                                    \
    X(logsumexp, D(BETA), P(SCORES), S(BATCH), P(PER_ROW))                                         \
    X(log_likelihood, P(POLICY), P(SCORES), S(BATCH), I(ACTION), P(PER_ROW), P(PER_ROW_2),         \
      P(PER_ROW_3), P(PER_OPTION))                                                                 \
    X(categorical, D(MIN_PROB), D(MAX_PROB), P(SCORES), S(BATCH), P(PER_OPTION))                   \
    X(categorical_log_prob, D(MIN_PROB), D(MAX_PROB), P(SCORES), S(BATCH), I(ACTION), P(PER_ROW),  \
      P(PER_OPTION))                                                                               \
    X(sample, P(WEIGHTS), S(BATCH), P(RNG), P(INDEX))                                              \
    X(mode, P(WEIGHTS), S(BATCH), P(INDEX))                                                        \
    X(entropy, P(WEIGHTS), S(BATCH), P(PER_ROW))                                                   \
    X(top, P(POLICY), P(CUT), P(SCORES), S(BATCH), P(INDEX), P(LISTED_IDS), P(LISTED_LOG_PROBS))   \
    X(top_choice, P(POLICY), P(CUT), P(SCORES), S(BATCH), P(RNG), P(INDEX))                        \
    X(act, P(POLICY), P(SCORES), S(BATCH), P(RNG), P(INDEX), P(PER_ROW), P(PER_ROW_2))             \
    X(evaluate, P(POLICY), P(SCORES), S(BATCH), I(ACTION), R(LOG_PROB_WEIGHT), R(ENTROPY_WEIGHT),  \
      P(PER_ROW), P(PER_ROW_2), P(PER_OPTION))                                                     \
    X(backward, D(BETA), P(WEIGHTS), P(UPSTREAM), S(BATCH), P(PER_OPTION))                         \
    X(kl, D(BETA), P(SCORES), P(OTHER_SCORES), S(BATCH), P(PER_ROW), P(PER_OPTION), P(PER_OPTION_2))

#define POINTER(slot) at[slot]
#define DOUBLE(slot) *(const double *)at[slot]
#define FLOAT(slot) *(const float *)at[slot]
#define INTEGER(slot) *(const int32_t *)at[slot]
#define LENGTH(slot) ((const softmax_batch *)at[slot])->cols
#define DEFINE(function, ...)                                                                      \
    static softmax_status call_##function(void *const at[SLOTS]) {                                 \
        return softmax_##function(__VA_ARGS__);                                                    \
    }
#define ROW_F64(name, ...) DEFINE(name, __VA_ARGS__)
#define ROW_F32(name, ...) DEFINE(name##_f32, __VA_ARGS__)
#define BATCHES(name, ...) DEFINE(name##_batch, __VA_ARGS__) DEFINE(name##_batch_f32, __VA_ARGS__)
EACH_OPERATION(ROW_F64, POINTER, DOUBLE, LENGTH, INTEGER, DOUBLE)
EACH_OPERATION(ROW_F32, POINTER, DOUBLE, LENGTH, INTEGER, FLOAT)
EACH_OPERATION(BATCHES, POINTER, DOUBLE, POINTER, POINTER, POINTER)

#define SLOT(slot) slot
#define TEXT(...) #__VA_ARGS__
#define FORM(function)                                                                             \
    { call_##function, (void (*)(void))softmax_##function }
#define ENTRY(name, ...)                                                                           \
    {#name,                                                                                        \
     {__VA_ARGS__},                                                                                \
     TEXT(__VA_ARGS__),                                                                            \
     {FORM(name), FORM(name##_f32)},                                                               \
     {FORM(name##_batch), FORM(name##_batch_f32)}},
const operation operations[OPERATIONS] = {EACH_OPERATION(ENTRY, SLOT, SLOT, SLOT, SLOT, SLOT)};
