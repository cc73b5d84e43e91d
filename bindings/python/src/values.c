/* Python values as numbers and arrays. The common kinds are read here, and the rest in Python. */
#include "call.h"

bool fail(PyObject *type, const char *format, ...) {
    va_list values;
    va_start(values, format);
    /* An exception from making one of the values stands. */
    if (!PyErr_Occurred()) {
        PyErr_FormatV(type, format, values);
    }
    va_end(values);
    return false;
}

PyObject *shape_of(PyArrayObject *array) {
    return PyArray_IntTupleFromIntp(PyArray_NDIM(array), PyArray_DIMS(array));
}

static bool is_plain_number(PyObject *value) { return PyFloat_Check(value) || PyLong_Check(value); }

static bool from_plain_number(PyObject *value, double *number) {
    *number = PyFloat_Check(value) ? PyFloat_AS_DOUBLE(value) : PyLong_AsDouble(value);
    return *number != -1 || !PyErr_Occurred();
}

/* Whether the library can read it in place. Some CPUs align a double to less than its size. */
static bool is_readable(PyArrayObject *array) {
    npy_intp strides = 0;
    for (int axis = 0; axis < PyArray_NDIM(array); axis++) {
        strides |= PyArray_DIM(array, axis) > 1 ? PyArray_STRIDE(array, axis) : 0;
    }
    int type = PyArray_TYPE(array);
    return PyArray_ISBEHAVED_RO(array) &&
           ((type == NPY_DOUBLE && strides % 8 == 0) || (type == NPY_FLOAT && strides % 4 == 0));
}

/* NULL without an exception if the sequence holds anything but floats and integers. */
static PyArrayObject *from_plain_numbers(PyObject *sequence) {
    PyObject *items = PySequence_Tuple(sequence); /* which no other thread can change */
    if (!items) {
        return NULL;
    }
    npy_intp count = PyTuple_GET_SIZE(items);
    PyArrayObject *array = (PyArrayObject *)PyArray_SimpleNew(1, &count, NPY_DOUBLE);
    for (npy_intp i = 0; array && i < count; i++) {
        PyObject *item = PyTuple_GET_ITEM(items, i);
        if (!is_plain_number(item) || !from_plain_number(item, (double *)PyArray_DATA(array) + i)) {
            Py_CLEAR(array);
        }
    }
    Py_DECREF(items);
    return array;
}

PyArrayObject *to_reals(PyObject *values, const char *name, double masked) {
    if (PyArray_CheckExact(values) && is_readable((PyArrayObject *)values)) {
        return (PyArrayObject *)Py_NewRef(values);
    }
    if (PyList_CheckExact(values) || PyTuple_CheckExact(values)) {
        PyArrayObject *array = from_plain_numbers(values);
        if (array || PyErr_Occurred()) {
            return array;
        }
    }
    PyArrayObject *array =
        (PyArrayObject *)PyObject_CallFunction(python.reals, "Osd", values, name, masked);
    if (array && !is_readable(array)) {
        PyArrayObject *copy = (PyArrayObject *)PyArray_NewCopy(array, NPY_KEEPORDER);
        Py_DECREF(array);
        return copy;
    }
    return array;
}

bool to_number(PyObject *value, const char *name, double *number) {
    if (is_plain_number(value)) {
        return from_plain_number(value, number);
    }
    PyArrayObject *array = to_reals(value, name, NAN);
    bool ok = array && PyArray_SIZE(array) == 1;
    if (ok) {
        void *data = PyArray_DATA(array);
        *number = PyArray_TYPE(array) == NPY_FLOAT ? *(float *)data : *(double *)data;
    }
    Py_XDECREF(array);
    return ok || fail(PyExc_ValueError, "%s must be one number", name);
}

static bool to_action(double value, double missed, int32_t *action) {
    if (isnan(value) || value == missed) {
        *action = -1;
        return true;
    }
    if (value >= 0 && value <= INT32_MAX && value == (int32_t)value) {
        *action = (int32_t)value;
        return true;
    }
    char text[32];
    PyOS_snprintf(text, sizeof text, "%.15g", value);
    if (value < 0 && value >= INT32_MIN && value == (int32_t)value) {
        return fail(PyExc_ValueError,
                    "an action is %s, but actions count from 0; if it marks a missed trial, pass "
                    "missed=%s, and if responses are coded -1 and +1, recode them as 0 and 1",
                    text, text);
    }
    return fail(PyExc_ValueError, "an action must be a whole number that fits int32, not %s", text);
}

/* Takes packed int32 or int64 actions if none is negative or too large, which is the usual case. */
static bool take_whole_actions(PyArrayObject *given, int32_t *restrict actions) {
    npy_intp count = PyArray_SIZE(given);
    uint64_t bits = 0;
    if (PyArray_ITEMSIZE(given) == sizeof(int64_t)) {
        const int64_t *restrict values = PyArray_DATA(given);
        for (npy_intp i = 0; i < count; i++) {
            bits |= (uint64_t)values[i];
            actions[i] = (int32_t)values[i];
        }
    } else {
        const int32_t *restrict values = PyArray_DATA(given);
        uint32_t narrow_bits = 0;
        for (npy_intp i = 0; i < count; i++) {
            narrow_bits |= (uint32_t)values[i];
            actions[i] = values[i];
        }
        bits = narrow_bits;
    }
    return bits <= INT32_MAX;
}

static PyArrayObject *new_actions(PyArrayObject *like) {
    return (PyArrayObject *)PyArray_SimpleNew(PyArray_NDIM(like), PyArray_DIMS(like), NPY_INT32);
}

bool to_actions(PyObject *values, PyObject *missed_code, argument *a) {
    double missed = NAN;
    if (missed_code != Py_None && !to_number(missed_code, "missed", &missed)) {
        return false;
    }
    if (is_plain_number(values) || PyArray_IsScalar(values, SignedInteger)) {
        double value = PyFloat_AsDouble(values);
        return !PyErr_Occurred() && to_action(value, missed, &a->number.i32);
    }
    PyArrayObject *given = (PyArrayObject *)values;
    bool is_whole = PyArray_CheckExact(values) && PyArray_ISSIGNED(given);
    if (is_whole && PyArray_ITEMSIZE(given) >= 4 && PyArray_ISCARRAY_RO(given) && !(missed >= 0)) {
        a->array = new_actions(given);
        if (!a->array || take_whole_actions(given, PyArray_DATA(a->array))) {
            return a->array;
        }
        Py_CLEAR(a->array);
    }
    given = is_whole ? (PyArrayObject *)Py_NewRef(values) : to_reals(values, a->name, NAN);
    PyArrayObject *packed =
        given ? (PyArrayObject *)PyArray_FROM_OTF((PyObject *)given, NPY_DOUBLE, NPY_ARRAY_IN_ARRAY)
              : NULL;
    Py_XDECREF(given);
    a->array = packed ? new_actions(packed) : NULL;
    bool ok = a->array;
    for (npy_intp i = 0, count = ok ? PyArray_SIZE(packed) : 0; ok && i < count; i++) {
        ok = to_action(((double *)PyArray_DATA(packed))[i], missed,
                       (int32_t *)PyArray_DATA(a->array) + i);
    }
    Py_XDECREF(packed);
    return ok;
}
