import csv
import json
from pathlib import Path

import pytest

from saga.engine.experiments.knapsack import petersen, solve


def test_a_users_file_is_solved_and_items_count_from_1(saga):
    Path("mine.txt").write_text("3 1 9\n4 5 6\n2 2 3\n5\n")
    done = saga("knapsack mine.txt --json")
    (found,) = json.loads(done.out)["problems"]
    assert (found["best"], found["items"]) == (11, [2, 3])
    assert "above its stated optimum" in done.err
    assert saga("knapsack mine.txt").out.splitlines()[1].endswith("2 3")


def test_the_history_has_a_row_a_generation(saga):
    rows = list(csv.DictReader(saga("knapsack --problem 2 --seed 4 --history").out.splitlines()))
    assert (len(rows), rows[-1]["problem"]) == (200, "2")
    assert float(rows[-1]["offline"]) == solve(petersen()[1], seed=4).offline


def test_settings_are_compared_over_seeds(saga):
    done = saga(
        "knapsack --problem 5 --vary mate=random --vary mate=lek --seeds 9 --jobs 1 --out k"
    )
    assert '"mate=lek" is really better than "mate=random" in on-line performance.' in done.out
    rows = list(csv.DictReader(Path("k/results.csv").read_text().splitlines()))
    assert float(rows[-1]["on-line"]) == solve(petersen()[4], seed=9, mate="lek").online
    assert "Evaluation" in Path("k/report.html").read_text("utf-8")
    assert "none can be opened" in saga("rerun k 1").err


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("--problem 6", 2, 'no problem "6"'),
        ("-p mat=lek", 2, 'Did you mean "mate"'),
        ("--vary mate=lek", 2, "--out"),
        ("--vary mate=lek --vary mate=LEK --out k", 2, "are the same"),
        ("winner.rules", 1, "winner.rules:"),
    ],
)
def test_a_mistake_gets_one_message(saga, line, code, message):
    done = saga(f"knapsack {line}")
    assert (done.code, done.out) == (code, "")
    assert message in done.err
