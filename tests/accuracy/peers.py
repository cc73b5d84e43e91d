"""Prints a Markdown table of the worst ULP of libsoftmax, SciPy and PyTorch on the same inputs.

Needs NumPy, SciPy, PyTorch and mpmath, and the path of the shared library in SOFTMAX_LIBRARY.
The peers take no beta, so they are given beta * x in the precision of x, as their users do.
"""

import argparse
import ctypes
import itertools
import os
from collections.abc import Iterator

import mpmath as mp
import numpy as np
import scipy
import scipy.special
import torch

mp.mp.prec = 400  # enough for log(1 + e^-200) without special care
UNDERFLOW_FACTOR = 1024  # values under this many smallest normals have no relative accuracy
BETAS = (1.0, 3.7)
PEERS = {
    "compute": (scipy.special.softmax, torch.softmax),
    "log_probs": (scipy.special.log_softmax, torch.log_softmax),
}


def inputs(seed: int, rows: int) -> Iterator[tuple[str, list[np.ndarray]]]:
    rng = np.random.default_rng(seed)
    yield "4 options, N(0, 1)", list(rng.normal(0, 1, (rows, 4)))
    yield "4 options, N(0, 5²)", list(rng.normal(0, 5, (rows, 4)))
    yield "4 options, N(100, 1)", list(rng.normal(100, 1, (rows, 4)))
    yield "1,000 options, N(0, 3²)", list(rng.normal(0, 3, (1 + rows // 250, 1000)))
    yield "0, then 999,999 of -17", [np.concatenate([[0], np.full(999_999, -17.0)])]


def ours(library: ctypes.CDLL, operation: str, beta: float, x: np.ndarray) -> np.ndarray:
    function = library[f"softmax_{operation}{'_f32' if x.dtype == np.float32 else ''}"]
    policy = (ctypes.c_double * 2)(beta, 0)
    out = np.empty_like(x)
    if status := function(policy, x.ctypes, ctypes.c_size_t(x.size), out.ctypes):
        raise ValueError(f"{operation} returned status {status}")
    return out


def exact(operation: str, beta: float, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest doubles and what they leave over. Equal scores are worked out once."""
    values, where, counts = np.unique(x, return_inverse=True, return_counts=True)
    exponents = [mp.mpf(beta) * float(value) for value in values]
    log_total = mp.log(mp.fdot(counts.tolist(), map(mp.exp, exponents)))
    results = [
        z - log_total if operation == "log_probs" else mp.exp(z - log_total) for z in exponents
    ]
    parts = np.array([(float(result), float(result - float(result))) for result in results])
    return parts[where, 0], parts[where, 1]


def errors(library: ctypes.CDLL, operation: str, beta: float, x: np.ndarray) -> list[float]:
    """The worst ULP of one row for the library and each peer."""
    in_scipy, in_torch = PEERS[operation]
    scaled = x.dtype.type(beta) * x
    answers = [
        ours(library, operation, beta, x),
        in_scipy(scaled),
        in_torch(torch.from_numpy(scaled), 0).numpy(),
    ]
    high, low = exact(operation, beta, x)
    info = np.finfo(x.dtype)
    counted = np.abs(high) >= UNDERFLOW_FACTOR * info.smallest_normal
    ulp = np.ldexp(float(info.eps), np.frexp(high)[1] - 1)
    return [np.max(np.abs(a - high - low)[counted] / ulp[counted], initial=0) for a in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000, help="short rows of each sort")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if "SOFTMAX_LIBRARY" not in os.environ:
        parser.error("set SOFTMAX_LIBRARY to the path of the shared library")
    library = ctypes.CDLL(os.environ["SOFTMAX_LIBRARY"])
    library.softmax_backend.restype = ctypes.c_char_p

    print(
        f"| Operation | Type | β | Scores | libsoftmax ({library.softmax_backend().decode()})"
        f" | SciPy {scipy.__version__} | PyTorch {torch.__version__} |"
    )
    print("|---|---|--:|---|--:|--:|--:|")
    for operation, dtype, beta, (name, rows) in itertools.product(
        PEERS, ("float64", "float32"), BETAS, inputs(arguments.seed, arguments.rows)
    ):
        worst = np.max([errors(library, operation, beta, x.astype(dtype)) for x in rows], axis=0)
        cells = " | ".join(f"{ulp:.1f}" if ulp < 1e4 else f"{ulp:.1e}" for ulp in worst)
        print(f"| {operation} | {dtype} | {beta:g} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
