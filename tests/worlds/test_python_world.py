import math
import random

import pytest

from saga.engine import SagaError, evaluate, learn, read_plan, replay, resume
from saga.engine.worlds.python_world import Outcome
from support.bench import CALM, THESIS, plan_of
from support.worlds import Patrol, Scripted

PERFECT = """
IF (depth, 0, inf) THEN (fire, TRUE)
IF (depth, -inf, 0) THEN (hide, TRUE)
"""


def test_compiled_play_equals_replay_and_all_chance_comes_from_the_seed_and_the_case():
    plan, world = read_plan(PERFECT, Patrol())
    episodes = [replay(plan, world, case) for case in range(30)]
    for episode in episodes:
        sensed = [move.sensors for move in episode.moves]
        right = sum(each["depth"] < 0 or each["shells"] != 0 for each in sensed)
        assert (episode.payoff, episode.won) == (10 * right, right >= 2)
    random.seed(0)
    score = evaluate(plan, world, episodes=30)
    assert score.mean_payoff == sum(episode.payoff for episode in episodes) / 30
    assert len({episode.moves[0].sensors["depth"] for episode in episodes}) == 30
    assert replay(plan, world, 0, seed=2) != episodes[0]


def test_learning_improves_on_doing_nothing_and_resumes_exactly(tmp_path):
    seeds = [read_plan("", Patrol())[0]]
    whole = learn(Patrol(), learner="saga", seeds=seeds, episodes=3000, out=tmp_path / "whole.saga")
    learn(Patrol(), learner="saga", seeds=seeds, episodes=1700, out=tmp_path / "parts.saga")
    parts = resume(tmp_path / "parts.saga", episodes=3000, world=Patrol())
    assert parts.strengths.tolist() == whole.strengths.tolist()
    assert evaluate(whole.best_plan(), Patrol(), episodes=200).mean_payoff > 10


@pytest.mark.parametrize("method", ["reset", "sense", "possible", "step"])
def test_an_exception_comes_through_as_it_was_raised(method, tmp_path):
    def fail(*arguments):
        raise ZeroDivisionError(method)

    plan, world = read_plan("IF THEN (fire, TRUE)", Patrol())
    setattr(world, method, fail)
    for attempt in (
        lambda: evaluate(plan, world),
        lambda: replay(plan, world),
        lambda: learn(world, seeds=[plan], out=tmp_path / "run.saga"),
    ):
        with pytest.raises(ZeroDivisionError, match=method):
            attempt()


@pytest.mark.parametrize(
    ("sensor", "value"),
    [
        ("speed", None),
        ("speed", math.nan),
        ("speed", 401),
        ("speed", 2.5),
        ("speed", "7"),
        ("wind", math.inf),
        ("weather", "fog"),
        ("tank_type", ["MkI"]),
        ("engine", 2),
        ("radio", "001"),
        ("radio", "0x01"),
        ("radio", 1000),
    ],
)
def test_a_reading_outside_its_domain_is_refused_by_name(sensor, value):
    with pytest.raises(SagaError, match=f'scripted gave .* for "{sensor}"'):
        evaluate(plan_of(""), Scripted(THESIS, [CALM | {sensor: value}]))


def test_readings_that_are_no_mapping_are_refused():
    with pytest.raises(SagaError, match="not a dict"):
        evaluate(plan_of(""), Scripted(THESIS, [[1, 2]]))


@pytest.mark.parametrize(
    "outcome",
    [
        None,
        Outcome(1.0),
        Outcome((1, 2)),
        Outcome((math.nan,)),
        Outcome((None,)),
        Outcome(winner=1),
        Outcome(next_seat=1),
    ],
)
def test_an_outcome_that_makes_no_sense_is_refused(outcome):
    world = Scripted(THESIS, [CALM])
    world.step = lambda seat, actions: outcome
    with pytest.raises(SagaError, match="scripted's step gave"):
        evaluate(plan_of(""), world)
