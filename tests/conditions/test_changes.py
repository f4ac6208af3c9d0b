"""Every way of changing a condition, on every type. Each case lists all that may come of it."""

import pytest

from saga.engine.rules import conditions
from support.bench import THESIS, Bench, draws, outcomes, rules_of

pytestmark = pytest.mark.usefixtures("plain_python")


def results(condition, change, other="", **sensed):
    """Apply `change(term, other term, reading, dice)`; it must say truly if it changed anything."""

    def operate(bench):
        term, before = bench.term(0), bench.rules()
        reading = bench.game.board.readings[term.condition.sensor]
        changed = change(term, bench.term(1), reading, bench.dice)
        assert changed == (bench.rules() != before)

    plans = outcomes(f"IF {condition} THEN\nIF {other} THEN", operate, 20, **sensed)
    return {plan[0] for plan in plans}


def each_of(*texts):
    return set(rules_of(*(f"IF {text} THEN" for text in texts)))


@pytest.mark.parametrize(
    ("own", "other", "sensed", "expected"),
    [
        ("(speed, 100, 200)", "(speed, 150, 250)", {"speed": 160}, ["(speed, 100, 250)"]),
        ("(speed, 5, 6)", "(speed, 1, 9)", {"speed": 5}, ["(speed, 1, 6)", "(speed, 5, 9)"]),
        ("(speed, 1, 9)", "(speed, 5, 6)", {"speed": 5}, ["(speed, 1, 9)"]),
        ("(bearing, 0, 90)", "(bearing, 300, 20)", {"bearing": 10}, ["(bearing, 300, 90)"]),
        ("(wind, 0, 200)", "(wind, 180, 20)", {"wind": 10}, ["(wind, 0, 360)"]),
        ("(weather, rain)", "(weather, any)", {}, ["(weather, any)"]),
        ("(weather, any)", "(weather, rain)", {}, ["(weather, any)"]),
        (
            "(tank_type, MkII)",
            "(tank_type, MkI, MkII, MkIII)",
            {"tank_type": "MkII"},
            ["(tank_type, MkI, MkII)", "(tank_type, MkII, MkIII)"],
        ),
        ("(radio, 1000)", "(radio, ##00)", {"radio": "1000"}, ["(radio, #000)", "(radio, 1#00)"]),
        ("(engine, TRUE)", "(engine, TRUE)", {}, ["(engine, TRUE)"]),
    ],
)
def test_closing_follows_table_5_3(own, other, sensed, expected):
    assert results(own, conditions.close_towards, other, **sensed) == each_of(*expected)


@pytest.mark.parametrize(
    ("own", "other", "sensed", "expected"),
    [
        ("(speed, 150, 300)", "(speed, 100, 200)", {"speed": 160}, ["(speed, 200, 300)"]),
        ("(speed, 1, 9)", "(speed, 5, 6)", {"speed": 5}, ["(speed, 1, 5)", "(speed, 6, 9)"]),
        ("(bearing, 300, 20)", "(bearing, 0, 90)", {"bearing": 10}, ["(bearing, 300, 0)"]),
        ("(weather, any)", "(weather, rain)", {}, ["(weather, dry)"]),
        ("(weather, rain)", "(weather, any)", {}, ["(weather, rain)"]),
        ("(tank_type, MkI, MkIII)", "(tank_type, MkI, MkII)", {}, ["(tank_type, MkIII)"]),
        ("(tank_type, MkI)", "(tank_type, MkI, MkII)", {}, ["(tank_type, MkI)"]),
        ("(radio, #1#0)", "(radio, 01##)", {"radio": "0100"}, ["(radio, 11#0)"]),
        ("(engine, TRUE)", "(engine, TRUE)", {}, ["(engine, TRUE)"]),
    ],
)
def test_opening_follows_table_5_4(own, other, sensed, expected):
    assert results(own, conditions.open_from, other, **sensed) == each_of(*expected)


@pytest.mark.parametrize(
    ("own", "sensed", "expected"),
    [
        ("(bearing, 100, 200)", {"bearing": 180}, ["(bearing, 100, 179)"]),
        ("(bearing, 300, 90)", {"bearing": 359}, ["(bearing, 0, 90)"]),
        ("(bearing, 0, 360)", {"bearing": 0}, ["(bearing, 1, 359)"]),
        ("(speed, 100, 200)", {"speed": 110}, ["(speed, 111, 200)"]),
        ("(speed, 100, inf)", {"speed": 400}, ["(speed, 100, 399)"]),
        ("(speed, 7, 7)", {"speed": 7}, ["(speed, 7, 7)"]),
        ("(depth, 10, 20)", {"depth": 18}, ["(depth, 10, 17.5)"]),
        ("(range, 15, dist_to_target)", {}, ["(range, 15, dist_to_target)"]),
        ("(weather, rain)", {}, ["(weather, snow)"]),
        ("(weather, wet)", {}, ["(weather, dry)"]),
        ("(tank_type, MkI, MkII)", {}, ["(tank_type, MkII)"]),
        ("(tank_type, MkI)", {}, ["(tank_type, MkI)"]),
        ("(radio, 0##1)", {"radio": "01##"}, ["(radio, 1##1)", "(radio, 00#1)"]),
        ("(engine, TRUE)", {}, ["(engine, TRUE)"]),
    ],
)
def test_excluding_follows_table_5_5(own, sensed, expected):
    def exclude(term, other, reading, dice):
        return conditions.exclude(term, reading, dice)

    assert results(own, exclude, **sensed) == each_of(*expected)


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("(depth, 10, 20)", ["(depth, 7.5, 20)", "(depth, 10, 22.5)"]),
        ("(depth, 1, 49)", ["(depth, 0, 49)", "(depth, 1, 50)"]),
        ("(speed, 7, 7)", ["(speed, 6, 7)", "(speed, 7, 8)"]),
        ("(wind, 0, 40)", ["(wind, 350, 40)", "(wind, 0, 50)"]),
        ("(wind, 10, 350)", ["(wind, 0, 360)"]),
        ("(weather, rain)", ["(weather, wet)", "(weather, any)"]),
        ("(weather, any)", ["(weather, any)"]),
        ("(tank_type, MkI, MkII)", [f"(tank_type, MkI, MkII, {v})" for v in ("MkIII", "MkIV")]),
        ("(radio, 0##1)", ["(radio, ###1)", "(radio, 0###)"]),
        ("(engine, TRUE)", ["(engine, TRUE)"]),
    ],
)
def test_extending_by_a_quarter(own, expected):
    def extend(term, other, reading, dice):
        return conditions.extend(term, 0.25, dice)

    assert results(own, extend) == each_of(*expected)


@pytest.mark.parametrize(
    ("own", "other", "joined", "met"),
    [
        ("(speed, 1, 5)", "(speed, 3, 9)", "(speed, 1, 9)", "(speed, 3, 5)"),
        ("(speed, 1, 2)", "(speed, 8, 9)", "(speed, 1, 9)", None),
        ("NOT (speed, 1, 5)", "(speed, 3, 9)", None, None),
        ("(wind, 10, 20)", "(wind, 340, 350)", "(wind, 340, 20)", None),
        ("(wind, 0, 360)", "(wind, 10, 20)", "(wind, 0, 360)", "(wind, 10, 20)"),
        ("(wind, 10, 20)", "(wind, 0, 360)", "(wind, 0, 360)", "(wind, 10, 20)"),
        ("(weather, rain)", "(weather, snow)", "(weather, wet)", None),
        ("(weather, any)", "(weather, dry)", "(weather, any)", "(weather, dry)"),
        (
            "(tank_type, MkI, MkII)",
            "(tank_type, MkI)",
            "(tank_type, MkI, MkII)",
            "(tank_type, MkI)",
        ),
        ("NOT (tank_type, MkI)", "NOT (tank_type, MkII)", None, "NOT (tank_type, MkI, MkII)"),
        ("(radio, 10##)", "(radio, 1#1#)", "(radio, 1###)", "(radio, 101#)"),
        ("(radio, 10##)", "(radio, 11##)", "(radio, 1###)", None),
        ("(engine, TRUE)", "(engine, FALSE)", None, None),
    ],
)
def test_two_conditions_join_and_meet_where_one_can_say_it(own, other, joined, met):
    for combine, expected in (conditions.join, joined), (conditions.meet, met):
        bench = Bench(f"IF {own} THEN\nIF {other} THEN")
        assert combine(bench.term(0), bench.term(1)) == bool(expected)
        assert {bench.rules()[0]} == each_of(expected or own)


def test_a_half_line_on_a_bounded_sensor_can_be_extended():
    def extend(bench):
        conditions.extend(bench.term(0), 0.25, bench.dice)

    assert rules_of("IF (depth, 37.5, 50) THEN") in outcomes("IF (depth, 40, inf) THEN", extend)


def test_random_rules_are_legal_and_use_every_sensor_and_action():
    sensors, actions, sizes = set(), set(), set()
    for seed in range(10):
        (bench,) = draws(count=1, seed=seed, plans=2)
        assert len(set(bench.rules(0))) == 20
        assert bench.rules(0) == bench.rules(1)  # thesis 6.4.1
        assert bench.strengths() == [10] * 20
        for tests, (action,), _ in bench.rules():
            names = [test.sensor for test in tests if test.sensor != "Internal"]
            assert len(names) == len(set(names))
            sensors, actions, sizes = (
                sensors | {*names},
                actions | {action.name},
                sizes | {len(names)},
            )
            for test in tests:
                if test.sensor == "range":
                    assert 15 <= test.arguments[0] <= test.arguments[1] <= 20
    assert (sensors, actions, min(sizes)) == (set(THESIS.sensor), set(THESIS.action), 1)
