/* softmax._core: a function for each operation, which takes the arguments of C in their order and
 * then axis, threads and errors. softmax/_operations.py gives them their names and defaults. */
#define DEFINES_NUMPY_API
#include "call.h"

helpers python;

static PyObject *call_operation(PyObject *index, PyObject *const *args, Py_ssize_t count) {
    /* The structure is large, so only what is read before it is written is set. */
    call c;
    c.operation = &operations[PyLong_AsLong(index)];
    c.count = 0;
    c.x = c.whole = NULL;
    c.bits = NULL;
    c.in_place = false;
    c.job.min_prob = c.job.max_prob = 0;
    c.job.cut = (softmax_cut){0};
    c.job.rng = (softmax_rng){0};

    bool ok = read_arguments(&c, args, count) && make_results(&c) && run(&c);
    PyObject *results = ok ? collect_results(&c) : NULL;
    for (int k = 0; k < c.count; k++) {
        Py_XDECREF(c.arguments[k].array);
    }
    Py_XDECREF(c.whole);
    Py_XDECREF(c.bits);
    return results;
}

static PyObject *status_message(PyObject *Py_UNUSED(module), PyObject *number) {
    long status = PyLong_AsLong(number);
    return PyErr_Occurred() ? NULL
                            : PyUnicode_FromString(softmax_status_message((softmax_status)status));
}

/* Adds the value, which may be NULL after an error, and gives up the reference to it. */
static bool add(PyObject *dictionary, const char *name, PyObject *value) {
    bool ok = value && PyDict_SetItemString(dictionary, name, value) == 0;
    Py_XDECREF(value);
    return ok;
}

static unsigned long long address_of(void (*function)(void)) { return (uintptr_t)function; }

/* Adds each function, and OPERATIONS: {name: (its C arguments, the addresses of its forms)}. */
static bool add_operations(PyObject *contents) {
    static PyMethodDef definitions[OPERATIONS];
    PyObject *table = PyDict_New();
    bool ok = add(contents, "OPERATIONS", table);
    for (int i = 0; ok && i < OPERATIONS; i++) {
        const operation *o = &operations[i];
        definitions[i] = (PyMethodDef){o->name, (PyCFunction)(void (*)(void))call_operation,
                                       METH_FASTCALL, NULL};
        PyObject *index = PyLong_FromLong(i);
        ok = index && add(contents, o->name, PyCFunction_New(&definitions[i], index)) &&
             add(table, o->name,
                 Py_BuildValue("s(KKKK)", o->argument_names, address_of(o->row[0].function),
                               address_of(o->row[1].function), address_of(o->batch[0].function),
                               address_of(o->batch[1].function)));
        Py_XDECREF(index);
    }
    return ok;
}

static bool find_helpers(void) {
    PyObject *module = PyImport_ImportModule("softmax._arguments");
    bool ok = module && (python.reals = PyObject_GetAttrString(module, "reals")) &&
              (python.bit_generator = PyObject_GetAttrString(module, "bit_generator")) &&
              (python.shares_memory = PyObject_GetAttrString(module, "shares_memory")) &&
              (python.axis_error = PyObject_GetAttrString(module, "AxisError")) &&
              (python.capsule = PyUnicode_InternFromString("capsule")) &&
              (python.lock = PyUnicode_InternFromString("lock")) &&
              (python.acquire = PyUnicode_InternFromString("acquire")) &&
              (python.release = PyUnicode_InternFromString("release"));
    Py_XDECREF(module);
    return ok;
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyMethodDef functions[] = {{"status_message", status_message, METH_O, NULL}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "softmax._core", .m_size = -1,
                                     .m_methods = functions};
    import_array();
    PyObject *module = find_helpers() ? PyModule_Create(&definition) : NULL;
    if (!module) {
        return NULL;
    }
#ifdef Py_GIL_DISABLED
    PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED);
#endif
    PyObject *contents = PyModule_GetDict(module);
    if (!add_operations(contents) ||
        !add(contents, "VERSION", PyUnicode_FromString(softmax_version())) ||
        !add(contents, "BACKEND", PyUnicode_FromString(softmax_backend())) ||
        !add(contents, "REPLAY_UNIFORM",
             PyLong_FromUnsignedLongLong(address_of((void (*)(void))replay_uniform)))) {
        Py_CLEAR(module);
    }
    return module;
}
