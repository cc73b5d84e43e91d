"""Checks and times one cell's contenders."""

import copy
from dataclasses import replace

import numpy as np
from inputs import Inputs, lay_out
from native import from_table
from report import LIBRARY, OTHER_BUILD, YARDSTICK
from results import Expected, allocate

TURN_SECONDS = 150e-6


class InSequence:
    """Steps whose times add up, of which the last gives the results."""

    def __init__(self, *steps):
        self.steps, self.results = steps, steps[-1].results

    def seconds(self, turn):
        return sum(step.seconds(turn) for step in self.steps)


def copy_and_packed_call(library, inputs, results):
    packed, copies = copy.copy(inputs), []
    for name in ["x"] if inputs.y is inputs.x else ["x", "y"]:
        source = copy.copy(inputs)
        source.x = getattr(inputs, name)
        setattr(packed, name, lay_out(source.x, "unit", source.x.dtype))
        copies.append(from_table("fast_math", source, {"out": getattr(packed, name)}, "copy"))
    return InSequence(*copies, library.contender(packed, results))


def rivals(inputs, results, library):
    """Those in C."""
    cell = inputs.cell
    if cell.section == "strides":
        return {"copy and packed call": copy_and_packed_call(library, inputs, results)}
    if cell.section == "threads":
        return {"one thread": library.contender(inputs, results)}
    if cell.section == "cuts" and cell.operation == "top_choice":
        return {}
    found = {"-O2 loop": from_table("plain", inputs, results)}
    if cell.section not in ("portable", "call"):
        table = "fast_math_avx2" if cell.backend == "avx2" else "fast_math"
        found["fast-math loop"] = from_table(table, inputs, results, flush=True)
    return found


def race(field, racing, rounds):
    """The best seconds of each. A rival that is far behind another stops taking turns."""
    best = dict.fromkeys(field, np.inf)
    for done in range(rounds):
        cutoff = 2 * min((best[name] for name in racing), default=0)
        for name, contender in field.items():
            if done < 2 or name not in racing or best[name] <= cutoff:
                best[name] = min(best[name], contender.seconds(TURN_SECONDS))
    return best


def measure(cell, options, peers, referees):
    """Nanoseconds per element, or per call, and what is wrong with any contender's results.

    Peers and referees are functions of the inputs that give a contender or results, or None.
    """
    inputs = Inputs(cell, options.seed)
    results, library, threads = allocate(inputs), options.library, cell.section == "threads"
    ours = library.contender(inputs, results, threads)
    expected, faults = Expected(inputs, ours.results()), {}
    if ours.problem.status:
        raise RuntimeError(f"the library returned status {ours.problem.status}")
    racing, others = rivals(inputs, results, library), {}
    if options.against and options.against.entry(cell):
        others[OTHER_BUILD] = options.against.contender(inputs, results, threads)
    if cell.section == "cuts":
        yardstick = Inputs(replace(cell, operation="logsumexp"), options.seed)
        others[YARDSTICK] = library.contender(yardstick, allocate(yardstick))

    def check(name, get_results):
        try:
            faults[name] = expected.fault(get_results())
        except ValueError as error:
            faults[name] = str(error)

    for name, make in peers.items():
        if contender := make(inputs, results):
            racing[name] = contender
    for name, contender in (racing | others).items():
        if name != YARDSTICK:
            check(name, contender.results)
    for name, referee in referees.items():
        if found := referee(inputs):
            faults[name] = expected.fault(found)

    best = race({LIBRARY: ours} | racing | others, racing, options.rounds)
    count = cell.rows * (1 if cell.by_row else cell.cols)
    return {name: 1e9 * seconds / count for name, seconds in best.items()}, faults
