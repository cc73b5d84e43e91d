"""Draws follow NumPy's seeded streams, and the Softmax class follows cpm's."""

import threading

import numpy as np
import pytest
import softmax
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

SCORES = np.random.default_rng(0).normal(size=(10_000, 5))
POLICIES = 0.9 * special.softmax(2 * SCORES, axis=1) + 0.1 / 5


def seeded_global(seed):
    np.random.seed(seed)


@pytest.mark.parametrize("seeded", [np.random.default_rng, np.random.RandomState, seeded_global])
def test_10000_choices_equal_numpys(seeded):
    numpy = seeded(7) or np.random
    want = [numpy.choice(5, p=p) for p in POLICIES]
    following = numpy.random()

    rng = seeded(7)
    assert_array_equal(softmax.choice(SCORES, 2, 0.1, rng=rng), want)
    assert (rng or np.random).random() == following
    rng = seeded(7)
    assert [softmax.choice(x, 2, 0.1, rng=rng) for x in SCORES] == want
    assert_array_equal(softmax.sample(POLICIES, rng=seeded(7)), want)


def test_threads_that_share_a_generator_take_turns():
    rng, drawn = np.random.default_rng(7), []
    weights = np.broadcast_to(POLICIES[0], (200_000, 5))
    callers = [
        threading.Thread(target=lambda: drawn.append(softmax.sample(weights, rng=rng).tolist()))
        for _ in range(4)
    ]
    for caller in callers:
        caller.start()
    for caller in callers:
        caller.join()
    want = np.random.default_rng(7).choice(5, (4, len(weights)), p=POLICIES[0])
    assert sorted(drawn) == sorted(want.tolist())


def test_class_applies_noise_once():
    rule = softmax.Softmax(temperature=1.5, xi=0.1, activations=np.array([0.4, 0.9]), alpha=0.3)
    for _ in range(2):
        assert_allclose(rule.irreducible_noise(), [0.33873917, 0.66126083], 0, 5e-9)
    assert_allclose(rule.policies, [0.33873917, 0.66126083], 0, 5e-9)
    assert_allclose(rule.compute(), special.softmax([0.6, 1.35]))


@pytest.mark.parametrize("noise", [False, True])
def test_class_draws_from_the_policies_last_computed(noise):
    np.random.seed(3)
    policies = POLICIES if noise else special.softmax(2 * SCORES, axis=1)
    want = [np.random.choice(5, p=p) for p in policies[:500]]
    np.random.seed(3)
    rules = [softmax.Softmax(2, 0.1, x) for x in SCORES[:500]]
    for rule in rules if noise else []:
        rule.irreducible_noise()
    assert [rule.choice() for rule in rules] == want


def test_class_flattens_and_copies_its_activations():
    activations = np.array([[0.1], [0], [0.2]])
    with pytest.warns(UserWarning, match="flattened"):
        rule = softmax.Softmax(temperature=np.array([5]), activations=activations)
    activations[:] = 0
    assert_allclose(rule(), [0.30719589, 0.18632372, 0.50648039], 0, 5e-9)
