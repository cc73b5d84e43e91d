"""What the package refuses, and how it says so."""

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
        softmax.log_likelihood_grad(X, [0, np.nan, 2, 3, 9, 0])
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
        (X, {"beta": [1, 2, 3]}, ValueError, r"^beta must broadcast.*\(3,\).*\(6, 3\)"),
        (X, {"beta": 1j}, TypeError, "beta must be real"),
        (X, {"beta": np.complex128(2)}, TypeError, "beta must be real"),
        (X, {"beta": np.array([2j], object)}, TypeError, "beta must be real"),
        (X, {"beta": "2"}, TypeError, "beta must be real"),
        (X, {"beta": np.ma.masked}, ValueError, "^beta must be a finite"),
        (X, {"axis": 0.5}, TypeError, "axis must be an integer"),
        (X, {"axis": -1.0}, TypeError, "axis must be an integer"),
        (X, {"axis": True}, TypeError, "axis must be an integer"),
        (X, {"axis": (0, 1)}, TypeError, "axis must be an integer"),
        (X, {"axis": 2**70}, ValueError, "out of bounds"),
        (X, {"errors": "ignore"}, ValueError, "errors must be 'raise' or 'nan'"),
        (X, {"threads": 1.0}, ValueError, "threads must be a positive integer"),
        (X, {"out": ()}, ValueError, "out must be"),
        (X, {"out": X.tolist()}, ValueError, "out must be"),
        (X, {"out": X.astype(">f8")}, ValueError, "out must be"),
        (X, {"out": np.ones((3, 6)).T, "axis": None}, ValueError, "C-contiguous"),
        (X + 0, {"out": X, "beta": X[:, 0]}, ValueError, "share no memory with beta"),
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
        (np.array(["1", 2], object), {}, TypeError, "real numbers"),
        (np.array([1, 2], "m8[s]"), {}, TypeError, "real numbers"),
        (np.broadcast_to(1.0, (2**20, 2**20, 2**10)), {}, MemoryError, None),
    ],
)
def test_bad_argument(x, keywords, error, message):
    with pytest.raises(error, match=message):
        softmax.compute(x, **keywords)


@pytest.mark.parametrize(
    "action", [2**32, 2**31, -(2**32), 2**70, 0.5, -0.5, np.inf, np.uint32(2**32 - 1)]
)
def test_an_action_is_never_wrapped_or_rounded(action):
    for given in (action, [action] * len(X)):
        with pytest.raises(ValueError, match="whole number that fits int32"):
            softmax.log_likelihood(X, given)


@pytest.mark.parametrize("action", ["1", ["1"] * 6, np.array(["1"] * 6, object), 1j, None, b"1"])
def test_an_action_is_a_number(action):
    with pytest.raises(TypeError, match="action must be real numbers"):
        softmax.log_likelihood(X, action)


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda: softmax.categorical(X, np.complex64(0.1)), TypeError, "min_prob must be real"),
        (lambda: softmax.categorical(X, 0, [1, 1]), ValueError, "max_prob must be one number"),
        (lambda: softmax.categorical(X, 1, 0, errors="nan"), ValueError, "the bounds must"),
        (lambda: softmax.logsumexp(X, np.complex128(1)), TypeError, "beta must be real"),
        (lambda: softmax.logsumexp(X, [1, 1, np.inf, 1, 1, 1]), ValueError, "^row 2: beta"),
        (lambda: softmax.irreducible_noise(X, 1, "0"), TypeError, "xi must be real"),
        (lambda: softmax.log_likelihood(X, 0, missed="NA"), TypeError, "missed must be real"),
        (lambda: softmax.top(X, top_k=-1), ValueError, "top_k must be"),
        (lambda: softmax.top(X, top_k=1.5), TypeError, "top_k must be"),
        (lambda: softmax.top(X, before_beta="no"), TypeError, "before_beta must be"),
        (lambda: softmax.top_choice(X, top_p=0), ValueError, "^top_p must be"),
        (lambda: softmax.kl(X, X[:, :1]), ValueError, "the same options"),
        (lambda: softmax.kl(X, X[0], axis=0), ValueError, "the same options"),
        (lambda: softmax.kl(X, X[:2]), ValueError, "y must broadcast"),
        (lambda: softmax.kl(X, X.T, axis=None), ValueError, "y has shape"),
        (lambda: softmax.entropy(X, out=X[:, 0]), ValueError, "share no memory"),
    ],
)
def test_bad_argument_of_another_operation(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_bad_argument_writes_and_draws_nothing():
    x, rng = X.copy(), np.random.default_rng(1)
    with pytest.raises(ValueError, match=r"^xi must be"):
        softmax.irreducible_noise(x, 1, 2, out=x)
    with pytest.raises(ValueError, match=r"^beta must be"):
        softmax.choice(x, np.nan, rng=rng)
    assert (x == 1).all() and rng.random() == np.random.default_rng(1).random()


def test_nan_marks_the_bad_rows_alone():
    x = spoiled(X, (1, 0), np.nan)
    beta = spoiled(np.ones(6), 4, np.inf)
    bad = [False, True, False, False, True, False]
    for result in [
        softmax.compute(x, beta, errors="nan"),
        softmax.logsumexp(x, beta, errors="nan"),
        *softmax.log_likelihood_grad(x, 0, beta, errors="nan"),
        *softmax.kl_grad(x, X, beta, errors="nan"),
        softmax.top(x, beta, errors="nan").log_probs,
    ]:
        marks = np.isnan(result).reshape(6, -1)
        assert marks.all(axis=1).tolist() == marks.any(axis=1).tolist() == bad
    assert (softmax.choice(x, beta, errors="nan") == -1).tolist() == bad


@pytest.mark.parametrize("x", [X, X[0]])
def test_nan_covers_an_optimisers_step_out_of_range(x):
    assert np.isnan(softmax.log_likelihood(x, 0, 1, 1.01, errors="nan")).all()
    assert np.isnan(softmax.compute(x, np.inf, errors="nan")).all()
    assert np.isnan(softmax.logsumexp(x.astype("f4"), np.nan, errors="nan")).all()


def test_a_seed_is_no_generator():
    with pytest.raises(TypeError, match="rng must be"):
        softmax.choice(X, rng=1)
