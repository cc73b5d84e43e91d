#include "r_results.h"

static bool is_ranked(result_shape shape) { return shape == RANKED_INDEX || shape == RANKED_VALUE; }

static SEXPTYPE type_of(result_shape shape) {
    return shape == INDEX || shape == COUNT || shape == RANKED_INDEX ? INTSXP : REALSXP;
}

static SEXP allocate(result_shape shape, const table *x, size_t ranks) {
    size_t cols = shape == PER_OPTION ? x->cols : is_ranked(shape) ? ranks : 1;
    return Rf_allocVector(type_of(shape), (R_xlen_t)(x->rows * cols));
}

void allocate_results(results *r, const result *kinds, const arguments *a) {
    *r = (results){.kinds = kinds, .ranks = a->cut.top_k ? a->cut.top_k : a->x.cols};
    for (int i = 0; i < MOST_RESULTS && kinds[i].name; i++) {
        if (kinds[i].is_gradient && !a->gradient) {
            break;
        }
        r->values[r->count++] = PROTECT(allocate(kinds[i].shape, &a->x, r->ranks));
        if (kinds[i].shape == PER_OPTION) {
            r->per_option = REAL(r->values[i]);
        } else if (is_ranked(kinds[i].shape)) { /* The library writes these row by row. */
            r->out[i] = R_alloc(rows_per_block(a) * r->ranks + 1, sizeof(double));
        }
    }
}

void aim_results(results *r, size_t first) {
    for (int i = 0; i < r->count; i++) {
        SEXP value = r->values[i];
        if (!is_ranked(r->kinds[i].shape)) {
            r->out[i] = Rf_isReal(value) ? (void *)(REAL(value) + first) : INTEGER(value) + first;
        }
    }
}

size_t first_bad_row(const results *r, const block *b) {
    const double *real = r->out[0];
    const int *whole = r->out[0];
    size_t i = 0;
    while (i + 1 < b->batch.rows && !(Rf_isReal(r->values[0]) ? ISNAN(real[i]) : whole[i] < 0)) {
        i++;
    }
    return b->first + i;
}

/* Transposes the block's ranks into the result, with NA past each row's count. */
static void collect_ranks(const results *r, int which, const block *b, size_t all_rows) {
    const int *counts = r->out[0], *ids = r->out[which];
    const double *values = r->out[which];
    SEXP value = r->values[which];
    double *real = Rf_isReal(value) ? REAL(value) : NULL;
    int *whole = real ? NULL : INTEGER(value);
    for (size_t rank = 0; rank < r->ranks; rank++) {
        for (size_t i = 0; i < b->batch.rows; i++) {
            size_t from = i * r->ranks + rank, to = rank * all_rows + b->first + i;
            bool kept = rank < (size_t)counts[i];
            if (real) {
                real[to] = kept ? values[from] : NA_REAL;
            } else {
                whole[to] = kept ? ids[from] + 1 : NA_INTEGER;
            }
        }
    }
}

void collect_results(const results *r, const block *b, const table *x) {
    for (int which = 0; which < r->count; which++) {
        if (r->kinds[which].shape == INDEX) {
            int *index = r->out[which];
            for (size_t i = 0, rows = b->batch.rows; i < rows; i++) {
                index[i]++;
            }
        } else if (is_ranked(r->kinds[which].shape)) {
            collect_ranks(r, which, b, x->rows);
        }
    }
}

/* One row's survivors, without the padding, and named after their options. */
static SEXP survivors(const results *r, SEXP value, const table *x) {
    int count = *INTEGER(r->values[0]);
    value = PROTECT(Rf_xlengthgets(value, count));
    if (!Rf_isNull(x->option_names)) {
        SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
        for (int rank = 0; rank < count; rank++) {
            SET_STRING_ELT(names, rank,
                           STRING_ELT(x->option_names, INTEGER(r->values[1])[rank] - 1));
        }
        Rf_setAttrib(value, R_NamesSymbol, names);
        UNPROTECT(1);
    }
    UNPROTECT(1);
    return value;
}

static void shape_as_ranks(SEXP value, const table *x, size_t ranks) {
    SEXP dim = PROTECT(Rf_duplicate(x->dim));
    INTEGER(dim)[1] = (int)ranks;
    Rf_setAttrib(value, R_DimSymbol, dim);
    Rf_setAttrib(
        value, R_DimNamesSymbol,
        PROTECT(Rf_isNull(x->row_names) ? R_NilValue : Rf_list2(x->row_names, R_NilValue)));
    UNPROTECT(2);
}

static void set_if_any(SEXP value, SEXP attribute, SEXP to) {
    if (to != R_NilValue) {
        Rf_setAttrib(value, attribute, to);
    }
}

static SEXP named(const results *r, int which, const table *x) {
    SEXP value = r->values[which];
    result_shape shape = r->kinds[which].shape;
    if (is_ranked(shape) && !x->has_rows) {
        return survivors(r, value, x);
    }
    if (is_ranked(shape)) {
        shape_as_ranks(value, x, r->ranks);
    } else if (shape != PER_OPTION) {
        set_if_any(value, R_NamesSymbol, x->row_names);
    } else if (x->dim == R_NilValue) {
        set_if_any(value, R_NamesSymbol, x->option_names);
    } else {
        Rf_setAttrib(value, R_DimSymbol, x->dim);
        set_if_any(value, R_DimNamesSymbol, x->dimnames);
    }
    return value;
}

SEXP finish_results(const results *r, const table *x) {
    if (r->count == 1) {
        return named(r, 0, x);
    }
    const char *names[MOST_RESULTS + 1];
    for (int i = 0; i <= r->count; i++) {
        names[i] = i < r->count ? r->kinds[i].name : "";
    }
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
    for (int i = 0; i < r->count; i++) {
        SET_VECTOR_ELT(list, i, named(r, i, x));
    }
    UNPROTECT(1);
    return list;
}
