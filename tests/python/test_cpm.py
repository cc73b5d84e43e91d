"""The Softmax class."""

import numpy as np
import pytest
import softmax
from numpy.testing import assert_allclose
from reference import noisy
from scipy import special

SCORES = np.random.default_rng(0).normal(size=(500, 5))


def test_applies_noise_once():
    rule = softmax.Softmax(temperature=1.5, xi=0.1, activations=np.array([0.4, 0.9]), alpha=0.3)
    for _ in range(2):
        assert_allclose(rule.irreducible_noise(), [0.33873917, 0.66126083], 0, 5e-9)
    assert_allclose(rule.policies, [0.33873917, 0.66126083], 0, 5e-9)
    assert_allclose(rule.compute(), special.softmax([0.6, 1.35]))


@pytest.mark.parametrize("noise", [False, True])
def test_draws_from_the_policies_last_computed(noise):
    np.random.seed(3)
    policies = noisy(SCORES, 2, 0.1 * noise)
    want = [np.random.choice(5, p=p) for p in policies]
    np.random.seed(3)
    rules = [softmax.Softmax(2, 0.1, x) for x in SCORES]
    for rule in rules if noise else []:
        rule.irreducible_noise()
    assert [rule.choice() for rule in rules] == want


def test_flattens_and_copies_its_activations():
    activations = np.array([[0.1], [0], [0.2]])
    with pytest.warns(UserWarning, match="flattened"):
        rule = softmax.Softmax(temperature=np.array([5]), activations=activations)
    activations[:] = 0
    assert_allclose(rule(), [0.30719589, 0.18632372, 0.50648039], 0, 5e-9)
    assert rule.shape == (3,)


def test_defaults():
    rule = softmax.Softmax(activations=SCORES[0])
    assert rule.policies.tolist() == [0] * 5
    assert_allclose(rule.irreducible_noise(), special.softmax(SCORES[0]))
    rule.temperature = 3
    assert_allclose(rule.compute(), special.softmax(3 * SCORES[0]))
    assert softmax.Softmax().compute().tolist() == [1]


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_bad_activations_are_refused_at_once(bad):
    with pytest.raises(ValueError, match=r"activations: a score is NaN or \+inf"):
        softmax.Softmax(1, activations=np.array([0, bad]))


def test_a_temperature_per_option():
    rule = softmax.Softmax([1, 2, 0, -1], 0.1, [0.5, 1.0, -np.inf, -np.inf])
    assert_allclose(rule.irreducible_noise(), noisy(np.array([0.5, 2, -np.inf, -np.inf]), 1, 0.1))
    for temperature in ([1, 2], [1, 1, 1, np.nan]):
        with pytest.raises(ValueError, match="one for each of the 4 options"):
            softmax.Softmax(temperature, activations=np.ones(4)).compute()
    with pytest.raises(ValueError, match="xi must be one number"):
        softmax.Softmax(1, [0.1, 0.2], [1, 2]).irreducible_noise()


def test_a_masked_activation_is_not_on_offer():
    rule = softmax.Softmax(1, 0.2, np.ma.array([1, 9, 1], mask=[0, 1, 0]))
    assert_allclose(rule.irreducible_noise(), [0.5, 0, 0.5])


def test_overflow_changes_nothing():
    assert_allclose(softmax.Softmax(2, activations=[1000, 999])(), special.expit([2, -2]))


def test_parameters_may_be_objects_that_hold_a_number():
    class Value:
        def __init__(self, value):
            self.value = value

        def __array__(self):
            return np.array(self.value)

    rule = softmax.Softmax(Value(1.5), Value(0.1), [0.4, 0.9])
    assert_allclose(rule.irreducible_noise(), [0.33873917, 0.66126083], 0, 5e-9)
