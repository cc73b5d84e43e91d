/* An array as a numbered sequence of rows, and copies of such rows to and from a buffer. */
#ifndef SOFTMAX_PYTHON_OPERAND_H
#define SOFTMAX_PYTHON_OPERAND_H

#include "operations.h"

enum {
    MAX_DIMS = 64, /* NumPy's own limit */
    MOST_WOVEN = 4 /* rows whose values alternate, and that a copy can quickly part */
};

/* Strides count bytes. The dimensions are those of the rows, the fastest first, and there is at
 * least one. A run is a stretch of rows along the first, which one stride describes. */
typedef struct operand {
    slot slot;
    char *data;
    ptrdiff_t item;      /* the bytes of a value, or of a whole list */
    ptrdiff_t cols, col; /* 1 and `item` if there is one value or list per row */
    int ndim;
    ptrdiff_t shape[MAX_DIMS], strides[MAX_DIMS];
} operand;

/* Adds a slower dimension, merged with the last one if a single stride serves both. */
static inline void add_dimension(operand *a, ptrdiff_t length, ptrdiff_t stride) {
    int last = a->ndim - 1;
    if (length == 1) {
        return;
    }
    if (a->shape[last] == 1) {
        a->shape[last] = length;
        a->strides[last] = stride;
    } else if (stride == a->shape[last] * a->strides[last]) {
        a->shape[last] *= length;
    } else {
        a->shape[a->ndim] = length;
        a->strides[a->ndim++] = stride;
    }
}

static inline char *locate(const operand *a, ptrdiff_t row) {
    char *at = a->data;
    for (int d = 0; d < a->ndim - 1; d++) {
        at += row % a->shape[d] * a->strides[d];
        row /= a->shape[d];
    }
    return at + row * a->strides[a->ndim - 1];
}

/* The rows from this one to the end of its run. */
static inline ptrdiff_t left_in_run(const operand *a, ptrdiff_t row) {
    return a->shape[0] - (a->ndim == 1 ? row : row % a->shape[0]);
}

static inline ptrdiff_t lesser(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
static inline ptrdiff_t greater(ptrdiff_t a, ptrdiff_t b) { return a > b ? a : b; }
static inline ptrdiff_t magnitude(ptrdiff_t a) { return greater(a, -a); }

/* Copies an input's rows into the buffer, or a result's rows out of it. */
void transfer(const operand *a, ptrdiff_t first, ptrdiff_t rows, char *buffer,
              softmax_strides buffer_strides);

#endif
