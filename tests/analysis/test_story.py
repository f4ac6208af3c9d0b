from types import SimpleNamespace

import numpy as np
import pytest

from saga.engine import learn, read_plan
from saga.engine.analysis.story import changes_text, is_still_the_seed, outlook_text
from saga.resources import examples
from support.duels import duel_plan


def test_a_seed_that_wins_is_said_to_be_kept_and_to_need_no_more_time(tmp_path):
    seed, _ = read_plan(examples()["collision-1"])
    run = learn("collision-1", learner="saga", seeds=[seed], episodes=300, out=tmp_path / "a.saga")
    assert is_still_the_seed(run)
    assert changes_text(run).startswith("The best plan is still the seed")
    assert outlook_text(run) == "No plan can score more."


@pytest.mark.parametrize(
    ("evidence", "outlook"),
    [
        ("gained 3 ± 1 an episode,", "still gaining at episode 900"),
        ("did just as well", "last 70%"),
    ],
)
def test_the_outlook_goes_by_shared_cases_and_not_by_the_luck_of_a_trial(evidence, outlook):
    fields = [("episode", int), ("cases", int), ("payoff", float)]
    run = SimpleNamespace(
        status=SimpleNamespace(ending=None, episodes=1000),
        setup=SimpleNamespace(top_payoff=None),
        score=None,
        sides="a",
        champions=np.array([(0, 10, 100), (300, 10, 200), (900, 10, 190)], fields),
        events=np.array([(900,)], fields[:1]),
        reasons=lambda rows: [f"The plan {evidence} on 10 shared cases."] * len(rows),
    )
    assert outlook in outlook_text(run)


def test_a_duel_in_which_nobody_fires_is_a_standoff(tmp_path):
    seeds = [duel_plan("IF THEN (wait, TRUE) [pinned]\n", side) for side in "ab"]
    run = learn("tanks-duel", learner="saga", seeds=seeds, episodes=200, out=tmp_path / "a.saga")
    assert outlook_text(run) == "The duel is a standoff: of late, 100% of the games had no winner."
