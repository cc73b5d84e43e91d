"""Checks and times one cell's contenders."""

import copy
from dataclasses import replace

import numpy as np
from inputs import Inputs, lay_out
from native import from_table
from report import LIBRARY, OTHER_BUILD
from results import Expected, allocate

TURN_SECONDS = 150e-6
OUT_OF_THE_RACE = 1.5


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


def rivals(inputs, results, library, peers):
    cell = inputs.cell
    if cell.section == "strides":
        return {"copy and packed call": copy_and_packed_call(library, inputs, results)}
    if cell.section == "threads":
        return {"one thread": library.contender(inputs, results)}
    found = {}
    if cell.section != "cuts" or cell.cut == "chain":
        found["-O2 loop"] = from_table("plain", inputs, results)
    if found and cell.section != "portable":
        table = "fast_math_avx2" if cell.backend == "avx2" else "fast_math"
        found["fast-math loop"] = from_table(table, inputs, results, flush=True)
    for name, make in peers.items():
        if contender := make(inputs, results):
            found[name] = contender
    return found


def measure(cell, options, peers):
    """Each contender's nanoseconds per element, or per call, and the faults of those that differ."""
    inputs = Inputs(cell, options.seed)
    results, library = allocate(inputs), options.library
    field = {LIBRARY: library.contender(inputs, results, cell.section == "threads")}
    racing = rivals(inputs, results, library, peers)
    field |= racing
    if options.against and options.against.entry(cell):
        field[OTHER_BUILD] = options.against.contender(inputs, results, cell.section == "threads")

    expected, faults = Expected(inputs, field[LIBRARY].results()), {}
    for name in list(field)[1:]:
        if fault := expected.fault(field[name].results()):
            faults[name] = fault
    if cell.section == "cuts":
        yardstick = Inputs(replace(cell, operation="logsumexp"), options.seed)
        field["our logsumexp"] = library.contender(yardstick, allocate(yardstick))

    best = dict.fromkeys(field, np.inf)
    for done in range(options.rounds):
        fastest = min((best[name] for name in racing), default=0)
        for name, contender in field.items():
            if done < 2 or name not in racing or best[name] < OUT_OF_THE_RACE * fastest:
                best[name] = min(best[name], contender.seconds(TURN_SECONDS))
    count = cell.rows * (1 if cell.section in ("call", "cuts") else cell.cols)
    return {name: 1e9 * seconds / count for name, seconds in best.items()}, faults
