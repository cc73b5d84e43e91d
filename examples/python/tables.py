"""Reads the columns of a delimited text file, as spreadsheets and experiments save it."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd

EMPTY = ["", "na", "nan", "n/a"]  # as spreadsheets, R, NumPy and BIDS write it
Lines = dict[int, list[str]]


def plain_name(name: str) -> str:
    return "_".join(name.lower().split())


def split(text: str, separator: str) -> Lines:
    """The fields of each line that has any, by line number."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    lines = ((reader.line_num, [field.strip() for field in fields]) for fields in reader)
    return {number: fields for number, fields in lines if any(fields)}


def read_table(path: Path, names: set[str]) -> pd.DataFrame:
    """The cells as text, indexed by line number, with None for the fields that a line lacks.

    The header is the first line with the most of these plain names, and may follow a title.
    """
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        raise ValueError("not UTF-8 text; save it as CSV UTF-8") from None
    known, separator, start = max(
        (
            (len(names.intersection(map(plain_name, fields))), separator, number)
            for separator in ",;\t| "
            for number, fields in split(text[:65536], separator).items()
        ),
        key=lambda candidate: candidate[0],
        default=(0, "", 0),
    )
    if not known:
        raise ValueError(
            f"not a table: no line names any of the columns {', '.join(sorted(names))}; "
            "if they have other names, give them with --column"
        )
    lines = split(text, separator)
    header = [plain_name(name) for name in lines[start]]
    rows = {}
    for number, fields in lines.items():
        if number > start and fields != lines[start]:  # files joined end to end repeat it
            if any(fields[len(header) :]):
                raise ValueError(f"line {number} has {len(fields)} fields, not {len(header)}")
            rows[number] = [*fields, *[None] * len(header)][: len(header)]
    return pd.DataFrame(list(rows.values()), list(rows), header, dtype=object)


def require(column: pd.Series, valid: pd.Series, problem: str) -> None:
    """Stops at the first line on which the column is not valid."""
    if not valid.all():
        line = valid.idxmin()
        value = "" if pd.isna(column[line]) else f"{column[line]!r} "
        raise ValueError(f"line {line}: {column.name} {value}{problem}")


def is_empty(column: pd.Series) -> pd.Series:
    return column.isna() | column.astype(str).str.lower().isin(EMPTY)


def numbers(columns: dict[str, pd.Series]) -> dict[str, pd.Series]:
    """Columns that share a decimal mark, as numbers, with NaN for their empty cells."""
    columns = {role: text.str.replace("\N{MINUS SIGN}", "-") for role, text in columns.items()}
    cells = pd.concat(columns.values())
    commas = cells[cells.str.fullmatch(r"[-+]?\d*,\d+([eE][-+]?\d+)?")]
    in_doubt = commas.str.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}").all()
    has_points = cells.str.contains(r"\.\d").any()
    results = {}
    for role, text in columns.items():
        require(
            text,
            ~(text.isin(commas) & (in_doubt or has_points)),
            "may have a decimal comma or a thousands separator; use one decimal mark throughout, "
            "and no thousands separator",
        )
        empty = is_empty(text)
        plain = text.mask(empty, "nan").str.replace(",", ".")
        results[role] = pd.to_numeric(plain, errors="coerce").astype(float)
        require(text, empty | np.isfinite(results[role]), "is not a number such as 1 or 0.5")
    return results
