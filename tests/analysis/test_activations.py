import random

import pytest

from saga.engine import Plan, Rule, groups_of, make_world, read_plan, replay
from saga.engine.rules.plan import Action, Condition
from saga.resources import examples


def test_the_winning_plans_chain_is_counted_as_it_is_written():
    grouped = groups_of(read_plan(examples()["clp1-winner"])[0], "group")
    # Two notches and two steps, then fire, give way or wait, and fire again.
    found = {(a.source, a.target): (a.times, a.awaited) for a in grouped.activations(100)}
    assert found.pop((None, "aiming")) == found.pop(("aiming", "aiming")) == (100, 100)
    assert found.pop(("aiming", "moving")) == found.pop(("moving", "moving")) == (100, 100)
    retreats = found["shooting", "moving"][0]
    assert 30 < retreats < 70
    assert found == {
        ("shooting", "moving"): (retreats, 0),
        ("moving", "shooting"): (100 + retreats, 0),
        ("shooting", "shooting"): (2 * (100 - retreats), 0),
    }


def random_plan(rng, world, bits, **settings):
    def pattern(symbols):
        return "".join(rng.choice(symbols) for _ in range(bits))

    actions = [
        () if settings.get("interface") else (Action(a.name, True),) for a in world.schema.actions
    ]
    rules = (
        Rule((Condition("Internal", (pattern("01####"),)),), rng.choice(actions), pattern("01#"))
        for _ in range(40)
    )
    return Plan(tuple(rules), world.name, bits=bits, **settings)


@pytest.mark.parametrize(
    ("name", "bits", "settings"),
    [
        ("clp1", 4, {"messages": 3}),
        ("tanks-duel", 4, {"cycles": 2}),
        ("mux-6", 10, {"cycles": 3, "interface": "messages"}),
    ],
)
def test_the_compiled_count_equals_that_of_the_traces(name, bits, settings):
    world = make_world(name)
    grouped = groups_of(random_plan(random.Random(1), world, bits, **settings))
    traces = [replay(grouped.plan, world, case) for case in range(4)]
    found = grouped.activations(4)
    assert found == grouped.activations_in(traces)
    assert len({each.source for each in found}) > 2
    moves = (grouped.activations_in(traces, move) for move in range(20))
    assert sum(each.times for move in moves for each in move) == sum(each.times for each in found)
