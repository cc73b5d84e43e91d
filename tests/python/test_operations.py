"""Every operation of the package, in every layout, against SciPy and NumPy."""

import contextlib
import gc
import sys
import tracemalloc

import numpy as np
import pytest
import softmax
from numpy.testing import assert_allclose, assert_array_equal
from reference import clamped, inverted, log_of, noisy, slope, slopes
from scipy import special, stats

BOUNDS = 0.05, 0.6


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
    "one repeated element in a column": lambda a: np.broadcast_to(a[0, 0, 0, :1], (6, 1)),
    "one repeated element in 3-D": lambda a: np.broadcast_to(a[0, 0, 0, 0], (2, 3, 4)),
    "one repeated column": lambda a: np.broadcast_to(a[0, 0, :, :1], (7, 3)),
    "a new axis": lambda a: a[0, 0, :, 0][:, None],
    "unaligned": lambda a: unaligned(a[0, 0]),
    "byte-swapped": lambda a: a[0, 0].astype(a.dtype.newbyteorder()),
    "3-D": lambda a: a[0],
    "3-D column-major": lambda a: np.asfortranarray(a[0]),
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
    check(call(softmax.categorical, *BOUNDS), clamped(rows, *BOUNDS))
    check(call(softmax.logsumexp, 2), special.logsumexp(2 * rows, axis=-1))
    check(call(softmax.entropy), stats.entropy(rows, axis=-1))
    assert_array_equal(call(softmax.mode), rows.argmax(axis=-1))
    assert_array_equal(call(softmax.sample, rng=np.random.default_rng(5)), inverted(rows))
    chosen = call(softmax.choice, beta, xi, rng=np.random.default_rng(5))
    assert_array_equal(chosen, inverted(noisy(rows, beta, xi)))

    def log_p(x=rows, beta=beta, xi=xi):
        return log_of(noisy(x, beta, xi), action)

    def log_q(x=rows):
        return log_of(clamped(x, *BOUNDS), action)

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

    def nats(x=rows):
        return stats.entropy(noisy(x, beta, xi), axis=-1)

    step = call(softmax.act, beta, xi, rng=np.random.default_rng(5))
    assert_array_equal(step.action, chosen)
    check(step.log_prob, log_of(noisy(rows, beta, xi), chosen))
    check(step.entropy, nats())
    assert_array_equal(call(softmax.evaluate, chosen, beta, xi), step[1:])
    *values, d_x = call(
        softmax.evaluate_grad, action, beta, xi, log_prob_weight=xi, entropy_weight=0.5
    )
    check(values[0], log_p())
    check(values[1], nats())
    check(d_x, slopes(lambda x: xi * log_p(x) + 0.5 * nats(x), rows), differences)

    y = random.normal(size=x.shape).astype(dtype)
    others = np.moveaxis(y, axis, -1).astype(float)

    def divergence(x=rows, y=others):
        return stats.entropy(noisy(x, beta), noisy(y, beta), axis=-1)

    check(call(softmax.kl, y, beta), divergence())
    value, d_x, d_y = call(softmax.kl_grad, y, beta)
    check(value, divergence())
    check(d_x, slopes(divergence, rows), differences)
    check(d_y, slopes(lambda y: divergence(y=y), others), differences)
    d_x = softmax.backward(call(softmax.compute, 2), y, 2, axis=axis)
    check(d_x, slopes(lambda x: (noisy(x, 2) * others).sum(-1), rows), differences)

    ranked = np.argsort(-rows, axis=-1, kind="stable")[..., :2]
    count, ids, logs = call(softmax.top, 2, xi, top_k=2)
    assert_array_equal(count, np.full(shape, ranked.shape[-1]))
    assert_array_equal(np.moveaxis(ids, axis, -1), ranked)
    check(logs, np.take_along_axis(np.log(noisy(rows, 2, xi)), ranked, -1))
    kept = np.where((ranked[..., None] == np.arange(rows.shape[-1])).any(-2), rows, -np.inf)
    chosen = call(softmax.top_choice, 2, xi, top_k=2, rng=np.random.default_rng(5))
    assert_array_equal(chosen, inverted(noisy(kept, 2, xi)))


@pytest.mark.parametrize("seed", range(60))
def test_any_view_gives_the_bits_of_its_packed_copy(seed):
    """Large enough for many tiles, with runs of every length that the copies tell apart."""
    random = np.random.default_rng(seed)
    shape = [int(random.choice([1, 2, 3, 4, 5, 7, 9, 17, 33])) for _ in range(random.integers(4))]
    shape.insert(random.integers(len(shape) + 1), 40_000 // int(np.prod(shape)) + 1)
    dtype = random.choice(["f4", "f8"])

    def view():
        order = random.permutation(len(shape)) if seed % 2 else np.arange(len(shape))
        steps = random.choice([1, 1, 1, 1, 1, -1, 2], len(shape))
        base = random.normal(size=[shape[i] * abs(step) for i, step in zip(order, steps)])
        return base.astype(dtype)[tuple(np.s_[::s] for s in steps)].transpose(np.argsort(order))

    x, y, out = view(), view(), view()
    axis = int(random.integers(len(shape)))
    rows_shape = np.delete(shape, axis)
    beta = random.normal(size=[n if random.random() < 0.5 else 1 for n in rows_shape])
    action = random.integers(shape[axis], size=rows_shape)

    def results(x, y, beta, action, axis, out):
        yield softmax.irreducible_noise(x, beta, 0.1, axis=axis, out=out)
        yield softmax.choice(x, beta, rng=np.random.default_rng(1), axis=axis)
        yield from softmax.log_likelihood_grad(x, action, beta, axis=axis)
        yield from softmax.kl_grad(x, y, 2, axis=axis)
        yield from softmax.top(x, beta, top_k=3, min_p=0.5, axis=axis)

    def packed(a):
        return np.moveaxis(a, axis, -1).reshape(action.size, -1).copy()

    betas = np.broadcast_to(beta, rows_shape).ravel()
    wanted = results(packed(x), packed(y), betas, action.ravel(), -1, None)
    for got, want in zip(results(x, y, beta, action, axis, out), wanted):
        assert_array_equal(packed(got) if np.ndim(got) == x.ndim else np.ravel(got), want)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("cols", [5, 70, 5000])
@pytest.mark.parametrize("rows", [2, 3, 4, 5])
def test_a_few_rows_whose_values_alternate(rows, cols, dtype):
    x = np.random.default_rng(1).normal(size=(9, cols, rows)).astype(dtype)
    want = softmax.compute(x.swapaxes(1, 2).copy()).swapaxes(1, 2)
    assert_array_equal(softmax.compute(x, axis=1), want)
    assert_array_equal(softmax.compute(x, axis=1, out=x), want)


def test_one_repeated_element_is_not_taken_for_packed_rows():
    x = np.broadcast_to(np.array([2.0, 3, 4, 5, 6, 7])[:1], (6, 1))
    assert_array_equal(softmax.logsumexp(x), np.full(6, 2.0))


def test_a_cut():
    x = np.log([[0.1, 0.5, 0.15, 0.25], [0.97, 0.01, 0.01, 0.01]])
    count, ids, log_probs = softmax.top(x, top_p=0.7)
    assert count.tolist() == [2, 1]
    assert ids.tolist() == [[1, 3, -1, -1], [0, -1, -1, -1]]
    assert_allclose(np.exp(log_probs), [[0.5, 0.25, 0, 0], [0.97, 0, 0, 0]])
    assert softmax.top(x[0], min_p=0.25).count == 3
    assert softmax.top(x[0], 2, min_p=0.28).count == 1
    assert softmax.top(x[0], 2, min_p=0.28, before_beta=True).count == 3
    assert softmax.top(x, top_k=10**30).ids.shape == (2, 4)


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


@pytest.mark.parametrize("axis", [0, 1, 2])
def test_out(axis):
    x = np.random.default_rng(1).normal(size=(4, 5, 6))
    want = special.softmax(x, axis=axis)
    wide = np.zeros((4, 5, 12))
    out = wide[:, ::-1, ::2]
    assert softmax.compute(x, axis=axis, out=out) is out
    assert_allclose(out, want, rtol=1e-14)
    assert not wide[..., 1::2].any()

    sums = np.empty(want.sum(axis).shape, order="F")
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


def test_a_gradient_may_overwrite_either_input():
    probs, upstream = noisy(np.arange(6.0).reshape(2, 3)), np.arange(6.0).reshape(2, 3)
    want = probs * (upstream - (probs * upstream).sum(-1, keepdims=True))
    for which in range(2):
        inputs = [probs.copy(), upstream.copy()]
        softmax.backward(*inputs, out=inputs[which])
        assert_allclose(inputs[which], want)


def test_nothing_leaks():
    x, rng = np.ones((4, 3, 2)), np.random.default_rng(1)

    def calls():
        softmax.log_likelihood_grad(x, [[0.0], [1], [1], [np.nan]], [1, 2, 3], out=x.copy())
        softmax.choice(x.T, np.float32(2), rng=rng, axis=1)
        softmax.kl_grad(x.astype("f4"), x, axis=None)
        softmax.compute([1, 2], axis=None, out=np.empty(2))
        for bad in [{"beta": [1, 2]}, {"beta": [1, 1, np.nan]}, {"out": x}, {"axis": 7}]:
            with contextlib.suppress(ValueError):
                softmax.choice(x, rng=rng, **bad)

    calls()
    counts = sys.getrefcount(x), sys.getrefcount(rng.bit_generator)
    tracemalloc.start()
    for _ in range(2000):
        calls()
    gc.collect()
    # Python keeps the names that were looked up.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert grown < 16 * 2000
    assert counts == (sys.getrefcount(x), sys.getrefcount(rng.bit_generator))
