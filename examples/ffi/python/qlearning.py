"""Q-learning on a bandit that offers two of its arms each trial: simulation and fitting."""

from typing import Any, NamedTuple

import numpy as np
import softmax
from scipy.optimize import minimize
from softmax import Array

INITIAL_VALUE = 0.25
MISSED = -1


class Trial(NamedTuple):
    left: int  # the arms on offer, counted from 0
    right: int
    response: int  # 0 for left, 1 for right, or MISSED
    reward: float  # of the chosen arm


class Fit(NamedTuple):
    alpha: float
    beta: float
    neg_log_likelihood: float


def learn(trials: list[Trial], alpha: float) -> tuple[Array, Array]:
    """The values of the two arms on offer in each trial, and their derivatives by alpha."""
    arms = 1 + max(max(trial[:2]) for trial in trials)
    q, dq = [INITIAL_VALUE] * arms, [0.0] * arms
    history: list[float] = []
    for left, right, response, reward in trials:
        history += q[left], q[right], dq[left], dq[right]
        if response != MISSED:
            arm = right if response else left
            error = reward - q[arm]
            q[arm] += alpha * error
            dq[arm] += error - alpha * dq[arm]
    table = np.array(history).reshape(-1, 4)
    return table[:, :2], table[:, 2:]


def simulate(
    offers: Array, rewards: Array, alpha: float, beta: float, rng: np.random.Generator
) -> list[int]:
    """An agent's responses. offers and rewards have a row per trial: left, right."""
    q = np.full(offers.max() + 1, INITIAL_VALUE)
    responses = []
    for arms, payoffs in zip(offers, rewards):
        side = int(softmax.choice(q[arms], beta, rng=rng))
        q[arms[side]] += alpha * (payoffs[side] - q[arms[side]])
        responses.append(side)
    return responses


def starting_points(trials: list[Trial], responses: Array, max_beta: float) -> Array:
    """The peaks of the likelihood over a grid of alpha, each with its best beta."""
    alphas = np.concatenate([np.geomspace(0.001, 0.1, 7)[:-1], np.linspace(0.1, 1, 13)])
    betas = max_beta * np.geomspace(1e-4, 1, 40)
    values = np.array([learn(trials, alpha)[0] for alpha in alphas.tolist()])
    grid = np.array([softmax.log_likelihood(values, responses, b).sum(axis=1) for b in betas])
    best = np.pad(grid.max(axis=0), 1, constant_values=-np.inf)
    peaks = (best[1:-1] >= best[:-2]) & (best[1:-1] > best[2:])
    return np.column_stack([alphas, betas[grid.argmax(axis=0)]])[peaks]


def fit(trials: list[Trial], max_beta: float) -> Fit:
    """Maximum likelihood over alpha in [0, 1] and beta in [0, max_beta]. NaN if all is missed."""
    responses = np.array([trial.response for trial in trials], np.int32)
    if (responses == MISSED).all():
        return Fit(np.nan, np.nan, np.nan)

    def cost(point: Array) -> tuple[float, Array]:
        alpha, beta = point.tolist()
        values, slopes = learn(trials, alpha)
        log_p = softmax.log_likelihood_grad(values, responses, beta)
        return -log_p.value.sum(), -np.array([(log_p.d_x * slopes).sum(), log_p.d_beta.sum()])

    # Stopping on slow progress would end early on the ridge along which alpha and beta trade off.
    stop: Any = {"ftol": 0, "gtol": 1e-7}
    runs = [
        minimize(cost, start, jac=True, bounds=[(0, 1), (0, max_beta)], options=stop)
        for start in starting_points(trials, responses, max_beta)
    ]
    best = min(runs, key=lambda run: run.fun)
    return Fit(float(best.x[0]), float(best.x[1]), float(best.fun))
