/* Makes the arrays for a call's results, or checks the caller's, and hands them back. */
#include "call.h"

/* How far apart the rows of x lie along a dimension. A repeated one counts as the slowest. */
static npy_intp spacing(const call *c, int d) {
    npy_intp stride = magnitude(row_stride(c, SCORES, c->x, d));
    return stride ? stride : NPY_MAX_INTP;
}

static void order_dimensions(call *c) {
    for (int d = 0; d < c->ndim; d++) {
        int i = d;
        for (; i > 0 && spacing(c, c->order[i - 1]) > spacing(c, d); i--) {
            c->order[i] = c->order[i - 1];
        }
        c->order[i] = d;
    }
}

static int result_shape(const call *c, slot s, npy_intp shape[MAX_DIMS]) {
    int ndim = c->ndim + has_option_axis(s);
    for (int d = 0; d < c->ndim; d++) {
        shape[row_axis(c, s, ndim, d)] = c->shape[d];
    }
    if (has_option_axis(s)) {
        npy_intp top_k = (npy_intp)c->job.cut.top_k;
        shape[ndim - 1 - c->trailing] = is_listed(s) && top_k ? lesser(top_k, c->cols) : c->cols;
    }
    return ndim;
}

/* The shape that the caller sees: under axis=None, the options are laid out as they were in x. */
static int public_shape(const call *c, slot s, npy_intp shape[2 * MAX_DIMS]) {
    int ndim = result_shape(c, s, shape);
    if (c->whole && is_per_option(s)) {
        ndim--;
        for (int axis = 0; axis < PyArray_NDIM(c->whole); axis++) {
            shape[ndim++] = PyArray_DIM(c->whole, axis);
        }
    }
    return ndim;
}

/* A result lies in memory as x does, so that both are walked in one order. Lists are packed. */
static PyArrayObject *new_result(const call *c, slot s) {
    npy_intp shape[MAX_DIMS], strides[MAX_DIMS];
    int ndim = result_shape(c, s, shape), type = element_type(c, s);
    npy_intp col = is_per_option(s) ? magnitude(PyArray_STRIDE(c->x, option_axis(c, c->x))) : 0;
    /* NumPy refuses a shape that overflows, before it looks at these strides. */
    size_t stride = type == NPY_DOUBLE ? sizeof(double) : sizeof(float);
    bool options_placed = !has_option_axis(s);
    for (int placed = 0, i = 0; placed < ndim; placed++) {
        bool options_next = !options_placed && (i == c->ndim || col <= spacing(c, c->order[i]));
        int axis = options_next ? ndim - 1 - c->trailing : row_axis(c, s, ndim, c->order[i++]);
        options_placed |= options_next;
        strides[axis] = (npy_intp)stride;
        stride *= (size_t)greater(shape[axis], 1);
    }
    return (PyArrayObject *)PyArray_NewFromDescr(&PyArray_Type, PyArray_DescrFromType(type), ndim,
                                                 shape, ndim > 1 ? strides : NULL, NULL, 0, NULL);
}

static bool is_same_view(PyArrayObject *a, PyArrayObject *b) {
    bool same = PyArray_DATA(a) == PyArray_DATA(b) && PyArray_SAMESHAPE(a, b);
    for (int axis = 0; same && axis < PyArray_NDIM(a); axis++) {
        same = PyArray_DIM(a, axis) == 1 || PyArray_STRIDE(a, axis) == PyArray_STRIDE(b, axis);
    }
    return same;
}

static bool check_apart(call *c, const argument *result, const argument *input) {
    PyArrayObject *a = result->array, *b = input->array;
    if (is_per_option(result->slot) && is_per_option(input->slot) && is_same_view(a, b)) {
        c->in_place = true;
        return true;
    }
    if (a != b && PyArray_CHKFLAGS(a, NPY_ARRAY_OWNDATA) &&
        PyArray_CHKFLAGS(b, NPY_ARRAY_OWNDATA)) {
        return true;
    }
    PyObject *shared = PyObject_CallFunctionObjArgs(python.shares_memory, a, b, NULL);
    bool apart = shared && PyObject_Not(shared) == 1;
    Py_XDECREF(shared);
    return apart || fail(PyExc_ValueError,
                         "out must share no memory with %s; only a result with a value per option "
                         "may be the input itself",
                         input->name);
}

static bool take_out(call *c, argument *a) {
    npy_intp shape[2 * MAX_DIMS];
    int ndim = public_shape(c, a->slot, shape), type = element_type(c, a->slot);
    PyArrayObject *out = (PyArrayObject *)a->out;
    if (!PyArray_Check(a->out) || !PyArray_EquivTypenums(PyArray_TYPE(out), type) ||
        PyArray_ISBYTESWAPPED(out) || PyArray_NDIM(out) != ndim ||
        !PyArray_CompareLists(PyArray_DIMS(out), shape, ndim)) {
        PyObject *dtype = (PyObject *)PyArray_DescrFromType(type);
        PyObject *tuple = PyArray_IntTupleFromIntp(ndim, shape);
        fail(PyExc_ValueError, "out must be a %S array of shape %S", dtype, tuple);
        Py_XDECREF(dtype);
        Py_XDECREF(tuple);
        return false;
    }
    bool behaved = PyArray_ISBEHAVED(out);
    for (int axis = 0; axis < ndim && PyArray_SIZE(out); axis++) {
        if (shape[axis] > 1 && !PyArray_STRIDE(out, axis)) {
            return fail(PyExc_ValueError, "out must be writeable, and not overlap itself");
        }
        behaved &= shape[axis] == 1 || PyArray_STRIDE(out, axis) % PyArray_ITEMSIZE(out) == 0;
    }
    if (!behaved) {
        return fail(PyExc_ValueError, "out must be writeable and aligned");
    }
    if (c->whole && is_per_option(a->slot)) {
        if (!PyArray_IS_C_CONTIGUOUS(out)) {
            return fail(PyExc_ValueError, "with axis=None, out must be C-contiguous");
        }
        ndim = result_shape(c, a->slot, shape);
        a->array = (PyArrayObject *)PyArray_SimpleNewFromData(ndim, shape, type, PyArray_DATA(out));
    } else {
        a->array = (PyArrayObject *)Py_NewRef(out);
    }
    bool ok = a->array;
    for (const argument *input = c->arguments; ok && !is_result(input->slot); input++) {
        ok = !input->array || check_apart(c, a, input);
    }
    return ok;
}

bool make_results(call *c) {
    order_dimensions(c);
    for (argument *a = c->arguments; a < c->arguments + c->count; a++) {
        if (is_result(a->slot) && !a->out) {
            a->array = new_result(c, a->slot);
        }
        if (is_result(a->slot) && !(a->out ? take_out(c, a) : a->array != NULL)) {
            return false;
        }
    }
    return true;
}

static PyObject *public_result(const call *c, const argument *a) {
    if (a->out) {
        return Py_NewRef(a->out);
    }
    if (c->whole && is_per_option(a->slot)) {
        npy_intp shape[2 * MAX_DIMS];
        PyArray_Dims dims = {shape, public_shape(c, a->slot, shape)};
        return PyArray_Newshape(a->array, &dims, NPY_CORDER);
    }
    return PyArray_Return((PyArrayObject *)Py_NewRef(a->array));
}

PyObject *collect_results(const call *c) {
    int first = c->count - 1;
    while (is_result(c->arguments[first - 1].slot)) {
        first--;
    }
    if (first == c->count - 1) {
        return public_result(c, &c->arguments[first]);
    }
    PyObject *results = PyTuple_New(c->count - first);
    for (int k = first; results && k < c->count; k++) {
        PyObject *result = public_result(c, &c->arguments[k]);
        if (result) {
            PyTuple_SET_ITEM(results, k - first, result);
        } else {
            Py_CLEAR(results);
        }
    }
    return results;
}
