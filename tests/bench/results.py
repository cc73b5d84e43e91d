"""What each operation gives, and whether two contenders gave the same."""

import numpy as np
from inputs import aligned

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


def row_sums(matrix):
    return np.einsum("ij->i", matrix)


class Expected:
    """The library's results. The tolerance allows for peers that round beta x and sum naively."""

    def __init__(self, inputs, results):
        self.cell = inputs.cell
        self.tolerance = np.finfo(inputs.x.dtype).eps * (4000 + self.cell.cols / 2)
        self.used = True
        if "count" in results:
            self.used = np.arange(results["ids"].shape[1]) < results["count"]
        self.results = {name: self.comparable(name, values) for name, values in results.items()}
        self.limits = {name: self.limit(name, values) for name, values in self.results.items()}

    def comparable(self, name, values):
        if "log_probs" in self.cell.operation and self.cell.family == "masked":
            return np.exp(values)
        return values.copy("K") if self.used is True or name == "count" else np.where(self.used, values, 0)

    def limit(self, name, values):
        if values.dtype.kind == "f":
            return self.tolerance * (1 + row_sums(np.abs(values)))
        drawn = name == "index" and self.cell.operation != "mode"
        return drawn * int(self.cell.cols * self.tolerance)

    def fault(self, results):
        """None, or which result differs."""
        allowed = self.cell.rows // 100 if self.cell.operation in HAS_BOUNDARY else 0
        judged = True
        for name, wanted in self.results.items():
            errors = row_sums(np.abs(self.comparable(name, results[name]) - wanted))
            wrong = np.flatnonzero(~(errors <= self.limits[name]) & judged)
            if len(wrong) > allowed:
                return f"{name} in {len(wrong)} rows, by {errors[wrong[0]]:.3g} in row {wrong[0]}"
            if name == "index":
                judged = errors == 0  # the rest belongs to the option drawn
        return None
