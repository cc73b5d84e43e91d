"""The fitting example, from a file to its table and plot."""

import sys

import fit
import numpy as np
import pandas as pd
import pytest
import trials
from scipy import optimize, special

HEADER = "ppt,trial,arm_left,arm_right,reward_left,reward_right,response"
TABLE = trials.simulated_table(2, seed=3, length=60)[trials.COLUMNS]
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


def neg_log_likelihood(point, rows):
    """The model once more, without the library or gradients."""
    alpha, beta = point
    q, total = dict.fromkeys("1234", 0.25), 0.0
    for row in rows:
        if row.response:
            side, arms = int(row.response), (row.arm_left, row.arm_right)
            total -= special.log_expit(beta * (q[arms[side]] - q[arms[1 - side]]))
            q[arms[side]] += alpha * (
                int((row.reward_left, row.reward_right)[side]) - q[arms[side]]
            )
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
    "trials sorted as text": TABLE.sort_values(["ppt", "trial"]).to_csv(index=False),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_form_of_the_file_does_not_matter(run, form):
    pd.testing.assert_frame_equal(run(SAVED_AS[form]), run(TEXT))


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
        (f"{HEADER}\n1,1,1,2,0,1", "line 2: response is missing"),
        (f"{HEADER}\n1,1,1,2,0,1,1,1", "Expected 7 fields in line 2"),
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
