"""Prints src/math/coefficients.h: minimax polynomials for exp and log. Needs mpmath.

With a path as its argument, checks that the file there is what it would print.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import mpmath as mp

mp.mp.prec = 300
Function = Callable[[mp.mpf], mp.mpf]
GRID = 120
ROUNDS = 20


def minimax(design: list[list[mp.mpf]], wanted: list[mp.mpf]) -> list[mp.mpf]:
    """Minimises max |design c - wanted| by Lawson's reweighted least squares."""
    columns = list(zip(*design, strict=True))
    emphasis = [mp.mpf(1)] * len(wanted)
    for _ in range(ROUNDS):
        weighted = [[e * v for e, v in zip(emphasis, column, strict=True)] for column in columns]
        normal = mp.matrix([[mp.fdot(row, column) for column in columns] for row in weighted])
        fit = list(mp.lu_solve(normal, mp.matrix([mp.fdot(row, wanted) for row in weighted])))
        errors = [abs(mp.fdot(row, fit) - y) for row, y in zip(design, wanted, strict=True)]
        worst = max(errors)
        emphasis = [e * error / worst for e, error in zip(emphasis, errors, strict=True)]
    return fit


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


def array(name: str, values: list[mp.mpf], bits: int) -> str:
    lines = [f"static const real {name}[] = {{"]
    for index, value in enumerate(values):
        digits, exponent = float(value).hex().split("p")
        literal = f"{digits[:-7]}p{exponent}F" if bits == 24 else f"{digits}p{exponent}"
        lines.append(f"    /* {index} */ {literal},")
    return "\n".join([*lines, "};"])


def declare(
    name: str, target: Function, weight: Function, span: tuple[float, float], terms: int, bits: int
) -> str:
    """Rounds one coefficient at a time, refitting the later ones to absorb its error."""
    low, high = span
    grid = [
        low + (high - low) * (1 - mp.cospi(mp.mpf(2 * i + 1) / (2 * GRID))) / 2 for i in range(GRID)
    ]
    fixed: list[mp.mpf] = []
    for done in range(terms):
        first = minimax(
            [[weight(x) * x**power for power in range(done, terms)] for x in grid],
            [weight(x) * (target(x) - mp.polyval([0, *fixed[::-1]], x)) for x in grid],
        )[0]
        fixed.append(rounded(first, bits))
    worst = max(abs(weight(x) * (mp.polyval(fixed[::-1], x) - target(x))) for x in grid)
    return f"/* Relative error {mp.nstr(worst, 2)}. */\n{array(name, fixed, bits)}"


def precision(bits: int, exp_terms: int, log_terms: int) -> str:
    def atanh_ratio(z: mp.mpf) -> mp.mpf:
        return mp.atanh(mp.sqrt(z)) / mp.sqrt(z)

    exp2 = declare(
        "EXP2_SERIES",
        lambda r: (2**r - 1) / r,
        lambda r: abs(r) / 2**r,
        (-0.063, 0.063),
        exp_terms,
        bits,
    )
    log = declare(
        "LOG_SERIES",
        lambda z: 2 * (atanh_ratio(z) - 1) / z,
        lambda z: z / (2 * atanh_ratio(z)),
        (0, 0.0403),
        log_terms,
        bits,
    )
    # Taking i / 8 from the fraction field borrows from the exponent's, which halves the number.
    steps = [rounded(2 ** (mp.mpf(i) / 8), bits) - mp.mpf(i) / 8 for i in range(8)]
    eighths = array("EXP2_EIGHTHS", [v if v >= 1 else (1 + v) / 2 for v in steps], bits)
    return f"{eighths}\n{exp2}\n{log}"


HEADER = f"""\
/* Written by tests/accuracy/fit_polynomials.py. EXP2_EIGHTHS[i] has the bits of 2^(i / 8), less i
 * in the top three of the fraction. The series are minimax polynomials, lowest power first:
 *   2^r = 1 + r EXP2_SERIES(r) for |r| <= 0.063
 *   log((1 + s) / (1 - s)) = 2 s + s^3 LOG_SERIES(s^2) for s^2 <= 0.0403 */
#ifndef SOFTMAX_MATH_COEFFICIENTS_H
#define SOFTMAX_MATH_COEFFICIENTS_H

#include "../simd/vector.h"

#if REAL_BITS == 32
{precision(24, 3, 3)}
#else
{precision(53, 7, 7)}
#endif

#endif
"""

if len(sys.argv) == 1:
    print(HEADER, end="")
elif Path(sys.argv[1]).read_text(encoding="utf-8") != HEADER:
    sys.exit(f"{sys.argv[1]} is not what this script prints")
