/* One call from Python: arguments.c reads it, results.c gives it arrays to fill, run.c runs it. */
#ifndef SOFTMAX_PYTHON_CALL_H
#define SOFTMAX_PYTHON_CALL_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_22_API_VERSION
#define NPY_TARGET_VERSION NPY_1_23_API_VERSION /* which NumPy 1.24 has too */
#define PY_ARRAY_UNIQUE_SYMBOL softmax_numpy_api
#ifndef DEFINES_NUMPY_API
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "walk.h"

/* An argument with a value, or values, for each row. */
typedef struct argument {
    slot slot;
    const char *name;
    PyArrayObject *array; /* owned; NULL for one number, and for a result yet to be made */
    PyObject *out;        /* borrowed: the caller's array for a result, or NULL */
    union {
        double f64;
        float f32;
        int32_t i32;
    } number;
} argument;

/* Dimensions of the rows count from the last, as broadcasting does. */
typedef struct call {
    const operation *operation;
    int count;
    argument arguments[MAX_OPERANDS];
    PyArrayObject *x;     /* borrowed from the arguments */
    PyArrayObject *whole; /* owned: x before axis=None flattened it, or NULL */
    PyObject *bits;       /* owned: the BitGenerator, or NULL */
    Py_ssize_t threads;
    bool raises;   /* on a bad row */
    bool in_place; /* a result overwrites an input */
    int trailing;  /* how many dimensions follow that of the options */
    npy_intp cols;
    int ndim;
    npy_intp shape[MAX_DIMS];
    int order[MAX_DIMS]; /* the dimensions as they lie in x, the fastest first */
    job job;
} call;

/* What softmax/_arguments.py provides. Set once, on import. */
typedef struct helpers {
    PyObject *reals, *bit_generator, *shares_memory, *axis_error;
    PyObject *capsule, *lock, *acquire, *release; /* attribute names */
} helpers;
extern helpers python;

/* These return false with an exception set. */
bool read_arguments(call *c, PyObject *const *args, Py_ssize_t count);
bool make_results(call *c);
bool run(call *c);
bool to_number(PyObject *value, const char *name, double *number);
bool to_actions(PyObject *values, PyObject *missed, argument *a);
bool fail(PyObject *type, const char *format, ...);

/* These return a new reference, or NULL with an exception set. */
PyArrayObject *to_reals(PyObject *values, const char *name, double masked);
PyObject *shape_of(PyArrayObject *array);
PyObject *collect_results(const call *c);

static inline int element_type(const call *c, slot s) {
    return is_integer(s)                          ? NPY_INT32
           : s == BETA || s == XI || s == UNIFORM ? NPY_DOUBLE
                                                  : PyArray_TYPE(c->x);
}

static inline bool has_option_axis(slot s) { return is_per_option(s) || is_listed(s); }

/* Which of the array's axes is dimension d of the rows. Negative if it has none. */
static inline int row_axis(const call *c, slot s, int ndim, int d) {
    return ndim - 1 - d - (has_option_axis(s) && d >= c->trailing);
}

/* The array's stride along dimension d of the rows: 0 where it is broadcast. */
static inline npy_intp row_stride(const call *c, slot s, PyArrayObject *array, int d) {
    int axis = array ? row_axis(c, s, PyArray_NDIM(array), d) : -1;
    return axis >= 0 && PyArray_DIM(array, axis) > 1 ? PyArray_STRIDE(array, axis) : 0;
}

static inline int option_axis(const call *c, PyArrayObject *array) {
    return PyArray_NDIM(array) - 1 - c->trailing;
}

#endif
