"""Writes a fit's table and its plot."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from softmax import Array


def write_table(fits: pd.DataFrame, path: Path) -> None:
    # The apostrophe stops a spreadsheet from running an id as a formula.
    ids = fits.ppt.str.replace(r"^(?=[=+\-@])", "'", regex=True)
    fits.assign(ppt=ids).to_csv(path, index=False, quoting=csv.QUOTE_NONNUMERIC)


def write_plot(policies: Array, responses: Array, path: Path) -> None:
    """Groups the options by their fitted probability, against how often they were chosen."""
    count = policies.shape[1]
    # Of two options, one is the other's mirror image.
    shown, name = ([1], "the second option") if count == 2 else (list(range(count)), "an option")
    predicted, chosen = policies[:, shown].ravel(), (responses[:, None] == shown).ravel()
    options = pd.DataFrame({"predicted": predicted, "observed": chosen.astype(float)})
    groups = options.groupby(np.minimum(predicted * 10, 9).astype(int))
    means, errors = groups.mean(), groups["observed"].sem().fillna(0)
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], "--", color="grey", label="perfect agreement")
    axes.errorbar(
        means.predicted, means.observed, errors, fmt="o", label="observed, with standard error"
    )
    axes.set_title(f"Observed against predicted choice, {len(responses):,} trials")
    axes.set_xlabel(f"Predicted probability of choosing {name}")
    axes.set_ylabel("Observed share of choices")
    axes.legend()
    figure.savefig(path, dpi=150)
