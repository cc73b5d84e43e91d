"""Turns the times.jsonl in a folder, whole or not, into summary.md and speed.svg there."""

import json
import re
import sys
from collections import namedtuple
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from report import (
    GOAL,
    LIBRARY,
    OTHER_BUILD,
    YARDSTICK,
    band,
    complaints,
    group,
    mean,
    over_other_build,
    ratio,
    rival,
    select,
    worst_cell,
    worst_family,
)

BACKENDS = {"avx512": "AVX-512", "avx2": "AVX2", "neon": "NEON"}
TYPES = ("float", "double")
CUTS = {
    ("vocabulary", "chain"): ("top-k 40, top-p 0.95 and min-p 0.05", 8),
    ("vocabulary", "top-p"): ("top-p 0.9", 25),
    ("vocabulary", "min-p"): ("min-p 0.05", 12),
    ("flat", "top-p"): ("top-p 0.9, on a flat row", 5),
    ("flat", "min-p"): ("min-p 0.05, on a flat row", 5),
}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines) if rows else ""


def figure(value, target=None):
    """Bold if it misses the target."""
    return f"**{value:.2f}**" if target and value < target else f"{value:.2f}"


def place(cell):
    return f"{cell.family}, {cell.rows} × {cell.cols}"


def within(timings, lengths):
    return {cell: times for cell, times in timings.items() if band(cell)[0] == lengths}


def with_worst_family(timings):
    target = band(next(iter(timings)))[1]
    return f"{figure(mean(timings), target)} ({figure(worst_family(timings)[1], target)})"


def with_worst_cell(timings, target=1, least=1):
    return f"{figure(mean(timings), target)} ({figure(worst_cell(timings)[1], least)})"


def one_call(timings):
    if band(next(iter(timings)))[1]:
        return with_worst_cell(timings, least=0.75)
    excess = max(times[LIBRARY] - times[rival(cell, times)] for cell, times in timings.items())
    return f"**{excess:+.1f} ns**" if excess > 4 else f"{excess:+.1f} ns"


class Summary:
    def __init__(self, timings):
        self.timings, self.batches = timings, select(timings, section="batch")
        self.backends = [name for name in BACKENDS if select(timings, backend=name)]
        self.columns = [(backend, dtype) for backend in self.backends for dtype in TYPES]
        self.titles = [f"{BACKENDS[backend]} {dtype}" for backend, dtype in self.columns]

    def across(self, timings, describe):
        found = [select(timings, backend=backend, dtype=dtype) for backend, dtype in self.columns]
        return [describe(cells) if cells else "" for cells in found]

    def headline(self):
        compute = select(self.batches, operation="compute")
        rows = {
            f"Mean (the goal is {GOAL})": lambda cells: figure(mean(cells), GOAL),
            "Worst family": lambda cells: "{1:.2f} {0}".format(*worst_family(cells)),
            "Worst cell": lambda cells: f"{worst_cell(cells)[1]:.2f} {place(worst_cell(cells)[0])}",
        }
        if all(OTHER_BUILD in times for times in compute.values()):
            rows["Over the earlier commit"] = lambda cells: figure(mean(cells, over_other_build))
        yield "### `compute`, over all families and lengths"
        yield table(["", *self.titles], [[k, *self.across(compute, v)] for k, v in rows.items()])

    def operations(self):
        yield "### Batches"
        yield "The mean, and in brackets the worst family's. The target holds for each family."
        rows = []
        for operation, cells in group(self.batches, lambda cell: cell.operation).items():
            for lengths, found in group(cells, lambda cell: band(cell)[0]).items():
                targets = {(c.backend, c.dtype): band(c)[1] for c in found}
                listed = [str(targets[column]) for column in self.columns if column in targets]
                target = " / ".join(listed[:2] if listed[:2] == listed[2:] else listed)
                rows.append(
                    [f"`{operation}`", lengths, target, *self.across(found, with_worst_family)]
                )
        yield table(["Operation", "Options", "Targets", *self.titles], rows)

    def losses(self):
        lost = {cell: times for cell, times in self.batches.items() if ratio(cell, times) < 1}
        yield f"### Losses\n\n{len(lost)} of {len(self.batches)} batch cells are under 1."
        rows = []
        for operation, cells in group(lost, lambda cell: cell.operation).items():
            cell, lowest = worst_cell(cells)
            where = f"{BACKENDS.get(cell.backend, cell.backend)} {cell.dtype}, {place(cell)}"
            rows.append(
                [f"`{operation}`", len(cells), figure(lowest), where, rival(cell, cells[cell])]
            )
        yield table(["Operation", "Cells", "Worst", "Where", "Against"], rows)

    def calls(self):
        yield "### One call on 2 to 8 options"
        yield (
            "Against the `-O2` loop: the mean (target 1) and the worst cell (0.75). For `mode` and "
            "`sample`, the most that a call takes over the loop's (4 ns)."
        )
        short = within(select(self.timings, section="call"), "2-8")
        operations = group(short, lambda cell: cell.operation).items()
        rows = [[f"`{name}`", *self.across(cells, one_call)] for name, cells in operations]
        yield table(["Operation", *self.titles], rows)

    def cuts(self):
        cuts, rows = select(self.timings, section="cuts", rows=1, cols=152000), []
        if not cuts:
            return
        yield "### Cuts of 152,000 floats"

        def row(label, target, cells, describe):
            found = {
                c.backend: f"{describe(t)}, {t[LIBRARY] / 1000:.0f} µs" for c, t in cells.items()
            }
            rows.append([label, target, *(found.get(name, "") for name in self.backends)])

        def over_llama(target):
            return lambda times: figure(times["llama.cpp"] / times[LIBRARY], target)

        def cost(times):
            share = times[LIBRARY] / times[YARDSTICK]
            return f"**{share:.2f}**" if share > 1.3 else f"{share:.2f}"

        for (family, cut), (label, target) in CUTS.items():
            cells = select(cuts, operation="top_choice", family=family, cut=cut)
            row(f"`top_choice` against llama.cpp: {label}", target, cells, over_llama(target))
        label = "`top`, 20 log-probabilities: its time over our `logsumexp`'s"
        row(label, "at most 1.3", select(cuts, operation="top"), cost)
        yield table(["Work", "Target", *(BACKENDS[name] for name in self.backends)], rows)

    def others(self):
        yield "### Other work\n\nThe mean, and in brackets the worst cell."
        longer_calls = within(select(self.timings, section="call"), "9+")
        labels = {
            "strides": "Other strides, against a copy and the packed call",
            "columns": "`compute` on 64, 256 or 1,024 column-major rows",
            "large": "`compute` on 2²⁴ elements, larger than the cache",
            "threads": "`compute` on 2²⁰ elements, two threads against one",
        }
        rows = [
            [label, *self.across(select(self.timings, section=section), with_worst_cell)]
            for section, label in labels.items()
        ]
        label = "One call on 9 to 256 options, against the `-O2` loop"
        rows.append([label, *self.across(longer_calls, with_worst_cell)])
        yield table(["Work", *self.titles], rows)
        for dtype, cells in group(
            select(self.timings, section="portable"), lambda c: c.dtype
        ).items():
            operations = group(cells, lambda cell: cell.operation)
            means = {name: mean(found) for name, found in operations.items()}
            under = ", ".join(f"`{name}` {value:.2f}" for name, value in means.items() if value < 1)
            line = f"The portable back end in {dtype}, against the `-O2` loop: "
            yield f"{line}{with_worst_cell(cells)}." + (f" Under 1: {under}." if under else "")

    def chart(self, path):
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "speed"})
        picture = Figure(figsize=(9, 1 + 2.2 * len(self.backends)), layout="constrained")
        panels = picture.subplots(len(self.backends), 2, sharex=True, sharey=True, squeeze=False)
        for axes, (backend, dtype), title in zip(panels.flat, self.columns, self.titles):
            compute = select(self.batches, operation="compute", backend=backend, dtype=dtype)
            for family, cells in sorted(group(compute, lambda cell: cell.family).items()):
                points = [(cell.cols, ratio(cell, times)) for cell, times in cells.items()]
                axes.loglog(*zip(*points), label=family, linewidth=1.2)
            axes.axhline(1, color="black", linewidth=1)
            axes.set(title=title, yticks=[1, 3, 10], yticklabels=["1", "3", "10"])
            axes.minorticks_off()
            axes.grid(alpha=0.3)
        picture.supxlabel("options per row")
        picture.supylabel("fastest peer's time over ours")
        picture.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside right center")
        picture.savefig(path, metadata={"Date": None})


def setting(records):
    facts = dict(re.findall(r"(.+?)\t+: (.*)", Path("/proc/cpuinfo").read_text()))
    seen = {r["cell"]["backend"]: r["peers_see"] for r in records if "peers" in r}
    held = "".join(
        f" Beside {BACKENDS.get(name, name)}, the peers saw {level}."
        for name, level in seen.items()
    )
    cpu = (
        f"{facts.get('model name')} (family {facts.get('cpu family')}, model {facts.get('model')})"
    )
    first = records[0]
    return (
        f"{cpu}; seed {first['seed']}. Peers: {first.get('peers')}.{held} Bold misses its target."
    )


def main():
    folder = Path(sys.argv[1])
    records = [json.loads(line) for line in (folder / "times.jsonl").read_text().splitlines()]
    cell_of = namedtuple("Cell", records[0]["cell"])
    cells = {cell_of(**record["cell"]): record["times"] for record in records if record["times"]}
    order = sorted(cells, key=lambda c: (c.operation != "compute", c.operation, c.cols))
    summary = Summary({cell: cells[cell] for cell in order})
    wrong = [line for r in records for line in complaints(r["cell"].values(), r["faults"])]
    sizes = folder / "sizes.md"
    parts = [
        setting(records),
        *summary.headline(),
        *summary.operations(),
        *summary.losses(),
        *summary.calls(),
        *summary.cuts(),
        *summary.others(),
        f"### Sizes\n\n{sizes.read_text().strip()}" if sizes.exists() else "",
        "\n- ".join(["### Disagreements\n", *wrong]) if wrong else "",
    ]
    text = "\n\n".join(filter(None, parts)) + "\n"
    (folder / "summary.md").write_text(text, encoding="utf-8")
    summary.chart(folder / "speed.svg")
    print(text, f"Wrote summary.md and speed.svg in {folder}", sep="\n")


main()
