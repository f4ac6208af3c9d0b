"""NO_MATCH changes a rule or adds a copy, and a run's history says which."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from saga.engine import learn
from saga.engine.analysis.family import family_tree
from saga.engine.history.events import Operator, effects
from saga.engine.runs.reader import Run

OLD_RUN = Path(__file__).parents[1] / "runs" / "format_2" / "run.saga"


def no_matches(run):
    rows = np.flatnonzero(run.events["operator"] == Operator.NO_MATCH)
    assert len(rows)
    return rows[run.events["before"][rows] >= 0]


@pytest.mark.parametrize(
    ("in_place", "effect", "words"),
    [(True, "change", "this one, the nearest, was changed"), (False, "birth", "a copy")],
)
def test_the_event_and_the_family_tree_say_what_was_done(tmp_path, in_place, effect, words):
    how = {"learner": "saga", "parameters": {"no_match_replaces": in_place}, "traced": False}
    run = learn("collision-1", episodes=300, out=tmp_path / "run.saga", **how)
    rows = no_matches(run)
    assert set(effects(run.events[rows])) == {effect}
    for row in rows[:20]:
        *_, before, after = family_tree(run, int(row))
        assert (after.identity == before.identity) == in_place
        assert words in after.why


def test_an_old_runs_events_are_still_births(tmp_path):
    run = Run(shutil.copy(OLD_RUN, tmp_path))
    rows = no_matches(run)
    assert set(effects(run.events[rows])) == {"birth"}
    assert all("a copy" in why for why in run.reasons(rows))
