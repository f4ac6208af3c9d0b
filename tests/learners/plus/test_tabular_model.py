"""In a world of few states, saga-plus learns each move's worth, and writes it down as rules."""

import pytest
from processes import differences

from saga.engine import evaluate, learn, make_world, read_plan, resume
from support.proposers import only
from support.toy_text import best_mean, exact_mean

AIMED_ALONE = only("aimed_changes")  # so that the grid gets the moves
HASTY = {"patience": 0.1, **AIMED_ALONE}


@pytest.mark.parametrize(
    ("name", "episodes", "margin"), [("FrozenLake-v1", 8000, 0.03), ("Taxi", 2500, 0.02)]
)
def test_the_plan_is_near_the_optimum(tmp_path, name, episodes, margin):
    name = make_world(f"gym:{name}").env.spec.id  # Taxi's version depends on Gymnasium's
    run = learn(f"gym:{name}", episodes=episodes, out=tmp_path / "run.saga", traced=False)
    assert exact_mean(name, run.best_plan()) > best_mean(name) - margin


@pytest.mark.parametrize(("name", "episodes"), [("FrozenLake-v1", 900), ("Pendulum-v1", 330)])
def test_a_run_stopped_while_exploring_resumes_to_the_unbroken_run(tmp_path, name, episodes):
    how = {"parameters": HASTY, "traced": False}
    whole = learn(f"gym:{name}", episodes=episodes, out=tmp_path / "whole.saga", **how)
    parts = learn(f"gym:{name}", episodes=1, out=tmp_path / "parts.saga", **how)
    for stop in [*range(70, episodes, 70), episodes]:
        parts = resume(parts.path, episodes=stop, traced=False)
    assert set(differences(parts, whole)) <= {"status"}


def test_nothing_from_the_model_goes_ahead_of_a_pinned_rule(tmp_path):
    world = make_world("gym:FrozenLake-v1")
    seed = read_plan("select first\nedge: IF (obs_0, 0, 0) THEN (action, 0) [pinned]", world)[0]
    run = learn(world, seeds=[seed], episodes=8000, out=tmp_path / "run.saga", traced=False)
    plan = run.best_plan()
    assert plan.rules[0].label == "edge"
    assert evaluate(plan).mean_payoff > 0.68


def test_a_grid_over_real_sensors_gives_a_plan_short_enough_to_read(tmp_path):
    how = {"parameters": {"patience": 0.5, **AIMED_ALONE}, "episodes": 1500, "traced": False}
    plan = learn("gym:Pendulum-v1", out=tmp_path / "run.saga", **how).best_plan()
    assert len(plan.rules) <= 20
    assert evaluate(plan, episodes=50).mean_payoff > -400  # no swing-up gets about -1,200
