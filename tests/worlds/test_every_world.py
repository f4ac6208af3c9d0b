"""What the engine relies on in a world. Each entry of WORLDS is held to it."""

import pytest

from saga.engine import evaluate, learn, make_world, replay
from saga.engine.catalogue import WORLDS
from saga.engine.jit import interpreted
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.schema import Cyclic, Schema
from saga.engine.worlds.plain_values import ReadingWriter
from support.bench import Bench

pytestmark = pytest.mark.parametrize("name", WORLDS)


def test_it_describes_itself(name):
    world = make_world(name)
    assert (world.name, world.changed_options, world.seats in (1, 2)) == (name, {}, True)
    assert all([world.summary, world.default_move, world.version])
    assert all(each.meaning for each in [*world.schema.sensors, *world.schema.actions])
    assert Schema.from_json(world.schema.to_json()) == world.schema
    if world.has_wins:
        assert make_world(name, {"critic": "win"}).top_payoff == 100


def test_it_keeps_to_its_schema_and_its_top_payoff_while_a_learner_explores(name):
    own_critic = {s.name: s.choices[0] for s in WORLDS[name].option_table if s.name == "critic"}
    world = make_world(name, own_critic)
    calls, payoffs = world.calls(), []

    def sense(state, turn, readings):
        before = state.copy()
        calls.sense(state, turn, readings)
        assert (state == before).all()
        values = {}
        for sensor, reading in zip(world.schema.sensors, readings, strict=True):
            value = plain_value(sensor, *reading) if reading.value == reading.value else None
            values[sensor.name] = value
            assert not isinstance(sensor, Cyclic) or sensor.low <= value < sensor.high
        ReadingWriter(world.schema, readings.copy()).write(values)  # refuses an illegal one

    def step(state, turn, chosen):
        for action in chosen[: turn.chosen]:
            assert calls.possible(state, turn, action)
        calls.step(state, turn, chosen)
        assert turn.seat < world.seats
        payoffs.extend([turn.payoff[0]] * int(turn.over))

    world.calls = lambda: calls._replace(sense=sense, step=step)
    with interpreted():
        Bench(world=world, threshold=0).run(40)
    assert len(payoffs) == 40
    assert world.top_payoff is None or max(payoffs) <= world.top_payoff


def test_the_same_seed_gives_the_same_run_and_an_episode_depends_on_no_other(name, tmp_path):
    runs = [
        learn(name, seed=seed, learner="saga", episodes=1500, out=tmp_path / f"{number}.saga")
        for number, seed in enumerate([7, 7, 8])
    ]
    first, again, other = (run.strengths.tolist() for run in runs)
    assert first == again != other

    plan, world = runs[0].best_plan(), make_world(name)
    alone = [replay(plan, world, case) for case in range(10)]
    together = evaluate(plan, episodes=10)
    assert together.moves == sum(len(episode.moves) for episode in alone)
    assert together.mean_payoff == sum(episode.payoff for episode in alone) / 10
