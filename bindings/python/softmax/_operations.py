"""The operations' names, defaults and results. numba compiles these same functions."""

# What the extension returns depends on which results it is asked for.
# mypy: warn-return-any=False

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from softmax import _core

Array = NDArray[Any]
PerRow = Any  # an array with a value per row, or a NumPy scalar if there is one row
Rng = np.random.Generator | np.random.RandomState
Errors = Literal["raise", "nan"]

# In the place of a result, what the extension is to do without an array for it.
NEW = None
SKIP = ()


class Likelihood(NamedTuple):
    value: PerRow
    d_beta: PerRow
    d_xi: PerRow
    d_x: Array


class Top(NamedTuple):
    count: PerRow
    ids: Array
    log_probs: Array


class Step(NamedTuple):
    action: PerRow
    log_prob: PerRow
    entropy: PerRow


def compute(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> Array:
    """The policy: exp(beta x) over its sum. A score of -inf is an option not on offer."""
    return _core.compute(beta, 0.0, x, out, axis, threads, errors)


def irreducible_noise(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> Array:
    """The policy with a share xi spread evenly over the options on offer."""
    return _core.irreducible_noise(beta, xi, x, out, axis, threads, errors)


def log_probs(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> Array:
    """The logarithm of irreducible_noise, accurate where that underflows or rounds to 1."""
    return _core.log_probs(beta, xi, x, out, axis, threads, errors)


def choice(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    rng: Rng | None = None,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """Draws from irreducible_noise as NumPy's choice would. rng defaults to the global state."""
    return _core.choice(beta, xi, x, rng, out, axis, threads, errors)


def logsumexp(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """log sum exp(beta x)."""
    return _core.logsumexp(beta, x, out, axis, threads, errors)


def log_likelihood(
    x: ArrayLike,
    action: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    missed: float | None = None,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """The log-probability of each action. One that is NaN, masked or `missed` gives 0."""
    return _core.log_likelihood(
        beta, xi, x, action, missed, out, SKIP, SKIP, SKIP, axis, threads, errors
    )


def log_likelihood_grad(
    x: ArrayLike,
    action: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    missed: float | None = None,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> Likelihood:
    """log_likelihood with its derivatives. out receives d_x."""
    results = _core.log_likelihood(
        beta, xi, x, action, missed, NEW, NEW, NEW, out, axis, threads, errors
    )
    return Likelihood(*results)


def categorical(
    x: ArrayLike,
    min_prob: float = 0.0,
    max_prob: float = 1.0,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> Array:
    """The softmax of the logits x, clamped to the bounds and then renormalised."""
    return _core.categorical(min_prob, max_prob, x, out, axis, threads, errors)


def categorical_log_prob(
    x: ArrayLike,
    category: ArrayLike,
    min_prob: float = 0.0,
    max_prob: float = 1.0,
    *,
    missed: float | None = None,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """The log of each category's probability under categorical. A missed one gives 0."""
    return _core.categorical_log_prob(
        min_prob, max_prob, x, category, missed, out, SKIP, axis, threads, errors
    )


def categorical_log_prob_grad(
    x: ArrayLike,
    category: ArrayLike,
    min_prob: float = 0.0,
    max_prob: float = 1.0,
    *,
    missed: float | None = None,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> tuple[PerRow, Array]:
    """categorical_log_prob and its derivative by each logit, which out receives."""
    return _core.categorical_log_prob(
        min_prob, max_prob, x, category, missed, NEW, out, axis, threads, errors
    )


def sample(
    x: ArrayLike,
    *,
    rng: Rng | None = None,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """Draws an index in proportion to the weights x. rng defaults to NumPy's global state."""
    return _core.sample(x, rng, out, axis, threads, errors)


def mode(
    x: ArrayLike,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """The index of the largest of the weights x; the first of equals."""
    return _core.mode(x, out, axis, threads, errors)


def entropy(
    x: ArrayLike,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """The entropy in nats of the weights x, once normalised."""
    return _core.entropy(x, out, axis, threads, errors)


def top(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    top_k: int = 0,
    top_p: float = 1.0,
    min_p: float = 0.0,
    before_beta: bool = False,
    axis: int | None = -1,
    threads: int = 1,
    errors: Errors = "raise",
) -> Top:
    """The options that survive the cut, the likeliest first, with their uncut log_probs.

    Past a row's count, ids are -1 and log_probs -inf.
    """
    results = _core.top(
        beta, xi, top_k, top_p, min_p, before_beta, x, NEW, NEW, NEW, axis, threads, errors
    )
    return Top(*results)


def top_choice(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    top_k: int = 0,
    top_p: float = 1.0,
    min_p: float = 0.0,
    before_beta: bool = False,
    rng: Rng | None = None,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """Draws as choice would from the options that survive top_k, then top_p, then min_p."""
    return _core.top_choice(
        beta, xi, top_k, top_p, min_p, before_beta, x, rng, out, axis, threads, errors
    )


def act(
    x: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    rng: Rng | None = None,
    axis: int | None = -1,
    threads: int = 1,
    errors: Errors = "raise",
) -> Step:
    """The action that choice draws, its log-probability, and the entropy of the policy."""
    results = _core.act(beta, xi, x, rng, NEW, NEW, NEW, axis, threads, errors)
    return Step(*results)


def evaluate(
    x: ArrayLike,
    action: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    missed: float | None = None,
    axis: int | None = -1,
    threads: int = 1,
    errors: Errors = "raise",
) -> tuple[PerRow, PerRow]:
    """The log-probability of each action and the entropy of the policy, in the bits of act."""
    return _core.evaluate(
        beta, xi, x, action, missed, 0.0, 0.0, NEW, NEW, SKIP, axis, threads, errors
    )


def evaluate_grad(
    x: ArrayLike,
    action: ArrayLike,
    beta: ArrayLike = 1.0,
    xi: ArrayLike = 0.0,
    *,
    log_prob_weight: ArrayLike = 1.0,
    entropy_weight: ArrayLike = 0.0,
    missed: float | None = None,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> tuple[PerRow, PerRow, Array]:
    """evaluate, and the derivative by x of the weighted sum of its results, which out receives."""
    return _core.evaluate(
        beta,
        xi,
        x,
        action,
        missed,
        log_prob_weight,
        entropy_weight,
        NEW,
        NEW,
        out,
        axis,
        threads,
        errors,
    )


def backward(
    probs: ArrayLike,
    d_probs: ArrayLike,
    beta: ArrayLike = 1.0,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> Array:
    """The derivative of a loss by x, from probs = compute(x, beta) and its derivative by them."""
    return _core.backward(beta, probs, d_probs, out, axis, threads, errors)


def kl(
    x: ArrayLike,
    y: ArrayLike,
    beta: ArrayLike = 1.0,
    *,
    axis: int | None = -1,
    out: Array | None = None,
    threads: int = 1,
    errors: Errors = "raise",
) -> PerRow:
    """The Kullback-Leibler divergence KL(s || t) of the policies s of x and t of y, in nats."""
    return _core.kl(beta, x, y, out, SKIP, SKIP, axis, threads, errors)


def kl_grad(
    x: ArrayLike,
    y: ArrayLike,
    beta: ArrayLike = 1.0,
    *,
    axis: int | None = -1,
    threads: int = 1,
    errors: Errors = "raise",
) -> tuple[PerRow, Array, Array]:
    """kl and its derivatives by x and by y."""
    return _core.kl(beta, x, y, NEW, NEW, NEW, axis, threads, errors)
