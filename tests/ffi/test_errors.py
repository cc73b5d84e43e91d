"""What softmax.py refuses, and how it says so."""

import numpy as np
import pytest
import softmax

X = np.ones((6, 3))


def spoiled(values, where, value):
    values = np.array(values, float)
    values[where] = value
    return values


def test_the_first_bad_row_is_named():
    x = spoiled(spoiled(X, (4, 2), np.nan), 2, -np.inf)
    for function in (softmax.compute, softmax.choice, softmax.log_probs):
        with pytest.raises(ValueError, match=r"^row 2: nothing is on offer"):
            function(x)
    with pytest.raises(ValueError, match=r"^row 4: a score is NaN"):
        softmax.logsumexp(x.T, axis=0)
    with pytest.raises(ValueError, match=r"^row 3: the action"):
        softmax.log_likelihood_grad(X, [0, -1, 2, 3, 9, 0])
    with pytest.raises(ValueError, match=r"^row 5: xi must be"):
        softmax.irreducible_noise(X, 1, [0, 0, 0, 0, 0, 2])
    with pytest.raises(ValueError, match=r"^row 1: a weight"):
        softmax.mode(spoiled(X, (1, 1), -1))


@pytest.mark.parametrize("order", ["C", "F"])
def test_the_first_bad_row_of_three_dimensions(order):
    x = spoiled(spoiled(np.ones((5, 4, 3)), (3, 0, 1), np.nan), (1, 2), -np.inf)
    with pytest.raises(ValueError, match=r"^row \(1, 2\): nothing is on offer"):
        softmax.compute(np.array(x, order=order))


@pytest.mark.parametrize(
    "x, keywords, error, message",
    [
        (X, {"beta": np.inf}, ValueError, "^beta must be a finite"),
        (np.ones((2, 2, 2)), {"beta": np.array(np.nan)}, ValueError, "^beta must be a finite"),
        (X, {"beta": [1, 2, 3]}, ValueError, r"one per row, shape \(6,\), not shape \(3,\)"),
        (X, {"beta": None}, TypeError, "beta must be real"),
        (X, {"axis": 2}, ValueError, "axis 2 is out of bounds"),
        (X, {"threads": 0}, ValueError, "threads must be a positive integer"),
        (X, {"threads": 1.5}, ValueError, "threads must be a positive integer"),
        (X, {"out": np.ones((3, 6))}, ValueError, r"float64 array of shape \(6, 3\)"),
        (X, {"out": X.astype(np.float32)}, ValueError, "float64 array"),
        (X, {"out": np.broadcast_to(X, X.shape)}, ValueError, "writeable"),
        (X, {"out": X[::-1]}, ValueError, "share no memory"),
        (X, {"out": np.ndarray(X.shape, float, np.ones(1), 0, (0, 0))}, ValueError, "overlap"),
        ([1, np.nan], {}, ValueError, "^a score is NaN"),
        ([], {}, ValueError, "number of options"),
        (1.0, {}, ValueError, "at least one dimension"),
        (["1", "2"], {}, TypeError, "real numbers"),
        ([1j, 2], {}, TypeError, "real numbers"),
        (np.ma.array([1, 2], mask=[0, 1]), {}, TypeError, "masked array"),
    ],
)
def test_bad_argument(x, keywords, error, message):
    with pytest.raises(error, match=message):
        softmax.compute(x, **keywords)


@pytest.mark.parametrize(
    "action", [2**32, 2**31, -(2**32), 2**70, 0.5, np.nan, np.inf, np.uint32(2**32 - 1)]
)
def test_an_action_is_never_wrapped_or_rounded(action):
    for given in (action, [action] * len(X)):
        with pytest.raises(ValueError, match="whole number that fits int32"):
            softmax.log_likelihood(X, given)


def test_a_result_per_row_must_be_packed():
    with pytest.raises(ValueError, match="C-contiguous"):
        softmax.entropy(X, out=np.empty(12)[::2])


def test_a_seed_is_no_generator():
    with pytest.raises(TypeError, match="rng must be"):
        softmax.choice(X, rng=1)
