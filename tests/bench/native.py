"""The contenders that are written in C, and the builds of the library that they call."""

import ctypes
import os
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_ssize_t, c_uint64, c_void_p

import numpy as np

module = ctypes.CDLL(os.environ["SOFTMAX_CONTENDERS"])
module.best_seconds.restype = c_double
module.best_seconds.argtypes = [c_void_p, c_void_p, c_double]

OPERATIONS = c_char_p.in_dll(module, "operation_names").value.decode().split()
PRNG_STATE = tuple(np.random.SeedSequence(1).generate_state(4, np.uint64).tolist())
INPUTS = ("policy", "x", "y", "log_prob_weight", "entropy_weight", "action")
OUTPUTS = ("out", "d_y", "value", "entropy", "d_beta", "d_xi", "index", "count", "ids")


class Problem(ctypes.Structure):
    """The struct of problem.h."""

    _fields_ = (
        *[(name, c_size_t) for name in ("rows", "cols")],
        *[(name, c_ssize_t * 2) for name in ("in_strides", "out_strides")],
        ("policy_stride", c_size_t),
        ("executor", c_void_p),
        *[("top_k", c_size_t), ("top_p", c_double), ("min_p", c_double), ("before_beta", c_int)],
        *[(name, c_double) for name in ("min_prob", "max_prob")],
        *[(name, c_void_p) for name in (*INPUTS, *OUTPUTS, "scratch")],
        ("prng", c_uint64 * 4),
        *[(name, c_void_p) for name in ("entry", "uniform", "sampler")],
        ("status", c_int),
        *[(name, c_bool) for name in ("by_row", "masked", "flush", "checking")],
    )


assert ctypes.sizeof(Problem) == c_size_t.in_dll(module, "problem_size").value


def aligned(shape, dtype, order="C"):
    """An array that starts on a cache line."""
    memory = np.empty(np.prod(shape) * np.dtype(dtype).itemsize + 64, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % 64, order=order)


def address(function):
    return ctypes.cast(function, c_void_p).value


def uniforms(count):
    """What the C contenders draw when they are checked."""
    values = np.empty(count)
    module.fill_uniforms((c_uint64 * 4)(*PRNG_STATE), c_size_t(count), values.ctypes)
    return values


class Native:
    """A function of problem.h's type, writing to `results`."""

    def __init__(self, function, inputs, results, **fields):
        x, out = inputs.x, results.get("out", inputs.x)
        self.function, self.inputs, self.arrays = function, inputs, results
        self.scratch = aligned(4 * x.shape[1], np.float64)
        self.problem = Problem(
            *x.shape,
            *(tuple(stride // x.itemsize for stride in array.strides) for array in (x, out)),
            len(inputs.policy) > 1,
            None,
            *inputs.cut,
            *inputs.bounds,
            *(getattr(inputs, name).ctypes.data for name in INPUTS),
            *(results.get(name, x).ctypes.data for name in OUTPUTS),
            self.scratch.ctypes.data,
            PRNG_STATE,
            by_row=inputs.cell.by_row,
            masked=inputs.masked,
        )
        for name, value in fields.items():
            setattr(self.problem, name, value)

    def seconds(self, turn):
        return module.best_seconds(self.function, ctypes.byref(self.problem), turn)

    def results(self):
        for array in self.arrays.values():
            array.fill(-7)
        self.problem.prng, self.problem.checking = PRNG_STATE, True
        self.seconds(0)
        self.problem.checking = False
        return self.arrays


def from_table(table, inputs, results, operation=None, **fields):
    """`table` is one of meson.build's contenders. Those of loops.c end with a copy."""
    names = [*OPERATIONS, "copy"]
    functions = (c_void_p * len(names)).in_dll(module, f"{table}_f{8 * inputs.x.itemsize}")
    function = functions[names.index(operation or inputs.cell.operation)]
    return Native(function, inputs, results, **fields)


class Build:
    """A shared library of libsoftmax's objects and tests/harness/backends.c."""

    def __init__(self, path):
        self.library = ctypes.CDLL(os.path.abspath(path))
        self.library.select_backend.restype = c_bool

    def select(self, backend):
        return self.library.select_backend(backend.encode())

    def entry(self, cell):
        form = "_batch" * (not cell.by_row) + "_f32" * (cell.dtype == "float")
        return getattr(self.library, f"softmax_{cell.operation}{form}", None)

    def contender(self, inputs, results, threads=False):
        self.select(inputs.cell.backend)
        return from_table(
            "library",
            inputs,
            results,
            entry=address(self.entry(inputs.cell)),
            uniform=address(self.library.softmax_prng_uniform),
            executor=ctypes.addressof(c_void_p.in_dll(module, "two_threads")) if threads else None,
        )
