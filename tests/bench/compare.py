"""Times the library beside its rivals. Lists are separated by commas."""

import argparse
import json
import os
import sys
from pathlib import Path

import numpy as np
import report
from cells import FAMILIES, SECTIONS, STRIDES, TYPES, grid
from measure import measure
from native import OPERATIONS, Build

BACKENDS = ("avx512", "avx2", "neon", "portable")


def shapes(text):
    parts = [shape.rpartition("x") for shape in text.split(",")]
    found = [(int(rows) if rows else None, int(cols)) for rows, _, cols in parts]
    if any(size is not None and size < 1 for shape in found for size in shape):
        raise ValueError(text)
    return found


def parse_options():
    parser = argparse.ArgumentParser("tests/bench/run", description=__doc__)

    def add_list(flags, choices, default=None):
        def parse(text):
            if unknown := set(text.split(",")) - set(choices):
                raise argparse.ArgumentTypeError(f"{', '.join(unknown)}: not among {choices}")
            return text.split(",")

        parser.add_argument(*flags.split(), type=parse, default=default, help=", ".join(choices))

    add_list("-s --section", list(SECTIONS))
    add_list("-o --operation", OPERATIONS)
    add_list("-f --family", [*FAMILIES, "offset", *STRIDES, "flat"])
    add_list("-p --precision", list(TYPES), list(TYPES))
    add_list("-b --backend", BACKENDS)
    parser.add_argument("-n", "--shape", type=shapes, help="each OPTIONS or ROWSxOPTIONS")
    parser.add_argument("-v", "--cells", action="store_true", help="print every cell")
    parser.add_argument("--seed", type=int, default=0, help="fresh lengths and scores, unless 0")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--per-band", type=int, default=4, help="lengths up to 32, and above")
    parser.add_argument("--library", type=Build, required=True, help="the build to time")
    parser.add_argument("--against", type=Build, help="another build")
    parser.add_argument("--peers", action="store_true", help="needs the Python of tests/bench/run")
    parser.add_argument("--log", type=Path, help="add a JSON line per cell")
    options = parser.parse_args()
    options.section = options.section or (
        ["batch"] if options.family or options.shape else ["batch", "call", "strides", "cuts"]
    )
    return options


def load_peers(options):
    # Before they load, so that any threads of theirs share one core.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    from autograd import autograd_results
    from llama import llama_peer
    from peers import PEERS, description

    np.seterr(divide="ignore", invalid="ignore")  # masks
    peers = PEERS | {"llama.cpp": lambda inputs, _: llama_peer(inputs, options.library)}
    return peers, {"PyTorch's autograd": autograd_results}, description()


def main():
    options = parse_options()
    available = [name for name in BACKENDS if options.library.select(name)]
    if missing := set(options.backend or []) - set(available):
        sys.exit(f"This build or CPU has no back end {', '.join(missing)}")
    cells = grid(options, options.backend or available[:-1] or available)
    if absent := {cell.operation for cell in cells if not options.library.entry(cell)}:
        print("Skipped, as this build lacks them:", *sorted(absent))
    peers, referees, setting = load_peers(options) if options.peers else ({}, {}, {})
    timings, wrong = {}, []
    for cell in cells:
        if cell.operation in absent:
            continue
        try:
            times, faults = measure(cell, options, peers, referees)
            timings[cell] = times
        except Exception as error:  # one peer's failure must not cost the other cells
            times, faults = {}, {"The benchmark": repr(error)}
        wrong += report.complaints(vars(cell).values(), faults)
        if options.log:
            record = {"cell": vars(cell), "times": times, "faults": faults, "seed": options.seed}
            with options.log.open("a") as log:
                print(json.dumps(record | setting), file=log)
        if options.cells and times:
            print(report.describe(cell, times), flush=True)
    if timings:
        print(*report.digest(timings), sep="\n")
    elif not wrong:
        sys.exit("No cell matches")
    sys.exit("\n".join(wrong) or 0)


main()
