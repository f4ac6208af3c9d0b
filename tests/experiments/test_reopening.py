from pathlib import Path

import pytest

from saga.engine import UsageError
from saga.engine.common.errors import FileError
from saga.engine.experiments import plan_sweep, reopen_sweep, sweep, sweeping
from saga.engine.experiments.published.saga_runs import late
from support.experiments import Counter, table_in, write_coin

SMALL = {"learner": "saga", "episodes": 100, "eval_episodes": 20}


def test_a_folder_alone_goes_on_to_what_a_longer_sweep_gives(here):
    settings = {**SMALL, **here, "seeds": ["half.rules"], "vary": {"from": ["none", "seed"]}}
    sweep("clp1", out="whole", repeats=5, **settings)
    sweep("clp1", out="part", repeats=3, watcher=Counter(stop_at=1), **settings)
    reopen_sweep("part", more_seeds=2).run("part", watcher=(counter := Counter()), **here)
    assert counter.first.done >= 1
    assert table_in("part") == table_in("whole")


def test_another_version_says_how_to_go_on(here, monkeypatch):
    sweep("clp1", out="old", repeats=1, **SMALL, **here)
    monkeypatch.setattr(sweeping, "is_outdated", lambda *_: True)
    with pytest.raises(FileError, match=r"Another version.*Sweep again, into a new folder"):
        reopen_sweep("old")


def test_the_value_seed_stands_for_the_given_plans():
    planned = plan_sweep("clp1", seeds=["half.rules"], vary={"from": ["none", "seed"]})
    assert [len(job.setup.seeds) for job in planned.jobs] == [0, 1]


def test_it_runs_no_code_that_the_folder_names_without_consent(here):
    sweep(write_coin(), out="coin", repeats=1, **SMALL, **here)
    with pytest.raises(FileError, match="trust"):
        reopen_sweep("coin")
    sweep("clp1", out="own", repeats=1, measures=[late], **SMALL, **here)
    with pytest.raises(FileError, match="measures of its own"):
        reopen_sweep("own")


def test_a_sweep_holds_no_absolute_path_and_goes_on_after_its_project_moves(folder, here):
    world = Path(write_coin("project")).resolve()
    plan = world.with_name("plan.rules")
    plan.write_text("world coin.py", "utf-8")
    short = {"learner": "saga", "episodes": 20, "eval_episodes": 1, "repeats": 1}
    sweep(str(world), vary={"from": ["none", str(plan)]}, out="project/s", **short, **here)
    for file in Path("project/s").iterdir():
        assert folder.name.encode() not in file.read_bytes()
    Path("project").rename("moved")
    assert reopen_sweep("moved/s", 1, trust=True).run("moved/s", **here).done() == 4


def test_a_sweep_never_writes_over_what_it_reads(here):
    Path("results.csv").write_text(rows := "x,y\n" + "1,a\n2,b\n" * 20, "utf-8")
    with pytest.raises(UsageError, match="no output replaces it"):
        sweep("table:results.csv", out=".", force=True, **here)
    assert Path("results.csv").read_text("utf-8") == rows
