/* The library's operations, listed once for the tests and the benchmark. A table that is filled
 * from this list, or a switch with no default, does not compile until it handles a new one. */
#ifndef TESTS_OPERATION_LIST_H
#define TESTS_OPERATION_LIST_H

/* Applies X(CONSTANT, name) to each, where softmax_name is its function. */
#define EACH_OPERATION(X)                                                                          \
    X(COMPUTE, compute)                                                                            \
    X(IRREDUCIBLE_NOISE, irreducible_noise)                                                        \
    X(CHOICE, choice)                                                                              \
    X(CATEGORICAL, categorical)                                                                    \
    X(SAMPLE, sample)                                                                              \
    X(MODE, mode)                                                                                  \
    X(ENTROPY, entropy)                                                                            \
    X(LOGSUMEXP, logsumexp)                                                                        \
    X(LOG_PROBS, log_probs)                                                                        \
    X(LOG_LIKELIHOOD, log_likelihood)                                                              \
    X(CATEGORICAL_LOG_PROB, categorical_log_prob)                                                  \
    X(TOP, top)                                                                                    \
    X(TOP_CHOICE, top_choice)                                                                      \
    X(ACT, act)                                                                                    \
    X(EVALUATE, evaluate)                                                                          \
    X(BACKWARD, backward)                                                                          \
    X(KL, kl)

#define AS_ENUMERATOR(constant, name) constant,
#define AS_NAME(constant, name) #name,

typedef enum operation { EACH_OPERATION(AS_ENUMERATOR) } operation;

/* The count is no member of the enum, so that -Wswitch asks for the operations and nothing else. */
#define OPERATIONS (sizeof((const char *[]){EACH_OPERATION(AS_NAME)}) / sizeof(const char *))

static inline const char *operation_name(operation op) {
    static const char *const names[] = {EACH_OPERATION(AS_NAME)};
    return names[op];
}

#endif
