"""`saga run`, `saga eval` and `saga predict` on tables."""

import json
from importlib.resources import files
from pathlib import Path

from saga.engine import export_from, predict, read_plan

PLAN = """world table:gone.csv
select first
IF (size, 2, inf) THEN (kind, "=big")
IF (town, Oslo, Rome) THEN (kind, small)
"""


def test_eval_plays_each_row_once_and_counts_the_confusions(saga):
    Path("p.rules").write_text(PLAN)
    Path("t.csv").write_text("kind,size,town\n=big,3,Bern\nsmall,5,Oslo\nsmall,1,Oslo\nodd,,\n")
    result = json.loads(saga("eval p.rules --world table:t.csv --json").out)
    assert (result["episodes"], result["win_rate"], result["uncovered_moves"]) == (4, 0.5, 1)
    assert (result["commonest_accuracy"], result["balanced_accuracy"]) == (0.5, 0.5)
    assert result["never_predicted"] == ["odd"]
    assert 'always answering "small" gets 50%' in saga("eval p.rules --world table:t.csv").out
    assert result["confusion"] == {
        "classes": ["=big", "odd", "small"],
        "counts": [[1, 0, 0, 0], [0, 0, 0, 1], [1, 0, 1, 0]],
    }


def test_a_plan_names_the_target_even_if_the_last_column_could_not_be_one(saga):
    Path("p.rules").write_text(PLAN)
    rows = "".join(f"{'=big' if n > 1 else 'small'},Oslo,{n},{n / 7}\n" for n in range(300))
    for name in ("t.csv", "gone.csv"):
        Path(name).write_text("kind,town,size,weight\n" + rows)
    for how in ("--world table:t.csv", ""):
        assert json.loads(saga(f"eval p.rules {how} --json").out)["win_rate"] == 1
        assert saga(f"check p.rules {how}").code == 0


def test_predict_keeps_the_rows_in_order_and_text_as_text(saga):
    Path("p.rules").write_text(PLAN)
    Path("new.csv").write_text("town;code;size\nBern;007;2,5\nOslo;=1+1;-1\nBern;x;\n")
    code, out, err = saga("predict p.rules new.csv")
    assert code == 0
    assert out == "town,code,size,kind\nBern,'007,\"2,5\",'=big\nOslo,'=1+1,-1,small\nBern,x,,\n"
    assert "No rule answered 1 row" in err
    assert saga("predict p.rules new.csv -o new.csv").code == 2
    assert saga("predict p.rules new.csv -o out.csv").code == 0
    assert predict("p.rules", "out.csv").labels == ["=big", "small", None]


def test_predict_names_a_column_that_is_lacking(saga):
    Path("p.rules").write_text(PLAN)
    Path("new.csv").write_text("town,sizes\nBern,1\n")
    code, _, err = saga("predict p.rules new.csv")
    assert code == 1
    assert 'new.csv: error: The plan tests a column "size", which is not here. Did you' in err


def test_two_numbered_categories_do_not_become_a_range_in_another_file():
    Path("t.csv").write_text("size,y\n1,a\n3,a\nmany,b\n")
    plan, _ = read_plan("world table:t.csv\nIF (size, 1, 3) THEN (y, a)")
    export_from(plan, out="p.rules")
    Path("new.csv").write_text("size\n1\n2\n3\n")
    assert predict("p.rules", "new.csv").labels == ["a", None, "a"]


def test_run_reports_the_held_out_rows_and_what_it_left_out(saga):
    Path("ferry.csv").write_bytes((files("saga.resources") / "examples/ferry.csv").read_bytes())
    out = " ".join(saga("run table:ferry.csv").out.split())
    assert "of 60 rows. The plan was then refitted on all rows." in out
    assert 'Left out: "trip"' in out
    assert "Commonest answer always answering" in out
    assert "answered cancel delay sail" in out


def test_a_replay_shows_a_date_as_one(saga):
    Path("t.csv").write_text("day,y\n5 March 2024,a\n")
    Path("p.rules").write_text("world table:t.csv\nIF day > 2024-01-01 THEN y = a")
    assert "day=2024-03-05" in saga("explain p.rules episode").out


def test_check_takes_a_table_or_a_built_in_world_by_name(saga):
    Path("t.csv").write_text("size,kind\n" + "1,small\n5,big\n" * 10)
    for name in "table:t.csv", "cp1":
        done = saga(f"check {name}")
        assert (done.code, done.out) == (0, "")
        assert "no problems" in done.err
    gone = saga("check table:gone.csv")
    assert gone.code == 1
    assert "gone.csv: error: Cannot read this file" in gone.out
