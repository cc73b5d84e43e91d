#include "r_arguments.h"

#include <math.h>

/* A tibble gives a data frame even for one column. */
static SEXP only_column(SEXP value) {
    return Rf_isFrame(value) && XLENGTH(value) == 1 ? VECTOR_ELT(value, 0) : value;
}

/* R's recycling of other lengths would hide mistakes. */
static per_row read_per_row(const arguments *a, SEXP value, const char *name) {
    numbers values = read_numbers(only_column(value), name, NULL);
    if (values.length != 1 && values.length != a->x.rows) {
        Rf_error("%s must have one value or one per row (%.0f), not %.0f", name, (double)a->x.rows,
                 (double)values.length);
    }
    return (per_row){name, values, values.length != 1};
}

static per_row read_actions(arguments *a, SEXP value, const char *name) {
    value = only_column(value);
    if (Rf_isFactor(value) || Rf_isString(value)) {
        SEXP label = PROTECT(Rf_mkString(name));
        value = PROTECT(call_package("match_labels", 3, (SEXP[]){value, a->x.option_names, label}));
        a->protected_count += 2;
    }
    return read_per_row(a, value, name);
}

static size_t read_top_k(const arguments *a, SEXP value) {
    double k = read_number(value, "top_k");
    if (!(k >= 0 && k == floor(k))) {
        Rf_error("top_k must be a whole number from 1, or 0 for no limit");
    }
    return k < (double)a->x.cols ? (size_t)k : 0;
}

static void read_input(arguments *a, table *t, SEXP value, const char *name) {
    read_table(t, value, name);
    a->protected_count++;
    if (t == &a->y) {
        check_paired(&a->x, &a->y);
    }
}

void read_argument(arguments *a, argument which, SEXP value) {
    /* clang-format off */
    switch (which) {
    case ARG_X:        read_input(a, &a->x, value, "x"); break;
    case ARG_LOGITS:   read_input(a, &a->x, value, "logits"); break;
    case ARG_WEIGHTS:  read_input(a, &a->x, value, "weights"); break;
    case ARG_PROBS:    read_input(a, &a->x, value, "probs"); break;
    case ARG_Y:        read_input(a, &a->y, value, "y"); break;
    case ARG_D_PROBS:  read_input(a, &a->y, value, "d_probs"); break;
    case ARG_ACTION:   a->action = read_actions(a, value, "action"); break;
    case ARG_CATEGORY: a->action = read_actions(a, value, "category"); break;
    case ARG_BETA:     a->beta = read_per_row(a, value, "beta"); break;
    case ARG_ONE_BETA: a->one_beta = read_number(value, "beta"); break;
    case ARG_XI:       a->xi = read_per_row(a, value, "xi"); break;
    case ARG_MIN_PROB: a->min_prob = read_number(value, "min_prob"); break;
    case ARG_MAX_PROB: a->max_prob = read_number(value, "max_prob"); break;
    case ARG_TOP_K:    a->cut.top_k = read_top_k(a, value); break;
    case ARG_TOP_P:    a->cut.top_p = read_number(value, "top_p"); break;
    case ARG_MIN_P:    a->cut.min_p = read_number(value, "min_p"); break;
    case ARG_GRADIENT: a->gradient = read_flag(value, "gradient"); break;
    case ARG_BEFORE_BETA:     a->cut.before_beta = read_flag(value, "before_beta"); break;
    case ARG_LOG_PROB_WEIGHT: a->log_prob_weight = read_per_row(a, value, "log_prob_weight"); break;
    case ARG_ENTROPY_WEIGHT:  a->entropy_weight = read_per_row(a, value, "entropy_weight"); break;
    }
    /* clang-format on */
}
