"""Draws follow NumPy's seeded streams."""

import threading

import numpy as np
import pytest
import softmax
from numpy.testing import assert_array_equal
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
