"""The contenders that are written in C, through the shared module of library.c and loops.c."""

import ctypes
import os
from ctypes import c_double, c_size_t, c_ssize_t, c_uint64, c_void_p

import numpy as np

module = ctypes.CDLL(os.environ["SOFTMAX_CONTENDERS"])
module.seconds_per_call.restype = c_double
module.seconds_per_call.argtypes = [c_void_p, c_void_p, c_size_t]
module.softmax_prng_uniform.restype = c_double
module.softmax_backend.restype = ctypes.c_char_p

OPERATIONS = ctypes.c_char_p.in_dll(module, "operation_list").value.decode().split()
BOUNDS = (1e-4, 1.0)
SEED = c_uint64(2)


class Problem(ctypes.Structure):
    """The struct of problem.h."""

    _fields_ = (
        *[(name, c_size_t) for name in ("rows", "cols")],
        ("strides", c_ssize_t * 4),
        ("policy_stride", c_size_t),
        ("executor", c_void_p),
        *[(name, c_double) for name in ("beta", "xi", "min_prob", "max_prob")],
        *[(name, c_void_p) for name in ("x", "actions", "out", "value", "d_beta", "d_xi", "index")],
        ("prng", c_uint64 * 4),
        ("policies", c_void_p),
    )


def array_like(x):
    """Zeros with the strides of x, starting on a cache line."""
    span = sum((length - 1) * stride for length, stride in zip(x.shape, x.strides)) + x.itemsize
    memory = np.zeros(span + 64, np.uint8)
    return np.ndarray(x.shape, x.dtype, memory, -memory.ctypes.data % 64, x.strides)


def uniforms(count):
    """What the C contenders draw."""
    state = (c_uint64 * 4)()
    module.softmax_prng_seed(state, SEED)
    return np.array([module.softmax_prng_uniform(state) for _ in range(count)])


class Native:
    """`table` is library, plain, fast_math or copy."""

    overhead = 0.0

    def __init__(self, table, data, in_place=False, threads=False):
        x = data.x
        name = f"{table}_f{8 * x.itemsize}"
        if table == "copy":
            self.function = ctypes.cast(module[name], c_void_p)
        else:
            functions = (c_void_p * len(OPERATIONS)).in_dll(module, name)
            self.function = functions[OPERATIONS.index(data.operation)]
        self.data, self.in_place = data, in_place
        self.arrays = {name: np.zeros(len(x), x.dtype) for name in ("value", "d_beta", "d_xi")}
        self.arrays |= {"out": data.out, "index": np.zeros(len(x), np.int32)}
        self.problem = Problem(
            *x.shape,
            strides=tuple(stride // x.itemsize for stride in x.strides * 2),
            executor=ctypes.addressof(c_void_p.in_dll(module, "two_threads")) if threads else None,
            beta=1,
            xi=data.xi,
            min_prob=BOUNDS[0],
            max_prob=BOUNDS[1],
            x=(data.out if in_place else x).ctypes.data,
            actions=data.actions.ctypes.data,
            **{name: array.ctypes.data for name, array in self.arrays.items()},
        )

    def seconds(self, calls):
        return module.seconds_per_call(self.function, ctypes.byref(self.problem), calls)

    def results(self):
        module.softmax_prng_seed(self.problem.prng, SEED)
        self.data.out[:] = self.data.x if self.in_place else np.nan
        self.seconds(1)
        return {name: array.copy() for name, array in self.arrays.items()}
