"""The grid: which operation is timed on which input, at which shape."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from native import OPERATIONS

ELEMENTS = 65536
VOCABULARY = 152000
TYPES = {"float": np.float32, "double": np.float64}
FAMILIES = (
    *("unit", "cold", "offset-100", "offset+1000"),
    *("vocabulary", "masked", "per-row", "column-major"),
)
STRIDES = ("reversed", "every-second", "repeated")

ON_WEIGHTS = ("sample", "mode", "entropy", "backward")
ON_LOGITS = ("categorical", "categorical_log_prob")
ONE_POLICY = (*ON_WEIGHTS, *ON_LOGITS, "logsumexp", "kl")

# top_k, top_p and min_p.
CUTS = {
    "chain": (40, 0.95, 0.05),
    "top-p": (0, 0.9, 0),
    "min-p": (0, 1, 0.05),
    "20": (20, 1, 0),
    "usual": (40, 0.94, 0.05),  # at beta = 0, 0.95 is exactly on the boundary of 38 options
}
USUAL_CUT = {"top": "20", "top_choice": "usual"}

SECTIONS = {
    "batch": "every operation on every family",
    "call": "one call for each row",
    "strides": "beside a copy and the packed call",
    "cuts": "one row of a language model",
    "columns": "column-major, with columns a power of two apart",
    "large": "larger than the cache",
    "threads": "two threads beside one",
    "portable": "the portable back end beside the -O2 loop",
}


@dataclass(frozen=True)
class Cell:
    section: str
    family: str
    dtype: str
    rows: int
    cols: int
    operation: str
    cut: str
    backend: str

    @property
    def by_row(self):
        return self.section in ("call", "cuts")


def lengths(seed):
    """Two per octave from 2 to 131,072. A seed moves each within its half octave."""
    jitter = np.random.default_rng(seed).uniform(-0.5, 0.5, 33) if seed else 0
    return [round(2 ** (1 + step / 2)) for step in np.clip(np.arange(33) + jitter, 0, 32)]


def applies(operation, family):
    if family == "per-row":
        return operation not in ONE_POLICY
    return not (family.startswith("offset") and operation in ON_WEIGHTS)


def usual_lengths(section, operation, options):
    every = lengths(options.seed)
    phase = (0.618 * (OPERATIONS.index(operation) + options.seed)) % 1

    def sample(band):
        """Evenly spaced, from another start for each operation."""
        count = min(options.per_band, len(band))
        return [band[int((i + phase) * len(band) / count)] for i in range(count)]

    return {
        "batch": every if operation == "compute" else sample(every[:9]) + sample(every[9:]),
        "call": [2, 3, 4, 6, 8, *every[6:14:3], 256],
        "strides": [every[2], every[12], ELEMENTS],
        "columns": [64, 256, 1024],
        "large": every[2:23:10],
        "threads": every[2:23:10],
        "portable": sample(every[:9]) + sample(every[9:]),
    }[section]


def section_cells(section, options, backends):
    families = {
        "batch": FAMILIES,
        "strides": STRIDES,
        "call": ["unit", "cold"],
        "columns": ["column-major"],
    }.get(section)
    operations = ["compute"] if section in ("columns", "large", "threads") else OPERATIONS
    elements = {"large": 2**24, "threads": 2**20}.get(section, ELEMENTS)
    backends = ["portable"] if section == "portable" else backends
    for family, operation in product(families or ["unit"], options.operation or operations):
        if not applies(operation, family):
            continue
        least_rows = 4 if family in ("column-major", "per-row", "repeated") else 1
        shapes = options.shape or [(None, n) for n in usual_lengths(section, operation, options)]
        cut = USUAL_CUT.get(operation, "")
        for (rows, cols), dtype, backend in product(dict.fromkeys(shapes), TYPES, backends):
            rows = rows or max(least_rows, elements // cols)
            yield Cell(section, family, dtype, rows, cols, operation, cut, backend)


def cut_cells(options, backends):
    jobs = [("top_choice", "vocabulary", cut) for cut in ("chain", "top-p", "min-p")]
    jobs += [("top_choice", "flat", cut) for cut in ("top-p", "min-p")]
    for operation, family, cut in [*jobs, ("top", "vocabulary", "20")]:
        for rows, cols in options.shape or [(None, VOCABULARY)]:
            if operation in (options.operation or OPERATIONS):
                for backend in backends:
                    yield Cell("cuts", family, "float", rows or 1, cols, operation, cut, backend)


def grid(options, backends):
    """The chosen cells, with those that share their scores side by side."""
    cells = []
    for section in options.section:
        found = (
            cut_cells(options, backends)
            if section == "cuts"
            else section_cells(section, options, backends)
        )
        cells += sorted(found, key=lambda c: (c.family, c.cols, c.rows, c.dtype))
    return [
        cell
        for cell in cells
        if cell.dtype in options.precision and cell.family.startswith(tuple(options.family or [""]))
    ]
