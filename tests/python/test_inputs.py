"""NumPy's habits: broadcasting, axis=None, masks, missing values and other libraries' types."""

from collections import deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import softmax
from numpy.testing import assert_allclose, assert_array_equal
from reference import inverted, log_of, noisy
from scipy import special, stats

X = np.random.default_rng(1).normal(size=(4, 3))
ACTIONS = np.array([0, 2, 1, 1])
BETAS = np.array([0, 0.5, -2, 3, 7])[:, None]
SECOND_MISSED = log_of(noisy(X), ACTIONS) * [1, 0, 1, 1]


def test_a_grid_is_one_call():
    xi = np.array([0, 0.1])[:, None, None]
    p = noisy(X, BETAS, xi)
    assert p.shape == (2, 5, 4, 3)
    assert_allclose(softmax.irreducible_noise(X, BETAS, xi), p)
    assert_allclose(softmax.irreducible_noise(X.T, BETAS, xi, axis=0), p.swapaxes(-1, -2))
    assert_allclose(softmax.log_likelihood(X, ACTIONS, BETAS, xi), log_of(p, ACTIONS))
    assert_array_equal(softmax.choice(X, BETAS, xi, rng=np.random.default_rng(5)), inverted(p))
    assert_allclose(softmax.logsumexp(X, BETAS), special.logsumexp(BETAS[..., None] * X, axis=-1))
    assert_allclose(softmax.log_likelihood(X[0], [0, 1, 2]), np.log(noisy(X[0])))
    assert_allclose(softmax.kl(X[0], X), [stats.entropy(noisy(X[0]), t) for t in noisy(X)])


def test_a_column_of_actions_is_not_taken_for_a_grid():
    with pytest.raises(ValueError, match="flatten it"):
        softmax.log_likelihood(X, ACTIONS[:, None])
    for x in X, X[:3]:
        assert_allclose(softmax.log_likelihood(x, np.arange(3)[:, None]), np.log(noisy(x)).T)


def test_an_optimisers_array_of_one_parameter_is_one_value():
    assert softmax.compute(X[0], np.array([2.0])).shape == (3,)
    assert softmax.compute(X, np.array([[2.0]])).shape == (1, 4, 3)


@pytest.mark.parametrize("x", [X, X.T, X[:, ::2], np.float64(3)])
def test_axis_none_is_the_whole_array(x):
    assert_allclose(softmax.compute(x, axis=None), special.softmax(x, axis=None))
    assert_allclose(softmax.logsumexp(x, axis=None), special.logsumexp(x, axis=None))
    assert softmax.mode(np.abs(x), axis=None) == np.argmax(np.abs(x))
    grid = softmax.compute(x, [1, 2], axis=None)
    assert_allclose(grid, [special.softmax(x), special.softmax(2 * x)])
    out = np.empty(np.shape(x))
    assert softmax.compute(x, axis=None, out=out) is out
    assert_allclose(out, special.softmax(x))


def test_results_lie_in_memory_as_x_does():
    x = np.ones((2, 3, 4, 5)).transpose(2, 0, 3, 1)
    for axis in range(4):
        assert softmax.compute(x, axis=axis).strides == x.strides


MASKED = np.ma.array(X, mask=np.eye(4, 3))


@pytest.mark.parametrize(
    "x",
    [
        MASKED,
        list(MASKED),
        [deque(MASKED)],
        [list(row) for row in MASKED],
        np.ma.array(np.where(MASKED.mask, np.nan, X), mask=MASKED.mask),
        MASKED.astype(object),
    ],
    ids=["array", "rows", "nested rows", "elements", "over NaN", "objects"],
)
def test_a_masked_score_is_not_on_offer(x):
    want = noisy(MASKED.filled(-np.inf), -2, 0.1)
    assert_allclose(softmax.irreducible_noise(x, -2, 0.1).reshape(4, 3), want)


def test_other_masks():
    assert softmax.compute(MASKED.astype(np.float32)).dtype == np.float32
    weights = np.ma.array([1, 9, 2], mask=[0, 1, 0])
    assert softmax.mode(weights) == 2
    assert_allclose(softmax.entropy(weights), stats.entropy([1, 2]))
    assert softmax.kl([0, 0, 0], weights) == np.inf
    with pytest.raises(ValueError, match=r"^row 1: beta"):
        softmax.compute(X, np.ma.array([1, 2, 3, 4], mask=[0, 1, 0, 0]))


@pytest.mark.parametrize(
    "action, missed",
    [
        ([0, np.nan, 1, 1], None),
        ([0, None, 1, 1], None),
        ([0, np.ma.masked, 1, 1], None),
        (np.ma.array(ACTIONS, mask=[0, 1, 0, 0]), None),
        (np.ma.array([0, -7, 1, 1], mask=[0, 1, 0, 0]), None),
        *((np.array([0, -1, 1, 1], dtype), -1) for dtype in ["i1", "i4", "i8", ">i8", "f4"]),
        (np.array([0, 99, 1, 1]), 99),
        (np.array([0, 255, 1, 1], np.uint8), 255),
    ],
)
def test_a_missed_trial(action, missed):
    x = np.where([[0], [1], [0], [0]], np.nan, X)
    assert_allclose(softmax.log_likelihood(x, action, missed=missed), SECOND_MISSED)
    assert_allclose(softmax.categorical_log_prob(x, action, missed=missed), SECOND_MISSED)
    assert_allclose(softmax.evaluate(x, action, missed=missed)[0], SECOND_MISSED)


@pytest.mark.parametrize("dtype", ["i1", "i4", "i8", "f8"])
@pytest.mark.parametrize(
    "function",
    [
        softmax.log_likelihood,
        softmax.log_likelihood_grad,
        softmax.categorical_log_prob,
        softmax.categorical_log_prob_grad,
        softmax.evaluate,
        softmax.evaluate_grad,
    ],
)
def test_a_negative_action_must_be_named(function, dtype):
    responses = np.array([1, -1, -1, 1], dtype)
    for action, keywords in [(responses, {}), (responses[1], {}), (responses, {"errors": "nan"})]:
        with pytest.raises(ValueError, match=r"pass missed=-1.*recode"):
            function(X, action, **keywords)
    with pytest.raises(ValueError, match="an action is -2"):
        function(X, np.array([0, -1, -2, 1], dtype), missed=-1)


def test_other_real_numbers():
    want = special.softmax([1, 0.5, 0])
    assert_allclose(softmax.compute([True, Fraction(1, 2), Decimal(0)]), want)
    assert_allclose(softmax.compute(np.array([2, 1, 0], np.float16), np.float32(0.5)), want)
    assert softmax.kl(X.astype(np.float32), X).dtype == np.float64


def test_pandas():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"a": [1, 2], "b": [0.5, 0.25], "c": [True, False]}).convert_dtypes()
    assert_allclose(softmax.compute(frame), noisy(np.array([[1, 0.5, 1], [2, 0.25, 0]])))
    assert softmax.compute(pd.DataFrame(X.astype(np.float32))).dtype == np.float32
    frame.loc[1, "a"] = pd.NA
    with pytest.raises(ValueError, match=r"^row 1: a score is NaN"):
        softmax.compute(frame)
    responses = pd.Series([0, None, 1, 1], dtype="Int64")
    for action in responses, responses.array, list(responses), responses.astype("category"):
        assert_allclose(softmax.log_likelihood(X, action), SECOND_MISSED)
    assert softmax.log_likelihood(X[0], pd.NA) == 0
    for dtype in "string", "category", object:
        with pytest.raises(TypeError, match="real numbers"):
            softmax.log_likelihood(X, pd.Series(list("0121"), dtype=dtype))


def test_bfloat16():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    got = softmax.compute(np.array([1, 2.5], bfloat16), bfloat16(2))
    assert_allclose(got, special.softmax([2, 5]), rtol=1e-14)
