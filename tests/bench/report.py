"""Turns the comparison's times into report.md, times.csv and speed.svg."""

import csv
import platform
from pathlib import Path
from statistics import geometric_mean

from matplotlib.figure import Figure

LIBRARY, MEMCPY, ORDINARY = "libsoftmax", "memcpy", "ordinary rows"
COSTS = ("in place", "masked", "wide spread", "past 700")
TYPES = {"float32": "float", "float64": "double"}
BANDS = {"2 to 16": range(17), "17 to 255": range(17, 256), "256 up": range(256, 2**31)}
BARELY = 1.1


def rival(times):
    return min(times.keys() - {LIBRARY, MEMCPY, ORDINARY}, key=times.get)


def ratio(times, other=None):
    return times[other or rival(times)] / times[LIBRARY]


def describe(cell, times):
    shape = f"{cell.rows}x{cell.cols}"
    return (
        f"{cell.section:14} {cell.operation:20} {TYPES[cell.dtype]:6} {shape:>12} "
        f"{times[LIBRARY]:7.3f} ns {ratio(times):6.2f}x {rival(times)}"
    )


def table(title, header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return (
        f"### {title}\n\n" + "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
        if rows
        else ""
    )


def select(results, **wanted):
    return {
        cell: times
        for cell, times in results.items()
        if all(getattr(cell, field) == value for field, value in wanted.items())
    }


def summary(values, extreme=min):
    values = list(values)
    return f"{geometric_mean(values):.2f} ({extreme(values):.2f})" if values else ""


def by_type(results, measure, extreme=min):
    return [summary(map(measure, select(results, dtype=t).values()), extreme) for t in TYPES]


def tables(results):
    main = select(results, section="row-major", operation="compute")
    bands = [
        [name, *by_type({c: t for c, t in main.items() if c.cols in band}, ratio)]
        for name, band in BANDS.items()
    ]
    long = {c: t for c, t in main.items() if c.cols >= 256}
    bands += [
        ["256 up, against ONNX Runtime alone", *by_type(long, lambda t: ratio(t, "ONNX Runtime"))]
    ]
    bands += [["**the whole grid**", *by_type(main, ratio)]]
    yield table("`compute`, row-major", ["Options", *TYPES.values()], bands if main else [])

    layouts = ("row-major", "column-major", "one row")
    yield table(
        "Every operation",
        ["Operation", *(f"{layout}, {name}" for layout in layouts for name in TYPES.values())],
        [
            [
                f"`{op}`",
                *(
                    v
                    for s in layouts
                    for v in by_type(select(results, section=s, operation=op), ratio)
                ),
            ]
            for op in dict.fromkeys(cell.operation for cell in results)
        ],
    )

    rows = []
    for section in dict.fromkeys(c.section for c in results if c.section not in layouts):
        chosen = select(results, section=section)
        base = ORDINARY if section in COSTS else MEMCPY if section == "past the cache" else None
        costs = by_type(chosen, lambda t, base=base: 1 / ratio(t, base), max) if base else ["", ""]
        rows.append([section, *by_type(chosen, ratio), base or "", *costs])
    header = ["Input", *TYPES.values(), "Our time over that of", *TYPES.values()]
    yield table("`compute` on other inputs", header, rows)

    rows = []
    for cols in dict.fromkeys(cell.cols for cell in main):
        cells = select(main, cols=cols)
        row = [f"{next(iter(cells)).rows} × {cols}"]
        for times in {c.dtype: t for c, t in cells.items()}.values():
            row += [
                f"{times[LIBRARY]:.3f}",
                f"{times[rival(times)]:.3f} {rival(times)}",
                f"{ratio(times):.2f}",
            ]
        rows.append(row)
    header = [
        "Shape",
        *(v for name in TYPES.values() for v in (f"{name}, ns", "fastest peer", "ratio")),
    ]
    yield table("`compute`, cell by cell", header, rows)

    close = {}
    for cell, times in results.items():
        if ratio(times) < BARELY:
            key = cell.section, f"`{cell.operation}`", TYPES[cell.dtype]
            close.setdefault(key, []).append(f"{cell.cols}: {ratio(times):.2f}")
    count = sum(map(len, close.values()))
    yield table(
        f"Cells lost or barely won ({count} of {len(results)} are under {BARELY})",
        ["Input", "Operation", "Type", "Options: ratio"],
        [[*key, ", ".join(cells)] for key, cells in sorted(close.items())],
    )


def chart(results, path):
    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, (dtype, title) in zip(figure.subplots(1, 2, sharey=True), TYPES.items()):
        cells = select(results, section="row-major", operation="compute", dtype=dtype)
        everyone = dict.fromkeys(name for times in results.values() for name in times)
        for colour, name in enumerate(everyone):
            if points := [(cell.cols, t[name]) for cell, t in cells.items() if name in t]:
                style = (
                    {"color": "black", "linewidth": 2.5}
                    if name == LIBRARY
                    else {"color": f"C{colour}"}
                )
                axes.loglog(
                    *zip(*points), label=name, linestyle=":" if name == MEMCPY else "-", **style
                )
        axes.set(title=f"compute, {title}", xlabel="options per row")
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("nanoseconds per element (lower is better)")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, metadata={"Date": None})


def write(folder, results, versions, backend, seed):
    folder.mkdir(parents=True, exist_ok=True)
    cpuinfo = Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines()
    cpu = next(
        (line.split(": ")[1] for line in cpuinfo if line.startswith("model name")),
        platform.machine(),
    )
    peers = ", ".join(f"{name} {version}" for name, version in versions.items())
    shapes = "the fixed grid" if seed is None else f"lengths from seed {seed}"
    head = f"{cpu}, back end `{backend}`, {shapes}. Peers: {peers}.\n"
    (folder / "report.md").write_text(
        "\n".join([head, *filter(None, tables(results))]), encoding="utf-8"
    )
    with (folder / "times.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(
            ["section", "operation", "dtype", "rows", "cols", "contender", "ns_per_element"]
        )
        for cell, times in results.items():
            writer.writerows([*vars(cell).values(), *entry] for entry in times.items())
    chart(results, folder / "speed.svg")
