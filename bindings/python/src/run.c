/* Runs a call whose arrays are ready: its draws, its threads, and the error that it raises. */
#include "call.h"

#include <numpy/random/bitgen.h>

/* In elements. Below the first, giving up the GIL costs more than others gain; below the second,
 * starting a thread costs more than it saves. */
enum { RELEASES_GIL = 8192, PER_THREAD = 262144, MAX_THREADS = 64 };

static operand *add_operand(call *c, slot s, PyArrayObject *array, void *data) {
    operand *a = &c->job.operands[c->job.count++];
    a->slot = s;
    a->data = array ? PyArray_DATA(array) : data;
    a->item = element_type(c, s) == NPY_DOUBLE ? sizeof(double) : sizeof(float);
    a->item *= array && is_listed(s) ? PyArray_DIM(array, option_axis(c, array)) : 1;
    a->cols = is_per_option(s) ? c->cols : 1;
    a->col = array && a->cols > 1 ? PyArray_STRIDE(array, option_axis(c, array)) : a->item;
    a->ndim = 1;
    a->shape[0] = 1;
    a->strides[0] = a->cols * a->item;
    for (int i = 0; i < c->ndim; i++) {
        add_dimension(a, c->shape[c->order[i]], row_stride(c, s, array, c->order[i]));
    }
    return a;
}

/* Describes the arrays with their rows numbered in c->order. */
static void describe(call *c, PyArrayObject *uniforms) {
    job *j = &c->job;
    j->function = c->operation->batch[PyArray_TYPE(c->x) == NPY_FLOAT].call;
    j->count = 0;
    j->x = j->mark = j->beta = j->xi = NULL;
    if (uniforms) {
        add_operand(c, UNIFORM, uniforms, NULL);
    }
    for (argument *from = c->arguments; from < c->arguments + c->count; from++) {
        const operand *a = add_operand(c, from->slot, from->array, &from->number);
        j->x = !j->x && is_per_option(a->slot) ? a : j->x;
        j->mark = !j->mark && is_result(a->slot) ? a : j->mark;
        j->beta = a->slot == BETA ? a : j->beta;
        j->xi = a->slot == XI ? a : j->xi;
    }
}

typedef struct share {
    const job *job;
    ptrdiff_t first, last;
    outcome outcome;
    PyThread_type_lock busy; /* held while a thread of its own works on it */
} share;

static void work(void *argument) {
    share *s = argument;
    s->outcome = walk(s->job, s->first, s->last);
    if (s->busy) {
        PyThread_release_lock(s->busy);
    }
}

/* The threads end with the call, so there is no pool to leak, to share or to lose in a fork. */
static outcome walk_on_threads(const job *j, int threads) {
    share shares[MAX_THREADS];
    for (int i = threads - 1; i >= 0; i--) {
        share *s = &shares[i];
        *s = (share){.job = j, .first = j->rows / threads * i};
        s->last = i == threads - 1 ? j->rows : s[1].first;
        s->busy = i ? PyThread_allocate_lock() : NULL;
        if (s->busy) {
            PyThread_acquire_lock(s->busy, WAIT_LOCK);
        }
        if (!s->busy || PyThread_start_new_thread(work, s) == PYTHREAD_INVALID_THREAD_ID) {
            work(s);
        }
    }
    outcome result = {SOFTMAX_OK, -1};
    for (share *s = shares; s < shares + threads; s++) {
        if (s->busy) {
            PyThread_acquire_lock(s->busy, WAIT_LOCK);
            PyThread_free_lock(s->busy);
        }
        if (s->outcome.status && (!result.status || s->outcome.row < 0)) {
            result = s->outcome;
        }
    }
    return result;
}

static outcome compute(call *c, PyArrayObject *uniforms, int threads) {
    describe(c, uniforms);
    PyThreadState *state = c->job.rows >= RELEASES_GIL / c->cols ? PyEval_SaveThread() : NULL;
    if (uniforms && c->job.rng.uniform) {
        double *values = PyArray_DATA(uniforms);
        for (ptrdiff_t i = 0; i < c->job.rows; i++) {
            values[i] = c->job.rng.uniform(c->job.rng.state);
        }
        c->job.rng.uniform = NULL;
    }
    outcome result =
        threads > 1 ? walk_on_threads(&c->job, threads) : walk(&c->job, 0, c->job.rows);
    if (state) {
        PyEval_RestoreThread(state);
    }
    return result;
}

/* Whether c->order visits the rows as their indices count them. */
static bool is_in_index_order(const call *c) {
    for (int i = 0, previous = -1; i < c->ndim; i++) {
        if (c->shape[c->order[i]] > 1) {
            if (c->order[i] < previous) {
                return false;
            }
            previous = c->order[i];
        }
    }
    return true;
}

static bool raise_outcome(const call *c, outcome result) {
    if (result.status == OUT_OF_MEMORY) {
        PyErr_NoMemory();
        return false;
    }
    const char *message = softmax_status_message((softmax_status)result.status);
    if (result.row < 0 || !c->ndim) {
        return fail(PyExc_ValueError, "%s", message);
    }
    if (c->ndim == 1) {
        return fail(PyExc_ValueError, "row %zd: %s", (Py_ssize_t)result.row, message);
    }
    npy_intp index[MAX_DIMS];
    for (int i = 0; i < c->ndim; i++) {
        index[c->ndim - 1 - c->order[i]] = result.row % c->shape[c->order[i]];
        result.row /= c->shape[c->order[i]];
    }
    PyObject *row = PyArray_IntTupleFromIntp(c->ndim, index);
    fail(PyExc_ValueError, "row %S: %s", row, message);
    Py_XDECREF(row);
    return false;
}

/* Reads and checks beta and xi if they have one value for all rows, and otherwise takes 0. */
static softmax_status check_lone_policy(const call *c, softmax_policy *policy) {
    *policy = (softmax_policy){0, 0};
    for (const argument *a = c->arguments; a->slot == BETA || a->slot == XI; a++) {
        if (!a->array || PyArray_SIZE(a->array) == 1) {
            double value = a->array ? *(double *)PyArray_DATA(a->array) : a->number.f64;
            *(a->slot == BETA ? &policy->beta : &policy->xi) = value;
        }
    }
    return check_policy(*policy);
}

/* The call that a model makes in every trial: one short packed row, which needs no walk. Tells
 * whether this is one. */
static bool compute_one_row(call *c, softmax_status *status) {
    softmax_policy policy;
    softmax_batch shape = {.cols = (size_t)c->cols};
    job *j = &c->job;
    void *at[SLOTS] = {[POLICY] = &policy,        [BATCH] = &shape, [MIN_PROB] = &j->min_prob,
                       [MAX_PROB] = &j->max_prob, [CUT] = &j->cut,  [RNG] = &j->rng};
    if (c->ndim || c->cols >= RELEASES_GIL || check_lone_policy(c, &policy)) {
        return false;
    }
    for (argument *a = c->arguments; a < c->arguments + c->count; a++) {
        if (is_listed(a->slot) || (a->array && !PyArray_IS_C_CONTIGUOUS(a->array))) {
            return false;
        }
        at[a->slot] = a->array ? PyArray_DATA(a->array) : &a->number;
    }
    *status = c->operation->row[PyArray_TYPE(c->x) == NPY_FLOAT].call(at);
    return true;
}

static bool compute_or_raise(call *c) {
    softmax_status status;
    if (compute_one_row(c, &status)) {
        return !status || (blames_a_row(status) && !c->raises) ||
               raise_outcome(c, (outcome){status, -1});
    }
    int threads = 1;
    if (c->threads > 1) {
        double worthwhile = (double)c->job.rows * (double)c->cols / PER_THREAD;
        threads =
            (int)fmin(worthwhile, (double)lesser(lesser(c->threads, c->job.rows), MAX_THREADS));
    }
    /* Row i gets uniform i, so they are drawn first if the rows come in any other order. */
    bool in_order = is_in_index_order(c);
    PyArrayObject *uniforms = NULL;
    if (c->bits && (threads > 1 || !in_order)) {
        npy_intp shape[MAX_DIMS];
        for (int d = 0; d < c->ndim; d++) {
            shape[c->ndim - 1 - d] = c->shape[d];
        }
        uniforms = (PyArrayObject *)PyArray_SimpleNew(c->ndim, shape, NPY_DOUBLE);
        if (!uniforms) {
            return false;
        }
    }
    outcome result = compute(c, uniforms, threads);
    if (result.row >= 0 && c->raises && !in_order && !c->in_place) {
        /* Once more, to find the bad row with the lowest index. */
        for (int d = 0; d < c->ndim; d++) {
            c->order[d] = d;
        }
        result = compute(c, uniforms, threads);
    }
    Py_XDECREF(uniforms);
    return !result.status || (result.row >= 0 && !c->raises) || raise_outcome(c, result);
}

static bool call_method(PyObject *object, PyObject *name) {
    PyObject *result = PyObject_CallMethodNoArgs(object, name);
    Py_XDECREF(result);
    return result;
}

/* The library calls the generator's own C function, under its lock, as NumPy does. */
static bool draw(call *c) {
    PyObject *capsule = PyObject_GetAttr(c->bits, python.capsule);
    bitgen_t *bits = capsule ? PyCapsule_GetPointer(capsule, "BitGenerator") : NULL;
    PyObject *lock = bits ? PyObject_GetAttr(c->bits, python.lock) : NULL;
    bool ok = lock && call_method(lock, python.acquire);
    if (ok) {
        c->job.rng = (softmax_rng){bits->next_double, bits->state};
        ok = compute_or_raise(c);
        PyObject *type, *value, *traceback;
        PyErr_Fetch(&type, &value, &traceback);
        ok &= call_method(lock, python.release);
        if (type) {
            PyErr_Restore(type, value, traceback);
        }
    }
    Py_XDECREF(lock);
    Py_XDECREF(capsule);
    return ok;
}

bool run(call *c) {
    /* A bad lone beta or xi is a bad argument: nothing is written or drawn. */
    softmax_policy policy;
    softmax_status status = c->raises ? check_lone_policy(c, &policy) : SOFTMAX_OK;
    c->job.rows = 1;
    for (int d = 0; d < c->ndim; d++) {
        c->job.rows *= c->shape[d]; /* which fits, as the results have been made */
    }
    if (c->job.rows && (c->cols < 1 || c->cols > INT32_MAX)) {
        status = SOFTMAX_BAD_LENGTH;
    }
    if (status) {
        return raise_outcome(c, (outcome){status, -1});
    }
    return !c->job.rows || (c->bits ? draw(c) : compute_or_raise(c));
}
