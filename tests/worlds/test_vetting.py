"""Worlds that do not repeat, and worlds that do nothing else."""

import pickle
import random
from pathlib import Path

import numpy as np
import pytest

from saga.engine import FileError, evaluate, learn, make_world, read_plan, replay
from saga.engine.tracing.faults import trace_fault
from saga.engine.worlds.vetting import vet

WORLD = """import os, random, numpy as np
from saga.engine.simulation import *
class Walk(Simulation):
    sensors, actions = (Linear("x"),), (Order("go"),)
    def __init__(self): self.wear = self.played = 0; {init}
    def reset(self, rng): self.t, self.x = 0, 0; self.played += 1; {reset}
    def sense(self): return dict(x=self.x)
    def step(self, actions):
        self.t += 1; self.x += "go" in actions; {step}
        return self.t == 4
    def payoff(self): return self.x
    def won(self): return True
    def figures(self): return dict(moves=self.t, far=self.x if self.x > 4.5 else None)
"""


@pytest.fixture
def walk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def build(init="", reset="", step=""):
        Path("walk.py").write_text(WORLD.format(init=init, reset=reset, step=step))
        return make_world("walk.py")

    return build


def payoffs(world, *cases):
    return [replay(read_plan("", world)[0], world, case).payoff for case in cases]


@pytest.mark.parametrize(
    "parts",
    [
        {"reset": "self.x = random.random()"},
        {"step": "self.x += np.random.rand()"},
        {"step": "self.x += getattr(np, 'ran' + 'dom').rand()"},
        {"init": "self.own = random.Random()", "step": "self.x += self.own.random()"},
        {"init": "self.own = [np.random.RandomState(1)]", "step": "self.x += self.own[0].rand()"},
        {"init": "self.map = random.random()", "reset": "self.x = self.map + rng.random()"},
    ],
)
def test_other_generators_are_seeded_for_each_case_and_then_put_back(walk, parts):
    before = random.getstate(), pickle.dumps(np.random.get_state())
    world = walk(**parts)
    assert vet(world).cases is None
    first, other, again = payoffs(world, 0, 1, 0)
    Path("walk.py").write_text(Path("walk.py").read_text() + "\n")
    assert first == again == payoffs(make_world("walk.py"), 0)[0] != other
    assert before == (random.getstate(), pickle.dumps(np.random.get_state()))


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"step": "self.wear += 0.1; self.x += self.wear"}, r":6: .*values of self\.wear"),
        ({"reset": "self.x = self.played // 500"}, r"self\.played.*counts its episodes"),
        ({"step": "self.x += int.from_bytes(os.urandom(4))"}, ":8: "),
        (
            {"init": "self.map = np.random.default_rng().random()", "reset": "self.x = self.map"},
            ":5: .*map",
        ),
    ],
)
def test_a_world_that_cannot_be_made_to_repeat_is_refused_with_the_cause(walk, parts, cause):
    walk(**parts)
    with pytest.raises(FileError, match=cause):
        learn("walk.py", episodes=10, out="run.saga")
    assert not Path("run.saga").exists()


def test_a_world_that_says_it_cannot_repeat_is_let_through(walk):
    world = walk(init="self.repeatable = False", step="self.x += os.urandom(1)[0]")
    assert (vet(world).moves, len(vet(world).notes)) == (0, 1)


@pytest.mark.parametrize(
    ("parts", "cases"),
    [
        ({}, 1),
        ({"reset": "np.random.seed(0); self.x = np.random.rand()"}, 1),
        ({"reset": "self.x = 9 * (rng.random() < 1e-9)"}, None),
        ({"reset": "self.rng = rng", "step": "self.x > 99 and self.rng.random()"}, None),
        ({"step": "self.x > 99 and random.random()"}, None),
    ],
)
def test_a_world_has_one_case_only_if_no_chance_can_reach_it(walk, parts, cases):
    world = walk(**parts)
    assert vet(world, 12).moves <= 12
    assert learn(world, learner="saga", episodes=1).setup.cases == cases


def test_episodes_that_were_all_the_same_count_as_one(walk):
    same = evaluate(*read_plan("", walk(reset="self.rng = rng")), episodes=100)
    assert (same.alike, same.payoff_interval) == (True, None)
    assert same.win_interval == pytest.approx((1 / (1 + 1.96**2), 1), abs=1e-3)  # Wilson's, of 1
    unseen = walk(reset="self.rng = rng", step="self.x = self.rng.random() * (self.t < 4)")
    assert not evaluate(*read_plan("", unseen), episodes=100).alike


@pytest.mark.parametrize(("step", "alike"), [("", True), ("self.x += self.rng.random()", False)])
def test_so_do_those_of_a_runs_score(walk, step, alike):
    world = walk(reset="self.rng = rng", step=step)
    assert learn(world, episodes=400, parameters={"value_model": 0}).score.alike is alike


def test_a_score_has_the_mean_of_each_figure_over_the_episodes_that_have_it(walk):
    plan, world = read_plan("IF THEN (go, TRUE)", walk(reset="self.x = rng.choice([0, 3])"))
    assert evaluate(plan, world, episodes=50).figures == {"moves": 4, "far": 7}


def test_a_fault_in_learning_can_be_played_again(walk):
    step = "assert not (self.x > 2.9 and self.t == 3), self.x - 1"
    world = walk(init="self.repeatable = False", reset="self.x = rng.random() / 2", step=step)
    with pytest.raises(FileError, match="on move 3") as caught:
        learn(world, learner="saga", episodes=5000)
    moves = trace_fault(world, pickle.loads(pickle.dumps(caught.value)).fault).moves
    assert [move.actions for move in moves] == [{"go": True}] * 3
    assert f"{moves[-1].sensors['x']:.8f}"[:8] in str(caught.value)
