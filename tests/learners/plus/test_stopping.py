"""Luck does not keep a search going, and a solved plan is made short before it stops."""

import math

import numpy as np
import pytest

from saga.engine import evaluate, learn, make_world
from saga.engine.common.settings import settle
from saga.engine.dice import uniform
from saga.engine.learners.plus.parameters import PARAMETERS
from saga.engine.learners.plus.search import screening
from saga.engine.learners.plus.search.state import new_search
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.schema import Linear, List, Schema
from support.puzzles import Puzzle


@pytest.mark.parametrize(("cases", "verdict"), [(400, screening.WON), (40_000, screening.OPEN)])
def test_one_mend_wins_only_where_faults_are_too_few_for_proof(plain_python, cases, verdict):
    world = make_world("draughts-symbolic")
    search = new_search(world, [], settle(PARAMETERS, {}, "saga-plus", "parameter"), 1)
    sample, sampling = search.sample, search.sampling
    sample["payoff"][:cases] = np.where(np.arange(cases) % 20, 100, 0)
    sampling.count, sampling.faults = cases, cases // 20
    screening.start_screening(search, screening.BETTER, NOTHING)
    for case in range(400):  # the child wins case 0, and otherwise does as the champion did
        screening.score_case(search, case, sample[case or 1])
    assert screening.run_screening(search) == verdict


def pole_start(state, turn):
    for place in range(4):
        state[place] = 0.1 * uniform(turn.dice) - 0.05


def pole_sense(state, turn, readings):
    for place in range(4):
        readings[place].value = state[place]


def pole_step(state, turn, chosen):
    force = 10.0 if turn.chosen and chosen[0].value else -10.0
    cos, sin = math.cos(state[2]), math.sin(state[2])
    push = (force + 0.05 * state[3] * state[3] * sin) / 1.1
    tilt = (9.8 * sin - cos * push) / (0.5 * (4 / 3 - 0.1 * cos * cos / 1.1))
    state[0] += 0.02 * state[1]
    state[1] += 0.02 * (push - 0.05 * tilt * cos / 1.1)
    state[2] += 0.02 * state[3]
    state[3] += 0.02 * tilt
    turn.payoff[0] += 1
    turn.won[0] = turn.payoff[0] >= 475
    turn.over = abs(state[0]) > 2.4 or abs(state[2]) > 0.20943951 or turn.moves == 499


class Pole(Puzzle):
    """CartPole-v1 a hundred times as fast, though a learner counts its moves as dear."""

    name, compiled, critic_top, good_mean = "pole", False, None, 475
    kernels = pole_start, pole_sense, pole_step
    schema = Schema(
        [Linear(name) for name in ("place", "speed", "angle", "spin")], [List("push", ["0", "1"])]
    )


@pytest.mark.parametrize("seed", [1003, 1021, 1041, 1069, 1095, 1135])  # each meets a longer plan
def test_a_pole_is_balanced_by_four_rules_at_most(tmp_path, seed):
    plan = learn(Pole(), seed=seed, out=tmp_path / "run.saga", traced=False).best_plan()
    assert len(plan.rules) <= 4
    assert evaluate(plan, Pole(), episodes=200).mean_payoff >= 475
