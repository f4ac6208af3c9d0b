"""A row's label depends on that row and the plan alone, and nothing odd passes in silence."""

import random
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from saga.engine import FileError, UsageError, evaluate, export_from, learn, predict

pytestmark = pytest.mark.usefixtures("written")


def labels(plan, text, **how):
    Path("new.csv").write_text(text, "utf-8")
    return predict(plan, "new.csv", **how).labels


def plan_of(text):
    Path("p.rules").write_text(f"select first\n{text}", "utf-8")
    return "p.rules"


@pytest.mark.parametrize(
    ("condition", "cell", "neighbours"),
    [
        ("(tide, high)", "High", ["high", "HIGH", "low"]),
        ("(tide, 3)", "3.0", ["3", "neap"]),
        ("NOT (tide, 3)", "NA", ["3", "neap"]),
        ("(tide, 2, 4)", "3", ["", "NA", "2.5"]),
    ],
)
def test_a_label_does_not_depend_on_other_rows(condition, cell, neighbours):
    plan = plan_of(f"IF {condition} THEN (y, a)\nIF THEN (y, b)")
    for others in [], *([each] for each in neighbours), neighbours:
        assert labels(plan, "n,tide\n" + "".join(f"0,{c}\n" for c in [cell, *others]))[0] == "a"


def test_values_that_differ_only_in_case_stay_apart_once_a_table_has_both(written):
    run = learn(written("genes y", [(g, "ab"[g == "Aa"]) for g in ["AA", "Aa", "aa"] * 20]))
    export_from(run, out="p.rules")
    assert [labels("p.rules", f"genes\n{g}\n")[0] for g in ("AA", "Aa", "aa")] == ["a", "b", "a"]


def test_a_rule_names_what_it_means_and_unseen_values_are_told(written):
    rows = [(n % 7, ["ebb", "flood"][n % 2], ["sail", "wait"][n % 2]) for n in range(60)]
    export_from(learn(written("day tide y", rows)), out="p.rules")
    assert "NOT" not in Path("p.rules").read_text()
    Path("new.csv").write_text("tide\nebb\nflood\nslack\nslack\n")
    assert predict("p.rules", "new.csv").warning == (
        'The plan\'s own table has no "slack" in "tide", as here in 2 rows.'
    )
    Path("t.csv").unlink()
    assert '"slack"' in predict("p.rules", "new.csv").warning


def test_a_value_that_is_there_at_all_is_said_so(written):
    faults = ["", "", "leak", "rust", "", "crack", "dent", "", "split"] * 40
    run = learn(written("fault y", [*((each, "ab"[bool(each)]) for each in faults), ("rot", "a")]))
    assert "fault is " in export_from(run)
    assert labels(run, 'fault\nworm\n""\nleak\n') == ["b", "a", "b"]


@pytest.mark.parametrize(
    "text", ['n\n5\n""\n1\n""\n', "n\n5\n\n1\nNA\n\n", "n,m\n5,x\n,\n1,x\n\n,\n"], ids=repr
)
def test_rows_with_no_values_keep_their_places(text):
    assert labels(plan_of("IF (n, 3, inf) THEN (y, a)"), text) == ["a", None, None, None]


@pytest.mark.parametrize(
    ("options", "encoding", "rows", "new"),
    [
        ({"decimal": "comma"}, "utf-8", "x\ty\n1.100\ta\n9.100\tb\n", "x\n1.100\n9.100\n"),
        ({}, "utf-8", "x\ty\n1.100,5\ta\n9.100\tb\n", "x\n1.100\n9.100\n"),
        ({}, "utf-8", "x,y\n13/01/2024,a\n13/11/2024,b\n", "x\n12/01/2024\n01/12/2024\n"),
        ({"encoding": "cp1252"}, "cp1252", "x,y\nKöln,a\nMalmö,b\n", "x\nKöln\nMalmö\n"),
    ],
)
def test_another_file_is_read_as_the_plans_own_was(options, encoding, rows, new):
    header, body = rows.split("\n", 1)
    Path("t.csv").write_text(f"{header}\n{body * 20}", encoding)
    Path("again.csv").write_text(rows, encoding)
    Path("new.csv").write_text(new, encoding)
    run = learn("table:t.csv", options=options)
    export_from(run, out="p.rules")
    for plan in run, "p.rules":
        assert predict(plan, "new.csv").labels == ["a", "b"]
        assert evaluate(plan, "table:again.csv").win_rate == 1


def test_each_label_can_come_with_its_rule_and_that_rules_record(written):
    world = written("x y", [(1, "a")] * 15 + [(1, "b")] * 4 + [(9, "b")] * 9)
    plan = plan_of(f"world {world}\nlow: IF (x, 0, 5) THEN (y, a)\nIF (x, 6, 9) THEN (y, b)")
    told = predict(plan, pd.DataFrame({"x": [2, 8, 20]}), explain=True)
    assert told.columns == {
        "y": ["a", "b", None],
        "rule": ["low", "2", None],
        "probability": [15.5 / 20, 9.5 / 10, None],
    }
    Path("t.csv").unlink()
    with pytest.raises(FileError, match="learned from"):
        predict(plan, {"x": [2]}, explain=True)


def test_labels_never_replace_the_table_that_was_learned_from(written):
    run = learn(written("x y", [(1, "a"), (2, "b")] * 9))
    with pytest.raises(UsageError):
        labels(run, "x\n1\n", out="t.csv")


def test_a_data_frame_is_learned_from_and_labelled():
    chance = random.Random(1)
    frame = pd.DataFrame(
        {
            "day": pd.date_range("2024-01-01", periods=200),
            "berth": pd.Categorical([chance.choice([1, 2, 3]) for _ in range(200)]),
            "load": pd.array([chance.choice([None, 4, 7]) for _ in range(200)], "Int64"),
        }
    )
    frame["busy"] = (frame.day >= "2024-05-01") & (frame.berth != 2)
    run = learn(frame)
    assert "2024-0" in export_from(run)
    assert evaluate(run, frame).win_rate == 1
    told = predict(run, frame.drop(columns="busy"), explain=True).as_frame()
    assert told.busy.tolist() == [str(each).upper() for each in frame.busy]
    assert told.probability.min() > 0.95
    with pytest.raises(FileError, match="data frame"):
        evaluate(run)


@pytest.mark.parametrize("condition", ["day >= 2024-03-05", "(day, 2024-03-05, inf)"])
def test_a_rule_of_dates_reads_dates_in_every_export_and_never_a_plain_number(condition):
    Path("t.csv").write_text("day,y\n2024-01-01,a\n")
    plan = plan_of(f"world table:t.csv\nIF {condition} THEN (y, a)")
    assert labels(plan, "day\n4 Mar 2024\n5 Mar 2024\n") == [None, "a"]
    with pytest.raises(FileError, match="is not a date"):
        labels(plan, "day\n45355\n")
    assert condition in export_from(plan)
    exec(export_from(plan, format="python"), module := {})
    days = "2024-03-04", date(2024, 3, 5)
    assert [module["Policy"]().act({"day": day}) for day in days] == [{}, {"y": "a"}]
