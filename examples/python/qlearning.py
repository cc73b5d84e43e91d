"""Q-learning with a softmax policy on a bandit: simulation and fitting."""

from typing import Any, NamedTuple

import numpy as np
import softmax
from scipy import optimize, special
from softmax import Array

INITIAL_VALUE = 0.25
LARGEST_REWARD = 1e9  # beyond this, the best alpha can lie nearer to 1 than a double can


class Session(NamedTuple):
    """A participant's trials, in order."""

    offers: Array  # a row per trial: the arms on offer, counted from 0
    responses: Array  # the position in that row of the arm chosen, or NaN if the trial was missed
    rewards: Array  # of the chosen arm


class Fit(NamedTuple):
    alpha: float
    beta: float
    neg_log_likelihood: float


def learn(session: Session, alpha: Any) -> tuple[Array, Array]:
    """The values on offer in each trial, and their derivatives by alpha, which may be a grid."""
    arms = session.offers.max() + 1
    q, dq = [INITIAL_VALUE + 0 * alpha] * arms, [0 * alpha] * arms
    values, slopes = [], []
    for offer, response, reward in zip(*(column.tolist() for column in session), strict=True):
        values.append([q[arm] for arm in offer])
        slopes.append([dq[arm] for arm in offer])
        if response >= 0:
            arm = offer[int(response)]
            dq[arm] = (1 - alpha) * dq[arm] + reward - q[arm]
            q[arm] = (1 - alpha) * q[arm] + alpha * reward
    # The axes are the grid's, the trial and the option.
    return np.array(values).T.swapaxes(-1, -2), np.array(slopes).T.swapaxes(-1, -2)


def simulate(
    offers: Array, rewards: Array, alpha: float, beta: float, rng: np.random.Generator
) -> list[int]:
    """An agent's responses. offers and rewards have a row per trial: left, right."""
    q = np.full(offers.max() + 1, INITIAL_VALUE)
    responses = []
    for arms, payoffs in zip(offers, rewards, strict=True):
        side = int(softmax.choice(q[arms], beta, rng=rng))
        q[arms[side]] += alpha * (payoffs[side] - q[arms[side]])
        responses.append(side)
    return responses


def best_beta(values: Array, responses: Array, max_beta: float) -> Array:
    """The likelihood is concave in beta, so bisection on the sign of its slope finds the peak."""

    def slope(beta: Array) -> Any:
        return softmax.log_likelihood_grad(values, responses, beta[..., None]).d_beta.sum(-1)

    most = np.full(values.shape[:-2], max_beta)
    low, high = np.minimum(most, 1 / max(1, np.abs(values).max())) * 1e-9, most
    for _ in range(40):
        beta = np.sqrt(low) * np.sqrt(high)
        rises = slope(beta) >= 0
        low, high = np.where(rises, beta, low), np.where(rises, high, beta)
    return np.where(slope(0 * most) <= 0, 0, np.where(high == most, most, low))


def fit(session: Session, max_beta: float) -> Fit:
    """Maximum likelihood over alpha in [0, 1] and beta in [0, max_beta]. NaN if all is missed."""
    answered = ~np.isnan(session.responses)
    if not answered.any():
        return Fit(np.nan, np.nan, np.nan)
    session = Session(*(column[answered] for column in session))
    responses = session.responses.astype(np.int32)

    def profile(alpha: Any) -> tuple[Any, Any, Any]:
        """The best beta for each alpha, the log-likelihood there, and its derivative by alpha."""
        values, slopes = learn(session, alpha)
        beta = best_beta(values, responses, max_beta)
        log_p = softmax.log_likelihood_grad(values, responses, beta[..., None])
        return beta, log_p.value.sum(-1), (log_p.d_x * slopes).sum((-2, -1))

    def slope(logit: float) -> float:
        return float(profile(float(special.expit(logit)))[2])

    # There are several peaks, and the larger the rewards, the nearer to 0 and 1 some lie.
    scale = max(1, float(np.abs(session.rewards).max()) * max_beta)
    reach = min(36, np.log(1e3 * len(responses) * scale))
    logits = np.sinh(np.linspace(-1, 1, 161) * np.arcsinh(reach / 2)) * 2
    _, heights, slopes = profile(special.expit(logits))
    peaks = np.flatnonzero((slopes[:-1] > 0) & (slopes[1:] < 0))
    tallest = peaks[np.argsort(-np.maximum(heights[peaks], heights[peaks + 1]))[:4]]
    found = [
        optimize.brentq(slope, logits[i], logits[i + 1], xtol=1e-8)
        for i in tallest
        if slope(logits[i]) > 0 > slope(logits[i + 1])  # not just rounding
    ]
    alphas = np.array([0, 1, *special.expit([*found, logits[heights.argmax()]])])
    betas, heights, _ = profile(alphas)
    best = np.argmax(heights >= heights.max() - 1e-9)  # a bound, if it is as good
    return Fit(float(alphas[best]), float(betas[best]), float(0 - heights[best]))
