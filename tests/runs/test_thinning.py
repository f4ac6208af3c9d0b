from collections import Counter
from dataclasses import replace

import pytest

from saga.engine import learn, resume
from saga.engine.history import log
from saga.engine.history.events import OPERATORS
from saga.engine.runs.rerun import resimulate


def clp1(path, episodes):
    return learn("clp1", learner="saga", out=path, episodes=episodes)


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """A run with a checkpoint that is kept, before its end."""
    path = tmp_path_factory.mktemp("runs") / "long.saga"
    return resume(clp1(path, 160_000).path, episodes=170_000)


@pytest.fixture(scope="module")
def whole_and_thin(tmp_path_factory):
    """One run recorded twice: all of it, and only its first 500 episodes in full."""
    folder = tmp_path_factory.mktemp("runs")
    whole = clp1(folder / "whole.saga", 8000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(log, "WHOLE_EPISODES", 500)
        return whole, clp1(folder / "thin.saga", 8000)


def test_thinning_changes_no_count_and_no_best_plan(whole_and_thin):
    whole, thin = whole_and_thin
    assert len(thin.events) < len(whole.events)
    assert len(thin.snapshots) < len(whole.snapshots) / 3
    same = {"learn_seconds": 0, "whole_until": 0}
    assert replace(thin.status, **same) == replace(whole.status, **same)
    assert thin.champions.tolist() == whole.champions.tolist()
    assert thin.best_plan() == whole.best_plan()


def test_the_counts_are_those_of_a_whole_history(whole_and_thin):
    whole, thin = whole_and_thin
    operators = (OPERATORS[number] for number in whole.events["operator"])
    assert Counter(thin.status.events) == Counter(o.name for o in operators if o.effect != "start")


def test_thinned_progress_still_adds_up(whole_and_thin):
    whole, thin = whole_and_thin
    assert len(thin.progress) < len(whole.progress) == 8000 - whole.status.trial_episodes
    for column in "episodes", "wins", "moves", "payoff":
        assert thin.progress[column].sum() == pytest.approx(whole.progress[column].sum())
    assert thin.progress["wins"].sum() == thin.status.wins


def test_a_thinned_snapshot_is_the_plan_as_it_was(whole_and_thin):
    whole, thin = whole_and_thin
    practised = whole.progress["episode"]  # no plan changes during a race, and none is noted
    last = practised[practised <= 7000].max()
    for plan in range(thin.plans):
        noted = thin.plan_at(plan, 7000)
        assert last - 200 < noted.episode <= 7000
        assert noted.plan == whole.plan_at(plan, noted.episode).plan


@pytest.mark.parametrize("near", [0, 3000, 12_000, 168_000])
def test_resimulating_gives_the_stored_snapshot(long, near):
    def told(state):
        return state.plan, [(rule.identity, rule.fires) for rule in state.rules]

    stored = long.plan_at(3, near)
    assert told(resimulate(long, 3, stored.episode)) == told(stored)


def test_a_late_episode_is_resimulated_from_a_checkpoint(long):
    assert long.file.checkpoint(165_000) not in (None, long.file.checkpoint(170_000))


def test_the_file_grows_far_slower_than_the_run(long, tmp_path):
    short = clp1(tmp_path / "short.saga", 17_000)
    assert long.path.stat().st_size < 2.5 * short.path.stat().st_size
