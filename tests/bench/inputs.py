"""Each cell's arguments, for every contender alike."""

from functools import cached_property, lru_cache

import numpy as np
from cells import CUTS, ON_LOGITS, ON_WEIGHTS, TYPES
from native import aligned

BOUNDS = (1e-4, 1.0)
NOISE = 0.1


def lay_out(values, family, dtype):
    rows, cols = values.shape
    if family == "every-second":
        array = aligned((rows, 2 * cols), dtype)[:, ::2]
    else:
        array = aligned((rows, cols), dtype, "F" if family == "column-major" else "C")
    if family == "reversed":
        array = array[:, ::-1]
    array[:] = values
    return (
        np.lib.stride_tricks.as_strided(array, strides=(0, array.itemsize))
        if family == "repeated"
        else array
    )


class Scores:
    """One draw from a family, in double."""

    def __init__(self, family, rows, cols, seed):
        rng = np.random.default_rng([seed, cols])
        shape = rows, cols
        x = {"vocabulary": 2.2, "flat": 0.1}.get(family, 3) * rng.standard_normal(shape)
        self.beta, self.action = np.ones(1), rng.integers(cols, size=rows)
        if family == "cold":
            self.beta[0] = 20
        elif family.startswith("offset"):
            x += float(family.removeprefix("offset"))
        elif family == "vocabulary":
            raised = min(2000, (cols + 3) // 4)
            x[:, :raised] = 25 - 2 * np.log(np.arange(1, raised + 1))
            x = rng.permuted(x, axis=1)
            self.beta[0] = 0.8 * (5 / 0.8) ** rng.random()
        elif family == "masked":
            order = rng.permuted(np.indices(shape)[1], axis=1)
            np.put_along_axis(x, order[:, : cols // 2], -np.inf, 1)
            self.action = order[:, -1]
        elif family == "per-row":
            signs = rng.permutation(np.resize([1, -1, 0, 1, 1, -1, 1, 1], rows))
            self.beta = signs * 0.2 * 100 ** rng.random(rows)
        self.x, self.advantages, self.rng = x, rng.standard_normal(rows), rng

    @cached_property
    def weights(self):
        terms = np.exp(self.beta * (self.x - self.x.max(1, keepdims=True)))
        return terms / terms.sum(1, keepdims=True)

    @cached_property
    def normals(self):
        return self.rng.standard_normal(self.x.shape)


draw_scores = lru_cache(2)(Scores)


class Inputs:
    """`policy` has a row of beta and xi for the batch, or one for each of its rows."""

    def __init__(self, cell, seed):
        scores = draw_scores(cell.family, cell.rows, cell.cols, seed)
        operation, dtype = cell.operation, TYPES[cell.dtype]
        self.cell, self.masked, self.bounds = cell, cell.family == "masked", BOUNDS
        x, beta = scores.x, scores.beta
        if operation in ON_WEIGHTS:
            x = scores.weights
        elif operation in ON_LOGITS:
            x, beta = beta * x, np.ones(1)
        elif cell.section == "cuts":
            beta = np.array([1 / 0.8])  # llama.cpp's default temperature
        self.xi = NOISE * (self.masked or operation in ("irreducible_noise", "log_likelihood"))
        self.policy = np.stack([beta, np.full_like(beta, self.xi)], axis=1)
        self.scaled = bool(np.any(beta != 1))
        self.cut = (*CUTS.get(cell.cut, (0, 1, 0)), cell.section == "cuts")
        self.x = self.y = lay_out(x, cell.family, dtype)
        if operation in ("backward", "kl"):
            self.y = lay_out(scores.normals + (x if operation == "kl" else 0), cell.family, dtype)
        self.action = scores.action.astype(np.int32)
        self.log_prob_weight = scores.advantages.astype(dtype)
        self.entropy_weight = np.full(cell.rows, 0.25, dtype)
