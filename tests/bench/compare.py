"""Times the library beside its rivals. Lists are separated by commas."""

import argparse
import sys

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
    parser.add_argument("--thinning", type=int, default=3, help="1 times the most lengths")
    parser.add_argument("--library", type=Build, required=True, help="the build to time")
    parser.add_argument("--against", type=Build, help="another build")
    options = parser.parse_args()
    options.section = options.section or (["batch"] if options.family or options.shape else ["batch", "call", "strides", "cuts"])
    return options


def main():
    options = parse_options()
    available = [name for name in BACKENDS if options.library.select(name)]
    if missing := set(options.backend or []) - set(available):
        sys.exit(f"This build or CPU has no back end {', '.join(missing)}")
    cells = grid(options, options.backend or available[:-1] or available)
    if absent := {cell.operation for cell in cells if not options.library.entry(cell)}:
        print("Skipped, as this build lacks them:", *sorted(absent))
    timings, faults = {}, []
    for cell in cells:
        if cell.operation not in absent:
            timings[cell], found = measure(cell, options, {})
            faults += [f"{name} differs on {fault}: {cell}" for name, fault in found.items()]
            if options.cells:
                print(report.describe(cell, timings[cell]), flush=True)
    if not timings:
        sys.exit("No cell matches")
    print(*report.digest(timings), sep="\n")
    sys.exit("\n".join(faults) or 0)


main()
