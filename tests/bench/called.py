"""Makes a contender of a peer that is called from Python."""

import time
from dataclasses import replace
from functools import cache

import numpy as np
from formulas import Formulas
from inputs import Inputs
from native import aligned, uniforms
from results import RESULTS, draw_in_index_order


class Arrays:
    """Column-major data reaches a peer as its transpose, with the options along axis 0."""

    def __init__(self, inputs, results):
        self.inputs, self.operation = inputs, inputs.cell.operation
        self.axis = int(inputs.cell.family != "column-major")
        dtype, rows = inputs.x.dtype, inputs.cell.rows
        per_row = (
            inputs.policy[:, 0].astype(dtype),
            inputs.action.astype(np.int64),
            uniforms(rows).astype(dtype),
            inputs.log_prob_weight,
            inputs.entropy_weight,
        )
        matrices = inputs.x, inputs.y, *(values[:, None] for values in per_row)
        self.arguments = [self.turn(matrix) for matrix in matrices]
        self.x, _, self.beta = self.arguments[:3]
        whole = "out" in results and self.operation != "top"
        self.out = self.turn(results["out"]) if whole else aligned(self.x.shape, dtype)

    def turn(self, matrix):
        return matrix if self.axis else matrix.T

    def formula(self, functions, *arguments):
        return getattr(Formulas(functions, self.inputs, arguments), self.operation)()


def best_seconds(call, turn):
    best, now = np.inf, time.perf_counter()
    end = now + turn
    while now <= end:
        before = now
        call()
        now = time.perf_counter()
        best = min(best, now - before)
    return best


@cache
def seconds_per_uniform():
    """The peers are handed the library's uniforms, so they owe the time of NumPy's fastest."""
    rng, out = np.random.Generator(np.random.SFC64(1)), np.empty(65536)
    return best_seconds(lambda: rng.random(out=out), 0.005) / len(out)


@cache
def fixed_cost(make, cell):
    call = make(Arrays(Inputs(cell, 0), {}))
    call()
    return best_seconds(call, 0.002)


class Called:
    """A peer behind a Python call, whose fixed cost is not held against it."""

    def __init__(self, make, arrays, call):
        self.call, self.arrays, cell = call, arrays, arrays.inputs.cell
        family = "masked" if arrays.inputs.masked else "cold" if arrays.inputs.scaled else "unit"
        self.fixed = fixed_cost(
            make, replace(cell, section="", family=family, dtype="float", rows=1, cols=2)
        )
        draws = "index" in RESULTS[cell.operation] and cell.operation != "mode"
        self.drawing = draws * cell.rows * seconds_per_uniform()

    def seconds(self, turn):
        seconds = best_seconds(self.call, turn)
        if seconds < 1e-3:  # now and then, one call of JAX takes four times as long as the next
            seconds = min(seconds, best_seconds(self.call, 1.5 * seconds))
        return max(seconds - self.fixed, seconds / 4) + self.drawing

    def results(self):
        self.arrays.out.fill(np.nan)
        found = {name: self.arrays.turn(np.asarray(v)) for name, v in self.call().items()}
        if "weights" in found:
            return {"index": draw_in_index_order(found["ids"], found["weights"])}
        return found


def called(make, inputs, results):
    if inputs.cell.section not in ("batch", "columns", "large"):
        return None
    arrays = Arrays(inputs, results)
    call = make(arrays)
    return call and Called(make, arrays, call)
