"""The functions inside numba.njit give what they give outside, which other tests check."""

import subprocess
import sys

import numpy as np
import pytest
import softmax
from numpy.testing import assert_allclose, assert_array_equal
from reference import log_of, noisy

numba = pytest.importorskip("numba")

X = np.random.default_rng(1).normal(size=(4, 3))
ACTIONS = np.array([0, 2, 1, 1])


def everything(x, action, beta, rng):
    p = softmax.compute(x, beta)
    return (
        p,
        softmax.irreducible_noise(x, beta, xi=0.1),
        softmax.log_probs(x),
        softmax.choice(x, beta, 0.1, rng=rng),
        softmax.logsumexp(x, 2),
        softmax.log_likelihood(x, action, beta),
        softmax.log_likelihood_grad(x, action, beta, 0.1, missed=-1),
        softmax.categorical(x, 0.2),
        softmax.categorical_log_prob(x, action, max_prob=0.5),
        softmax.categorical_log_prob_grad(x, action, 0.2),
        softmax.sample(p, rng=rng),
        softmax.mode(p),
        softmax.entropy(p),
        softmax.top(x, beta, top_k=2, min_p=0.6, before_beta=True),
        softmax.top_choice(x, top_p=0.7, rng=rng),
        softmax.act(x, beta, rng=rng),
        softmax.evaluate(x, action),
        softmax.evaluate_grad(x, action, log_prob_weight=beta, entropy_weight=0.5),
        softmax.backward(p, x, 2.0),
        softmax.kl(x, p),
        softmax.kl_grad(x, p, 3),
    )


def flattened(results):
    return [part for r in results for part in (r if isinstance(r, tuple) else [r])]


@pytest.mark.parametrize(
    "x, action, beta",
    [(X[0], 2, 1.5), (np.asfortranarray(X, np.float32), ACTIONS, np.arange(4.0))],
    ids=["row", "batch"],
)
def test_every_function(x, action, beta):
    got = numba.njit(everything)(x, action, beta, np.random.default_rng(2))
    want = everything(x, action, beta, np.random.default_rng(2))
    for a, b in zip(flattened(got), flattened(want), strict=True):
        assert_array_equal(a, b)
        assert np.ndim(a) == 0 or a.dtype == b.dtype


@numba.njit
def likelihood(x, action, beta):
    return softmax.log_likelihood(x, action, beta)


def test_conversions_and_errors():
    whole = np.arange(6, dtype=np.float32)[::2]
    assert_allclose(likelihood(whole, 1.0, 2), log_of(noisy(whole, 2), 1), rtol=1e-6)
    assert_allclose(likelihood(np.arange(3), 1, 2), log_of(noisy(np.arange(3), 2), 1))
    assert likelihood(X[0], np.nan, 1.0) == 0
    for action, beta, message in [
        (-1.0, 1.0, "pass missed=-1"),
        (0.5, 1.0, "whole number"),
        (2.0**32, 1.0, "whole number"),
        (3.0, 1.0, "past the last option"),
        (0.0, np.inf, "beta must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            likelihood(X[0], action, beta)
    with pytest.raises(ValueError, match="one per row"):
        likelihood(X, ACTIONS[:3], 1.0)


def test_nan_and_out():
    @numba.njit
    def lenient(x, beta, out):
        softmax.compute(x, beta, out=out, errors="nan")
        return softmax.choice(x[0], beta, errors="nan")

    x, out = X.copy(), np.zeros_like(X)
    x[2, 0] = np.nan
    assert lenient(x, 1.0, out) >= 0
    assert_allclose(out, np.where(np.isnan(x[:, :1]), np.nan, noisy(X)))
    assert lenient(x, np.inf, out) == -1 and np.isnan(out).all()
    with pytest.raises(ValueError, match="shape of the result"):
        lenient(x, 1.0, out[:2])
    with pytest.raises(ValueError, match="share no memory"):
        lenient(x[1:], 1.0, x[:-1])


@pytest.mark.parametrize(
    "function, message",
    [
        (lambda x: softmax.compute(x, axis=0), "last axis"),
        (lambda x: softmax.compute(x, threads=2), "prange"),
        (lambda x: softmax.compute(x, 1j), "real number"),
        (lambda x: softmax.compute(x[0], x[0]), "real number"),
        (lambda x: softmax.compute(x, out=x.T), "C-contiguous"),
    ],
)
def test_what_is_not_supported_does_not_compile(function, message):
    with pytest.raises(numba.TypingError, match=message):
        numba.njit(function)(X)


CACHED = """
import numba, numpy as np, softmax
from numba.core.runtime import rtsys

@numba.njit(cache=True)
def draws(x):
    np.random.seed(4)
    actions = softmax.choice(x.T, x[0], 0.1)
    return actions, softmax.log_likelihood_grad(x.T, actions, x[0]).value.sum()

x = np.arange(40.0).reshape(2, 20) / 20
actions, total = draws(x)
np.random.seed(4)
assert actions.tolist() == softmax.choice(x.T, x[0], 0.1).tolist()
assert np.isclose(total, softmax.log_likelihood(x.T, actions, x[0]).sum())
del actions
stats = rtsys.get_allocation_stats()
assert stats.alloc == stats.free > 0
print(sum(draws.stats.cache_hits.values()))
"""


def test_cached_code_runs_in_a_new_process_and_frees_its_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_NRT_STATS", "1")
    script = tmp_path / "model.py"
    script.write_text(CACHED)
    command = [sys.executable, "-W", "error", script]
    assert [int(subprocess.check_output(command)) for _ in range(2)] == [0, 1]
