import json
import sqlite3
from contextlib import closing
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from processes import differences

from saga.engine import FileError, Run, UsageError, evaluate, learn
from saga.engine.catalogue import Untrusted
from saga.engine.experiments import Results, comparisons, findings, open_run, plan_sweep, sweep
from saga.engine.experiments.measures import STRENGTH
from saga.engine.experiments.store import design_in
from saga.engine.experiments.variants import grid
from saga.engine.history.log import CHAMPION_PLAN
from support.experiments import Counter, table_in, write_coin

SHORT = {"learner": "saga", "episodes": 1500}


@pytest.mark.parametrize(
    "settings", [{**SHORT, "seeds": ["half.rules"]}, {"options": {"critic": "win"}}]
)
def test_a_row_is_the_run_that_learn_makes_and_opens_as_it(here, settings):
    results = sweep("clp1", vary={"max_rules": [20, 9]}, repeats=2, out="s", **settings, **here)
    run = learn("clp1", parameters={"max_rules": 9}, seed=2, **settings)
    status, progress, score = run.status, run.progress, evaluate(run.path)
    expected = {
        "seed": 2,
        "max_rules": 9,
        "episodes": status.episodes,
        "moves": status.moves,
        "wins": status.wins,
        "rules": len(run.best_plan().rules),
        "online_payoff": progress["payoff"].sum() / progress["episodes"].sum(),
        "first_win": min(row.episode for row in progress if row.wins),
        "frozen_win_rate": score.win_rate,
        "frozen_payoff": score.mean_payoff,
        **status.events,
    }
    row = table_in("s")[3]
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, rel=1e-12)
    assert differences(open_run(results.cells[1], 2), run) == []


def test_two_sides_and_opponents_are_varied_and_side_b_has_its_own_figures(here):
    vary = {"opponent": ["built-in", "learner"], "a.p_na": [0.5]}
    sweep("tanks-duel", vary=vary, repeats=1, out="s", **SHORT, **here)
    run, (alone, both) = learn("tanks-duel", parameters={"a.p_na": 0.5}, **SHORT), table_in("s")
    figures = alone["b_online_payoff"], float(both["online_payoff"]), float(both["b_online_payoff"])
    assert figures == ("", run.online_payoff, run.rival.online_payoff)
    assert float(both["frozen_payoff"]) == evaluate(run.path).mean_payoff


def test_curves_are_those_of_the_run(here):
    (cell,) = sweep("clp1", seeds=["half.rules"], repeats=1, out="s", **SHORT, **here).cells
    run = open_run(cell, 1)
    x, payoffs = cell.curves("payoff_curve")[1]
    last = run.progress[run.progress["episode"] > 1485]
    assert (x[-1], payoffs[-1]) == (1500, pytest.approx(last["payoff"].mean()))
    for identity in range(len(run.seed_rules)):
        x, strengths = cell.curves(STRENGTH + run.name(identity))[1]
        for point in 0, 70, 99:
            plans = [run.plan_at(plan, x[point]) for plan in range(CHAMPION_PLAN + 1, run.plans)]
            copies = [s.rule.strength for p in plans for s in p.rules if s.identity == identity]
            assert strengths[point] == pytest.approx(max(copies, default=0), rel=1e-6)


def test_a_stopped_sweep_goes_on_and_may_grow_but_is_never_dropped(here):
    plan = {"vary": {"p_na": [0.1, 0.5]}, **SHORT, **here}
    first, second = Counter(stop_at=3), Counter()
    sweep("clp1", repeats=4, out="s", watcher=first, **plan)
    assert f"Stopped after {first.last.done}" in Path("s/report.html").read_text("utf-8")
    sweep("clp1", repeats=5, out="s", watcher=second, **plan)
    sweep("clp1", repeats=5, out="whole", **plan)
    assert (second.first, second.last) == ((10, first.last.done, 0), (10, 10, 0))
    assert table_in("s") == table_in("whole")
    for other in {"repeats": 2}, {"repeats": 5, "options": {"critic": "win"}}:
        with pytest.raises(UsageError, match="holds a sweep with other"):
            sweep("clp1", out="s", **other, **plan)
    assert sweep("clp1", repeats=1, out="s", force=True, **plan).done() == 2


def test_files_of_the_users_are_not_replaced(here):
    Path("results.csv").write_text("mine")
    with pytest.raises(UsageError, match=r"results\.csv exists"):
        sweep("clp1", out=".", **SHORT, **here)
    assert Path("results.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vary": {"p_na": [0.1, 7]}}, 'p_na must be a number from 0 to 1, not "7"'),
        ({"vary": {"p_nq": [1]}}, "neither a parameter of saga nor an option of clp1. Did you"),
        ({"vary": {"p_na": [0.1, "0.10"]}}, "are the same"),
        ({"vary": {"learner": ["saga", "saga-plus"], "p.p_na": [1]}}, "saga-plus has no parameter"),
        ({"vary": {"plans": [2, 1]}, "seeds": ["half.rules"] * 2}, "2 seeds need as many plans"),
        ({"vary": {"plans": range(1, 41), "max_rules": range(1, 41)}}, "mix in 1,600 ways"),
        ({"vary": {"p_na": "0.1"}}, "Give a list"),
        ({"repeats": 10**9}, "the most is 1,000,000"),
        ({"repeats": 0}, "at least one repeat"),
        ({"compare": ["win"]}, 'Did you mean "wins"'),
        ({"ask": "seed"}, "give one with --from"),
        ({"ask": "operators", "learner": "scs1"}, "no operators to switch off"),
    ],
)
def test_every_value_is_checked_before_any_run(given, message):
    with pytest.raises(UsageError, match=message):
        plan_sweep("clp1", **SHORT | given)


def test_a_seed_is_held_against_no_seed_in_the_same_world(here):
    text = Path("half.rules").read_text("utf-8").replace("world clp1", "world clp1 critic=win")
    Path("half.rules").write_text(text, "utf-8")
    asked = {"ask": "seed", "seeds": ["half.rules"], "compare": ["wins"], "repeats": 6}
    results = sweep("clp1", out="s", **asked, **SHORT, **here)
    assert [c.description["setup"]["options"] for c in results.cells] == [{"critic": "win"}] * 2
    assert findings(comparisons(results)) == [
        '"your seed" is really better than "no seed" in wins.'
    ]


def test_each_operator_is_switched_alone():
    plan = plan_sweep("clp1", ask="operators", parameters={"repair": False}, **SHORT)
    base = plan.jobs[0].setup.parameters
    changes = {
        variant.name: dict(job.setup.parameters.items() - base.items())
        for variant, job in zip(plan.variants, plan.jobs, strict=True)
    }
    assert changes["with REPAIR"] == {"repair": True}
    assert changes["without COUPLING"] == {"coupling": False}


def test_the_ten_bits_are_the_base_from_which_operators_are_switched():
    plan = plan_sweep("cp1", ask="operators", learner="scs-ea", parameters={"config": "0" * 10})
    values = plan.jobs[1].setup.parameters
    assert plan.variants[1].name == "with TIGHT_COUPLING"
    assert [values[name] for name in ("config", "crowding", "credit")] == ["", False, "abba1"]


def test_a_run_stopped_by_the_clock_opens_at_the_same_length_and_kept_runs_are_whole(here):
    timed = {"learner": "saga", "seconds": 0.02, "repeats": 1, "keep_runs": True}
    (cell,) = sweep("clp1", out="s", **timed, **here).cells
    assert differences(open_run(cell, 1), Run("s/cell1-seed1-run.saga")) == []


def test_a_sweep_grows_only_so_that_no_kept_run_is_overwritten(here):
    plan = {"learner": "saga", "episodes": 20, "repeats": 1, "keep_runs": True, "out": "s", **here}
    sweep("clp1", vary={"p_na": [0.5]}, **plan)
    with pytest.raises(UsageError, match=r"run files of p_na=0\.5 as cell 1"):
        sweep("clp1", vary={"p_na": [0.1, 0.5]}, **plan)
    sweep("clp1", vary={"p_na": [0.5, 0.1]}, **plan)
    kept = [Run(f"s/cell{cell}-seed1-run.saga").setup.parameters["p_na"] for cell in (1, 2)]
    assert kept == [0.5, 0.1]


def test_a_cells_name_leaves_out_a_files_folder_but_no_part_of_another_value():
    vary = {"from": [Path("half.rules").absolute()], "remark": ["1/2"]}
    (variant,) = grid({}, vary, lambda base, labels: base)
    assert variant.name == "from=half.rules remark=1/2"


def test_figures_that_would_mislead_are_not_compared():
    assert {"episodes", "wins"} <= {*plan_sweep("clp1", **SHORT).compared}
    assert "wins" not in plan_sweep("hawk-dove", learner="hdcs").compared
    assert "episodes" not in plan_sweep("clp1", seconds=1).compared


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_a_failed_run_loses_no_other_and_users_text_stays_text(here):
    vary = {"fault": ["none", "raise"], "remark": ["=1+1", "0010", "<img src=x>", "-2.5"]}
    results = sweep(write_coin(), vary=vary, repeats=1, out="s", **SHORT | {"episodes": 50}, **here)
    rows, page = table_in("s"), Page("s/report.html")
    assert [row["remark"] for row in rows[:4]] == ["'=1+1", "'0010", "<img src=x>", "-2.5"]
    assert [row["episodes"] for row in rows] == ["50"] * 4 + [""] * 4
    assert all(row["error"].startswith("coin.py:") for row in rows[4:])
    assert "<script>bent</script>" in page.text
    assert (page.tags & {"script", "img", "svg"}, page.links) == ({"svg"}, ["#failed"])
    with pytest.raises(Untrusted):
        open_run(results.cells[0], 1)
    Path("prizes.py").write_text("PRIZE = 8\n")
    with pytest.raises(FileError, match="has changed since"):
        open_run(results.cells[0], 1, trust=True)


def test_a_tables_score_is_that_of_its_held_out_rows(here):
    rows = np.random.default_rng(1).integers(0, 9, (80, 2))
    Path("t.csv").write_text("a,b,y\n" + "".join(f"{a},{b},{'ny'[int(a > b)]}\n" for a, b in rows))
    (cell,) = sweep("table:t.csv", repeats=1, out="s", **SHORT, **here).cells
    score = learn("table:t.csv", **SHORT).held_out.score
    assert (score.episodes, [score.win_rate]) == (20, cell.values("frozen_win_rate").tolist())


def test_a_damaged_store_is_named():
    Path("s").mkdir()
    Path("s/results.db").write_text("not a database" * 20)
    with pytest.raises(FileError, match=r"results\.db: error: These results cannot be read"):
        Results("s")


@pytest.mark.parametrize("change", [{"cells": []}, {"seeds": [1, 2**40]}, {"cells": [{"job": 1}]}])
def test_a_store_with_a_wrong_design_is_refused_at_once(here, change):
    sweep("clp1", out="s", learner="saga", episodes=10, repeats=1, **here)
    design = json.dumps(design_in(Path("s")) | change)
    with closing(sqlite3.connect("s/results.db")) as database, database:
        database.execute("UPDATE design SET json = ?", [design])
    with pytest.raises(FileError, match="These results cannot be read"):
        Results("s")


def odd_figures(run, world):
    return {"mood": "calm", "payoffs": run.progress["payoff"] if run.setup.seed == 2 else None}


def test_a_measure_that_gives_an_array_fails_only_its_run_and_text_is_no_number(here):
    own = {"measures": [odd_figures], "compare": ["mood"], "episodes": 10, "repeats": 2}
    (cell,) = sweep("clp1", out="s", learner="saga", **own, **here).cells
    first, second = cell.rows()
    assert (first.figures["mood"], len(cell.values("mood"))) == ("calm", 0)
    assert second.error.startswith('The figure "payoffs" must be a number')
