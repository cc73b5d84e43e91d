"""Fits a Q-learning model with a softmax policy to each participant of a bandit experiment."""

import argparse
import csv
import io
import math
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import softmax
from qlearning import MISSED, Fit, Trial, fit, learn
from report import write_plot, write_table
from trials import COLUMNS, participants, read_table, simulated_table


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="examples/run fit", description=__doc__)
    add = parser.add_argument
    add("trials", nargs="?", type=Path, help=f"a CSV file with columns {', '.join(COLUMNS)}")
    add("--table", type=Path, default="fit.csv", help="the table to write (%(default)s)")
    add("--plot", type=Path, default="fit.png", help="the plot to write (%(default)s)")
    add("--max-beta", type=float, default=100, help="the upper bound on beta (%(default)s)")
    add("--agents", type=int, default=20, help="how many to simulate without a file (%(default)s)")
    add("--seed", type=int, default=1, help="of the simulation (%(default)s)")
    args = parser.parse_args()
    if not 0 < args.max_beta < math.inf:
        parser.error("--max-beta must be positive and finite")
    if args.agents < 1 or args.seed < 0:
        parser.error("--agents must be 1 or more, and --seed 0 or more")
    if args.plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        parser.error("--plot must end in .png, .pdf or .svg")
    for path in (args.table, args.plot):
        if not path.parent.is_dir():
            parser.error(f"there is no directory {path.parent} to write {path.name} in")
        if args.trials and path.resolve() == args.trials.resolve():
            parser.error(f"{path} would overwrite the trials; choose another --table or --plot")
    return args


def fit_all(people: dict[str, list[Trial]], max_beta: float) -> dict[str, Fit]:
    fits = {}
    total, live = len(people), sys.stderr.isatty()
    for done, (ppt, trials) in enumerate(people.items(), 1):
        fits[ppt] = fit(trials, max_beta)
        if live or done == total or done % math.ceil(total / 10) == 0:
            end = "\r" if live and done < total else "\n"
            print(f"Fitted {done} of {total}", end=end, file=sys.stderr, flush=True)
    return fits


def predictions(people: dict[str, list[Trial]], fits: dict[str, Fit]) -> pd.DataFrame:
    """Each answered trial's response, and the fitted probability of going right."""
    parts = []
    for ppt, trials in people.items():
        alpha, beta, _ = fits[ppt]
        if not math.isnan(alpha):
            right = softmax.compute(learn(trials, alpha)[0], beta)[:, 1]
            parts.append(np.column_stack([right, [trial.response for trial in trials]]))
    table = pd.DataFrame(np.concatenate(parts), columns=["predicted", "response"])
    return table[table.response != MISSED]


def summary(people: dict[str, list[Trial]], fits: dict[str, Fit], max_beta: float) -> pd.DataFrame:
    table = pd.DataFrame(fits.values())
    table.insert(0, "ppt", list(fits))
    table["trials"] = [len(trials) for trials in people.values()]
    table["missed"] = [sum(t.response == MISSED for t in trials) for trials in people.values()]
    table["at_bound"] = table.alpha.isin([0, 1]) | table.beta.isin([0, max_beta])
    return table


def main() -> None:
    args = parse_arguments()
    try:
        table = read_table(args.trials) if args.trials else simulated_table(args.agents, args.seed)
        people = participants(table)
    except UnicodeError:
        sys.exit(f"{args.trials}: not UTF-8 text; save it as CSV UTF-8")
    except (csv.Error, pd.errors.ParserError) as error:
        sys.exit(f"{args.trials}: not a table with its header on the first line: {error}")
    except ValueError as error:
        sys.exit(f"{args.trials}: {error}")

    fits = fit_all(people, args.max_beta)
    results = summary(people, fits, args.max_beta)
    if not args.trials:
        truth = table[["ppt", "true_alpha", "true_beta"]].drop_duplicates()
        results = results.merge(truth, on="ppt")
    print(results.to_string(index=False, max_rows=20))
    write_table(results, args.table)
    choices = predictions(people, fits)
    write_plot(choices.predicted.to_numpy(), choices.response.to_numpy(), args.plot)
    print(f"Wrote {args.table} and {args.plot}")


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for ids that the terminal cannot show
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
