/* Reads R's values as numbers, whatever their type or class. */
#ifndef SOFTMAX_R_NUMBERS_H
#define SOFTMAX_R_NUMBERS_H

#define R_NO_REMAP
#include <Rinternals.h>
#include <stdbool.h>

/* They last until the call returns to R. */
typedef struct numbers {
    union {
        const double *real;
        const int *whole;
    };
    size_t length;
    bool is_real, is_logical;
} numbers;

/* Fails with an error that names the argument, and its column unless that is NULL. */
numbers read_numbers(SEXP value, const char *name, SEXP column);

double read_number(SEXP value, const char *name);

bool read_flag(SEXP value, const char *name);

static inline double number_at(const numbers *from, size_t i) {
    return from->is_real ? from->real[i] : from->whole[i] == NA_INTEGER ? NA_REAL : from->whole[i];
}

void copy_numbers(const numbers *from, size_t first, size_t count, double *to);

/* Calls a function of R/inputs.R, on values that the caller protects. */
SEXP call_package(const char *function, int count, const SEXP *arguments);

#endif
