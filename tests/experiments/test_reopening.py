import pytest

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
