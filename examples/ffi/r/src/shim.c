/* The .Call entry points: R's values in, the library's batch functions, R's values out. */
#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <limits.h>
#include <softmax.h>
#include <stdbool.h>

/* A vector or matrix, as the library sees it. */
typedef struct table {
    SEXP source;
    const double *x;
    softmax_batch batch;
} table;

/* R frees what R_alloc gives when the call returns or fails. */
static const double *numbers(SEXP value, const char *name) {
    if (TYPEOF(value) == REALSXP) {
        return REAL_RO(value);
    }
    if (!Rf_isInteger(value) && !Rf_isLogical(value)) {
        Rf_error("%s must be numeric, not %s", name,
                 Rf_isFactor(value)                 ? "a factor"
                 : Rf_inherits(value, "data.frame") ? "a data frame; use as.matrix()"
                                                    : Rf_type2char(TYPEOF(value)));
    }
    R_xlen_t n = XLENGTH(value);
    const int *whole = INTEGER_RO(value);
    double *copy = (double *)R_alloc(n + 1, sizeof *copy);
    for (R_xlen_t i = 0; i < n; i++) {
        copy[i] = whole[i] == NA_INTEGER ? NA_REAL : whole[i];
    }
    return copy;
}

static double number(SEXP value, const char *name) {
    const double *values = numbers(value, name);
    if (XLENGTH(value) != 1) {
        Rf_error("%s must be one number", name);
    }
    return *values;
}

static bool flag(SEXP value, const char *name) {
    if (!Rf_isLogical(value) || XLENGTH(value) != 1 || *LOGICAL_RO(value) == NA_LOGICAL) {
        Rf_error("%s must be TRUE or FALSE", name);
    }
    return *LOGICAL_RO(value);
}

static table table_of(SEXP x, const char *name) {
    table t = {.source = x, .x = numbers(x, name), .batch = {.rows = 1, .cols = Rf_xlength(x)}};
    SEXP dim = Rf_getAttrib(x, R_DimSymbol);
    if (Rf_length(dim) > 2) {
        Rf_error("%s must be a vector or a matrix", name);
    }
    if (Rf_length(dim) == 2) {
        t.batch.rows = INTEGER(dim)[0];
        t.batch.cols = INTEGER(dim)[1];
        t.batch.in = t.batch.out = (softmax_strides){1, INTEGER(dim)[0]};
    }
    return t;
}

/* 0 for one value and 1 for a value per row. R's recycling of other lengths would hide mistakes. */
static size_t stride_of(SEXP value, const char *name, const table *t) {
    size_t n = Rf_xlength(value);
    if (n != 1 && n != t->batch.rows) {
        Rf_error("%s must have one value or one per row (%.0f), not %.0f", name,
                 (double)t->batch.rows, (double)n);
    }
    return n != 1;
}

/* xi may be NULL, for none. */
static const softmax_policy *policies(SEXP beta, SEXP xi, table *t) {
    const double *betas = numbers(beta, "beta"), *xis = xi ? numbers(xi, "xi") : &(double){0};
    size_t beta_stride = stride_of(beta, "beta", t), xi_stride = xi ? stride_of(xi, "xi", t) : 0;
    t->batch.policy_stride = beta_stride | xi_stride;
    size_t count = t->batch.policy_stride ? t->batch.rows : 1;
    softmax_policy *policy = (softmax_policy *)R_alloc(count + 1, sizeof *policy);
    for (size_t i = 0; i < count; i++) {
        policy[i] = (softmax_policy){betas[i * beta_stride], xis[i * xi_stride]};
    }
    return policy;
}

/* Counts from 0, with -1 for NA. */
static const int32_t *actions(SEXP action, const char *name, const table *t) {
    bool logical = Rf_isLogical(action); /* as a bare NA is */
    const int *whole = logical || Rf_isInteger(action) ? INTEGER_RO(action) : NULL;
    const double *given = whole ? NULL : numbers(action, name);
    size_t stride = stride_of(action, name, t), rows = t->batch.rows;
    double last = t->batch.cols < INT_MAX ? (double)t->batch.cols : INT_MAX;
    int32_t *index = (int32_t *)R_alloc(rows + 1, sizeof *index);
    for (size_t i = 0; i < rows; i++) {
        double a = whole ? whole[i * stride] : given[i * stride];
        if (!logical && a >= 1 && a <= last && a == (int32_t)a) {
            index[i] = (int32_t)a - 1;
        } else if (whole ? a == NA_INTEGER : ISNAN(a)) {
            index[i] = -1;
        } else if (logical) {
            Rf_error("%s must be numbers from 1, not logical", name);
        } else {
            Rf_error("row %.0f: %s must be a whole number from 1 to %.0f, or NA, not %.15g",
                     (double)i + 1, name, last, a);
        }
    }
    return index;
}

/* A protected result with a value per option, shaped and named like the input. */
static SEXP per_option(const table *t) {
    SEXP result = PROTECT(Rf_allocVector(REALSXP, XLENGTH(t->source)));
    if (Rf_isArray(t->source)) {
        Rf_setAttrib(result, R_DimSymbol, Rf_getAttrib(t->source, R_DimSymbol));
        Rf_setAttrib(result, R_DimNamesSymbol, Rf_getAttrib(t->source, R_DimNamesSymbol));
    } else {
        Rf_setAttrib(result, R_NamesSymbol, Rf_getAttrib(t->source, R_NamesSymbol));
    }
    return result;
}

/* A protected result with a value per row, named like the input's rows. */
static SEXP per_row(const table *t, SEXPTYPE type) {
    SEXP result = PROTECT(Rf_allocVector(type, (R_xlen_t)t->batch.rows));
    if (Rf_isMatrix(t->source)) {
        SEXP names = Rf_GetRowNames(Rf_getAttrib(t->source, R_DimNamesSymbol));
        Rf_setAttrib(result, R_NamesSymbol, names);
    }
    return result;
}

/* Raises the status as an R error. A bad row has NaN or -1 in result's first column. */
static void check(softmax_status status, const table *t, SEXP result) {
    if (status == SOFTMAX_OK) {
        return;
    }
    bool bad_policy = status == SOFTMAX_BAD_BETA || status == SOFTMAX_BAD_XI;
    if (Rf_isMatrix(t->source) &&
        (status >= SOFTMAX_BAD_SCORE || (bad_policy && t->batch.policy_stride))) {
        for (size_t i = 0; i < t->batch.rows; i++) {
            if (TYPEOF(result) == INTSXP ? INTEGER(result)[i] < 0 : ISNAN(REAL(result)[i])) {
                Rf_error("row %.0f: %s", (double)i + 1, softmax_status_message(status));
            }
        }
    }
    Rf_error("%s", softmax_status_message(status));
}

/* Checks a protected result, makes its indices count from 1, and unprotects it. */
static SEXP finish(softmax_status status, const table *t, SEXP result) {
    check(status, t, result);
    if (TYPEOF(result) == INTSXP) {
        int *index = INTEGER(result);
        for (size_t i = 0, rows = t->batch.rows; i < rows; i++) {
            index[i]++;
        }
    }
    UNPROTECT(1);
    return result;
}

/* Moves protected results into a named list. names ends with "". */
static SEXP list_of(const char **names, const SEXP *results, int count) {
    SEXP list = Rf_mkNamed(VECSXP, names);
    for (int i = 0; i < count; i++) {
        SET_VECTOR_ELT(list, i, results[i]);
    }
    UNPROTECT(count);
    return list;
}

static double r_uniform(void *state) {
    (void)state;
    return unif_rand();
}

static const softmax_rng r_rng = {r_uniform, NULL};

typedef softmax_status policy_function(const softmax_policy *, const double *,
                                       const softmax_batch *, double *);

static SEXP apply_policy(policy_function *function, SEXP x, SEXP beta, SEXP xi) {
    table t = table_of(x, "x");
    const softmax_policy *policy = policies(beta, xi, &t);
    SEXP result = per_option(&t);
    return finish(function(policy, t.x, &t.batch, REAL(result)), &t, result);
}

static SEXP compute(SEXP x, SEXP beta) {
    return apply_policy(softmax_compute_batch, x, beta, NULL);
}

static SEXP irreducible_noise(SEXP x, SEXP beta, SEXP xi) {
    return apply_policy(softmax_irreducible_noise_batch, x, beta, xi);
}

static SEXP log_probs(SEXP x, SEXP beta, SEXP xi) {
    return apply_policy(softmax_log_probs_batch, x, beta, xi);
}

static SEXP choice(SEXP x, SEXP beta, SEXP xi) {
    table t = table_of(x, "x");
    const softmax_policy *policy = policies(beta, xi, &t);
    SEXP action = per_row(&t, INTSXP);
    GetRNGstate();
    softmax_status status = softmax_choice_batch(policy, t.x, &t.batch, &r_rng, INTEGER(action));
    PutRNGstate();
    return finish(status, &t, action);
}

static SEXP sample(SEXP weights) {
    table t = table_of(weights, "weights");
    SEXP index = per_row(&t, INTSXP);
    GetRNGstate();
    softmax_status status = softmax_sample_batch(t.x, &t.batch, &r_rng, INTEGER(index));
    PutRNGstate();
    return finish(status, &t, index);
}

static SEXP mode(SEXP weights) {
    table t = table_of(weights, "weights");
    SEXP index = per_row(&t, INTSXP);
    return finish(softmax_mode_batch(t.x, &t.batch, INTEGER(index)), &t, index);
}

static SEXP entropy(SEXP weights) {
    table t = table_of(weights, "weights");
    SEXP nats = per_row(&t, REALSXP);
    return finish(softmax_entropy_batch(t.x, &t.batch, REAL(nats)), &t, nats);
}

static SEXP logsumexp(SEXP x, SEXP beta) {
    table t = table_of(x, "x");
    double b = number(beta, "beta");
    SEXP value = per_row(&t, REALSXP);
    return finish(softmax_logsumexp_batch(b, t.x, &t.batch, REAL(value)), &t, value);
}

static SEXP categorical(SEXP logits, SEXP min_prob, SEXP max_prob) {
    table t = table_of(logits, "logits");
    double low = number(min_prob, "min_prob"), high = number(max_prob, "max_prob");
    SEXP probs = per_option(&t);
    return finish(softmax_categorical_batch(low, high, t.x, &t.batch, REAL(probs)), &t, probs);
}

static SEXP log_likelihood(SEXP x, SEXP action, SEXP beta, SEXP xi, SEXP gradient) {
    table t = table_of(x, "x");
    const softmax_policy *policy = policies(beta, xi, &t);
    const int32_t *index = actions(action, "action", &t);
    SEXP value = per_row(&t, REALSXP);
    if (!flag(gradient, "gradient")) {
        softmax_status status = softmax_log_likelihood_batch(policy, t.x, &t.batch, index,
                                                             REAL(value), NULL, NULL, NULL);
        return finish(status, &t, value);
    }
    SEXP d_beta = per_row(&t, REALSXP), d_xi = per_row(&t, REALSXP), d_x = per_option(&t);
    softmax_status status = softmax_log_likelihood_batch(policy, t.x, &t.batch, index, REAL(value),
                                                         REAL(d_beta), REAL(d_xi), REAL(d_x));
    check(status, &t, value);
    return list_of((const char *[]){"value", "d_beta", "d_xi", "d_x", ""},
                   (SEXP[]){value, d_beta, d_xi, d_x}, 4);
}

static SEXP categorical_log_prob(SEXP logits, SEXP category, SEXP min_prob, SEXP max_prob,
                                 SEXP gradient) {
    table t = table_of(logits, "logits");
    double low = number(min_prob, "min_prob"), high = number(max_prob, "max_prob");
    const int32_t *index = actions(category, "category", &t);
    SEXP value = per_row(&t, REALSXP);
    SEXP d_logits = flag(gradient, "gradient") ? per_option(&t) : NULL;
    softmax_status status = softmax_categorical_log_prob_batch(
        low, high, t.x, &t.batch, index, REAL(value), d_logits ? REAL(d_logits) : NULL);
    if (!d_logits) {
        return finish(status, &t, value);
    }
    check(status, &t, value);
    return list_of((const char *[]){"value", "d_logits", ""}, (SEXP[]){value, d_logits}, 2);
}

static SEXP version(void) { return Rf_mkString(softmax_version()); }

static SEXP backend(void) { return Rf_mkString(softmax_backend()); }

#define ROUTINE(name, arguments)                                                                   \
    { #name, (DL_FUNC)(void (*)(void))(name), arguments }

void R_init_softmax(DllInfo *dll) {
    static const R_CallMethodDef routines[] = {
        ROUTINE(compute, 2),
        ROUTINE(irreducible_noise, 3),
        ROUTINE(log_probs, 3),
        ROUTINE(choice, 3),
        ROUTINE(sample, 1),
        ROUTINE(mode, 1),
        ROUTINE(entropy, 1),
        ROUTINE(logsumexp, 2),
        ROUTINE(categorical, 3),
        ROUTINE(log_likelihood, 5),
        ROUTINE(categorical_log_prob, 5),
        ROUTINE(version, 0),
        ROUTINE(backend, 0),
        {0},
    };
    R_registerRoutines(dll, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(dll, FALSE);
}
