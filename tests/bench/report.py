"""Sums up the times, beside the targets."""

from collections import defaultdict
from statistics import geometric_mean

LIBRARY, OTHER_BUILD, YARDSTICK = "libsoftmax", "other build", "our logsumexp"
NO_RIVALS = {LIBRARY, OTHER_BUILD, YARDSTICK}
GOAL = 3  # for compute, over all families and lengths


def rival(cell, times):
    if cell.section == "call":
        return "-O2 loop"
    return min(times.keys() - NO_RIVALS, key=times.get, default=YARDSTICK)


def ratio(cell, times):
    """Above 1 is a win. Without a rival, a cut is measured by our logsumexp."""
    return times[rival(cell, times)] / times[LIBRARY]


def band(cell):
    """The range of lengths that has one target, and that target for the mean ratio."""
    single, n = cell.dtype == "float", cell.cols
    if cell.section == "call":
        return (
            ("2-8", None if cell.operation in ("mode", "sample") else 1) if n <= 8 else ("9+", None)
        )
    if cell.section != "batch":
        return "all", None if cell.section == "threads" else 1
    if cell.operation == "compute":
        if n <= 16:
            return "2-16", 6 if single else 3.5
        if n <= 255:
            return "17-255", 2
        return "256+", (1.15 if cell.backend == "avx2" else 1.35) if single else 2
    if cell.operation == "mode":
        return "2-32" if n <= 32 else "33+", 1
    return ("2-32", 5 if single else 3) if n <= 32 else ("33+", 1.5 if single else 1.7)


def group(timings, key):
    groups = defaultdict(dict)
    for cell, times in timings.items():
        groups[key(cell)][cell] = times
    return groups


def select(timings, **wanted):
    return {
        cell: times
        for cell, times in timings.items()
        if all(getattr(cell, field) == value for field, value in wanted.items())
    }


def family_means(timings, measure=ratio):
    """The two offsets are one family."""
    families = group(timings, lambda cell: cell.family.rstrip("+-0123456789"))
    return {
        family: geometric_mean(measure(*entry) for entry in cells.items())
        for family, cells in families.items()
    }


def mean(timings, measure=ratio):
    return geometric_mean(family_means(timings, measure).values())


def worst_family(timings):
    return min(family_means(timings).items(), key=lambda entry: entry[1])


def worst_cell(timings):
    cell = min(timings, key=lambda cell: ratio(cell, timings[cell]))
    return cell, ratio(cell, timings[cell])


def over_other_build(cell, times):
    return times[OTHER_BUILD] / times[LIBRARY]


def describe(cell, times):
    name = f"{cell.operation} {cell.cut * (cell.section == 'cuts')}"
    others = "  ".join(f"{who} {ns:.3f}" for who, ns in times.items() if who != LIBRARY)
    return (
        f"{cell.section:8} {cell.backend:8} {name:21} {cell.dtype:6} {cell.family:12} "
        f"{cell.rows:>6}x{cell.cols:<6} {times[LIBRARY]:8.3f} ns "
        f"{ratio(cell, times):6.2f}x  {others}"
    )


def digest(timings):
    """A line for each target; `!` marks one that is missed in some family."""
    yield f"{'':49} options  target   mean  {'worst family':19} {'worst cell':31} over other build"
    order = sorted(timings, key=lambda c: (c.section, c.backend, c.operation, c.dtype, c.cols))
    timings = {cell: timings[cell] for cell in order}
    groups = group(
        {cell: times for cell, times in timings.items() if cell.section != "cuts"},
        lambda c: (c.section, c.backend, c.operation, c.dtype, *band(c)),
    )
    groups |= group(
        select(timings, section="batch", operation="compute"),
        lambda c: ("headline", c.backend, c.operation, c.dtype, "all", GOAL),
    )
    for (section, backend, operation, dtype, lengths, target), found in groups.items():
        (family, low), (cell, lowest) = worst_family(found), worst_cell(found)
        missed = target and (mean(found) if section == "headline" else low) < target
        gain = f"{mean(found, over_other_build):.2f}" if OTHER_BUILD in found[cell] else ""
        yield (
            f"{section:9} {backend:9} {operation:21} {dtype:7} {lengths:8} {target or '':>5} "
            f"{mean(found):6.2f}{' !'[bool(missed)]} {low:5.2f} {family:13} "
            f"{lowest:5.2f} {f'{cell.family} {cell.rows}x{cell.cols}':25} {gain}"
        )
    for entry in select(timings, section="cuts").items():
        yield describe(*entry)


def complaints(fields, faults):
    where = " ".join(map(str, filter(None, fields)))
    return [f"{name} on {where}: {fault}" for name, fault in faults.items() if fault]
