"""Thesis 5.4.4.1, and the two checks of 5.3.2."""

from itertools import product

import pytest

from saga.engine.operators import checks, triggered
from support.bench import draws, outcomes, rules_of

pytestmark = pytest.mark.usefixtures("plain_python")

ONE, OTHER = "IF (speed, 100, 200) THEN (fire, TRUE)", "IF (speed, 150, 250) THEN (fire, TRUE)"
ONLOOKERS = [f"IF (fuel, {n}, 99) THEN [strength=50]" for n in range(1, 11)]


def triggered_by(one, other, second=OTHER, **parameters):
    """Two rules of these strengths act, beside ten of strength 50 that do not."""
    text = "\n".join([f"{ONE} [strength={one}]", f"{second} [strength={other}]", *ONLOOKERS])
    for bench in draws(text, count=100, sensed={"speed": 160}, **parameters):
        assert bench.matching() == [0, 1]
        triggered.trigger(bench.workspace, bench.plan)
        yield bench


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (99, 98, {"CLOSING_INTERVAL", "CROSSOVER"}),
        (99, 1, {"CROSSOVER"}),
        (1, 99, {"CROSSOVER"}),
        (1, 2, {"OPENING_INTERVAL"}),
        (99, 55, set()),
        (45, 1, set()),
    ],
)
def test_the_strengths_of_the_pair_choose_the_operator(one, other, expected):
    happened = {name for bench in triggered_by(one, other) for name in bench.events()}
    assert happened - {"CONDITION_CHECK", "ACTION_CHECK", "REPLACED"} == expected


def test_two_strong_rules_close_half_of_the_time():
    closed = [b.rules()[-1] for b in triggered_by(99, 98) if "CLOSING_INTERVAL" in b.events()]
    assert 35 <= len(closed) <= 65
    assert set(closed) == set(rules_of("IF (speed, 100, 250) THEN (fire, TRUE)"))


def test_rules_with_different_actions_trigger_nothing():
    second = "IF (speed, 150, 250) THEN (forward, TRUE)"
    assert not any(bench.events() for bench in triggered_by(99, 98, second))


def test_the_child_of_a_strong_and_a_weak_rule_replaces_the_weak_one():
    crossed = [bench.strengths() for bench in triggered_by(99, 1) if bench.events()]
    assert crossed
    assert all(strengths == [99] + [50] * 11 for strengths in crossed)


def test_opening_changes_the_weaker_rule_in_place():
    plans = {bench.rules()[:2] for bench in triggered_by(2, 1)}
    assert plans == {rules_of(ONE, "IF (speed, 200, 250) THEN (fire, TRUE)")}


def test_tags_close_and_open_as_in_tables_5_3_and_5_4():
    strong = "IF (Internal, ##00) THEN\nIF (Internal, 1000) THEN"
    closed = outcomes(strong, lambda b: triggered.closing_interval(b.workspace, b.plan, 0, 1, 0))
    assert closed == {rules_of(strong, f"IF (Internal, {tag}) THEN") for tag in ("#000", "1#00")}
    weak = "IF (Internal, 01##) THEN\nIF (Internal, #1#0) THEN"
    opened = outcomes(weak, lambda b: triggered.opening_interval(b.workspace, 1, 0, 0))
    assert opened == {rules_of("IF (Internal, 01##) THEN", "IF (Internal, 11#0) THEN")}


def test_crossover_makes_every_mixture_of_whole_tuples_with_one_test_a_sensor():
    parents = [
        "IF (speed, 1, 2) (engine, TRUE) (Internal, 1###) THEN (fire, TRUE) (0001)",
        "IF (speed, 2, 3) (Internal, ###1) THEN (fire, TRUE) (0010)",
    ]
    parts = product(
        ["", "(speed, 1, 2)", "(speed, 2, 3)"],
        ["", "(engine, TRUE)"],
        ["1###", "###1"],
        ["0001", "0010"],
    )
    mixtures = rules_of(
        *("IF {} {} (Internal, {}) THEN (fire, TRUE) ({})".format(*p) for p in parts)
    )
    plans = outcomes(
        "\n".join(parents), lambda b: triggered.crossover(b.workspace, b.plan, 0, 1, 0, -1), 250
    )
    assert {plan[2] for plan in plans if len(plan) == 3} == set(mixtures) - set(rules_of(*parents))


def test_condition_check_keeps_any_one_test_of_a_sensor():
    text = "IF (speed, 1, 2) (engine, TRUE) (speed, 3, 4) (speed, 5, 6) THEN"
    plans = outcomes(text, lambda b: checks.condition_check(b.game.rules, 0, b.dice))
    assert plans == {rules_of(f"IF (speed, {n}, {n + 1}) (engine, TRUE) THEN") for n in (1, 3, 5)}


def test_action_check_follows_the_groups_of_table_5_2():
    def check(bench):
        checks.action_check(bench.game.rules, bench.game.tables.conflicts, 0, bench.dice)

    def add_wait_and_check(bench):
        bench.game.rules.actions[0, 2], bench.heads[0].actions = (2, -1, 1, 0), 3
        check(bench)

    both = "IF THEN (forward, TRUE) (fire, TRUE)"
    assert outcomes(both, check) == {rules_of(both)}
    plans = outcomes(both, add_wait_and_check)
    assert {rules_of(both), rules_of("IF THEN (wait, TRUE)")} <= plans
    assert all(len(plan[0][1]) == 1 for plan in plans - {rules_of(both)})
