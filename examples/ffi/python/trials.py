"""Trial tables: reads and checks one, or simulates one."""

from pathlib import Path

import numpy as np
import pandas as pd
from qlearning import MISSED, Trial, simulate

COLUMNS = ["ppt", "trial", "arm_left", "arm_right", "reward_left", "reward_right", "response"]
EMPTY = ["", "na", "nan"]  # as spreadsheets, R and NumPy write it


def read_table(path: Path) -> pd.DataFrame:
    """The needed columns as text, indexed by line number."""
    cells = pd.read_csv(
        path,
        sep=None,
        engine="python",
        encoding="utf-8-sig",
        header=None,
        dtype=str,
        keep_default_na=False,
        skip_blank_lines=False,
    )
    cells = cells.apply(lambda column: column.str.strip())
    cells.index += 1
    cells = cells[(cells.fillna("") != "").any(axis="columns")]
    header = [str(name).lower() for name in cells.iloc[0]]
    for name in COLUMNS:
        if header.count(name) != 1:
            problem = "is repeated" if name in header else "is missing"
            raise ValueError(
                f"column {name} {problem}; the first line, the header, is {list(cells.iloc[0])}"
            )
    table: pd.DataFrame = cells.iloc[1:].set_axis(header, axis="columns")[COLUMNS]
    if table.empty:
        raise ValueError("there are no trials under the header")
    for name in COLUMNS:
        require(table, name, table[name].notna(), "is missing: the line has too few fields")
    return table


def require(table: pd.DataFrame, name: str, valid: pd.Series, problem: str) -> None:
    """Stops at the first line on which column `name` is not valid."""
    if not valid.all():
        line = valid.idxmin()
        value = table.at[line, name]
        raise ValueError(f"line {line}: {name} {'' if pd.isna(value) else f'{value!r} '}{problem}")


def numbers(table: pd.DataFrame, name: str) -> pd.Series:
    """A column as numbers, with NaN for its empty cells."""
    empty = table[name].str.lower().isin(EMPTY)
    values = pd.to_numeric(table[name].mask(empty), errors="coerce").astype(float)
    require(table, name, empty | np.isfinite(values), "is not a number such as 1 or 0.5")
    return values


def participants(table: pd.DataFrame) -> dict[str, list[Trial]]:
    """Each participant's trials, in the order of their numbers."""
    require(table, "ppt", table.ppt != "", "must name the participant")
    order, response = numbers(table, "trial"), numbers(table, "response")
    require(table, "trial", order.notna(), "must be a number")
    repeated = table.assign(trial=order).duplicated(["ppt", "trial"])
    require(table, "trial", ~repeated, "is repeated for this participant")
    missed = response.isna()
    require(table, "response", missed | response.isin([0, 1]), "must be 0, 1 or empty")
    if missed.all():
        raise ValueError("every response is empty")
    arms, rewards = [], []
    for side, name in enumerate(["left", "right"]):
        arm, reward = numbers(table, f"arm_{name}"), numbers(table, f"reward_{name}")
        require(table, f"arm_{name}", missed | (arm % 1 == 0), "must be whole")
        require(table, f"reward_{name}", (response != side) | reward.notna(), "must be given")
        arms.append(arm)
        rewards.append(reward)
    _, codes = np.unique(np.column_stack(arms), return_inverse=True)
    left, right = codes.reshape(-1, 2).T
    parsed = pd.DataFrame(
        {
            "left": left,
            "right": right,
            "response": response.fillna(MISSED).astype(int),
            "reward": rewards[1].where(response == 1, rewards[0]),
        }
    )
    return {
        str(ppt): [
            Trial(*row) for row in parsed.loc[numbered.sort_values().index].itertuples(False)
        ]
        for ppt, numbered in order.groupby(table.ppt, sort=False)
    }


def simulated_table(count: int, seed: int, length: int = 200) -> pd.DataFrame:
    """Agents on a four-armed bandit, as text, with the parameters that produced them."""
    rng = np.random.default_rng(seed)
    tables = []
    for ppt in range(1, count + 1):
        alpha, beta = rng.uniform(0.1, 0.7), rng.uniform(2, 10)
        offers = np.array([rng.permutation(4)[:2] for _ in range(length)])
        rewards = rng.binomial(1, np.array([0.2, 0.4, 0.6, 0.8])[offers])
        responses = simulate(offers, rewards, alpha, beta, rng)
        columns = [ppt, np.arange(1, length + 1), *(offers + 1).T, *rewards.T, responses]
        table = pd.DataFrame(dict(zip(COLUMNS, columns))).astype(str)
        tables.append(table.assign(true_alpha=alpha, true_beta=beta))
    return pd.concat(tables, ignore_index=True)
