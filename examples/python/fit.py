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
from qlearning import Fit, Session, fit, learn
from report import write_plot, write_table
from softmax import Array
from tables import plain_name, read_table
from trials import CHOICES, PAIRS, ROLES, column_names, participants, simulated_table


def role_and_name(text: str) -> tuple[str, str]:
    role, _, name = map(plain_name, text.partition("="))
    if role not in ROLES or not name:
        raise argparse.ArgumentTypeError(f"must be ROLE=NAME, with a role from {', '.join(ROLES)}")
    return role, name


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="examples/run fit", description=__doc__)
    add = parser.add_argument
    kinds = f"{', '.join(PAIRS)}; or {', '.join(CHOICES)}"
    add("trials", nargs="?", type=Path, help=f"a CSV file with the columns {kinds}")
    add(
        "--column",
        type=role_and_name,
        action="append",
        default=[],
        metavar="ROLE=NAME",
        help="reads the file's column NAME as ROLE, as in ppt=subject; may be repeated",
    )
    add("--blocks", choices=["reset", "carry"], help="what becomes of the values at a new block")
    add("--arms", type=int, help="how many a choice is among (as many as the file shows)")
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
    if args.arms is not None and not 2 <= args.arms <= 1000:
        parser.error("--arms must be from 2 to 1000")
    if args.plot.suffix.lower() not in (".png", ".pdf", ".svg"):
        parser.error("--plot must end in .png, .pdf or .svg")
    for path in (args.table, args.plot):
        if not path.parent.is_dir():
            parser.error(f"there is no directory {path.parent} to write {path.name} in")
        if args.trials and path.resolve() == args.trials.resolve():
            parser.error(f"{path} would overwrite the trials; choose another --table or --plot")
    return args


def fit_all(people: dict[str, Session], max_beta: float) -> dict[str, Fit]:
    fits = {}
    total, live = len(people), sys.stderr.isatty()
    for done, (ppt, session) in enumerate(people.items(), 1):
        fits[ppt] = fit(session, max_beta)
        if live or done == total or done % math.ceil(total / 10) == 0:
            end = "\r" if live and done < total else "\n"
            print(f"Fitted {done} of {total}", end=end, file=sys.stderr, flush=True)
    return fits


def predictions(people: dict[str, Session], fits: dict[str, Fit]) -> tuple[Array, Array]:
    """Each answered trial's fitted policy, and its response."""
    fitted = [(people[ppt], f) for ppt, f in fits.items() if not math.isnan(f.alpha)]
    policies = np.concatenate([softmax.compute(learn(s, f.alpha)[0], f.beta) for s, f in fitted])
    responses = np.concatenate([session.responses for session, _ in fitted])
    return policies[responses >= 0], responses[responses >= 0]


def summary(people: dict[str, Session], fits: dict[str, Fit], max_beta: float) -> pd.DataFrame:
    table = pd.DataFrame(fits.values())
    table.insert(0, "ppt", list(fits))
    table["trials"] = [len(session.responses) for session in people.values()]
    table["missed"] = [np.isnan(session.responses).sum() for session in people.values()]
    table["at_bound"] = table.alpha.isin([0, 1]) | table.beta.isin([0, max_beta])
    return table


def main() -> None:
    args = parse_arguments()
    named = dict(args.column)
    try:
        if args.trials:
            table = read_table(args.trials, column_names(named))
        else:
            table = simulated_table(args.agents, args.seed)
        people = participants(table, named, args.blocks, args.arms)
    except (ValueError, csv.Error) as error:
        sys.exit(f"{args.trials or 'the simulation'}: {error}")

    fits = fit_all(people, args.max_beta)
    results = summary(people, fits, args.max_beta)
    if not args.trials:
        truth = table[["ppt", "true_alpha", "true_beta"]].drop_duplicates()
        results = results.merge(truth, on="ppt")
    print(results.to_string(index=False, max_rows=20))
    write_table(results, args.table)
    write_plot(*predictions(people, fits), args.plot)
    print(f"Wrote {args.table} and {args.plot}")


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for ids that the terminal cannot show
    try:
        main()
    except OSError as error:
        sys.exit(str(error))
