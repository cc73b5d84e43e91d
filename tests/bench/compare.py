"""Times the library beside every peer, interleaved, and writes a report with a chart."""

import argparse
import os
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import report
from cells import Cell, Data, grid
from native import Native, module

ROUNDS, SECONDS_PER_TURN = 15, 0.0005
ALL_CPUS = os.sched_getaffinity(0)


class Called:
    """A peer behind a Python call, whose fixed cost is not held against it."""

    def __init__(self, call, axis):
        self.call, self.axis, self.overhead = call, axis, 0.0

    def seconds(self, calls):
        start = time.perf_counter()
        for _ in range(calls):
            self.call()
        return (time.perf_counter() - start) / calls

    def results(self):
        return {name: np.array(v if self.axis else v.T) for name, v in self.call().items()}


@cache
def call_overhead(make, cell):
    call = make(Data(cell))
    return min(Called(call, 1).seconds(20) for _ in range(20))


@cache
def drawing_seconds(rows):
    """The peers are handed the library's uniforms, so they owe the time of NumPy's fastest."""
    rng, out = np.random.Generator(np.random.SFC64(1)), np.empty(65536)
    return (
        min(Called(lambda: rng.random(out=out), 1).seconds(1) for _ in range(20)) * rows / len(out)
    )


def contenders(cell, data, peers):
    in_place = cell.section == "in place"
    found = {report.LIBRARY: Native("library", data, in_place, cell.section == "two threads")}
    if cell.section == "two threads":
        return found | {"one thread": Native("library", data)}
    found["-O2 loop"] = Native("plain", data, in_place)
    found["fast-math loop"] = Native("fast_math", data, in_place)
    for name, (make, _) in peers.items():
        if call := make(data):
            found[name] = Called(call, data.axis)
            if cell.operation in ("choice", "sample"):
                found[name].overhead -= drawing_seconds(cell.rows)
            if cell.rows * cell.cols > 10000:
                found[name].overhead += call_overhead(
                    make, Cell("", cell.operation, cell.dtype, 1, 2)
                )
    return found


def agrees(ours, theirs, names, cell):
    """Loosely, as the peers' float sums drift on long rows."""
    tolerance = 2e-3 if cell.dtype == "float32" else 1e-9
    for name in names:
        got, wanted = theirs[name].reshape(ours[name].shape), ours[name]
        scale = 1 if name != "out" or "log_" in cell.operation else 1e-30
        if name == "index":
            close = np.abs(got - wanted) <= cell.cols * tolerance
        else:
            close = np.isclose(got, wanted, tolerance, tolerance * scale)
        # A draw or a clamp within rounding of its boundary may go either way.
        if close.mean() < (
            0.99 if name == "index" or cell.operation == "categorical_log_prob" else 1
        ):
            return False
    return True


def measure(cell, peers):
    """Nanoseconds per element for each contender."""
    data = Data(cell)
    field = contenders(cell, data, peers)
    ours = field[report.LIBRARY].results()
    names = list(peers["SciPy"][0](data)())
    for name, contender in field.items():
        if not agrees(ours, contender.results(), names, cell):
            sys.exit(f"{name} and the library disagree on {cell}")
    if cell.section != "in place":
        field[report.MEMCPY] = Native("copy", data)
    if cell.section in report.COSTS:
        field[report.ORDINARY] = Native("library", Data(replace(cell, section="row-major")))
    calls = {name: 1 + int(SECONDS_PER_TURN / c.seconds(2)) for name, c in field.items()}
    best = dict.fromkeys(field, np.inf)
    for _ in range(ROUNDS):
        for name, contender in field.items():
            best[name] = min(best[name], contender.seconds(calls[name]) - contender.overhead)
    return {name: 1e9 * seconds / (cell.rows * cell.cols) for name, seconds in best.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, help="draw fresh row lengths")
    parser.add_argument("--only", default="", help="cells whose 'section operation' has this text")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the report")
    options = parser.parse_args()
    cells = [c for c in grid(options.seed) if options.only in f"{c.section} {c.operation}"]
    if not cells:
        parser.error(f"no cell matches {options.only!r}")

    # Before the peers load, so that any threads of theirs share one core.
    os.sched_setaffinity(0, {max(ALL_CPUS)})
    from peers import PEERS

    times = {}
    for done, cell in enumerate(cells, 1):
        os.sched_setaffinity(0, ALL_CPUS if cell.section == "two threads" else {max(ALL_CPUS)})
        times[cell] = measure(cell, PEERS)
        print(f"{done}/{len(cells)}", report.describe(cell, times[cell]), flush=True)
    versions = {name: version for name, (_, version) in PEERS.items()}
    report.write(options.out, times, versions, module.softmax_backend().decode(), options.seed)


main()
