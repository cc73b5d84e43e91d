"""The grid of the comparison, and each cell's data."""

from dataclasses import dataclass

import numpy as np
from native import OPERATIONS, array_like, uniforms

ELEMENTS = 65536
VARIANTS = ("sliced", "in place", "masked", "wide spread", "past 700")


@dataclass(frozen=True)
class Cell:
    section: str
    operation: str
    dtype: str
    rows: int
    cols: int


def lengths(seed):
    """Two per octave from 2 to 131,072. A seed moves each within its half octave."""
    jitter = 0 if seed is None else np.random.default_rng(seed).uniform(-0.5, 0.5, 33)
    return [round(2 ** (1 + step / 2)) for step in np.clip(np.arange(33) + jitter, 0, 32)]


def grid(seed):
    every = lengths(seed)
    for dtype in "float32", "float64":

        def cells(section, operation, sizes, elements=ELEMENTS, dtype=dtype):
            return [Cell(section, operation, dtype, max(1, elements // n), n) for n in sizes]

        for operation in OPERATIONS:
            some = every if operation == "compute" else every[:16:2] + every[17::2] + every[1:8:6]
            yield from cells("row-major", operation, sorted(some))
            yield from cells(
                "column-major", operation, every[: 24 : 1 if operation == "compute" else 5]
            )
            yield from cells("one row", operation, (2, 3, 4, 8), elements=1)
        yield from cells("one longer row", "compute", every[5:20:2], elements=1)
        for variant in VARIANTS:
            yield from cells(variant, "compute", every[1:28:3])
        yield from cells("past the cache", "compute", every[2:23:10], elements=2**24)
        yield from cells("two threads", "compute", every[2:23:10], elements=2**20)


class Data:
    """Scores are 3 N(0, 1), and weights their exponentials."""

    def __init__(self, cell):
        rng = np.random.default_rng(1)
        scores = 3 * rng.standard_normal((cell.rows, cell.cols))
        if cell.operation in ("sample", "mode", "entropy"):
            scores = np.exp(scores)
        elif cell.section == "masked":
            scores[rng.permuted(np.indices(scores.shape)[1] % 2 == 1, axis=1)] = -np.inf
        elif cell.section == "wide spread":
            scores = 300 * (scores - scores.max(axis=1, keepdims=True))
        elif cell.section == "past 700":
            scores += 1000
        self.axis = 0 if cell.section == "column-major" else 1
        width = cell.cols + 3 * (cell.section == "sliced")
        layout = np.empty((cell.rows, width), cell.dtype, "FC"[self.axis])[:, : cell.cols]
        self.x, self.out = array_like(layout), array_like(layout)
        self.x[:] = scores
        self.matrix, out = (self.x, self.out) if self.axis else (self.x.T, self.out.T)
        self.packed_out = out if out.flags.c_contiguous else np.empty(out.shape, cell.dtype)
        self.operation = cell.operation
        self.xi = 0.1 if cell.operation in ("irreducible_noise", "log_likelihood") else 0.0
        self.actions = rng.integers(cell.cols, size=cell.rows, dtype=np.int32)
        self.uniforms = (
            uniforms(cell.rows) if cell.operation in ("choice", "sample") else np.zeros(cell.rows)
        )
