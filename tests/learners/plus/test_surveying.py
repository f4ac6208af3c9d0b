"""In a world of few states, saga-plus learns each move's worth, and writes it down as rules."""

import gymnasium
import numpy as np
import pytest
from processes import differences

from saga.engine import evaluate, learn, make_world, read_plan, resume

HASTY = {"patience": 0.1}


def best_mean(name):
    """Work out the optimum within the time limit from the environment's own table of moves."""
    env = gymnasium.make(name)
    table, values = env.unwrapped.P, np.zeros(env.observation_space.n)

    def worth(outcomes):
        return sum(p * (pay + (not over) * values[to]) for p, to, pay, over in outcomes)

    for _ in range(env.spec.max_episode_steps):
        values = np.array([max(map(worth, table[state].values())) for state in table])
    return values @ env.unwrapped.initial_state_distrib


@pytest.mark.parametrize(
    ("name", "episodes", "margin"), [("FrozenLake-v1", 8000, 0.04), ("Taxi-v4", 1500, 0.25)]
)
def test_the_plan_is_near_the_optimum(tmp_path, name, episodes, margin):
    run = learn(f"gym:{name}", episodes=episodes, out=tmp_path / "run.saga", traced=False)
    assert evaluate(run.best_plan(), episodes=2000).mean_payoff > best_mean(name) - margin


@pytest.mark.parametrize(("name", "episodes"), [("FrozenLake-v1", 900), ("Pendulum-v1", 330)])
def test_a_run_stopped_in_a_survey_resumes_to_the_unbroken_run(tmp_path, name, episodes):
    how = {"parameters": HASTY, "traced": False}
    whole = learn(f"gym:{name}", episodes=episodes, out=tmp_path / "whole.saga", **how)
    parts = learn(f"gym:{name}", episodes=1, out=tmp_path / "parts.saga", **how)
    for stop in [*range(70, episodes, 70), episodes]:
        parts = resume(parts.path, episodes=stop, traced=False)
    assert set(differences(parts, whole)) <= {"status"}


def test_nothing_from_a_survey_goes_ahead_of_a_pinned_rule(tmp_path):
    world = make_world("gym:FrozenLake-v1")
    seed = read_plan("select first\nedge: IF (obs_0, 0, 0) THEN (action, 0) [pinned]", world)[0]
    run = learn(world, seeds=[seed], episodes=8000, out=tmp_path / "run.saga", traced=False)
    plan = run.best_plan()
    assert plan.rules[0].label == "edge"
    assert evaluate(plan).mean_payoff > 0.68
