"""A saga-plus run is as repeatable, resumable and browsable as any other."""

import random
from dataclasses import replace

import numpy as np
import pytest
from processes import differences

from saga.engine import Watcher, evaluate, export_plan, learn, make_world, read_plan, resume
from saga.engine.common.settings import settle
from saga.engine.history.events import Operator
from saga.engine.history.log import CHAMPION_PLAN, drain
from saga.engine.jit import interpreted
from saga.engine.learners import LEARNERS
from saga.engine.runs.groups import group_history, groups
from saga.engine.runs.rerun import resimulate
from support import puzzles
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Patrol, Scripted

PLUS = LEARNERS["saga-plus"]


@pytest.mark.parametrize("world", ["clp1", "collision-2", "mux-11"])
def test_a_run_stopped_anywhere_resumes_to_the_unbroken_run(tmp_path, world):
    whole = learn(world, out=tmp_path / "whole.saga")
    stops = sorted(random.Random(5).sample(range(2, whole.status.episodes), 4))
    parts = learn(world, episodes=1, out=tmp_path / "parts.saga")
    for stop in [2049, *(stop for stop in stops if stop > 2049), whole.status.episodes - 1]:
        assert resume(parts.path, episodes=stop).status.episodes == stop
    parts = resume(parts.path, episodes=10**9)
    assert set(differences(parts, whole)) <= {"status"}  # it was given another goal
    assert (parts.status.episodes, parts.score) == (whole.status.episodes, whole.score)
    assert resume(parts.path, episodes=10**10).status.episodes == whole.status.episodes


@pytest.mark.parametrize("world", ["hide-and-seek", "mux-135"])
def test_a_run_stopped_by_the_clock_is_the_run_of_its_episodes(tmp_path, world):
    timed = learn(world, seconds=0.2, out=tmp_path / "timed.saga")
    counted = learn(world, episodes=timed.status.episodes, out=tmp_path / "counted.saga")
    assert set(differences(timed, counted)) <= {"status"}
    assert (timed.status.ending, timed.score) == (None, counted.score)


def test_every_episode_played_is_counted(tmp_path):
    class Counting(Patrol):
        resets = 0

        def reset(self, case, rng):
            self.resets += 1
            super().reset(case, rng)

    class AfterVetting(Watcher):
        def started(self, file):
            world.resets = 0

    world = Counting()
    how = {"traced": False, "watcher": AfterVetting()}
    run = learn(world, episodes=700, out=tmp_path / "run.saga", **how)
    assert world.resets == run.status.episodes == 700


def test_the_reported_score_is_not_flattered_by_choosing(tmp_path):
    """In pure noise any plan earns 0, however well it did on the cases that it was chosen on."""

    class Lottery(Patrol):
        has_wins = False

        def step(self, seat, actions):
            outcome = super().step(seat, actions)
            luck = random.Random(f"{self.now} {sorted(actions.items())}").gauss(0, 1)
            return type(outcome)((luck,), outcome.over)

    means = []
    for seed in range(12):
        run = learn(Lottery(), seed=seed, episodes=600, out=tmp_path / "run.saga", force=True)
        if run.score:
            means += [run.score.mean_payoff] * run.score.episodes
    assert len(means) > 100
    assert abs(np.mean(means)) < 3 * 2 / len(means) ** 0.5  # four moves: a deviation of 2


def test_its_history_has_strengths_reasons_and_groups(tmp_path):
    run = learn("clp1", out=tmp_path / "run.saga")
    best = run.best()
    for state in best.rules:
        episodes, strengths = run.strength_history(state.identity)
        assert len(episodes) > 1
        assert state.rule.strength == strengths[-1] > 10  # they have shared in payoffs of 365
    assert {Operator.NEW_RULE, Operator.DELETE} <= set(run.events["operator"].tolist())
    assert all("successful" not in run.why(event) for event in range(len(run.events)))
    assert group_history(run, groups(run, "action")).sizes[-1].sum() == len(best.rules)
    assert "strength" not in export_plan(best.plan, run.schema)
    middle = run.plan_at(0, run.status.episodes // 2)
    assert resimulate(run, 0, middle.episode).plan.rules[0].says == middle.plan.rules[0].says
    assert evaluate(run.plan_at(CHAMPION_PLAN, 0).plan).mean_payoff == 0


def test_a_change_that_later_episodes_fault_is_repaired(tmp_path):
    world = puzzles.Homing()
    for seed in range(1, 40):
        run = learn(world, seed=seed, traced=False, out=tmp_path / "run.saga", force=True)
        for event in np.flatnonzero(run.events["operator"] == Operator.REPAIR):
            harmed, restored = run.before_and_after(event)
            same_rule = np.flatnonzero(run.events["identity"][:event] == run.events[event].identity)
            if restored.says in {run.rule(v).says for v in same_rule} - {harmed.says}:
                return
    pytest.fail("no run brought an earlier version back")


def _start(world, seeds=(), seed=3):
    return PLUS.start(world, seeds, settle(PLUS.parameters, {"max_rules": 20}, "", ""), seed)


@pytest.mark.parametrize(
    ("world", "episodes"), [(Patrol, 200), (lambda: make_world("mux-6"), 2200)]
)
def test_compiled_equals_interpreted_which_checks_every_index(world, episodes):
    compiled, plain = _start(world()), _start(world())
    compiled.compile()
    compiled.advance(episodes)
    with interpreted():
        plain.advance(episodes)
    assert compiled.save() == plain.save()
    ours, theirs = (drain(each.workspace.log) for each in (compiled, plain))
    assert all(ours[name].tobytes() == theirs[name].tobytes() for name in ours)


@pytest.mark.parametrize("seed", range(30))
def test_on_any_schema_every_champion_loads_back_and_is_no_worse(tmp_path, seed):
    rng = random.Random(seed)
    schema = random_schema(rng)

    class Quiz(Scripted):
        cases = 1

        def step(self, seat, actions):
            done = [sorted(each) for each in (*self.played, actions)]
            self.payoff = sum(random.Random(f"{n} {d}").random() for n, d in enumerate(done))
            return super().step(seat, actions)

    world = Quiz(schema, [random_observation(rng, schema) for _ in range(5)])
    seeds = [replace(random_plan(rng, schema), cycles=1, interface="tuples")] * (seed % 2)
    how = {"parameters": {"patience": 0.01}, "out": tmp_path / "run.saga", "traced": False}
    run = learn(world, seeds=seeds, **how)
    payoffs = []
    for episode in sorted(set(run.champions["episode"].tolist())):
        text = export_plan(run.plan_at(CHAMPION_PLAN, episode).plan, schema)
        payoffs.append(evaluate(read_plan(text, world)[0], world, episodes=1).mean_payoff)
    assert payoffs == sorted(payoffs)
    assert payoffs[-1] == pytest.approx(run.score.mean_payoff)
