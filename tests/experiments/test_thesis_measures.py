"""What the experiments of thesis 3.2 and chapter 6 measure."""

import itertools
import random
from types import SimpleNamespace

import numpy as np
import pytest

from saga.engine.experiments.agreement import tally
from saga.engine.experiments.published import hawk_dove, hide_and_seek, operator_study
from saga.engine.experiments.published.saga_runs import late
from saga.engine.history.log import ProgressRow
from saga.engine.records import new_records


@pytest.mark.parametrize("hawks", [0, 1, 4, 7, 12])
def test_the_hawks_share_of_the_wheel_is_that_of_a_tournament_played_out(hawks):
    rng, kinds, fitness = random.Random(1), "H" * hawks + "D" * (12 - hawks), [0] * 12
    rewards = {"HH": (50, -100), "HD": (50, 0), "DH": (0, 50), "DD": (40, -10)}
    for pair in list(itertools.combinations(range(12), 2)) * 5:
        pair = rng.sample(pair, 2)
        for who, reward in zip(pair, rewards[kinds[pair[0]] + kinds[pair[1]]], strict=True):
            fitness[who] += 100 + reward
    share = sum(fitness[:hawks]) / sum(fitness)
    assert hawk_dove.chance_of_a_hawk(hawks, 12) == pytest.approx(share)


def test_a_large_population_settles_at_seven_twelfths():
    figures = hawk_dove.population(1, size=10**6)
    assert figures["hawks"] == pytest.approx(7 / 12, abs=0.002)
    assert figures["hawk_curve"].x.tolist() == list(range(1, 101))


def run_of(wins):
    progress = new_records(ProgressRow, len(wins))
    progress["episode"], progress["episodes"] = range(1, len(wins) + 1), 1
    progress["wins"], progress["payoff"] = wins, 10 * np.array(wins)
    return SimpleNamespace(progress=progress, status=SimpleNamespace(episodes=len(wins)))


@pytest.mark.parametrize(
    ("wins", "games"),
    [(([1] * 9 + [0]) * 20, None), ([1] * 200, 10), ([1] * 9 + [0] + [1] * 11 + [0] * 179, 20)],
)
def test_ten_wins_in_a_row_solve_a_trial(wins, games):
    figures = operator_study.solved(run_of(wins), None)
    assert figures == {"solved": games is not None, "games_to_solve": games}


def test_the_late_figures_are_of_the_last_500_episodes():
    run = run_of([1] * 600 + [0] * 400)
    assert late(run, None) == {"late_payoff": 2, "late_win_rate": 0.2}


def test_a_tally_counts_the_runs_above_zero():
    cells = {"a": SimpleNamespace(values=lambda figure: np.array([0, 3, 0, 1, 0]))}
    verdict = tally("a", "wins").judge(cells)
    assert (verdict.ours, verdict.agrees, verdict.estimate.value) == ("2 of 5", None, 0.4)


def test_a_base_trial_is_200_games_of_the_base_operators_alone():
    job = operator_study.EXPERIMENTS[1].cells["base"].checked()
    figures = [job(seed) for seed in range(1, 6)]
    used = {name for each in figures for name, count in each.items() if name.isupper() and count}
    base = {"NO_MATCH", "UNCOUPLE", "REDUCE_BOUNDS"}  # its rules test every sensor already
    assert base <= used <= base | {"ACTION_CHANGE", "DELETE", "GARBAGE_COLLECTOR", "REPLACED"}
    assert {each["episodes"] for each in figures} == {201}


def test_the_baselines_of_hide_and_seek():
    """A separate simulation of 20,000 episodes gave 0.89 and 1.48."""
    for play, evasions in (
        (hide_and_seek.random_course, 0.89),
        (hide_and_seek.straight_away, 1.48),
    ):
        mean = np.mean([play(seed)["late_payoff"] for seed in range(1, 9)])
        assert mean == pytest.approx(evasions, abs=0.1)
