/* The library's operations, each as the list of its arguments. */
#ifndef SOFTMAX_PYTHON_OPERATIONS_H
#define SOFTMAX_PYTHON_OPERATIONS_H

#include <softmax.h>
#include <stdbool.h>

/* What an argument is. The order of the groups is what the tests below rely on. */
typedef enum slot {
    END,
    /* Parameters. */
    POLICY,
    CUT,
    MIN_PROB,
    MAX_PROB,
    RNG,
    BATCH,
    /* Inputs with a value per row. BETA and XI make up a POLICY, and UNIFORM may feed the RNG. */
    BETA,
    XI,
    UNIFORM,
    ACTION,
    LOG_PROB_WEIGHT,
    ENTROPY_WEIGHT,
    /* Inputs with a value per option. */
    SCORES,
    WEIGHTS,
    OTHER_SCORES,
    UPSTREAM,
    /* Results with a value per option. */
    PER_OPTION,
    PER_OPTION_2,
    /* Results with a value per row. */
    INDEX,
    PER_ROW,
    PER_ROW_2,
    PER_ROW_3,
    /* Results with a list per row, of length INDEX. */
    LISTED_IDS,
    LISTED_LOG_PROBS,
    SLOTS
} slot;

static inline bool is_result(slot s) { return s >= PER_OPTION; }
static inline bool is_per_option(slot s) { return s >= SCORES && s <= PER_OPTION_2; }
static inline bool is_listed(slot s) { return s >= LISTED_IDS; }
static inline bool is_integer(slot s) { return s == ACTION || s == INDEX || s == LISTED_IDS; }

enum { OPERATIONS = 17, MAX_ARGUMENTS = 9 };

/* Calls a function of the library. `at` has a pointer for each slot that it takes. */
typedef softmax_status caller(void *const at[SLOTS]);

typedef struct form {
    caller *call;
    void (*function)(void); /* for numba, which calls the library itself */
} form;

typedef struct operation {
    const char *name;
    slot arguments[MAX_ARGUMENTS + 1]; /* up to END */
    const char *argument_names;
    form row[2], batch[2]; /* double, then float */
} operation;

extern const operation operations[OPERATIONS];

#endif
