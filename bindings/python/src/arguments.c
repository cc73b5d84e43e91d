/* Reads a call's arguments, and broadcasts them against each other. */
#include "call.h"

/* After the operation's own arguments come axis, threads and errors. */
enum { OPTIONS = 3 };

/* How many Python arguments stand for one of C. */
static Py_ssize_t width_of(slot s) {
    return s == BATCH ? 0 : s == POLICY || s == ACTION ? 2 : s == CUT ? 4 : 1;
}

static bool is_whole_number(PyObject *value) {
    return PyIndex_Check(value) && !PyBool_Check(value);
}

/* The value, clipped to the range of Py_ssize_t, or -1 if it is not an integer. */
static Py_ssize_t to_count(PyObject *value) {
    return is_whole_number(value) ? PyNumber_AsSsize_t(value, NULL) : -1;
}

static argument *add(call *c, slot s, const char *name) {
    argument *a = &c->arguments[c->count++];
    *a = (argument){.slot = s, .name = name};
    return a;
}

static bool replace(PyArrayObject **array, PyObject *replacement) {
    Py_XDECREF(*array);
    *array = (PyArrayObject *)replacement;
    return replacement;
}

static bool cast(PyArrayObject **array, int type) {
    return PyArray_TYPE(*array) == type ||
           replace(array, PyArray_FROM_OTF((PyObject *)*array, type, NPY_ARRAY_FORCECAST));
}

static bool read_per_row(call *c, slot s, const char *name, PyObject *values) {
    argument *a = add(c, s, name);
    int type = element_type(c, s);
    if (!PyFloat_Check(values) && !PyLong_Check(values)) {
        a->array = to_reals(values, name, NAN);
        return a->array && cast(&a->array, type);
    }
    bool ok = to_number(values, name, &a->number.f64);
    if (type == NPY_FLOAT) {
        a->number.f32 = (float)a->number.f64;
    }
    return ok;
}

/* A masked option is one that is not on offer, which `masked` says in this input's terms. */
static bool read_per_option(call *c, slot s, const char *name, PyObject *values, double masked) {
    argument *a = add(c, s, name);
    a->array = to_reals(values, name, masked);
    if (!a->array) {
        return false;
    }
    if (!c->x) {
        c->x = a->array;
    } else if (PyArray_TYPE(c->x) != PyArray_TYPE(a->array)) {
        bool ok = cast(&a[-1].array, NPY_DOUBLE) && cast(&a->array, NPY_DOUBLE);
        c->x = a[-1].array;
        return ok;
    }
    return true;
}

static bool read_cut(softmax_cut *cut, PyObject *const *args) {
    Py_ssize_t top_k = to_count(args[0]);
    if (top_k < 0) {
        return fail(is_whole_number(args[0]) ? PyExc_ValueError : PyExc_TypeError,
                    "top_k must be a positive integer, or 0 for no limit, not %R", args[0]);
    }
    double before_beta = 0;
    bool ok = to_number(args[1], "top_p", &cut->top_p) &&
              to_number(args[2], "min_p", &cut->min_p) &&
              to_number(args[3], "before_beta", &before_beta);
    cut->top_k = (size_t)top_k;
    cut->before_beta = before_beta != 0;
    return ok;
}

/* A result's argument is an array for it, None for a new one, or () to do without. */
static bool read_result(call *c, slot s, PyObject *out) {
    if (!PyTuple_CheckExact(out) || PyTuple_GET_SIZE(out)) {
        add(c, s, "out")->out = out == Py_None ? NULL : out;
    }
    return true;
}

static bool read_one(call *c, slot s, PyObject *const *args) {
    switch (s) {
    case POLICY:
        return read_per_row(c, BETA, "beta", args[0]) && read_per_row(c, XI, "xi", args[1]);
    case BETA:
        return read_per_row(c, s, "beta", args[0]);
    case LOG_PROB_WEIGHT:
        return read_per_row(c, s, "log_prob_weight", args[0]);
    case ENTROPY_WEIGHT:
        return read_per_row(c, s, "entropy_weight", args[0]);
    case ACTION:
        return to_actions(args[0], args[1], add(c, s, "the action"));
    case SCORES:
        return read_per_option(c, s, "x", args[0], -INFINITY);
    case OTHER_SCORES:
        return read_per_option(c, s, "y", args[0], -INFINITY);
    case WEIGHTS:
        return read_per_option(c, s, "x", args[0], 0);
    case UPSTREAM:
        return read_per_option(c, s, "d_probs", args[0], NAN);
    case MIN_PROB:
        return to_number(args[0], "min_prob", &c->job.min_prob);
    case MAX_PROB:
        return to_number(args[0], "max_prob", &c->job.max_prob);
    case CUT:
        return read_cut(&c->job.cut, args);
    case RNG:
        c->bits = PyObject_CallOneArg(python.bit_generator, args[0]);
        return c->bits;
    case BATCH:
        return true;
    default:
        return read_result(c, s, args[0]);
    }
}

static bool is_option_input(const argument *a) {
    return is_per_option(a->slot) && !is_result(a->slot);
}

static bool fail_to_match(const call *c, const argument *a, const char *format) {
    PyObject *own = shape_of(a->array), *of_x = shape_of(c->whole ? c->whole : c->x);
    fail(PyExc_ValueError, format, a->name, own, of_x);
    Py_XDECREF(own);
    Py_XDECREF(of_x);
    return false;
}

/* axis=None: the whole array is one row, in C order. */
static bool flatten(call *c) {
    c->whole = (PyArrayObject *)Py_NewRef(c->x);
    for (argument *a = c->arguments; a < c->arguments + c->count; a++) {
        if (!is_option_input(a)) {
            continue;
        }
        if (!PyArray_SAMESHAPE(a->array, c->whole)) {
            return fail_to_match(c, a, "%s has shape %S, but the first array has shape %S");
        }
        bool is_x = a->slot == SCORES || a->slot == WEIGHTS;
        if (!replace(&a->array, PyArray_Ravel(a->array, NPY_CORDER))) {
            return false;
        }
        c->x = is_x ? a->array : c->x;
    }
    c->trailing = 0;
    return true;
}

static bool read_axis(call *c, PyObject *axis) {
    if (axis == Py_None) {
        return flatten(c);
    }
    if (!is_whole_number(axis)) {
        return fail(PyExc_TypeError, "axis must be an integer or None, not %R", axis);
    }
    int ndim = 0;
    for (const argument *a = c->arguments; a < c->arguments + c->count; a++) {
        ndim = is_option_input(a) ? (int)greater(ndim, PyArray_NDIM(a->array)) : ndim;
    }
    if (!PyArray_NDIM(c->x)) {
        return fail(PyExc_ValueError, "x must have at least one dimension");
    }
    Py_ssize_t index = PyNumber_AsSsize_t(axis, NULL);
    if ((index == -1 && PyErr_Occurred()) || index < -ndim || index >= ndim) {
        return fail(python.axis_error, "axis %S is out of bounds for an array of dimension %d",
                    axis, ndim);
    }
    c->trailing = (int)(index < 0 ? -1 - index : ndim - 1 - index);
    return true;
}

/* T actions in a column would meet each of T rows, and give a wrong sum without a sign of it. The
 * exception is a column of all the options. */
static bool is_column_of_actions(const call *c, const argument *a) {
    const npy_intp *shape = PyArray_DIMS(a->array);
    return a->slot == ACTION && PyArray_NDIM(a->array) == 2 && c->ndim && shape[1] == 1 &&
           shape[0] > 1 && shape[0] == c->shape[0] && shape[0] != c->cols;
}

static bool broadcast_one(call *c, const argument *a) {
    int ndim = PyArray_NDIM(a->array), axis = option_axis(c, a->array);
    if (is_per_option(a->slot)) {
        if (axis < 0 || (c->cols >= 0 && PyArray_DIM(a->array, axis) != c->cols)) {
            return fail_to_match(c, a,
                                 "both arrays must have the same options along the axis: %s has "
                                 "shape %S, and the first has shape %S");
        }
        c->cols = PyArray_DIM(a->array, axis);
    } else if (ndim == 1 && PyArray_DIM(a->array, 0) == 1) {
        return true; /* An optimiser hands over a lone parameter in this shape. It is no grid. */
    }
    if (is_column_of_actions(c, a)) {
        return fail_to_match(c, a,
                             "%s is a column of shape %S, which would pair each action with each "
                             "row of x, of shape %S; flatten it");
    }
    if (ndim >= MAX_DIMS) {
        return fail(PyExc_ValueError, "%s has too many dimensions", a->name);
    }
    for (int d = 0; (axis = row_axis(c, a->slot, ndim, d)) >= 0; d++) {
        npy_intp length = PyArray_DIM(a->array, axis);
        if (d == c->ndim || c->shape[d] == 1) {
            c->shape[d] = length;
            c->ndim += d == c->ndim;
        } else if (length != 1 && length != c->shape[d]) {
            return fail_to_match(c, a,
                                 "%s must broadcast against the rows and the other arguments: it "
                                 "has shape %S, and x has shape %S");
        }
    }
    return true;
}

/* The inputs with a value per option go first, so that a misfit is blamed on the others. */
static bool broadcast(call *c) {
    c->ndim = 0;
    c->cols = -1;
    for (int per_option = 1; per_option >= 0; per_option--) {
        for (const argument *a = c->arguments; a < c->arguments + c->count; a++) {
            if (a->array && is_per_option(a->slot) == per_option && !broadcast_one(c, a)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_options(call *c, PyObject *const *options) {
    PyObject *threads = options[1], *errors = options[2];
    c->threads = to_count(threads);
    if (c->threads < 1) {
        return fail(PyExc_ValueError, "threads must be a positive integer, not %R", threads);
    }
    bool is_text = PyUnicode_Check(errors);
    c->raises = is_text && !PyUnicode_CompareWithASCIIString(errors, "raise");
    if (!c->raises && !(is_text && !PyUnicode_CompareWithASCIIString(errors, "nan"))) {
        return fail(PyExc_ValueError, "errors must be 'raise' or 'nan', not %R", errors);
    }
    return read_axis(c, options[0]);
}

bool read_arguments(call *c, PyObject *const *args, Py_ssize_t count) {
    Py_ssize_t expected = OPTIONS;
    for (const slot *s = c->operation->arguments; *s; s++) {
        expected += width_of(*s);
    }
    if (count != expected) {
        return fail(PyExc_TypeError, "%s takes %zd arguments", c->operation->name, expected);
    }
    for (const slot *s = c->operation->arguments; *s; args += width_of(*s++)) {
        if (!read_one(c, *s, args)) {
            return false;
        }
    }
    if (!is_result(c->arguments[c->count - 1].slot)) {
        return fail(PyExc_ValueError, "out must be an array");
    }
    return read_options(c, args) && broadcast(c);
}
