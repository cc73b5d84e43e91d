"""What each operation gives, and whether two contenders gave the same."""

import numpy as np
from native import aligned, uniforms

RESULTS = {
    "compute": ["out"],
    "irreducible_noise": ["out"],
    "choice": ["index"],
    "categorical": ["out"],
    "sample": ["index"],
    "mode": ["index"],
    "entropy": ["entropy"],
    "logsumexp": ["value"],
    "log_probs": ["out"],
    "log_likelihood": ["value", "d_beta", "d_xi", "out"],
    "categorical_log_prob": ["value", "out"],
    "top": ["count", "ids", "out"],
    "top_choice": ["index"],
    "act": ["index", "value", "entropy"],
    "evaluate": ["value", "entropy", "out"],
    "backward": ["out"],
    "kl": ["value", "out", "d_y"],
}
# A draw, cut or clamp within rounding of its boundary may go either way.
HAS_BOUNDARY = ("choice", "sample", "top_choice", "act", "categorical_log_prob")


def allocate(inputs):
    """Matrices with a row for each row of the input."""
    cell, x = inputs.cell, inputs.x
    listed = cell.operation == "top"
    width = min(inputs.cut[0] or cell.cols, cell.cols) if listed else cell.cols
    return {
        name: aligned(
            (cell.rows, width if name in ("out", "d_y", "ids") else 1),
            np.int32 if name in ("index", "count", "ids") else x.dtype,
            "F" if cell.family == "column-major" and not listed else "C",
        )
        for name in RESULTS[cell.operation]
    }


def draw_in_index_order(ids, weights):
    """The library's draw, from the survivors of a peer that keeps them in another order."""
    order = np.argsort(ids, 1)
    running = np.take_along_axis(weights, order, 1).cumsum(1, np.float64)
    place = (running <= uniforms(len(ids))[:, None] * running[:, -1:]).sum(1, keepdims=True)
    return np.take_along_axis(ids, np.take_along_axis(order, place, 1), 1)


def row_sums(matrix):
    return np.einsum("ij->i", matrix)


class Expected:
    """The library's results. The tolerance allows for peers that round beta x and sum naively."""

    def __init__(self, inputs, results):
        self.cell, self.x = inputs.cell, inputs.x
        self.tolerance = np.finfo(inputs.x.dtype).eps * (4000 + self.cell.cols / 2)
        if "count" in results:
            self.used = np.arange(results["ids"].shape[1]) < results["count"]
        self.results = {name: self.comparable(name, values) for name, values in results.items()}
        self.limits = {name: self.limit(name, values) for name, values in self.results.items()}

    def comparable(self, name, values):
        if self.cell.operation == "log_probs" and self.cell.family == "masked":
            return np.exp(values)
        if name == "ids":  # by their scores, as not every peer puts ties in index order
            values = np.take_along_axis(self.x, values.clip(0, self.cell.cols - 1), 1)
        if self.cell.operation == "top" and name != "count":
            return np.where(self.used, values, 0)
        return values.copy("K")

    def limit(self, name, values):
        if name not in ("index", "count", "ids"):
            return self.tolerance * (1 + row_sums(np.abs(values)))
        drawn = name == "index" and self.cell.operation != "mode"
        return drawn * int(self.cell.cols * self.tolerance)

    def fault(self, results):
        """None, or which result differs."""
        allowed = (self.cell.rows + 90) // 100 if self.cell.operation in HAS_BOUNDARY else 0
        judged = True
        for name, wanted in self.results.items():
            errors = row_sums(np.abs(self.comparable(name, results[name]) - wanted))
            wrong = np.flatnonzero(~(errors <= self.limits[name]) & judged)
            if len(wrong) > allowed:
                return f"{name} in {len(wrong)} rows, by {errors[wrong[0]]:.3g} in row {wrong[0]}"
            if name == "index":
                judged = errors == 0  # the rest belongs to the option drawn
        return None
