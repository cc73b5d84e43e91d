"""Trial tables: turns one into each participant's session, or simulates one."""

import sys

import numpy as np
import pandas as pd
from qlearning import LARGEST_REWARD, Session, simulate
from softmax import Array
from tables import is_empty, numbers, require

# The two kinds of table: two of the arms on offer in each trial, or all of them, as in hBayesDM.
PAIRS = ["ppt", "trial", "arm_left", "arm_right", "reward_left", "reward_right", "response"]
CHOICES = ["ppt", "choice", "outcome"]
ROLES = [*PAIRS, "choice", "outcome", "block"]
ALIASES = {"ppt": "subjid"}

Columns = dict[str, pd.Series]  # by role


def column_names(named: dict[str, str]) -> set[str]:
    return {*ROLES, *ALIASES.values(), *named.values()}


def find_columns(table: pd.DataFrame, named: dict[str, str]) -> Columns:
    """The columns that the model needs. `named` gives those that the user has named, by role."""
    header = list(table.columns)
    names = {role: role if role in header else ALIASES.get(role, role) for role in ROLES}
    names = {role: name for role, name in names.items() if name not in named.values()} | named
    present = {role for role, name in names.items() if name in header}
    # A table that lists the arms on offer is never fitted as if all of them were.
    has_pairs = present & {"arm_left", "arm_right"} or not present & {"choice", "outcome"}
    roles = [*(PAIRS if has_pairs else CHOICES), *({"trial", "block"} & present)]
    for role in [*named, *roles]:
        name = named.get(role, role) if role not in present else names[role]
        if header.count(name) != 1:
            problem = "is repeated" if name in header else "is missing"
            raise ValueError(
                f"column {name} {problem}; the header is {header}. "
                f"To read another column as {role}, pass --column {role}=NAME"
            )
    return {
        role: table[names[role]] for role in sorted(roles, key=lambda r: header.index(names[r]))
    }


def without_aborted(columns: Columns) -> Columns:
    """Drops and reports a participant's last line if it breaks off before it makes a trial."""
    empty = pd.DataFrame({role: is_empty(column) for role, column in columns.items()})
    ppt = columns["ppt"].mask(columns["ppt"].isna() | (columns["ppt"] == "")).astype("string")
    is_last = ~ppt.ffill().duplicated(keep="last")
    last_role = list(columns)[-1]
    is_missed_trial = (
        empty["response" if "response" in columns else "choice"]
        & ppt.notna()
        & ~empty.filter(["trial"]).any(axis="columns")
    )
    # The reward that was not chosen may be left out of any trial.
    is_trial = pd.Series(False, empty.index)
    if last_role in ("reward_left", "reward_right"):
        is_trial = columns["response"].astype(str).str.match("1" if "left" in last_role else "0")
    breaks_off = columns[last_role].isna() | (empty[last_role] & ~is_missed_trial & ~is_trial)
    aborted = is_last & breaks_off
    for line in aborted.index[aborted]:
        print(
            f"Line {line} is cut short, as by an aborted run, and is not counted", file=sys.stderr
        )
    return {role: column[~aborted] for role, column in columns.items()}


def offered_pairs(text: Columns, values: Columns) -> tuple[Array, pd.Series]:
    """The arms on offer and the response, from arm_left, arm_right and response."""
    response = values["response"]
    missed = response.isna()
    require(text["response"], missed | response.isin([0, 1]), "must be 0, 1 or empty")
    for role in "arm_left", "arm_right":
        require(text[role], missed | (values[role] % 1 == 0), "must be whole")
    return np.column_stack([values["arm_left"], values["arm_right"]]), response


def offered_all(text: Columns, values: Columns, arms: int | None) -> tuple[Array, pd.Series]:
    """The same from choice, which numbers the arms from 1, unless it holds only 0 and 1."""
    choice = values["choice"]
    missed = choice.isna()
    first = 0 if set(choice.dropna()) == {0, 1} and arms in (None, 2) else 1
    response = choice - first
    count = arms or max(2, choice.nunique())
    require(
        text["choice"],
        missed | response.isin(range(count)),
        f"must be an arm from 1 to {count}, or empty for a missed trial; "
        "if there are more arms, give their number with --arms",
    )
    return np.tile(np.arange(count), (len(choice), 1)), response


def chosen_rewards(text: Columns, values: Columns, response: pd.Series) -> pd.Series:
    paid = {"reward_left": response == 0, "reward_right": response == 1}
    rewards = pd.Series(np.nan, response.index)
    for role, chosen in ({"outcome": response.notna()} if "outcome" in text else paid).items():
        require(text[role], ~chosen | values[role].notna(), "must be given")
        require(
            text[role],
            ~chosen | (values[role].abs() <= LARGEST_REWARD),
            f"is beyond {LARGEST_REWARD:g}, too large to fit; give the rewards in a larger unit",
        )
        rewards = rewards.mask(chosen, values[role])
    return rewards


def block_numbers(text: Columns, blocks: str | None) -> pd.Series:
    """A number for each line's block: its own, or else its rank of first appearance."""
    if "block" not in text:
        if blocks:
            raise ValueError("--blocks needs a block column; name it with --column block=NAME")
        return pd.Series(0, text["ppt"].index)
    labels = text["block"]
    given = pd.to_numeric(labels.str.replace(",", "."), errors="coerce")
    if given.isna().any():
        given = labels.groupby(text["ppt"]).transform(lambda own: pd.factorize(own)[0])
    if not blocks and given.groupby(text["ppt"]).nunique().max() > 1:
        raise ValueError(
            "there are several blocks; pass --blocks reset if the values start again in each, "
            "or --blocks carry if what was learned carries over"
        )
    if blocks:
        require(labels, ~is_empty(labels), "must name the block")
    return given


def participants(
    table: pd.DataFrame, named: dict[str, str], blocks: str | None, arms: int | None
) -> dict[str, Session]:
    text = without_aborted(find_columns(table, named))
    ppt = text["ppt"]
    if ppt.empty:
        raise ValueError("there are no trials under the header")
    for column in text.values():
        require(column, column.notna(), "is missing: the line has too few fields")
    require(ppt, ppt != "", "must name the participant")
    values = numbers({role: text[role] for role in text if role not in ("ppt", "block")})
    if arms and "choice" not in text:
        raise ValueError("--arms is for a table with choice and outcome, and no arm_left")
    offers, response = (
        offered_all(text, values, arms) if "choice" in text else offered_pairs(text, values)
    )
    if response.isna().all():
        raise ValueError("every response is empty")
    rewards = chosen_rewards(text, values, response)

    order = pd.DataFrame({"ppt": ppt, "block": block_numbers(text, blocks)})
    order["trial"] = values.get("trial", ppt.index)
    if "trial" in text:
        require(text["trial"], order.trial.notna(), "must be a number")
        require(
            text["trial"],
            ~order.duplicated(),
            "is repeated for this participant; if it counts within blocks, add --column block=NAME",
        )
    sessions = {}
    for name, own in order.reset_index(drop=True).groupby("ppt", sort=False):
        own = own.sort_values("trial" if own.trial.is_unique else ["block", "trial"])
        rows = own.index.to_numpy()
        _, codes = np.unique(offers[rows], return_inverse=True)
        codes = codes.reshape(len(rows), -1)
        if blocks == "reset":  # which is to say that each block has arms of its own
            codes += pd.factorize(own.block)[0][:, None] * (codes.max() + 1)
        sessions[str(name)] = Session(codes, response.to_numpy()[rows], rewards.to_numpy()[rows])
    return sessions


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
        table = pd.DataFrame(dict(zip(PAIRS, columns, strict=True))).astype(str)
        tables.append(table.assign(true_alpha=alpha, true_beta=beta))
    return pd.concat(tables, ignore_index=True)
