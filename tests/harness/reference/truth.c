#include "definitions.h"

#include <stdlib.h>

static definition *definition_of(operation op) {
    switch (op) {
    case COMPUTE:
    case IRREDUCIBLE_NOISE:
    case CHOICE:
    case SAMPLE:
        return define_probabilities;
    case CATEGORICAL:
        return define_categorical;
    case MODE:
        return define_mode;
    case ENTROPY:
        return define_entropy;
    case LOGSUMEXP:
        return define_logsumexp;
    case LOG_PROBS:
        return define_log_probs;
    case LOG_LIKELIHOOD:
        return define_log_likelihood;
    case CATEGORICAL_LOG_PROB:
        return define_categorical_log_prob;
    case TOP:
        return define_top;
    case TOP_CHOICE:
        return define_top_choice;
    case ACT:
        return define_act;
    case EVALUATE:
        return define_evaluate;
    case BACKWARD:
        return define_backward;
    case KL:
        return define_kl;
    }
    abort();
}

static void allocate_kinds(truth *t, size_t count) {
    t->each = allocate(count, sizeof *t->each);
    t->second = allocate(count, sizeof *t->second);
}

truth truth_of(const problem *p) {
    truth t = {status_of(p), .kind_of = allocate(p->cols, sizeof *t.kind_of)};
    if (t.status || is_missed(p)) {
        allocate_kinds(&t, 1);
        *t.each = *t.second = exactly(t.status ? NAN : 0);
        for (result r = 0; r < RESULTS; r++) {
            t.single[r] = is_integer(r) ? exactly(-1) : *t.each;
        }
        return t;
    }
    row r = row_of(p, t.kind_of);
    allocate_kinds(&t, r.kind_count);
    definition_of(p->op)(&r, &t);
    free(r.kinds);
    return t;
}

void free_truth(truth *t) {
    free(t->kind_of);
    free(t->each);
    free(t->second);
    free(t->ranked);
}
