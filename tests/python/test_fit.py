"""The fitting example, from a file to its table and plot."""

import sys

import fit
import numpy as np
import pandas as pd
import pytest
import trials
from scipy import optimize, special

HEADER = "ppt,trial,arm_left,arm_right,reward_left,reward_right,response"
TABLE = trials.simulated_table(2, seed=3, length=60)[trials.PAIRS]
TABLE.loc[[4, 70], ["reward_left", "reward_right", "response"]] = ""
TEXT = TABLE.to_csv(index=False)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *arguments):
        if text is not None:
            (tmp_path / "in.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
            arguments = ("in.csv", *arguments)
        monkeypatch.setattr(sys, "argv", ["fit", *arguments])
        fit.main()
        return pd.read_csv("fit.csv", dtype={"ppt": str}, keep_default_na=False, na_values="")

    return run


def neg_log_likelihood(point, rows, scale=1):
    """The model once more, without the library or gradients."""
    alpha, beta = point
    q, total = dict.fromkeys("1234", 0.25), 0.0
    for row in rows:
        if row.response:
            side, arms = int(row.response), (row.arm_left, row.arm_right)
            total = total - special.log_expit(beta * (q[arms[side]] - q[arms[1 - side]]))
            reward = scale * int((row.reward_left, row.reward_right)[side])
            q[arms[side]] = q[arms[side]] + alpha * (reward - q[arms[side]])
    return total


def test_finds_the_maximum_likelihood(run, tmp_path):
    results = run(TEXT)
    assert results[["ppt", "trials", "missed"]].values.tolist() == [["1", 60, 1], ["2", 60, 1]]
    for got in results.itertuples():
        rows = list(TABLE[TABLE.ppt == got.ppt].itertuples())
        want = optimize.differential_evolution(
            neg_log_likelihood, [(0, 1), (0, 100)], (rows,), seed=1, tol=1e-10
        )
        assert got.neg_log_likelihood == pytest.approx(want.fun, abs=1e-7)
        assert [got.alpha, got.beta] == pytest.approx(want.x, rel=1e-3)
    assert (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")


def scaled(table, scale):
    paid = table[["reward_left", "reward_right"]].replace("1", str(scale))
    return table.assign(**paid).to_csv(index=False)


@pytest.mark.parametrize("scale", [100, 1000, 1e9])
def test_large_rewards_reach_the_optimum(run, scale):
    """No point of a fine grid does better. Agents that learn fast have their peaks near 1."""
    table = trials.simulated_table(12, seed=4, length=25)[trials.PAIRS]
    alphas = special.expit(np.linspace(-30, 30, 301))[:, None]
    for got in run(scaled(table, scale)).itertuples():
        rows = list(table[table.ppt == got.ppt].itertuples())
        grid = neg_log_likelihood((alphas, np.geomspace(0.01 / scale, 100, 200)), rows, scale)
        assert got.neg_log_likelihood <= grid.min() + 1e-6
        at_fit = neg_log_likelihood((got.alpha, got.beta), rows, scale)
        assert got.neg_log_likelihood == pytest.approx(at_fit, abs=1e-4)


def test_recovers_simulated_parameters(run):
    results = run(None)
    assert len(results) == 20
    for name in ("alpha", "beta"):
        assert np.corrcoef(results[name], results[f"true_{name}"])[0, 1] > 0.7


SAVED_AS = {
    "spreadsheet": "\ufeff" + TEXT.replace("\n", "\r\n") + ",,,,,,\r\n\r\n",
    "semicolons": TEXT.replace(",", ";"),
    "tabs": TEXT.replace(",", "\t"),
    "padded": TEXT.replace(",", ", "),
    "R": TABLE.replace("", "NA").to_csv(),
    "capitals": TEXT.upper(),
    "decimal commas": TABLE.replace({"reward_left": {"1": "1,0"}}).to_csv(index=False, sep=";"),
    "a title": 'Bandit task, trial by trial\n"3 May"\n\n' + TEXT,
    "words in the header": TEXT.replace("_", " "),
    "joined files": "".join(own.to_csv(index=False) for _, own in TABLE.groupby("ppt")),
    "one block": TABLE.assign(block=TABLE.ppt).to_csv(index=False),
    "trials sorted as text": TABLE.sort_values(["ppt", "trial"]).to_csv(index=False),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_form_of_the_file_does_not_matter(run, form):
    pd.testing.assert_frame_equal(run(SAVED_AS[form]), run(TEXT))


@pytest.mark.parametrize("line", ["2,61,1,2", "2,61,1,2,0,1", "2", ",,,,,,,0.2"])
def test_a_last_line_cut_short_is_reported_and_not_counted(run, capsys, line):
    results = run(TABLE.assign(rt=0.5).to_csv(index=False) + line)
    assert "Line 122 is cut short" in capsys.readouterr().err
    pd.testing.assert_frame_equal(results, run(TEXT))


def test_other_column_names(run):
    text = TABLE.rename(columns={"ppt": "Subject ID", "response": "key"}).assign(response=7)
    options = "--column", "ppt=Subject ID", "--column", "response=key"
    pd.testing.assert_frame_equal(run(text.to_csv(index=False), *options), run(TEXT))


def all_on_offer(arms, length=80):
    """Choices, counted from 1, and their outcomes."""
    random = np.random.default_rng(arms)
    q, rows = np.full(arms, 0.25), []
    for _ in range(length):
        arm = random.choice(arms, p=special.softmax(3 * q))
        outcome = random.choice([-1, 1], p=[1 - (arm + 1) / (arms + 1), (arm + 1) / (arms + 1)])
        q[arm] += 0.3 * (outcome - q[arm])
        rows.append(("s", arm + 1, outcome))
    return pd.DataFrame(rows, columns=["subjID", "choice", "outcome"])


def best_fit(blocks, arms):
    """The least negative log-likelihood, with the values starting again in each block."""

    def cost(point):
        total = 0
        for block in blocks:
            q = np.full(arms, 0.25)
            for arm, outcome in zip(block.choice - 1, block.outcome):
                total += np.logaddexp.reduce(point[1] * q) - point[1] * q[arm]
                q[arm] += point[0] * (outcome - q[arm])
        return total

    return min(optimize.minimize(cost, [a, 3], bounds=[(0, 1), (0, 100)]).fun for a in (0.1, 0.7))


@pytest.mark.parametrize("arms, options", [(2, []), (4, []), (5, ["--arms", "5"])])
def test_choice_and_outcome(run, arms, options):
    table = all_on_offer(min(arms, 4))
    results = run(table.to_csv(index=False, sep="\t") + "s\t1\t", *options)
    assert results.trials[0] == 80
    assert results.neg_log_likelihood[0] == pytest.approx(best_fit([table], arms), abs=1e-5)


@pytest.mark.parametrize("labels", [(2, 10), ("win", "loss")])
@pytest.mark.parametrize("period", [40, 80])
def test_blocks(run, labels, period):
    table = all_on_offer(2).assign(block=np.repeat(labels, 40), trial=np.arange(80) % period)
    text = table.sort_values("trial", kind="stable").to_csv(index=False)
    with pytest.raises(SystemExit, match=r"--blocks reset .* --blocks carry"):
        run(text)
    for option, blocks in {"reset": [table[:40], table[40:]], "carry": [table]}.items():
        got = run(text, "--blocks", option).neg_log_likelihood[0]
        assert got == pytest.approx(best_fit(blocks, 2), abs=1e-5)
    with pytest.raises(SystemExit, match="needs a block column"):
        run(TEXT, "--blocks", "reset")


def test_ids_stay_text(run):
    ids = ["007", "7", "NA", "=1+1", "Zoë"]
    results = run(HEADER + "".join(f"\n{ppt},1,1,2,0,1,1" for ppt in ids))
    assert list(results.ppt) == ["007", "7", "NA", "'=1+1", "Zoë"]


def test_a_participant_who_never_responded_gets_no_estimates(run):
    results = run(TEXT + "3,1,,,,,\n")
    assert list(results.alpha.isna()) == [False, False, True]


@pytest.mark.parametrize(
    "text, message",
    [
        (TEXT.replace("arm_right", "arm"), "column arm_right is missing"),
        (f"{HEADER},response\n1,1,1,2,0,1,1,0", "column response is repeated"),
        (f"{HEADER}\n\n1,1,1,2,0,one,1", "line 3: reward_right 'one' is not a number"),
        (f"{HEADER}\n1,1,1,2,0,inf,1", "line 2: reward_right 'inf' is not a number"),
        (f"{HEADER}\n1,1,1,2,0,,1", "line 2: reward_right '' must be given"),
        (f"{HEADER}\n1,1,1,2,0,1,2", "line 2: response '2' must be 0"),
        (f"{HEADER}\n1,1,1.5,2,0,1,1", "line 2: arm_left '1.5' must be whole"),
        (f"{HEADER}\n,1,1,2,0,1,1", "line 2: ppt '' must name"),
        (f"{HEADER}\n1,1,1,2,0,1,1\n1,1,1,2,0,1,0", "line 3: trial '1' is repeated"),
        (f"{HEADER}\n1,1,1,2,0,1\n1,2,1,2,0,1,1", "line 2: response is missing"),
        (f"{HEADER}\n1,1,1,2,0,1,1,1", "line 2 has 8 fields, not 7"),
        (f"{HEADER}\n1,1,1,2,0,1e308,1", "line 2: reward_right '1e308' is beyond"),
        (f'{HEADER}\n1,1,1,2,0,"1,000",1', "line 2: reward_right '1,000' may have a decimal"),
        (f'{HEADER}\n1,1,1,2,0.5,"1,5",1', "line 2: reward_right '1,5' may have a decimal"),
        ("subjID,choice,outcome\ns,1,1\ns,-1,0", "line 3: choice '-1' must be an arm from 1"),
        ("subjID,choice,outcome\ns,1,1\ns,2,1\ns,99,0", "line 4: choice '99' must be an arm"),
        ("ppt,trial,arm_left,choice,outcome\ns,1,1,1,1", "column arm_right is missing"),
        (f"{HEADER}\n1,1,1,2,0,1,", "every response is empty"),
        (HEADER, "no trials"),
        ("", "not a table"),
        (TEXT.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_table_is_refused_with_the_cause(run, text, message):
    with pytest.raises(SystemExit, match=message):
        run(text)


def test_the_trials_are_never_overwritten(run, tmp_path, capsys):
    with pytest.raises(SystemExit):
        run(TEXT, "--table", "in.csv")
    assert "would overwrite" in capsys.readouterr().err
    assert (tmp_path / "in.csv").read_text() == TEXT
