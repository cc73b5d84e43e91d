/* An input with a value per option: a vector, which is one row, a matrix or a data frame. */
#ifndef SOFTMAX_R_TABLE_H
#define SOFTMAX_R_TABLE_H

#include "r_numbers.h"

typedef struct table {
    const char *name;
    size_t rows, cols;
    bool has_rows;    /* it is a matrix or a data frame */
    numbers cells;    /* column-major, unless it is a data frame */
    numbers *columns; /* if it is a data frame */
    SEXP dim, dimnames, row_names, option_names;
} table;

/* Leaves one value on R's protection stack. */
void read_table(table *t, SEXP value, const char *name);

/* Fails unless the cells of the second pair up with those of the first. */
void check_paired(const table *first, const table *second);

/* Writes rows out as a column-major matrix. */
void copy_rows(const table *t, size_t first, size_t rows, double *to);

/* A remark for an error message on the first NA in a row, or "" if there is none. */
const char *describe_missing(const table *t, size_t row);

#endif
