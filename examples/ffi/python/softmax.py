"""libsoftmax on NumPy arrays. Copy this file; it needs CPython and NumPy 1.24 or later.

It loads the library that SOFTMAX_LIBRARY names, or else the installed libsoftmax.so.0.
Every operation takes:

x        Scores or weights. float32 and float64 arrays are read where they are, whatever their
         strides, and give results of their own type. Other real numbers become float64.
axis     The axis that holds the options. Each position along the others is a row.
out      An array for the result. A result with a value per option may overwrite x.
threads  How many threads share a large batch. Results do not depend on it.

beta, xi and actions are one value or an array with one per row. What the library rejects raises
ValueError with its message and the first bad row.

SPDX-License-Identifier: MIT
"""

from __future__ import annotations

import ctypes
import functools
import itertools
import math
import os
import struct
import sys
import threading
import warnings
from collections.abc import Callable
from ctypes import c_double, c_size_t, c_void_p
from queue import SimpleQueue
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
PerRow = Any  # an array with a value per row, or a NumPy scalar if x is 1-D
Rng = np.random.Generator | np.random.RandomState

# The C interface. Converting arguments through argtypes would take longer than a short row does,
# so the operations have none, and each struct is passed as the bytes of its fields.

_library = ctypes.CDLL(os.environ.get("SOFTMAX_LIBRARY", "libsoftmax.so.0"))
_library.softmax_status_message.restype = ctypes.c_char_p
_library.softmax_version.restype = ctypes.c_char_p
_library.softmax_backend.restype = ctypes.c_char_p

_pack_policy = struct.Struct("dd").pack  # beta, xi
_pack_batch = struct.Struct("NNnnnnNP").pack  # rows, cols, in, out, policy_stride, executor
_Task = ctypes.CFUNCTYPE(None, c_void_p, c_size_t)
_Run = ctypes.CFUNCTYPE(None, c_void_p, _Task, c_void_p, c_size_t)
_BAD_BETA, _BAD_XI, _OVERLAP, _FIRST_BAD_ROW_STATUS = 3, 4, 7, 9

_F32, _F64, _I32 = np.dtype(np.float32), np.dtype(np.float64), np.dtype(np.int32)

# NumPy's ABI puts an array's data pointer just after the object header. Reading it there is ten
# times faster than array.ctypes.data.
_pointer_at = c_void_p.from_address
_DATA = object.__basicsize__
_probe = np.empty(1)
if _pointer_at(id(_probe) + _DATA).value != _probe.ctypes.data:
    raise ImportError("softmax.py does not know how this Python lays out NumPy arrays")


def version() -> str:
    """The version of the library that is loaded."""
    return str(_library.softmax_version(), "ascii")


def backend() -> str:
    """The instruction set in use."""
    return str(_library.softmax_backend(), "ascii")


# Arguments


def _real(values: Any, name: str) -> Array:
    """values as an aligned float32 or float64 array, copied only if it is not one."""
    if isinstance(values, ndarray) and hasattr(values, "mask"):
        raise TypeError(f"{name} is a masked array: fill it first, with -inf to mask a score")
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    dtype = _F32 if array.dtype.type is np.float32 else _F64
    return array.astype(dtype, copy=not array.flags.aligned)


def _move(array: Array, source: int, destination: int) -> Array:
    """np.moveaxis, without its microseconds in the usual cases."""
    if array.ndim == 2 and -2 <= source < 2 and -2 <= destination < 2:
        return array.T if (source - destination) % 2 else array
    return np.moveaxis(array, source, destination)


def _rows(x: Any, axis: int) -> Array:
    """x as an array that the library can read, with the options on the last axis."""
    if type(x) is not ndarray or x.dtype not in (_F64, _F32) or not x.flags.aligned:
        x = _real(x, "x")
    rows: Array = x
    if not rows.ndim:
        raise ValueError("x must have at least one dimension")
    return rows if axis == -1 else _move(rows, axis, -1)


def _spread(values: Array, x: Array, name: str) -> Array:
    """values, repeated if need be, to give one for each row of x."""
    shape = x.shape[:-1]
    if values.shape == shape:
        return values
    try:
        return np.broadcast_to(values.reshape(()) if values.size == 1 else values, shape)
    except ValueError:
        raise ValueError(
            f"{name} must be one value or one per row, shape {shape}, not shape {values.shape}"
        ) from None


def _policy(beta: Any, xi: Any, x: Array) -> bytes | Array:
    """One softmax_policy, or an array with one per row."""
    if type(beta) is not ndarray and type(xi) is not ndarray:
        try:
            return _pack_policy(beta, xi)
        except struct.error:
            pass  # a list, or no number at all
    beta, xi = _real(beta, "beta"), _real(xi, "xi")
    if beta.size == xi.size == 1:
        return _pack_policy(beta.item(), xi.item())
    policies = np.empty(x.shape[:-1], np.complex128)  # two doubles in one element
    policies.real = _spread(beta, x, "beta")
    policies.imag = _spread(xi, x, "xi")
    return policies


def _actions(action: Any, x: Array) -> Array:
    """Packed int32 actions, one per row."""
    if type(action) is int and -(2**31) <= action < 2**31:
        actions = np.array(action, _I32)
    else:
        actions = np.asarray(action)
    if actions.dtype != _I32:
        # Python integers too large for NumPy arrive as objects.
        exact = actions.astype(_F64) if actions.dtype == object else actions
        if exact.dtype.kind not in "biuf":
            raise TypeError(f"actions must be whole numbers, not {exact.dtype}")
        with np.errstate(invalid="ignore"):
            whole = exact.astype(_I32)
        changed = whole != exact
        if changed.any():
            raise ValueError(
                "an action must be a whole number that fits int32 (negative for a missed trial), "
                f"not {actions[changed][0]}"
            )
        actions = whole
    actions = _spread(actions, x, "the action")
    return actions if actions.flags.carray else actions.copy()


def _checked(out: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    if not isinstance(out, ndarray) or out.dtype != dtype or out.shape != shape:
        raise ValueError(f"out must be a {dtype} array of shape {shape}")
    if not out.flags.behaved:
        raise ValueError("out must be writeable and aligned")
    return np.asarray(out)


def _per_option(x: Array, axis: int, out: Array | None) -> Array:
    """The array for a result with a value per option, with its axes in the order of x."""
    if out is None:
        return np.empty_like(x)
    shape = x.shape if axis == -1 else _move(x, -1, axis).shape
    result = _rows(_checked(out, shape, x.dtype), axis)
    overlaps = result is not x and np.shares_memory(result, x)
    if overlaps and (result.ctypes.data, result.strides) != (x.ctypes.data, x.strides):
        raise ValueError("out must be x itself or share no memory with it")
    return result


def _per_row(x: Array, dtype: np.dtype[Any], out: Array | None) -> Array:
    """The array for a result with a value per row."""
    if out is None:
        return np.empty(x.shape[:-1], dtype)
    result = _checked(out, x.shape[:-1], dtype)
    if not result.flags.c_contiguous or np.shares_memory(result, x):
        raise ValueError("out must be C-contiguous and share no memory with x")
    return result


def _restored(result: Array, axis: int, out: Array | None) -> Array:
    """A result with a value per option, as the caller laid x out."""
    if out is not None:
        return out
    return result if axis == -1 else _move(result, -1, axis)


# Threads


class _Executor(ctypes.Structure):
    _fields_ = (("run", _Run), ("context", c_void_p))


_THREADED_SIZE = 1 << 19  # below this many elements, waking Python threads costs more than it saves


@functools.cache
def _executor(threads: int, pid: int) -> _Executor:
    """The caller and threads - 1 helpers. A forked child, whose pid differs, gets its own."""
    jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()  # far quicker to wake than futures

    def serve() -> None:
        while True:
            jobs.get()()

    def run(context: int, task: Any, arg: int, count: int) -> None:
        indices = iter(range(count))
        locks = [threading.Lock() for _ in range(min(threads, count))]

        def work(busy: threading.Lock) -> None:
            with busy:
                for index in indices:
                    task(arg, index)  # ctypes releases the GIL

        def finish() -> None:
            for busy in locks:  # the first takes tasks until none is left; the rest wait
                work(busy)

        try:
            for busy in locks[1:]:
                jobs.put(functools.partial(work, busy))
            finish()
        except BaseException:
            finish()  # even after Ctrl-C, no task may outlive the call
            raise

    for _ in range(threads - 1):
        threading.Thread(target=serve, name="softmax", daemon=True).start()
    return _Executor(_Run(run), None)


def _interruptible(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls function, then raises any Ctrl-C that ctypes swallowed in the executor's callback."""
    if threading.current_thread() is not threading.main_thread():
        return function(*arguments)  # no signal handler runs here
    reports: list[Any] = []
    hook, sys.unraisablehook = sys.unraisablehook, reports.append
    try:
        return function(*arguments)
    finally:
        sys.unraisablehook = hook
        for report in reports:
            if "ctypes callback" in str(report.err_msg):
                raise report.exc_value
            hook(report)


# Calls. Every C function takes (*parameters, x, batch, *given, *results). `given` is the actions
# or the generator, if any. Only the last result can have a value per option.

_Arguments = tuple[Any, ...]
_Failure = tuple[tuple[int, ...], int]  # the first bad row, or () if no row is to blame; the status


@functools.cache
def _function(name: str, itemsize: int, form: str) -> Any:
    return _library[f"softmax_{name}{form}{'_f32' if itemsize == 4 else ''}"]


def _error(row: tuple[int, ...], status: int) -> ValueError:
    message = str(_library.softmax_status_message(status), "ascii")
    return ValueError(f"row {row[0] if len(row) == 1 else row}: {message}" if row else message)


def _call(
    name: str,
    parameters: _Arguments,
    x: Array,
    given: _Arguments,
    results: _Arguments,
    executor: int,
) -> _Failure | None:
    """Calls the library on x and, where that has more than two dimensions, on its slices."""
    ndim, size, last = x.ndim, x.itemsize, results[-1]
    out = last.strides if last is not None and last.ndim == ndim else (0, 0)
    per_row_policy = False
    if ndim == 1:
        n = len(x)
        batch = _pack_batch(1, n, n, x.strides[0] // size, n, out[0] // size, 0, 0)
    elif ndim == 2:
        # Strides of (0, 0) mean packed rows to the library, and one repeated element to NumPy.
        if out == (0, 0) and last is not None and last.ndim == 2 and last.size > 1:
            return (), _OVERLAP
        if x.strides == (0, 0) and x.size > 1:
            x = np.broadcast_to(x[0].copy(), x.shape)
        (rows, cols), (row, col) = x.shape, x.strides
        per_row_policy = bool(parameters) and type(parameters[0]) is ndarray
        strides = row // size, col // size, out[0] // size, out[1] // size
        batch = _pack_batch(rows, cols, *strides, per_row_policy, executor)
    else:
        return _call_slices(name, parameters, x, given, results, executor)

    arguments = [
        _pointer_at(id(a) + _DATA) if type(a) is ndarray else a
        for a in (*parameters, x, batch, *given, *results)
    ]
    status = _function(name, size, "_batch")(*arguments)
    if not status:
        return None
    if ndim == 1 or not (
        status >= _FIRST_BAD_ROW_STATUS or (per_row_policy and status in (_BAD_BETA, _BAD_XI))
    ):
        return (), status
    marks = results[0] if results[0].ndim == 1 else results[0][:, 0]
    return (int(np.argmax(marks < 0 if marks.dtype == _I32 else np.isnan(marks))),), status


def _evenly_spaced(array: Array, axes: int) -> bool:
    """Whether the first `axes` axes can be walked with one stride."""
    steps = [(n, step) for n, step in zip(array.shape[:axes], array.strides) if n > 1]
    return all(outer == n * inner for (_, outer), (n, inner) in itertools.pairwise(steps))


def _call_slices(
    name: str,
    parameters: _Arguments,
    x: Array,
    given: _Arguments,
    results: _Arguments,
    executor: int,
) -> _Failure | None:
    """Covers three or more dimensions with as few two-dimensional calls as their strides allow."""
    shape = x.shape[:-1]
    rank = len(shape)
    if not x.size or all(_evenly_spaced(a, rank) for a in (x, *results) if a is not None):
        merged = list(range(rank))
    elif given and type(given[0]) is bytes:
        merged = [rank - 1]  # draws are made in row order
    else:
        merged = [shape.index(max(shape))]
    rows = math.prod(shape[i] for i in merged)

    def part(a: Any, where: tuple[Any, ...]) -> Any:
        if type(a) is not ndarray:
            return a
        view = a[where].reshape(rows, *a.shape[rank:])
        return view if view.ndim == 2 else np.ascontiguousarray(view)

    failures: list[_Failure] = []
    spans: list[Any] = [[slice(None)] if i in merged else range(n) for i, n in enumerate(shape)]
    for where in itertools.product(*spans):
        before, after, written = (
            tuple(part(a, where) for a in group) for group in (parameters, given, results)
        )
        failure = _call(name, before, part(x, where), after, written, executor)
        if failure and not failure[0]:
            return failure
        if failure:
            inner = iter(np.unravel_index(failure[0][0], [shape[i] for i in merged]))
            row = tuple(int(next(inner) if i in merged else at) for i, at in enumerate(where))
            failures.append((row, failure[1]))
        for result, packed in zip(results, written):
            if result is not None and packed.ndim == 1 and len(merged) < rank:
                result[where] = packed
    return min(failures, default=None)


def _run(
    name: str,
    parameters: _Arguments,
    x: Array,
    given: _Arguments,
    results: _Arguments,
    threads: int,
) -> None:
    """Runs an operation, on threads if they can gain, and raises its error."""
    if threads != 1 and (not isinstance(threads, (int, np.integer)) or threads < 1):
        raise ValueError(f"threads must be a positive integer, not {threads!r}")
    if threads == 1 or x.ndim == 1 or x.size < _THREADED_SIZE:
        failure = _call(name, parameters, x, given, results, 0)
    else:
        executor = _executor(int(threads), os.getpid())
        address = ctypes.addressof(executor)
        failure = _interruptible(_call, name, parameters, x, given, results, address)
    if failure:
        raise _error(*failure)


def _draw(
    name: str, parameters: _Arguments, x: Array, rng: Any, out: Array | None, threads: int
) -> PerRow:
    """Runs an operation that draws, with NumPy's own C function as the softmax_rng."""
    if rng is None:
        bits = np.random.mtrand.get_bit_generator()
    elif isinstance(rng, np.random.Generator):
        bits = rng.bit_generator
    elif isinstance(rng, np.random.RandomState):
        bits = rng._bit_generator
    else:
        raise TypeError(f"rng must be a NumPy Generator, a RandomState or None, not {rng!r}")
    interface: Any = bits.ctypes
    generator = bytes(interface.next_double) + bytes(interface.state)
    index = _per_row(x, _I32, out)
    with bits.lock:
        _run(name, parameters, x, (generator,), (index,), threads)
    return index[()] if out is None else out


def _reduce(
    name: str,
    parameters: _Arguments,
    x: Array,
    dtype: np.dtype[Any],
    out: Array | None,
    threads: int,
    given: _Arguments = (),
    unwanted: _Arguments = (),
) -> PerRow:
    """Runs an operation that gives a value per row, passing NULL for its `unwanted` gradients."""
    value = _per_row(x, dtype, out)
    _run(name, parameters, x, given, (value, *unwanted), threads)
    return value[()] if out is None else out


def _map(
    name: str, parameters: _Arguments, x: Array, axis: int, out: Array | None, threads: int
) -> Array:
    """Runs an operation that gives a value per option."""
    size = x.itemsize
    if x.strides == (size,) and out is None and threads == 1:
        # One packed row is the call that models make once per trial, so it goes direct.
        n = len(x)
        result = np.empty(n, x.dtype)
        source, target = _pointer_at(id(x) + _DATA), _pointer_at(id(result) + _DATA)
        status = _function(name, size, "")(*parameters, source, c_size_t(n), target)
        if status:
            raise _error((), status)
        return result
    result = _per_option(x, axis, out)
    _run(name, parameters, x, (), (result,), threads)
    return _restored(result, axis, out)


# Operations


def compute(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    *,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> Array:
    """The policy: exp(beta x) over its sum. A score of -inf is an option not on offer."""
    x = _rows(x, axis)
    return _map("compute", (_policy(beta, 0.0, x),), x, axis, out, threads)


def irreducible_noise(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> Array:
    """The policy with a share xi spread evenly over the options on offer."""
    x = _rows(x, axis)
    return _map("irreducible_noise", (_policy(beta, xi, x),), x, axis, out, threads)


def log_probs(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> Array:
    """The logarithm of irreducible_noise, accurate where that underflows or rounds to 1."""
    x = _rows(x, axis)
    return _map("log_probs", (_policy(beta, xi, x),), x, axis, out, threads)


def categorical(
    x: ArrayLike,
    min_prob: float = 0.0,
    max_prob: float = 1.0,
    *,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> Array:
    """The softmax of the logits x, clamped to the bounds and then renormalised."""
    x = _rows(x, axis)
    return _map("categorical", (c_double(min_prob), c_double(max_prob)), x, axis, out, threads)


def choice(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    rng: Rng | None = None,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> PerRow:
    """Draws from irreducible_noise as NumPy's choice would. rng defaults to the global state."""
    x = _rows(x, axis)
    return _draw("choice", (_policy(beta, xi, x),), x, rng, out, threads)


def sample(
    x: ArrayLike,
    *,
    rng: Rng | None = None,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> PerRow:
    """Draws an index in proportion to the weights x. rng defaults to NumPy's global state."""
    x = _rows(x, axis)
    return _draw("sample", (), x, rng, out, threads)


def mode(x: ArrayLike, *, axis: int = -1, out: Array | None = None, threads: int = 1) -> PerRow:
    """The index of the largest of the weights x; the first of equals."""
    x = _rows(x, axis)
    return _reduce("mode", (), x, _I32, out, threads)


def entropy(x: ArrayLike, *, axis: int = -1, out: Array | None = None, threads: int = 1) -> PerRow:
    """The entropy in nats of the weights x, once normalised."""
    x = _rows(x, axis)
    return _reduce("entropy", (), x, x.dtype, out, threads)


def logsumexp(
    x: ArrayLike, beta: float = 1.0, *, axis: int = -1, out: Array | None = None, threads: int = 1
) -> PerRow:
    """log sum exp(beta x), with one beta for all rows."""
    x = _rows(x, axis)
    return _reduce("logsumexp", (c_double(beta),), x, x.dtype, out, threads)


def log_likelihood(
    x: ArrayLike,
    action: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> PerRow:
    """The log-probability of each action. A negative action is a missed trial and gives 0."""
    x = _rows(x, axis)
    policy, given = _policy(beta, xi, x), (_actions(action, x),)
    return _reduce("log_likelihood", (policy,), x, x.dtype, out, threads, given, (None,) * 3)


class Likelihood(NamedTuple):
    value: PerRow
    d_beta: PerRow
    d_xi: PerRow
    d_x: Array


def log_likelihood_grad(
    x: ArrayLike,
    action: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> Likelihood:
    """log_likelihood with its derivatives. out receives d_x."""
    x = _rows(x, axis)
    shape, dtype, d_x = x.shape[:-1], x.dtype, _per_option(x, axis, out)
    value, d_beta, d_xi = np.empty(shape, dtype), np.empty(shape, dtype), np.empty(shape, dtype)
    results = value, d_beta, d_xi, d_x
    _run("log_likelihood", (_policy(beta, xi, x),), x, (_actions(action, x),), results, threads)
    return Likelihood(value[()], d_beta[()], d_xi[()], _restored(d_x, axis, out))


def categorical_log_prob(
    x: ArrayLike,
    category: ArrayLike,
    min_prob: float = 0.0,
    max_prob: float = 1.0,
    *,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> PerRow:
    """The log of each category's probability under categorical. A negative one gives 0."""
    x = _rows(x, axis)
    bounds, given = (c_double(min_prob), c_double(max_prob)), (_actions(category, x),)
    return _reduce("categorical_log_prob", bounds, x, x.dtype, out, threads, given, (None,))


def categorical_log_prob_grad(
    x: ArrayLike,
    category: ArrayLike,
    min_prob: float = 0.0,
    max_prob: float = 1.0,
    *,
    axis: int = -1,
    out: Array | None = None,
    threads: int = 1,
) -> tuple[PerRow, Array]:
    """categorical_log_prob and its derivative by each logit, which out receives."""
    x = _rows(x, axis)
    bounds, given = (c_double(min_prob), c_double(max_prob)), (_actions(category, x),)
    value, d_x = _per_row(x, x.dtype, None), _per_option(x, axis, out)
    _run("categorical_log_prob", bounds, x, given, (value, d_x), threads)
    return value[()], _restored(d_x, axis, out)


class Softmax:
    """Stands in for cpm.models.decision.Softmax, whose `temperature` is beta."""

    def __init__(
        self,
        temperature: ArrayLike,
        xi: ArrayLike | None = None,
        activations: ArrayLike = (0.0,),
        **_: object,
    ) -> None:
        self.temperature = temperature
        self.xi = xi
        self.activations: Array = np.array(activations, ndmin=1)  # a copy, as learning changes them
        if self.activations.ndim > 1:
            warnings.warn(
                f"activations of shape {self.activations.shape} are flattened into one row",
                stacklevel=2,
            )
            self.activations = self.activations.ravel()
        self.policies: Array = np.empty(0)

    def compute(self) -> Array:
        """Sets policies to the policy without noise, and returns it."""
        self.policies = compute(self.activations, self.temperature)
        return self.policies

    __call__ = compute

    def irreducible_noise(self) -> Array:
        """Sets policies to the policy with noise, applied once, and returns it."""
        xi = 0.0 if self.xi is None else self.xi
        self.policies = irreducible_noise(self.activations, self.temperature, xi)
        return self.policies

    def choice(self) -> int:
        """Draws from the policies last computed, or from compute(), with NumPy's global state."""
        return int(sample(self.policies if len(self.policies) else self.compute()))
