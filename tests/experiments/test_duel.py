import numpy as np

from saga.engine import make_world
from saga.engine.experiments.published.duel import lead_changes, rivalry
from saga.engine.runs.sessions import describe_run, learn_in_memory
from support.duels import RUSH, duel_plan


def test_only_a_clear_lead_changes_hands():
    a = np.array([0.0, 0.0, 0.30, 0.5, 0.25, 0.9, 0.0])
    b = np.array([0.0, 0.5, 0.25, 0.1, 0.30, 0.0, 0.8])
    assert lead_changes(a, b) == 2  # B, A and B, as in the thesis's run


def test_a_moving_average_covers_the_last_500_episodes():
    settings = {"seeds": [duel_plan(RUSH)], "parameters": {"trial_gap": 10**9}, "episodes": 2000}
    run = learn_in_memory(*describe_run("tanks-duel", learner="saga", **settings))
    figures = rivalry(run, make_world("tanks-duel"))
    assert figures["a_curve"].y[-1] == run.progress["wins"][-500:].mean()
    assert figures["all_wins"] == run.progress["wins"].sum() + run.rival.progress["wins"].sum() > 0
