"""The operations once more, in plain NumPy and SciPy, on rows along the last axis."""

import numpy as np
from scipy import special


def noisy(x, beta=1, xi=0):
    beta, xi = np.asarray(beta)[..., None], np.asarray(xi)[..., None]
    offered = x > -np.inf
    scaled = np.where(offered, beta * np.where(offered, x, 0), -np.inf)
    return (1 - xi) * special.softmax(scaled, axis=-1) + xi * offered / offered.sum(-1)[..., None]


def clamped(x, low, high):
    c = special.softmax(x, axis=-1).clip(low, high)
    return c / c.sum(axis=-1, keepdims=True)


def log_of(p, action):
    return np.log((p * (np.asarray(action)[..., None] == np.arange(p.shape[-1]))).sum(-1))


def inverted(p, seed=5):
    """The draws of default_rng(seed), row by row."""
    u = np.random.default_rng(seed).random(p.shape[:-1])
    return (p.cumsum(axis=-1) <= (u * p.sum(axis=-1))[..., None]).sum(axis=-1)


def slope(f, h=1e-5):
    return (f(h) - f(-h)) / (2 * h)


def slopes(f, x):
    return np.stack([slope(lambda h, e=e: f(x + h * e)) for e in np.eye(x.shape[-1])], axis=-1)
