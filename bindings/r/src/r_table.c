#include "r_table.h"

#include <stdio.h>

static SEXP option_name(const table *t, size_t col) {
    return Rf_isNull(t->option_names) ? R_BlankString : STRING_ELT(t->option_names, (R_xlen_t)col);
}

static void read_columns(table *t, SEXP frame) {
    t->columns = (numbers *)R_alloc(t->cols + 1, sizeof *t->columns);
    for (size_t col = 0; col < t->cols; col++) {
        t->columns[col] =
            read_numbers(VECTOR_ELT(frame, (R_xlen_t)col), t->name, option_name(t, col));
        if (t->columns[col].length != t->rows) {
            Rf_error("column \"%s\" of %s must have one number per row",
                     Rf_translateChar(option_name(t, col)), t->name);
        }
    }
}

void read_table(table *t, SEXP value, const char *name) {
    bool is_frame = Rf_isFrame(value);
    *t = (table){.name = name, .rows = 1, .row_names = R_NilValue};
    if (is_frame) {
        SEXP shape = PROTECT(call_package("frame_shape", 1, &value));
        t->dim = VECTOR_ELT(shape, 0);
        t->dimnames = VECTOR_ELT(shape, 1);
    } else {
        t->cells = read_numbers(PROTECT(value), name, NULL);
        t->dim = Rf_getAttrib(value, R_DimSymbol);
        t->dimnames = Rf_getAttrib(value, R_DimNamesSymbol);
    }
    if (Rf_length(t->dim) > 2) {
        Rf_error("%s must be a vector, a matrix or a data frame, not an array of %d dimensions",
                 name, Rf_length(t->dim));
    }
    t->has_rows = Rf_length(t->dim) == 2;
    if (t->has_rows) {
        t->rows = INTEGER(t->dim)[0];
        t->cols = INTEGER(t->dim)[1];
        t->row_names = Rf_GetRowNames(t->dimnames);
        t->option_names = Rf_GetColNames(t->dimnames);
    } else {
        t->cols = t->cells.length;
        t->option_names = Rf_getAttrib(value, R_NamesSymbol);
    }
    if (is_frame) {
        read_columns(t, value);
    } else if (t->cells.length != t->rows * t->cols) {
        Rf_error("%s does not store its numbers as a matrix does; use as.matrix()", name);
    }
}

void check_paired(const table *first, const table *second) {
    if (first->rows != second->rows || first->cols != second->cols) {
        Rf_error("%s must have the shape of %s (%.0f by %.0f), not %.0f by %.0f", second->name,
                 first->name, (double)first->rows, (double)first->cols, (double)second->rows,
                 (double)second->cols);
    }
    if (!Rf_isNull(first->option_names) && !Rf_isNull(second->option_names) &&
        first->option_names != second->option_names) {
        SEXP name = PROTECT(Rf_mkString(second->name));
        call_package("check_same_order", 3,
                     (SEXP[]){first->option_names, second->option_names, name});
        UNPROTECT(1);
    }
}

static void copy_column(const table *t, size_t col, size_t first, size_t rows, double *to) {
    if (t->columns) {
        copy_numbers(&t->columns[col], first, rows, to);
    } else {
        copy_numbers(&t->cells, col * t->rows + first, rows, to);
    }
}

void copy_rows(const table *t, size_t first, size_t rows, double *to) {
    if (!t->columns && rows == t->rows) {
        copy_numbers(&t->cells, 0, rows * t->cols, to);
        return;
    }
    for (size_t col = 0; col < t->cols; col++) {
        copy_column(t, col, first, rows, to + col * rows);
    }
}

const char *describe_missing(const table *t, size_t row) {
    enum { ROOM = 256 };
    for (size_t col = 0; col < t->cols; col++) {
        double cell;
        copy_column(t, col, row, 1, &cell);
        if (R_IsNA(cell)) {
            const char *label = Rf_translateChar(option_name(t, col));
            char *remark = R_alloc(ROOM, 1);
            (void)snprintf(remark, ROOM, " (%s is NA at option %.0f%s%s)", t->name, (double)col + 1,
                           *label ? ", " : "", label);
            return remark;
        }
    }
    return "";
}
