"""Thesis 5.4.5."""

import pytest

from saga.engine.operators import success, upkeep
from saga.engine.operators.plan_level import copy_plan
from saga.engine.operators.repair import repair
from support.bench import Bench, rules_of

pytestmark = pytest.mark.usefixtures("plain_python")

RULE = "IF (speed, 1, 2) (engine, TRUE) (weather, wet) THEN (fire, TRUE)"


def change(bench):
    success.condition_dropping(bench.workspace, 0, 0)
    return bench.rules()


def reach(bench, strength, plan=0):
    bench.heads[bench.slots(plan)[0]].strength = strength
    repair(bench.workspace, bench.game.plans[plan], 1.1, 0.5)


def test_a_rule_that_falls_well_below_its_best_gets_that_version_and_strength_back():
    bench = Bench(RULE)
    reach(bench, 40)
    change(bench)
    changed = change(bench)
    reach(bench, 21)
    assert bench.rules() == changed
    reach(bench, 19)
    assert (bench.rules(), bench.strengths()) == (rules_of(RULE), [40])
    assert (bench.events()["REPAIR"], bench.heads[0].origin.identity) == (1, 0)


@pytest.mark.parametrize(("strength", "is_best"), [(10.9, False), (11.1, True)])
def test_a_version_becomes_the_best_only_by_a_margin(strength, is_best):
    bench = Bench(f"{RULE} [strength=5]")
    reach(bench, 10)
    changed = change(bench)
    reach(bench, strength)
    change(bench)
    reach(bench, 1)
    assert bench.rules() == (changed if is_best else rules_of(RULE))


def test_the_strength_that_a_rule_was_born_with_is_no_best():
    bench = Bench(RULE)
    changed = change(bench)
    reach(bench, 1)
    assert (bench.rules(), bench.strengths()) == (changed, [1])


def test_a_fall_that_came_before_the_change_is_not_its_fault():
    bench = Bench(RULE)
    reach(bench, 40)
    reach(bench, 12)
    changed = change(bench)
    reach(bench, 7)
    assert bench.rules() == changed
    reach(bench, 5)
    assert (bench.rules(), bench.strengths()) == (rules_of(RULE), [40])


def test_a_rule_that_never_changed_is_left_to_fall():
    bench = Bench(RULE)
    reach(bench, 1)
    assert (bench.strengths(), bench.events()) == ([1], {})


def test_losing_a_condition_that_said_nothing_is_no_change_to_repair():
    bench = Bench("IF (weather, any) THEN (fire, TRUE)")
    reach(bench, 40)
    upkeep.garbage_collector(bench.workspace, bench.plan, bench.saga.parameters)
    reach(bench, 1)
    assert (bench.strengths(), bench.events()) == ([1], {"GARBAGE_COLLECTOR": 1})


def test_the_best_version_goes_with_a_rule_to_another_plan():
    bench = Bench(RULE, "")
    reach(bench, 40)
    change(bench)
    copy_plan(bench.game.rules, bench.workspace.operator_state, bench.game.plans[1], bench.plan)
    reach(bench, 1, plan=1)
    assert bench.rules(1) == rules_of(RULE) != bench.rules(0)


def test_the_best_version_follows_a_rule_when_an_earlier_one_is_deleted():
    bench = Bench(f"IF THEN [strength=0.0001]\n{RULE}")
    bench.heads[1].strength = 40
    reach(bench, 0.0001)
    success.condition_dropping(bench.workspace, 1, 0)
    upkeep.delete(bench.workspace, bench.plan, bench.saga.parameters)
    reach(bench, 1)
    assert bench.rules() == rules_of(RULE)
