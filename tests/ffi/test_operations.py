"""Every operation of softmax.py, in every layout, against SciPy and NumPy."""

import tracemalloc

import numpy as np
import pytest
import softmax
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

BOUNDS = 0.05, 0.6


def noisy(x, beta, xi):
    beta, xi = np.asarray(beta)[..., None], np.asarray(xi)[..., None]
    return (1 - xi) * special.softmax(beta * x, axis=-1) + xi / x.shape[-1]


def clamped(x):
    c = special.softmax(x, axis=-1).clip(*BOUNDS)
    return c / c.sum(axis=-1, keepdims=True)


def log_of(p, action):
    return np.log(np.take_along_axis(p, action[..., None], -1)[..., 0])


def inverted(p):
    u = np.random.default_rng(5).random(p.shape[:-1])
    return (p.cumsum(axis=-1) <= (u * p.sum(axis=-1))[..., None]).sum(axis=-1)


def slope(f, h=1e-5):
    return (f(h) - f(-h)) / (2 * h)


def slopes(f, x):
    return np.stack([slope(lambda h, e=e: f(x + h * e)) for e in np.eye(x.shape[-1])], axis=-1)


def unaligned(a):
    copy = np.empty(a.nbytes + 1, np.uint8)[1:].view(a.dtype).reshape(a.shape)
    copy[...] = a
    return copy


LAYOUTS = {
    "row": lambda a: a[0, 0, 0],
    "strided row": lambda a: a[0, 0, ::-1, 0],
    "matrix": lambda a: a[0, 0],
    "column-major": lambda a: np.asfortranarray(a[0, 0]),
    "sliced and reversed": lambda a: a[0, 0, ::-2, 1:4],
    "one repeated row": lambda a: np.broadcast_to(a[0, 0, 0], (4, 5)),
    "one repeated element": lambda a: np.broadcast_to(a[0, 0, 0, 0], (4, 5)),
    "one repeated element in a row": lambda a: np.broadcast_to(a[0, 0, 0, 0], 5),
    "unaligned": lambda a: unaligned(a[0, 0]),
    "byte-swapped": lambda a: a[0, 0].astype(a.dtype.newbyteorder()),
    "3-D": lambda a: a[0],
    "4-D": lambda a: a,
    "4-D transposed": lambda a: a.transpose(2, 0, 3, 1)[:, :, ::2],
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("axis", [-1, 0, 1])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_values(layout, axis, dtype):
    random = np.random.default_rng(1)
    x = LAYOUTS[layout](random.uniform(0.1, 3, (3, 4, 7, 5)).astype(dtype))
    axis = min(axis, x.ndim - 1)
    rows = np.moveaxis(x, axis, -1).astype(float)
    shape = rows.shape[:-1]
    beta, xi = random.uniform(-2, 2, shape), random.uniform(0.1, 0.9, shape)
    action = random.integers(rows.shape[-1], size=shape)
    tolerance = 32 * np.finfo(dtype).eps

    def check(got, want, tolerance=tolerance):
        got = np.moveaxis(got, axis, -1) if np.ndim(got) == x.ndim else got
        assert got.dtype == dtype and got.shape == np.shape(want)
        assert_allclose(got, want, rtol=tolerance, atol=tolerance)

    def call(function, *arguments, **keywords):
        return function(x, *arguments, axis=axis, **keywords)

    check(call(softmax.compute, 2), noisy(rows, 2, 0))
    check(call(softmax.irreducible_noise, beta, 0.1), noisy(rows, beta, 0.1))
    check(call(softmax.log_probs, 2, xi), np.log(noisy(rows, 2, xi)))
    check(call(softmax.categorical, *BOUNDS), clamped(rows))
    check(call(softmax.logsumexp, 2), special.logsumexp(2 * rows, axis=-1))
    check(call(softmax.entropy), stats.entropy(rows, axis=-1))
    assert_array_equal(call(softmax.mode), rows.argmax(axis=-1))
    assert_array_equal(call(softmax.sample, rng=np.random.default_rng(5)), inverted(rows))
    chosen = call(softmax.choice, beta, xi, rng=np.random.default_rng(5))
    assert_array_equal(chosen, inverted(noisy(rows, beta, xi)))

    def log_p(x=rows, beta=beta, xi=xi):
        return log_of(noisy(x, beta, xi), action)

    def log_q(x=rows):
        return log_of(clamped(x), action)

    differences = max(tolerance, 1e-7)
    check(call(softmax.log_likelihood, action, beta, xi), log_p())
    fit = call(softmax.log_likelihood_grad, action, beta, xi)
    check(fit.value, log_p())
    check(fit.d_beta, slope(lambda h: log_p(beta=beta + h)), differences)
    check(fit.d_xi, slope(lambda h: log_p(xi=xi + h)), differences)
    check(fit.d_x, slopes(log_p, rows), differences)
    check(call(softmax.categorical_log_prob, action, *BOUNDS), log_q())
    value, d_x = call(softmax.categorical_log_prob_grad, action, *BOUNDS)
    check(value, log_q())
    check(d_x, slopes(log_q, rows), differences)


def test_lists_and_integers_become_float64():
    assert_allclose(
        softmax.compute([0.1, 0, 0.2], 5), [0.30719589, 0.18632372, 0.50648039], 0, 5e-9
    )
    got = softmax.compute(np.array([[1, 2], [4, 3]], np.int8), [1, 2])
    assert got.dtype == np.float64
    assert_allclose(got, special.softmax([[1, 2], [8, 6]], axis=1), rtol=1e-14)


def test_one_row_gives_scalars():
    assert softmax.mode([1, 3, 2]) == 1
    assert np.isscalar(softmax.mode([1, 3, 2]))
    assert all(map(np.isscalar, softmax.log_likelihood_grad([1, 2], 0)[:3]))


@pytest.mark.parametrize("shape", [(0, 3), (2, 0, 3), (0, 2, 3)])
def test_no_rows(shape):
    assert softmax.compute(np.empty(shape)).shape == shape
    assert softmax.choice(np.empty(shape)).shape == shape[:-1]


def test_missed_trial():
    assert_allclose(softmax.log_likelihood([[np.nan, 1], [1, 1]], [-1.0, 1.0]), [0, np.log(0.5)])


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_out(axis):
    x = np.random.default_rng(1).normal(size=(4, 5, 6))
    want = special.softmax(x, axis=axis)
    wide = np.zeros((4, 5, 12))
    out = wide[:, ::-1, ::2]
    assert softmax.compute(x, axis=axis, out=out) is out
    assert_allclose(out, want, rtol=1e-14)
    assert not wide[..., 1::2].any()

    sums = np.empty(want.sum(axis).shape)
    assert softmax.logsumexp(x, axis=axis, out=sums) is sums
    assert_allclose(sums, special.logsumexp(x, axis=axis), atol=1e-14)

    softmax.compute(x, axis=axis, out=x)
    assert_allclose(x, want, rtol=1e-14)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("shape", [(200_000,), (400, 500), (40, 50, 100)])
def test_strided_arrays_are_not_copied(shape, dtype):
    x = np.ones(shape, dtype)[::-2].T
    out = np.empty(x.shape, dtype)
    tracemalloc.start()
    softmax.compute(x, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 10
    assert_allclose(out, 1 / x.shape[-1], rtol=1e-6)
