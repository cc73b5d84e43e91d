"""The grid: which operation is timed on which input, at which shape."""

from dataclasses import dataclass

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
CUTS = {"chain": (40, 0.95, 0.05), "top-p": (0, 0.9, 0), "min-p": (0, 1, 0.05), "20": (20, 1, 0)}
USUAL_CUT = {"top": "20", "top_choice": "chain"}

SECTIONS = {
    "batch": "every operation on every family",
    "call": "one call for each row",
    "strides": "beside a copy and the packed call",
    "cuts": "one row of a language model",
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


def lengths(seed):
    """Two per octave from 2 to 131,072. A seed moves each within its half octave."""
    jitter = np.random.default_rng(seed).uniform(-0.5, 0.5, 33) if seed else 0
    return [round(2 ** (1 + step / 2)) for step in np.clip(np.arange(33) + jitter, 0, 32)]


def applies(operation, family):
    if family == "per-row":
        return operation not in ONE_POLICY
    return not (family.startswith("offset") and operation in ON_WEIGHTS)


def usual_lengths(section, operation, turn, seed, thinning):
    """An even sample of the lengths, which each family starts at another `turn`."""
    every = lengths(seed)
    if section == "batch" and operation == "compute":
        step = (thinning + 1) // 2
        return every[turn % step :: step]
    if section == "batch":
        short, longer = (thinning + 1) // 2 + 1, 2 * thinning
        return every[turn % short : 9 : short] + every[9 + 5 * turn % longer :: longer]
    return {
        "call": [2, 3, 4, 6, 8, *every[6:14:3], 256],
        "strides": [every[2], every[12], ELEMENTS],
        "large": every[2:23:10],
        "threads": every[2:23:10],
        "portable": every[turn % 3 : 24 : 5],
    }[section]


def section_cells(section, options, backends):
    families = {"batch": FAMILIES, "strides": STRIDES, "call": ("unit", "cold")}.get(
        section, ["unit"]
    )
    operations = ["compute"] if section in ("large", "threads") else OPERATIONS
    elements = {"large": 2**24, "threads": 2**20}.get(section, ELEMENTS)
    for family in families:
        turn = (*FAMILIES, *STRIDES).index(family) + options.seed
        for operation in options.operation or operations:
            usual = usual_lengths(section, operation, turn, options.seed, options.thinning)
            for rows, cols in options.shape or [(None, n) for n in dict.fromkeys(usual)]:
                least = {"column-major": 4, "per-row": 4, "repeated": 4}.get(family, 1)
                shape = rows or max(least, elements // cols), cols
                cut = USUAL_CUT.get(operation, "")
                if applies(operation, family):
                    for dtype in TYPES:
                        for backend in ["portable"] if section == "portable" else backends:
                            yield Cell(section, family, dtype, *shape, operation, cut, backend)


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
