"""Thesis 5.4.2 (c), with the readings of docs/saga.md."""

import pytest

from support.bench import Bench

pytestmark = pytest.mark.usefixtures("plain_python")


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ("(fuel, 10, 20)", 1 - 11 / 101),  # the thesis's 0.89
        ("NOT (fuel, 10, 20)", 11 / 101),
        ("(fuel, 9.5, 20.5)", 1 - 11 / 101),
        ("(fuel, 90, inf)", 1 - 11 / 101),
        ("(depth, 10, 20)", 1 - 10 / 50),
        ("(bearing, 300, 90)", 1 - 151 / 360),
        ("(wind, 300, 90)", 1 - 150 / 360),
        ("(wind, bearing - 10, bearing + 10)", 1 - 20 / 360),
        ("(wind, bearing + 400, bearing + 10)", 1 - 330 / 360),
        ("(dist_to_target, range, range)", 1 - 1 / 6),
        ("(dist_to_target, range, 18)", 0.5),
        ("(weather, any)", 0),
        ("(weather, wet)", 1 - 2 / 4),
        ("(weather, rain)", 1),
        ("NOT (weather, rain)", 1 / 4),
        ("(tank_type, MkI)", 1),
        ("(tank_type, MkI, MkIII)", 1 - 1 / 3),
        ("(tank_type, MkI, MkII, MkIII, MkIV)", 0),
        ("NOT (tank_type, MkI)", 1 - 2 / 3),
        ("(engine, TRUE)", 0.5),
        ("NOT (engine, TRUE)", 0.5),
        ("(radio, 0#01)", 3 / 4),
        ("(Internal, 0###)", 1 / 4),
        ("NOT (Internal, 0###)", 3 / 4),
        ("(fuel, 10, 20) (engine, FALSE) (Internal, 0#01)", 90 / 101 + 0.5 + 0.75),
    ],
)
def test_a_rules_specificity_is_the_sum_of_its_conditions(conditions, expected):
    specificity = Bench(f"IF {conditions} THEN").heads[0].specificity
    assert specificity == pytest.approx(max(expected, 1e-6), abs=1e-9)


def test_a_rule_with_no_conditions_still_bids():
    assert Bench("IF THEN").heads[0].specificity > 0
