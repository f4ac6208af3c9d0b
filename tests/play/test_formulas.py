import math
import random
from dataclasses import replace

import numpy as np
import pytest

from saga.engine.common.errors import UsageError
from saga.engine.dice import EVALUATION
from saga.engine.jit import interpreted
from saga.engine.play.episode import play_frozen
from saga.engine.play.frozen import score
from saga.engine.play.game import new_game
from saga.engine.play.loader import PlanLoader
from saga.engine.rules.definitions import harmonised
from saga.engine.rules.derived import terms, with_derived
from saga.engine.rules.encoding import Encoder
from saga.engine.rules.formulas import ParamName, Variable, evaluate, formula_text, weighted_sum
from saga.engine.rules.plan import Action, Condition, Guard, Param, Plan, Rule
from saga.engine.rules.program import Room
from saga.engine.rules.schema import Linear, Schema
from support import reference
from support.random_formulas import random_formula, with_formulas
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Scripted

LINES = Schema([Linear("x", -4, 6), Linear("y", 0, 3, True)], [Linear("push", -9, 9)])


def test_compiled_play_with_formulas_and_guards_equals_the_reference():
    for seed in range(400):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = with_formulas(rng, random_plan(rng, schema), schema)
        world = Scripted(schema, [random_observation(rng, schema) for _ in range(15)])
        uncovered = score(plan, world, episodes=2).uncovered_moves
        played, expected = reference.play(plan, schema, world.observations)
        assert (world.played[-15:], uncovered) == (played, 2 * expected), f"seed {seed}"


def _roomy(world, bits, room):
    encoder = Encoder(world.schema, bits, room)
    two_actions = Plan((Rule(actions=(Action("", 0.0),) * 2),))
    game = new_game(world, encoder, encoder.new_rules(13, [two_actions], 4), [13], 5, 1)
    return game, PlanLoader(game, world.schema)


def test_one_game_plays_plan_after_plan_and_gives_each_back():
    for seed in range(15):
        rng = random.Random(seed)
        schema = random_schema(rng)
        world = Scripted(schema, [random_observation(rng, schema) for _ in range(8)])
        game, loader = _roomy(world, 4, Room(40, 60, 2000, 3, 3))
        plans = (random_plan(rng, schema) for _ in range(24))
        for plan in (with_formulas(rng, each, schema) for each in plans if each.bits == 4):
            loader.load(plan)
            with interpreted():
                play_frozen(game, EVALUATION, 0)
            assert world.played[-8:] == reference.play(plan, schema, world.observations)[0]
            back = loader.read()
            assert (back.lets, back.params, back.guards) == (plan.lets, plan.params, plan.guards)
            for own, read in zip(plan.rules, back.rules, strict=True):
                assert own.actions == read.actions
                assert {c for c in own.conditions if not c.arguments or c.sensor[0] != "s"} <= set(
                    read.conditions
                )


def test_a_plan_too_large_for_its_room_is_refused():
    _, loader = _roomy(Scripted(LINES, [{"x": 0, "y": 0}]), 4, Room(1, 0, 10))
    with pytest.raises(UsageError, match="room"):
        loader.load(Plan(lets={"a": Variable("x"), "b": Variable("y")}))


def test_columns_give_what_the_reference_does_within_the_derived_domain():
    rng = random.Random(1)
    now = {"x": np.arange(-4, 6.5, 0.5), "y": np.arange(21.0) % 4}
    before = {name: column[::-1] for name, column in now.items()}
    for _ in range(300):
        formula = random_formula(rng, ["x", "y"], ["p"])
        plan = Plan(lets={"z": formula}, params={"p": Param(2.0, (-1.0, 3.0))})
        domain = with_derived(LINES, plan).sensor["z"]
        values = np.broadcast_to(evaluate(formula, now, {"p": 2.0}, before), 21)
        for row, value in enumerate(values):
            seen = {name: now[name][row] for name in now} | {"(params)": {"p": 2.0}}
            seen["(previous)"] = {name: before[name][row] for name in now}
            assert (None if math.isnan(value) else value) == reference.number(formula, seen)
            if math.isnan(value):
                assert domain.may_be_missing
            else:
                assert domain.low <= value <= domain.high
                assert value.is_integer() or not domain.whole


def test_sums_read_as_a_person_writes_them_and_terms_count_named_sensors():
    steer, order = weighted_sum({"x": 1, "y": 7}), weighted_sum({"steer": -1}, 45)
    assert (formula_text(steer), formula_text(order)) == ("x + 7 * y", "45 - steer")
    rule = Rule((Condition("steer", (Variable("y"), math.inf)),), (Action("push", order),))
    assert terms(Plan((rule,), lets={"steer": steer})) == 5


def test_plans_that_will_mix_keep_their_own_meanings_and_share_their_guards():
    rule = Rule((Condition("gap", (ParamName("low"), math.inf)),), (Action("push", 1.0),))
    one = Plan((rule,), lets={"gap": Variable("x", 1.0)}, params={"low": Param(2.0)})
    other = replace(one, params={"low": Param(5.0)}, guards=(Guard("push", 3.0),))
    first, second = harmonised([one, other])
    assert first.params == second.params == {"low": Param(2.0), "low_2": Param(5.0)}
    assert (first.rules, first.guards) == (one.rules, other.guards)
    assert second.rules[0].conditions[0].arguments[0] == ParamName("low_2")
