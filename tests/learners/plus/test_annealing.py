"""Annealing finds lists that single changes do not, and leaves alone what an author wrote."""

from dataclasses import replace

import numpy as np
import pytest

from saga.engine import make_world, read_plan
from saga.engine.learners.plus.choices import Choices
from saga.engine.learners.plus.distilling.advice import Regrets
from saga.engine.learners.plus.distilling.annealer import Annealer
from saga.engine.learners.plus.distilling.rules import Limits
from saga.engine.learners.plus.editing import Written
from saga.engine.learners.plus.experience import Moves
from saga.engine.learners.plus.situations import Situations
from saga.engine.rules.derived import terms
from saga.engine.simulation import Boolean, Cyclic, Linear, List, Order, Simulation

COUNT = 1500
START = "select first\nIF depth <= 1 THEN dive\nIF depth >= 9 THEN climb\nELSE turn"


class Diver(Simulation):
    sensors = (
        Linear("depth", 0, 10),
        Linear("echo", 0, 10, may_be_missing=True),
        Cyclic("course", 0, 360),
        Boolean("dark"),
        List("water", ("calm", "rough", "icy")),
    )
    actions = (Order("dive"), Order("climb"), Order("turn"))

    def reset(self, rng):
        pass

    def sense(self):
        return {"depth": 0, "echo": None, "course": 0, "dark": False, "water": "calm"}

    def step(self, actions):
        return True

    def payoff(self):
        return 0


def readings(rng):
    echo = np.where(rng.random(COUNT) < 0.2, np.nan, rng.uniform(0, 10, COUNT))
    real = rng.uniform(0, 10, COUNT), echo, rng.uniform(0, 360, COUNT)
    return np.column_stack([*real, rng.integers(2, size=COUNT), rng.integers(3, size=COUNT)])


def annealer(values, best, text=START, written=0, most=(8, 16)):
    """Give one that is advised of the `best` choices, and the share of them that a plan misses."""
    world = make_world(Diver)
    choices, plan, zeros = Choices(world), read_plan(text, world)[0], np.zeros(COUNT, int)
    rules = (replace(r, identity=n) if n < written else r for n, r in enumerate(plan.rules))
    plan, allowed = replace(plan, rules=tuple(rules)), np.ones((COUNT, len(choices)), bool)
    moves = Moves(values, zeros[:, None], allowed, np.zeros((COUNT, 3)), zeros, zeros, zeros)

    def seen(each):
        return Situations(world.schema, choices, moves, np.arange(COUNT), each)

    def errors(each):
        chosen = choices.positions(seen(each).decisions(each.rules).done.T)[:, 0]
        return np.mean(chosen != best)

    advice = Regrets(1.0 * (np.arange(len(choices)) != best[:, None]), choices)
    return Annealer(plan, seen(plan), advice, Limits(0.002, *most, 1), Written(written)), errors


@pytest.mark.parametrize("seed", range(4))
def test_it_recovers_a_list_over_every_kind_of_sensor(seed):
    rng = np.random.default_rng(seed)
    _, echo, course, dark, water = (values := readings(rng)).T
    dives, climbs = (echo >= 4) & (water != 1), ((course > 300) | (course < 80)) & (dark == 0)
    search, errors = annealer(values, np.select([dives, climbs], [1, 2], 3))
    search.anneal(100_000, rng)
    assert errors(search.plan) < 0.01
    assert len(search.plan.rules) == 3


def test_it_finds_conditions_that_pay_only_together():
    rng = np.random.default_rng(1)
    depth, _, course, dark, _ = (values := readings(rng)).T
    search, errors = annealer(values, np.where((depth > 5) & (dark == 1) & (course < 180), 2, 3))
    search.anneal(100_000, rng)
    assert errors(search.plan) < 0.01


@pytest.mark.parametrize("seed", range(6))
def test_it_keeps_written_rules_and_its_limits_and_never_fits_worse(seed):
    rng = np.random.default_rng(seed)
    values, most = readings(rng), (int(rng.integers(3, 9)), int(rng.integers(3, 12)))
    best = (values[:, 0] // 1.3 + values[:, 2] // 100 + values[:, 4]).astype(int) % 4
    search, _ = annealer(values, best, written=seed % 3, most=most)
    before, loss = search.plan, search.loss
    search.anneal(20_000, rng)
    plan = search.plan
    assert search.loss < loss
    assert tuple(r for r in plan.rules if r.identity is not None) == before.rules[: seed % 3]
    assert len(plan.rules) <= most[0]
    assert terms(plan) <= most[1]
