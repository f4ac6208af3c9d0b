"""The awkward things that the array form must hold, in frozen play and in learning."""

import random
from dataclasses import replace

import pytest

from saga.engine import evaluate, learn, read_plan
from saga.engine.history.events import Operator
from saga.engine.records import new_record
from saga.engine.rules.arrays import PlanHead
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.schema import Boolean, Linear, List, Order, Pattern, Schema
from support.bench import Bench, says
from support.random_games import random_plan, random_schema
from support.runs import assert_champions_play_as_recorded
from support.worlds import Scripted

LONG = "10" * 30 + "1"
FLAGS = {f"b{n}": True for n in range(300)}
YES, NO = "THEN (yes, TRUE)", "THEN (no, TRUE)"

# For each: sensors, a plan, observations, and what the plan answers to each.
CASES = {
    "two conditions on one sensor": (
        [Linear("x", 0, 9)],
        f"IF (x, 2, 8) NOT (x, 4, 5) {YES}",
        [{"x": x} for x in (1, 3, 4.5, 8)],
        ["", "yes", "", "yes"],
    ),
    "hundreds of sensors": (
        [Boolean(name) for name in FLAGS],
        f"IF {' '.join(f'({name}, TRUE)' for name in FLAGS)} {YES}",
        [FLAGS, FLAGS | {"b299": False}],
        ["yes", ""],
    ),
    "lists of hundreds of values": (
        [List("x", [f"v{n}" for n in range(500)])],
        f"IF (x, v63, v64, v499) {YES}",
        [{"x": f"v{n}"} for n in (0, 63, 64, 127, 499)],
        ["", "yes", "yes", "", "yes"],
    ),
    "NaN under NOT": (
        [Linear("x", 0, 9, may_be_missing=True), List("y", ["a", "b"], may_be_missing=True)],
        f"IF NOT (x, 2, 8) NOT (y, a) {YES}",
        [{"x": 1, "y": "b"}, {"x": float("nan"), "y": "b"}, {"x": 1, "y": None}],
        ["yes", "", ""],
    ),
    "unbounded domains": (
        [Linear("x")],
        f"seen (x, 0, 100)\nIF (x, 10, inf) {NO}\nIF (x, -inf, 20) {YES}",
        [{"x": x} for x in (15, 100, 0)],
        ["yes", "no", "yes"],
    ),
    "61-bit messages and inputs that hold #": (
        [Pattern("x", 61)],
        f"select bid bits=61\nIF (x, {LONG}) {YES} ({LONG})\n"
        f"IF (Internal, {LONG}) NOT (x, {LONG}) {NO}",
        [{"x": x} for x in ("0" * 61, "#" * 30 + LONG[30:], "#" * 60 + "0", "0" * 61)],
        ["", "yes", "no", ""],
    ),
}


@pytest.fixture(params=CASES)
def case(request):
    sensors, text, observations, answers = CASES[request.param]
    world = Scripted(Schema(sensors, [Order("yes"), Order("no")]), observations, payoff=5)
    return world, text, answers


def answered(world):
    return ["".join(actions) for actions in world.played]


def test_frozen_play(case):
    world, text, answers = case
    evaluate(read_plan(text, world)[0], world, episodes=1)
    assert answered(world) == answers


def test_a_learning_plan_plays_the_same(case, plain_python):
    world, text, answers = case
    bench = Bench(text, world=world, no_match=False, trial_cases=1)
    bench.run(2)
    assert (bench.saga.state.practised, answered(world)) == (1, answers)


@pytest.mark.parametrize("seeded", [True, False])
def test_what_is_learned_loads_back_and_plays_as_it_did(case, seeded, tmp_path):
    world, text, _ = case

    class Quiz(Scripted):
        """Pays for answers that alternate, no and then yes."""

        def step(self, seat, actions):
            self.payoff = sum(("yes" in each) == n % 2 for n, each in enumerate(self.played))
            self.won = self.payoff > 1
            return super().step(seat, actions)

    quiz = Quiz(world.schema, world.observations)
    run = learn(
        quiz,
        learner="saga",
        seeds=[read_plan(text, world)[0]] * seeded,
        parameters={"threshold": 0, "plans": 3, "trial_cases": 1, "trial_gap": 5},
        episodes=150,
        out=tmp_path / "run.saga",
    )
    assert (run.events["operator"] > Operator.NO_MATCH).any()
    assert_champions_play_as_recorded(run, quiz)


def test_the_range_seen_decides_bids_and_travels_with_a_learned_plan(tmp_path):
    sensors, text, observations, _ = CASES["unbounded domains"]
    world = Scripted(Schema(sensors, [Order("yes"), Order("no")]), observations)
    plan = read_plan(text, world)[0]
    evaluate(replace(plan, seen={"x": (-100, 30)}), world, episodes=1)
    assert answered(world)[0] == "no"
    assert learn(
        world, learner="saga", episodes=500, out=tmp_path / "run.saga"
    ).best_plan().seen == {"x": (0, 100)}


def test_rules_come_back_from_arrays_as_they_went_in(plain_python):
    def normal(rule):
        conditions = [
            replace(c, arguments=frozenset(c.arguments))
            if schema.sensor.get(c.sensor) in lists
            else c
            for c in rule.conditions
        ]
        message = rule.message if (rule.message or "").strip("0") else None
        return says(replace(rule, conditions=conditions, message=message))

    for seed in range(100):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan, lists = random_plan(rng, schema), [s for s in schema.sensors if isinstance(s, List)]
        encoder, decoder = Encoder(schema, plan.bits), Decoder(schema, plan.bits)
        rules = encoder.new_rules(len(plan.rules), [plan])
        encoder.write_plan(rules, new_record(PlanHead), plan)
        for slot, rule in enumerate(plan.rules):
            assert normal(decoder.rule_at(rules, slot)) == normal(rule)
