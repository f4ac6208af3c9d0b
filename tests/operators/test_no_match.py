"""Thesis 5.4.2 (b)."""

from functools import partial

import pytest

from saga.engine.history.events import effects
from saga.engine.history.log import drain
from saga.engine.operators.no_match import no_match
from support.bench import THESIS, Bench, draws, outcomes, rules_of

pytestmark = pytest.mark.usefixtures("plain_python")


def cover(bench, p_new_action=0.0, replaces=False):
    assert not bench.matching()
    slot = no_match(bench.workspace, bench.plan, p_new_action, 10.0, replaces)
    assert bench.matching() == [slot]


@pytest.mark.parametrize(
    ("before", "sensed", "after"),
    [
        ("(speed, 20, 30)", {"speed": 10}, "(speed, 10, 30)"),
        ("(speed, 20, 30)", {"speed": 40}, "(speed, 20, 40)"),
        ("NOT (speed, 20, 30)", {"speed": 22}, "NOT (speed, 23, 30)"),
        ("(bearing, 10, 90)", {"bearing": 350}, "(bearing, 350, 90)"),
        ("(bearing, 300, 350)", {"bearing": 5}, "(bearing, 300, 5)"),
        ("(weather, snow)", {"weather": "rain"}, "(weather, wet)"),
        ("(weather, snow)", {"weather": "sun"}, "(weather, any)"),
        ("(tank_type, MkII)", {}, "(tank_type, MkI, MkII)"),
        ("NOT (tank_type, MkI, MkII)", {}, "NOT (tank_type, MkII)"),
        ("(engine, FALSE) (speed, 0, 5)", {}, "(speed, 0, 5)"),
        ("(radio, 01#1)", {"radio": "1110"}, "(radio, #1##)"),
        ("(Internal, 01#0)", {}, "(Internal, #1##)"),
        ("NOT (echo, 1, 2)", {"echo": None}, ""),
        ("(range, dist_to_target, dist_to_target)", {}, ""),
    ],
)
def test_a_copy_is_widened_until_it_matches(before, sensed, after):
    old, new = (f"IF {tests} THEN (wait, TRUE) (0110)" for tests in (before, after))
    assert outcomes(old, cover, 3, **sensed) == {rules_of(old, new)}


def test_the_nearest_rule_is_changed_in_place_unless_it_is_locked():
    old, new = (f"IF (speed, {low}, 30) THEN (wait, TRUE)" for low in (20, 10))
    replace = partial(cover, replaces=True)
    assert outcomes(old, replace, 3, speed=10) == {rules_of(new)}
    assert outcomes(f"{old} [locked]", replace, 3, speed=10) == {rules_of(old, new)}


@pytest.mark.parametrize(
    ("replaces", "strengths", "identity", "effect"),
    [(True, [37], 0, "change"), (False, [37, 10], 1, "birth")],
)
def test_only_a_copy_is_a_new_rule(replaces, strengths, identity, effect):
    bench = Bench("IF (speed, 5, 9) THEN (wait, TRUE) [strength=37]").sense()
    bench.workspace.log.counters.allowance = 1
    cover(bench, replaces=replaces)
    event = drain(bench.workspace.log)["events"][-1]
    assert (bench.strengths(), bench.events()) == (strengths, {"NO_MATCH": 1})
    assert (event["identity"], effects(event)) == (identity, effect)


def test_the_parent_has_the_greatest_share_of_conditions_that_hold_and_can_act():
    plan = [
        "IF (speed, 5, 9) (fuel, 5, 9) THEN (wait, TRUE)",
        "IF (speed, 5, 9) (fuel, 0, 9) THEN (forward, TRUE)",
        "IF (speed, 0, 9) THEN (fire, TRUE)",
        "IF (speed, 0, 9) THEN (wait, TRUE) [off]",
    ]
    child = "IF (speed, 0, 9) (fuel, 0, 9) THEN (forward, TRUE)"
    assert outcomes("\n".join(plan), cover, 10, impossible=["fire"]) == {rules_of(*plan, child)}


@pytest.mark.parametrize(
    ("text", "p_new_action"),
    [("IF THEN (fire, TRUE)", 0), ("IF (speed, 5, 9) THEN (wait, TRUE)", 1), ("", 0)],
)
def test_a_new_action_is_any_one_that_can_be_carried_out(text, p_new_action):
    plans = outcomes(text, lambda bench: cover(bench, p_new_action), 80, impossible=["fire"])
    names = {action.name for plan in plans for (action,) in [plan[-1][1]]}
    assert names == set(THESIS.action) - {"fire"}


def test_in_a_full_plan_the_weakest_rule_that_is_not_locked_gives_way():
    strengths = ["1, locked", 9, 2, 8]
    plan = [f"IF (speed, {n + 1}, 9) THEN [strength={each}]" for n, each in enumerate(strengths)]
    for bench in draws("\n".join(plan), count=5, sensed={}, max_rules=4):
        cover(bench)
        assert bench.strengths() == [1, 9, 10, 8]
        assert bench.events() == {"NO_MATCH": 1, "REPLACED": 1}


def test_the_child_of_a_locked_rule_is_free():
    bench = Bench("IF (speed, 5, 9) THEN (wait, TRUE) [pinned]").sense()
    cover(bench)
    assert bench.heads[["locked", "pinned"]][:2].tolist() == [(True, True), (False, False)]
