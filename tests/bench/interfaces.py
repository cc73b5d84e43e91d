"""Times softmax.py beside SciPy and the bare C call, as Markdown table rows.

SOFTMAX_LIBRARY names the built libsoftmax.so, and SOFTMAX_ROOT the checkout.
"""

import ctypes
import os
import struct
import sys
import timeit

import numpy as np
from scipy import special

sys.path.insert(0, os.path.join(os.environ["SOFTMAX_ROOT"], "examples", "ffi", "python"))
import softmax

library = ctypes.CDLL(os.environ["SOFTMAX_LIBRARY"])


def microseconds(calls, number, rounds):
    """The best time of each call, over interleaved rounds."""
    times = [[timeit.timeit(call, number=number) for call in calls] for _ in range(rounds)]
    return np.min(times, axis=0) / number * 1e6


def bare_call(x):
    """The C call plus allocating its result, with every other argument made beforehand."""
    function = library["softmax_compute_batch" + "_f32" * (x.dtype == np.float32)]
    policy, data = struct.pack("dd", 1, 0), ctypes.c_void_p(x.ctypes.data)
    batch = struct.pack("NNnnnnNP", *x.shape, 0, 0, 0, 0, 0, 0)

    def call():
        out = np.empty_like(x)
        function(policy, data, batch, ctypes.c_void_p(out.ctypes.data))
        return out

    return call


def small():
    x, table = np.array([0.1, 0, 0.2]), np.ones((8, 3))
    rng = np.random.default_rng(1)
    pairs = {
        "`compute`, 3 options": (lambda: softmax.compute(x), lambda: special.softmax(x)),
        "`compute`, 8 × 3": (lambda: softmax.compute(table), lambda: special.softmax(table, -1)),
        "`Softmax(...).compute()`": (
            lambda: softmax.Softmax(temperature=1, activations=x).compute(),
            lambda: special.softmax(x),
        ),
        "`choice`": (
            lambda: softmax.choice(x, rng=rng),
            lambda: rng.choice(3, p=special.softmax(x)),
        ),
        "`log_likelihood`": (
            lambda: softmax.log_likelihood(x, 2),
            lambda: special.log_softmax(x)[2],
        ),
    }
    print("| One small call | softmax.py, µs | SciPy, µs | Speed-up |\n|---|---|---|---|")
    for name, calls in pairs.items():
        ours, theirs = microseconds(calls, 1000, 15)
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f}× |")


def large(x):
    calls = [
        lambda: softmax.compute(x),
        bare_call(x),
        lambda: softmax.compute(x, threads=2),
        lambda: special.softmax(x, axis=-1),
    ]
    for call in calls[:-1]:
        np.testing.assert_allclose(call(), calls[-1](), rtol=100 * np.finfo(x.dtype).eps)
    ours, bare, threaded = microseconds(calls[:-1], 5, 25)
    (theirs,) = microseconds(calls[-1:], 1, 5)
    print(
        f"| {x.dtype}, {x.shape[0]} × {x.shape[1]} | {ours:.0f} | {bare:.0f} | {ours / bare:.2f}× "
        f"| {threaded:.0f} | {theirs:.0f} |"
    )


small()
print(
    "\n| `compute` | softmax.py, µs | C and allocation, µs | Ratio | Two threads, µs | SciPy, µs |"
)
print("|---|---|---|---|---|---|")
for dtype in (np.float32, np.float64):
    for cols in (4, 1000):
        large(np.random.default_rng(1).normal(0, 3, (1_000_000 // cols, cols)).astype(dtype))
