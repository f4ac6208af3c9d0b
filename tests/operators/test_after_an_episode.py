"""The operators of thesis 5.4.4.2, each on its own."""

from itertools import combinations

import pytest

from saga.engine.operators import failure, success, upkeep
from support.bench import CALM, THESIS, Bench, draws, message, outcomes, rules_of

pytestmark = pytest.mark.usefixtures("plain_python")

FIVE = ["(speed, 0, 1)", "(wind, 0, 9)", "(weather, wet)", "(tank_type, MkI)", "(engine, TRUE)"]


def rule(*conditions):
    return f"IF {' '.join(conditions)} (Internal, 1###) THEN (fire, TRUE) (0001)"


def test_conjunction_to_disjunction_shares_the_conditions_between_two_rules():
    def split(bench):
        success.conjunction_to_disjunction(bench.workspace, bench.plan, 0, 0)

    parts = [part for size in range(1, 5) for part in combinations(FIVE, size)]
    splits = {rules_of(rule(*part), rule(*(c for c in FIVE if c not in part))) for part in parts}
    assert outcomes(rule(*FIVE), split, 250) == splits


def test_condition_dropping_drops_any_one_but_the_tag():
    plans = outcomes(rule(*FIVE), lambda b: success.condition_dropping(b.workspace, 0, 0))
    assert plans == {rules_of(rule(*kept)) for kept in combinations(FIVE, 4)}


@pytest.mark.parametrize("relative_strength", [0.1, 0.5])
def test_extend_bounds_moves_a_bound_by_up_to_range_times_c_over_strength(relative_strength):
    growths = []
    for bench in draws("IF (depth, 20, 30) (engine, TRUE) THEN", count=200):
        success.extend_bounds(bench.workspace, 0, relative_strength, 0.1)
        condition = bench.term(0, 1).condition
        assert condition.low == 20 or condition.high == 30
        growths.append(condition.high - condition.low - 10)
    most = 10 * 0.1 / relative_strength
    assert 0 <= min(growths) < 0.05 * most < 0.95 * most < max(growths) < most


def test_extend_bounds_also_works_on_the_tag():
    plans = outcomes(
        "IF (Internal, 1##1) THEN", lambda b: success.extend_bounds(b.workspace, 0, 1, 1)
    )
    assert plans == {rules_of(f"IF (Internal, {tag}) THEN") for tag in ("###1", "1###")}


def couple(bench):
    success.coupling(bench.workspace, bench.plan, 0, message("0101"))


def tagged(*tags):
    return [f"IF (Internal, {tag}) THEN (fire, TRUE)" for tag in tags]


def test_coupling_adds_a_copy_with_from_one_to_all_wildcards_set():
    expected = {rules_of(*tagged("0##1", tag)) for tag in ("01#1", "0#01", "0101")}
    assert outcomes(*tagged("0##1"), couple) == expected


def test_coupling_sets_more_wildcards_while_the_copy_has_a_twin():
    plan = tagged("0##1", "01#1", "0#01")
    assert outcomes("\n".join(plan), couple) == {rules_of(*plan, *tagged("0101"))}


@pytest.mark.parametrize("tags", [["0101"], ["01#1", "0101"]])
def test_coupling_is_abandoned_when_nothing_new_can_come_of_it(tags):
    assert outcomes("\n".join(tagged(*tags)), couple, 5) == {rules_of(*tagged(*tags))}


def test_constant_to_variable_ties_sensors_of_one_type_that_were_equal():
    def tie(bench):
        success.constant_to_variable(bench.workspace, bench.plan, 0)

    old = rule("(range, 15, 18) (dist_to_target, 16, 20) (bearing, 0, 90)")
    new = rule("(range, dist_to_target, dist_to_target) (dist_to_target, 16, 20) (bearing, 0, 90)")
    assert outcomes(old, tie, 1, range=17, dist_to_target=17, bearing=17) == {rules_of(old, new)}
    assert outcomes(old, tie, 1, range=17, dist_to_target=18, bearing=17) == {rules_of(old)}
    old, new = (
        rule("(wind, 0, 9) (bearing, 0, 5)"),
        rule("(wind, bearing, bearing) (bearing, 0, 5)"),
    )
    assert outcomes(old, tie, 1) == {rules_of(old, new)}


@pytest.mark.parametrize(
    "action",
    [
        "(new_speed, 1)",
        "(set_bearing, 9)",
        "(expect, wet)",
        "(call, MkI)",
        "(alarm, TRUE)",
        "(signal, 01)",
    ],
)
def test_action_change_replaces_all_actions_or_changes_a_value(action):
    text = f"IF THEN {action} (fire, TRUE)"
    plans = outcomes(text, lambda b: failure.action_change(b.workspace, 0, 0), 120)
    changed = [plan[0][1] for plan in plans - {rules_of(text)}]
    names = {frozenset(each.name for each in actions) for actions in changed}
    both = frozenset(each.name for each in rules_of(text)[0][1])
    assert names == {both, *(frozenset([name]) for name in THESIS.action)}


def test_uncouple_sets_any_one_place_against_the_message():
    plans = outcomes(*tagged("0##1"), lambda b: failure.uncouple(b.workspace, 0, message("0101")))
    assert plans == {rules_of(*tagged(tag)) for tag in ("1##1", "00#1", "0#11", "0##0")}


def test_condition_adding_pins_any_one_untested_sensor_that_had_a_value():
    plans = outcomes(
        rule("(speed, 0, 9)"), lambda b: failure.condition_adding(b.workspace, 0, 0), 90
    )
    added = [
        f"({name}, {value}, {value})" if type(value) is int else f"({name}, {value})"
        for name, value in CALM.items()
        if name not in ("speed", "echo")
    ]
    assert plans == {rules_of(rule("(speed, 0, 9)", condition)) for condition in added}


def test_reduce_bounds_narrows_any_one_condition_that_can_be():
    def reduce(bench):
        assert bench.matching()
        failure.reduce_bounds(bench.workspace, 0, message("1111"))
        assert not bench.matching()

    tests = "(speed, 0, 9) (engine, TRUE) NOT (fuel, 5, 9)"
    assert outcomes(rule(tests), reduce, 120) == {
        rules_of(rule("(speed, 1, 9) (engine, TRUE) NOT (fuel, 5, 9)")),
        rules_of(rule("(speed, 0, 9) (engine, TRUE) NOT (fuel, 0, 9)")),
        *(rules_of(rule(tests).replace("1###", tag)) for tag in ("0###", "10##", "1#0#", "1##0")),
    }


def test_delete_removes_rules_below_the_threshold_unless_locked():
    notes = ["0.0009", "0.0011", "0.0001, locked", "0.0002", "5"]
    bench = Bench("\n".join(f"IF THEN [strength={note}]" for note in notes))
    upkeep.delete(bench.workspace, bench.plan, bench.saga.parameters)
    assert (bench.strengths(), bench.events()) == ([0.0011, 0.0001, 5], {"DELETE": 2})


def test_the_garbage_collector_removes_only_what_holds_for_every_value():
    idle = "(speed, 0, inf) (wind, 0, 360) (bearing, 1, 0) (weather, any) (radio, ####)"
    idle += " (tank_type, MkI, MkII, MkIII, MkIV)"
    telling = "(fuel, 0, 99) (echo, 0, 9) NOT (depth, 0, 50) (engine, TRUE)"
    bench = Bench(f"{rule(idle, telling)}\n{rule(idle)} [locked]")
    upkeep.garbage_collector(bench.workspace, bench.plan, bench.saga.parameters)
    assert bench.rules() == rules_of(rule(telling), rule(idle))


@pytest.mark.parametrize(
    ("second", "resolves"),
    [
        ("(engine, FALSE) THEN (fire, TRUE) [strength=20]", True),
        ("NOT (engine, TRUE) THEN (fire, TRUE) [strength=20]", True),
        ("NOT (engine, FALSE) THEN (fire, TRUE) [strength=20]", False),
        ("(engine, FALSE) THEN (wait, TRUE) [strength=20]", False),
        ("(engine, FALSE) THEN (fire, TRUE) [strength=5]", False),
    ],
)
def test_inductive_resolution_needs_strength_the_same_action_and_opposite_tests(second, resolves):
    text = f"IF (speed, 1, 2) (engine, TRUE) THEN (fire, TRUE) [strength=20]\nIF {second}"
    bench = Bench(text)
    upkeep.inductive_resolution(bench.workspace, bench.plan, 10.0)
    resolved = rules_of("IF (speed, 1, 2) THEN (fire, TRUE)", "IF THEN (fire, TRUE)")
    assert bench.rules() == (resolved if resolves else rules_of(text))
