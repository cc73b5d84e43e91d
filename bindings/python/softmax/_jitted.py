"""What the extension does to arguments and results, for numba to compile. x is C-contiguous."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numba import types
from numba.extending import overload, register_jitable

from softmax._operations import Array

Function = TypeVar("Function", bound=Callable[..., Any])


def jitable(function: Function) -> Function:
    register_jitable(function)
    return function


def at(values: Any, row: int) -> Any:
    """A row's value, from one number or from an array with one per row."""


@overload(at)
def _at(values, row):  # type: ignore[no-untyped-def]  # numba compares the annotations.
    if isinstance(values, types.Array):
        return lambda values, row: values.flat[row]
    return lambda values, row: values


def uniform(rng: Any) -> Any:
    """The next uniform of a Generator or, for None, of numba's own np.random."""


@overload(uniform)
def _uniform(rng):  # type: ignore[no-untyped-def]
    if rng == types.none:
        return lambda rng: np.random.random()
    return lambda rng: rng.random()


@jitable
def converted(x: Array, dtype: Any) -> Array:
    return x.astype(dtype)


@jitable
def packed(x: Array) -> Array:
    return np.ascontiguousarray(x)


@jitable
def row_count(x: Array) -> int:
    rows = 1
    for axis in range(x.ndim - 1):
        rows *= x.shape[axis]
    return rows


@jitable
def check_same_shape(x: Array, y: Array) -> None:
    if x.shape != y.shape:
        raise ValueError("both arrays must have the same shape")


@jitable
def check_per_row(x: Array, values: Any) -> None:
    if len(np.shape(values)) and np.shape(values) != x.shape[:-1]:
        raise ValueError("beta, xi, actions and weights must be one number or one per row")


@jitable
def check_top_k(top_k: int) -> None:
    if top_k < 0:
        raise ValueError("top_k must be a positive integer, or 0 for no limit")


@jitable
def check_out(out: Array, x: Array) -> None:
    for axis in range(out.ndim):
        if out.shape[axis] != x.shape[axis]:
            raise ValueError("out must have the shape of the result")
    gap = np.intp(out.ctypes.data) - np.intp(x.ctypes.data)
    if -out.nbytes < gap < x.nbytes and (gap != 0 or out.ndim != x.ndim):
        raise ValueError("out must be x itself or share no memory with it")


@jitable
def checked_action(action: float, missed: float) -> np.int32:
    if action != action or action == missed:
        return np.int32(-1)
    if action < 0:
        raise ValueError(
            "an action is negative, but actions count from 0; if -1 marks a missed trial, pass "
            "missed=-1, and if responses are coded -1 and +1, recode them as 0 and 1"
        )
    if action >= 2**31 or np.int32(action) != action:
        raise ValueError("an action must be a whole number that fits int32")
    return np.int32(action)


@jitable
def actions(x: Array, action: Any, missed: float) -> Array:
    check_per_row(x, action)
    result = np.empty(row_count(x), np.int32)
    for row in range(len(result)):
        result[row] = checked_action(at(action, row), missed)
    return result


@jitable
def policies(x: Array, beta: Any, xi: Any) -> Array:
    check_per_row(x, beta)
    check_per_row(x, xi)
    result = np.empty((row_count(x), 2))
    for row in range(len(result)):
        result[row, 0], result[row, 1] = at(beta, row), at(xi, row)
    return result


@jitable
def spread(x: Array, values: Any) -> Array:
    check_per_row(x, values)
    result = np.empty(row_count(x), x.dtype)
    for row in range(len(result)):
        result[row] = at(values, row)
    return result


@jitable
def uniforms(rng: Any, x: Array) -> Array:
    result = np.empty(row_count(x))
    for row in range(len(result)):
        result[row] = uniform(rng)
    return result


@jitable
def per_option(x: Array, dtype: Any) -> Array:
    return np.empty(x.shape, dtype)


@jitable
def per_row(x: Array, dtype: Any) -> Array:
    return np.empty(x.shape[:-1], dtype)


@jitable
def lists(x: Array, dtype: Any, top_k: int) -> Array:
    width = np.intp(top_k) if 0 < top_k < x.shape[-1] else x.shape[-1]
    return np.empty(x.shape[:-1] + (width,), dtype)  # noqa: RUF005  # numba lacks the star.


@jitable
def fill(result: Array, value: float) -> None:
    for i in range(result.size):
        result.flat[i] = value


@jitable
def pad_lists(counts: Any, ids: Array, log_probs: Array) -> None:
    width = ids.shape[-1]
    for row in range(row_count(ids)):
        count = at(counts, row)
        for i in range(row * width + max(count, 0), (row + 1) * width):
            ids.flat[i] = -1
            log_probs.flat[i] = np.nan if count < 0 else -np.inf
