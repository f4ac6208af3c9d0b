"""A tabular model of any type of sensor becomes a few rules that make its best choices."""

from itertools import product

import numpy as np
import pytest

from saga.engine import export_plan, make_world
from saga.engine.common.settings import settle
from saga.engine.jit import interpreted
from saga.engine.learners.plus.champion import CHILD, start_from_seeds
from saga.engine.learners.plus.parameters import PARAMETERS
from saga.engine.learners.plus.search.state import new_search
from saga.engine.learners.plus.search.tabular.distilling import distil
from saga.engine.learners.plus.search.tabular.model import locate, note_move
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.decoding import Decoder
from saga.engine.rules.plan import Plan
from saga.engine.simulation import Boolean, Cyclic, Linear, List, Order, Pattern, Simulation, Tree

SKY = {"any": ["wet", "dry"], "wet": ["rain", "snow"], "dry": ["sun", "cloud", "haze"]}


class Choice(Simulation):
    actions = (Order("go"), Order("stay"))

    def reset(self, *_):
        raise AssertionError("Distilling plays no episode.")

    sense = step = payoff = reset


def distilled(sensors, states, should_go):
    """Distil a world of one move, in which going pays 1 at some states and staying at the rest."""
    world = make_world(type("Choice", (Choice,), {"sensors": sensors, "__module__": __name__}))
    search = new_search(world, [], settle(PARAMETERS, {}, "saga-plus", "parameter"), 1)
    game, model = search.workspace.game, search.model
    with interpreted():
        start_from_seeds(search.workspace, search.champion_state)
        search.sampling.count, search.state.top, model.exploration.longest = 1, 1, 1
        for values, choice in product(states, range(2)):
            for reading, sensor, value in zip(game.board.readings, sensors, values, strict=True):
                reading["bits" if isinstance(sensor, Pattern) else "value"] = value
            model.exploration.state, model.exploration.choice = (
                locate(model, game.board.readings),
                choice,
            )
            state = model.states[model.exploration.state]
            state.allowed, state.starts = 0b11, 1
            note_move(model, float(should_go(*values) != choice), NOTHING, False)
        distil(search)
    child, decoder = game.plans[CHILD], Decoder(world.schema, 4)
    rules = tuple(decoder.rule_at(game.rules, child.first + n) for n in range(child.count))
    text = export_plan(Plan(rules=rules), world.schema)
    return [line for line in text.splitlines() if line.startswith("IF")]


@pytest.mark.parametrize(
    ("sensor", "values", "going", "condition"),
    [
        (Linear("x", 0, 9, whole=True), range(10), {3, 4, 5}, "(x, 3, 5)"),
        (Linear("x", whole=True), range(10), {7, 8, 9}, "(x, 7, inf)"),
        (Linear("x", 0, 3, whole=True, may_be_missing=True), [*range(4), np.nan], {3}, "(x, 3, 3)"),
        (Cyclic("x", 0, 12, whole=True), range(12), {11, 0, 1}, "(x, 11, 1)"),
        (List("x", list("abcde")), range(5), {0, 3}, "(x, a, d)"),
        (Tree("x", SKY), (2, 3, 5, 6, 7), {2, 3}, "(x, wet)"),
        (Pattern("x", 3), range(8), {0b100, 0b110}, "(x, 1#0)"),
    ],
)
def test_each_type_of_sensor_gets_its_widest_right_condition(sensor, values, going, condition):
    states = list(product(values, range(2), range(2)))
    sensors = sensor, Boolean("lit"), Boolean("idle")
    assert distilled(sensors, states, lambda x, lit, idle: x in going and lit == 1) == [
        f"IF {condition} (lit, TRUE) THEN (go, TRUE)",
        "IF THEN (stay, TRUE)",
    ]
