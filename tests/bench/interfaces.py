"""Times the Python package beside SciPy, the packed C call, numba and PyTorch, as Markdown.

tests/python/run bench runs it. Arguments name the tables: small, large, numba, torch.
"""

import ctypes
import functools
import math
import struct
import sys
import time
import timeit

import numpy as np
import softmax
from numpy.testing import assert_allclose
from scipy import special

RANDOM = np.random.default_rng(1)


def microseconds(calls, number, rounds):
    """The least CPU time of each call, over interleaved rounds. All run on this thread."""
    timers = [timeit.Timer(call, timer=time.thread_time) for call in calls]
    times = [[timer.timeit(number) for timer in timers] for _ in range(rounds)]
    return np.min(times, axis=0) / number * 1e6


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def small():
    x, table, rng = np.array([0.1, 0, 0.2]), RANDOM.normal(size=(8, 3)), np.random.default_rng(1)
    f32, listed = x.astype(np.float32), x.tolist()
    pairs = {
        "`compute`, 3 options": (lambda: softmax.compute(x), lambda: special.softmax(x)),
        "The same in float32": (lambda: softmax.compute(f32), lambda: special.softmax(f32)),
        "The same from a list": (lambda: softmax.compute(listed), lambda: special.softmax(listed)),
        "`compute`, 8 × 3": (lambda: softmax.compute(table), lambda: special.softmax(table, -1)),
        "`log_likelihood`": (
            lambda: softmax.log_likelihood(x, 2),
            lambda: special.log_softmax(x)[2],
        ),
        "`choice`": (
            lambda: softmax.choice(x, rng=rng),
            lambda: rng.choice(3, p=special.softmax(x)),
        ),
        "`Softmax(...).compute()`": (
            lambda: softmax.Softmax(temperature=1, activations=x).compute(),
            lambda: special.softmax(x),
        ),
    }
    heading("One small call", "µs", "SciPy, µs", "Speed-up")
    for name, calls in pairs.items():
        if name != "`choice`":
            assert_allclose(calls[0](), calls[1](), rtol=1e-6)
        ours, theirs = microseconds(calls, 500, 40)
        row(name, f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×")


def packed_call(name, rows, *given):
    """The C call on packed rows and the allocation of its result; all else is made beforehand."""
    address = softmax._core.OPERATIONS[name][1][2 + (rows.dtype == np.float32)]
    unwanted = [None] * 3 if name == "log_likelihood" else []
    count = 4 + len(given) + len(unwanted)
    function = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * count)(address)
    policy, batch = struct.pack("dd", 1, 0), struct.pack("NNnnnnNP", *rows.shape, *[0] * 6)
    shape = rows.shape if name == "compute" else len(rows)
    dtype = np.int32 if name == "choice" else rows.dtype

    def call():
        out = np.empty(shape, dtype)
        assert not function(policy, rows.ctypes.data, batch, *given, out.ctypes.data, *unwanted)
        return out

    return call


def scores(*shape):
    return lambda dtype: RANDOM.normal(0, 3, shape).astype(dtype)


def view(make, select):
    return lambda dtype: select(make(dtype))


LAYOUTS = {
    "250,000 × 4": (scores(250_000, 4), -1),
    "1,000 × 1,000": (scores(1000, 1000), -1),
    "1,000 × 1,000, `axis=0`": (scores(1000, 1000), 0),
    "1,000 × 1,000, `axis=None`": (scores(1000, 1000), None),
    "250,000 × 4, Fortran order": (view(scores(250_000, 4), np.asfortranarray), -1),
    "100 × 100 × 100, Fortran order": (view(scores(100, 100, 100), np.asfortranarray), -1),
    "100 × 100 × 100, `axis=1`": (scores(100, 100, 100), 1),
    "100 × 10 × 32 × 32, `axis=1`": (scores(100, 10, 32, 32), 1),
    "10,000 × 10 × 10, `axis=1`": (scores(10_000, 10, 10), 1),
    "125,000 × 4 × 2, `axis=1`": (scores(125_000, 4, 2), 1),
    "111,111 × 3 × 3, `axis=1`": (scores(111_111, 3, 3), 1),
    "500 × 1,000 × 2, `axis=1`": (scores(500, 1000, 2), 1),
    "5 × 100,000 × 2, `axis=1`": (scores(5, 100_000, 2), 1),
    "125,000 × 2 × 4, `x[:, :2]`": (view(scores(125_000, 3, 4), lambda x: x[:, :2]), -1),
    "250,000 × 4, `x[:, :4]`": (view(scores(250_000, 5), lambda x: x[:, :4]), -1),
    "250,000 × 4, `x[::-1]`": (view(scores(250_000, 4), lambda x: x[::-1]), -1),
    "250,000 × 4, one row repeated": (
        view(scores(4), lambda x: np.broadcast_to(x, (250_000, 4))),
        -1,
    ),
    "1,000 × 1,000, `x[:, ::-1]`": (view(scores(1000, 1000), lambda x: x[:, ::-1]), -1),
    "1,000 × 1,000, `x[:, ::2]`": (view(scores(1000, 2000), lambda x: x[:, ::2]), -1),
}


def over_packed(name, x, axis):
    """Our time over that of the C call on a packed copy, and the former."""
    moved = x.ravel() if axis is None else np.moveaxis(x, axis, -1)
    rows = np.ascontiguousarray(moved).reshape(-1, moved.shape[-1])
    ours, given = functools.partial(getattr(softmax, name), x, axis=axis), []
    if name == "choice":
        rng, same = np.random.default_rng(2), np.random.default_rng(2)
        interface = same.bit_generator.ctypes
        ours = functools.partial(ours, rng=rng)
        given = [bytes(interface.next_double) + bytes(interface.state)]
    elif name == "log_likelihood":
        actions = RANDOM.integers(rows.shape[1], size=moved.shape[:-1])
        ours, given = functools.partial(ours, actions), [actions.astype(np.int32).tobytes()]
    packed = packed_call(name, rows, *given)
    got = np.moveaxis(ours(), axis, -1) if name == "compute" and axis is not None else ours()
    assert np.array_equal(np.ravel(got), packed().ravel())
    own, bare = microseconds([ours, packed], 3, 12)
    return own / bare, own


def large():
    names = "compute", "log_likelihood", "choice"
    titles = [f"`{name}`" for name in names]
    heading("A million elements (float32 / float64)", *titles, "`compute`, µs", "SciPy, µs")
    for layout, (make, axis) in LAYOUTS.items():
        arrays = make(np.float32), make(np.float64)
        cells = [[over_packed(name, x, axis) for x in arrays] for name in names]
        scipy = microseconds([functools.partial(special.softmax, x, axis) for x in arrays], 1, 3)
        row(
            layout,
            *(" / ".join(f"{ratio:.2f}" for ratio, _ in cell) for cell in cells),
            " / ".join(f"{own:.0f}" for _, own in cells[0]),
            " / ".join(f"{theirs:.0f}" for theirs in scipy),
        )


def with_numba():
    import numba

    @numba.njit
    def plain(choices, rewards, arms, alpha, beta):
        q, total = np.zeros(arms), 0.0
        for t, choice in enumerate(choices):
            peak, terms = q[0], 0.0
            for arm in range(1, arms):
                peak = max(peak, q[arm])
            for arm in range(arms):
                terms += math.exp(beta * (q[arm] - peak))
            total += beta * (q[choice] - peak) - math.log(terms)
            q[choice] += alpha * (rewards[t] - q[choice])
        return total

    @numba.njit
    def each_trial(choices, rewards, arms, alpha, beta):
        q, total = np.zeros(arms), 0.0
        for t, choice in enumerate(choices):
            total += softmax.log_likelihood(q, choice, beta)
            q[choice] += alpha * (rewards[t] - q[choice])
        return total

    @numba.njit
    def all_trials(choices, rewards, arms, alpha, beta):
        q, values = np.zeros(arms), np.empty((len(choices), arms))
        for t, choice in enumerate(choices):
            for arm in range(arms):
                values[t, arm] = q[arm]
            q[choice] += alpha * (rewards[t] - q[choice])
        return softmax.log_likelihood(values, choices, beta).sum()

    heading("Q-learning, ns a trial", "Plain numba", "A call each trial", "One call for all")
    for arms in 2, 4, 16:
        data = RANDOM.integers(arms, size=1000), RANDOM.random(1000), arms, 0.3, 5.0
        calls = [functools.partial(f, *data) for f in (plain, each_trial, all_trials)]
        assert_allclose([call() for call in calls], calls[0](), rtol=1e-12)
        base, *ours = microseconds(calls, 20, 30)
        row(f"{arms} arms", f"{base:.1f}", *(f"{t:.1f} ({base / t:.1f}×)" for t in ours))


def with_torch():
    import softmax.torch as st
    import torch
    from torch.nn import functional

    torch.set_num_threads(1)

    def evaluate(x, action):
        logs = x.log_softmax(-1)
        return logs.gather(-1, action[:, None])[:, 0], -(logs.exp() * logs).sum(-1)

    def categorical(x, action):
        c = x.softmax(-1).clamp(1e-4, 1)
        return (c.gather(-1, action[:, None])[:, 0] / c.sum(-1)).log()

    def kl(x, y):
        logs = x.log_softmax(-1)
        return (logs.exp() * (logs - y.log_softmax(-1))).sum(-1)

    pairs = {
        "compute": (lambda x, _: st.compute(x), lambda x, _: x.softmax(-1)),
        "log_probs": (lambda x, _: st.log_probs(x), lambda x, _: x.log_softmax(-1)),
        "log_likelihood": (
            st.log_likelihood,
            lambda x, action: -functional.cross_entropy(x, action, reduction="none"),
        ),
        "categorical_log_prob": (
            lambda x, action: st.categorical_log_prob(x, action, 1e-4),
            categorical,
        ),
        "evaluate": (st.evaluate, evaluate),
        "kl": (st.kl, kl),
    }
    shapes = (64, 4), (4096, 4), (65536, 4), (16384, 18), (256, 1000)
    heading("Forward and backward, float32", *(f"{rows:,} × {cols:,}" for rows, cols in shapes))
    for name, functions in pairs.items():
        cells = []
        for shape in shapes:
            x, y = (torch.from_numpy(RANDOM.normal(size=shape).astype("f4")) for _ in range(2))
            other = y if name == "kl" else torch.from_numpy(RANDOM.integers(shape[1], size=len(x)))
            upstream = y if name in ("compute", "log_probs") else y[:, 0].clone()
            upstream = [upstream] * (2 if name == "evaluate" else 1)
            x.requires_grad_()

            def step(function, x=x, other=other, upstream=upstream):
                return torch.autograd.grad(function(x, other), x, upstream)

            calls = [functools.partial(step, function) for function in functions]
            torch.testing.assert_close(calls[0](), calls[1](), rtol=1e-3, atol=1e-3)
            ours, theirs = microseconds(calls, 3, 15)
            cells.append(f"{theirs / ours:.1f}×")
        row(f"`{name}`", *cells)


TABLES = {"small": small, "large": large, "numba": with_numba, "torch": with_torch}
print(f"Python {sys.version.split()[0]}, NumPy {np.__version__}, back end `{softmax.backend()}`")
for table in sys.argv[1:] or TABLES:
    TABLES[table]()
