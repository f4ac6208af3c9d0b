"""Each rule of play in docs/language.md, and the thesis's plans of 5.3.2."""

from itertools import product

import pytest

from saga.engine import evaluate, replay
from support.bench import CALM, THESIS, plan_of
from support.worlds import Scripted

FIRE, WAIT, FORWARD = "(fire, TRUE)", "(wait, TRUE)", "(forward, TRUE)"


def play(*lines, sensed=({},)):
    """Give the moves of a replay, once the compiled engine is seen to make the same."""
    plan, world = plan_of("\n".join(lines)), Scripted(THESIS, [CALM | each for each in sensed])
    moves = replay(plan, world).moves
    score = evaluate(plan, world, episodes=1)
    assert world.played == [move.actions for move in moves]
    assert score.uncovered_moves == sum(not move.acting for move in moves)
    return moves


def actions(*lines, **sensed):
    return play(*lines, sensed=[sensed])[0].actions


def messages(*lines, moves=2):
    return [move.messages for move in play(*lines, sensed=[{}] * moves)]


@pytest.mark.parametrize(
    ("condition", "sensor", "inside", "outside"),
    [
        ("(speed, 10, 20)", "speed", [10, 20], [9, 21]),
        ("(depth, -inf, 2.5)", "depth", [0, 2.5], [2.6]),
        ("(wind, 300, 90)", "wind", [300, 359.5, 0, 90, 360, -10], [90.5, 299]),
        ("(wind, -60, 90)", "wind", [300, 90], [299]),
        ("(wind, 10, 370)", "wind", [0, 10, 200], []),
        ("(wind, bearing - 10, bearing + 10)", "wind", [350, 10], [349, 11]),
        ("(dist_to_target, range + 1, range + 2)", "dist_to_target", [16, 17], [15, 18]),
        ("(range, dist_to_target, 16)", "range", [], [15, 16, 20]),
        ("(weather, wet)", "weather", ["rain", "snow", "wet"], ["sun", "any"]),
        ("(tank_type, MkI, MkIII)", "tank_type", ["MkI", "MkIII"], ["MkII"]),
        ("(engine, FALSE)", "engine", [False], [True]),
        ("(radio, 0#01)", "radio", ["0001", "0101", "##0#"], ["1001", "##1#"]),
    ],
)
def test_a_condition_and_its_negation(condition, sensor, inside, outside):
    rules = f"IF {condition} THEN {FIRE}", f"IF NOT {condition} THEN {FORWARD}"
    moves = play(*rules, sensed=[{sensor: value} for value in inside + outside])
    assert [move.acting for move in moves] == [(0,)] * len(inside) + [(1,)] * len(outside)


def test_an_episode_starts_with_1111_and_a_rule_with_no_message_posts_zeros():
    assert messages("IF THEN", moves=3) == [("1111",), ("0000",), ("0000",)]


def test_internal_holds_if_any_message_fits_and_its_negation_if_none_does():
    rules = ["IF (Internal, 1111) THEN (0001)", "IF (Internal, 1111) THEN (0010)"]
    rules += [f"IF {no} (Internal, {tag}) THEN" for no in ("", "NOT") for tag in ("0010", "0011")]
    assert sorted(play(*rules, sensed=[{}, {}])[1].acting) == [2, 5]


def test_only_the_last_moves_messages_count():
    rules = "IF (Internal, 1111) THEN (0001)", "IF (Internal, 0001) THEN (0010)"
    assert messages(*rules, moves=3) == [("1111",), ("0001",), ("0010",)]


def test_a_hash_in_a_message_keeps_the_bit_of_the_message_that_was_matched():
    rules = [f"IF (Internal, 1111) THEN ({message})" for message in ("0001", "0110")]
    assert messages(*rules, "IF (Internal, 01##) THEN (10##)", moves=3)[2] == ("1010",)


def test_a_rule_with_an_impossible_action_does_not_match():
    rules = "select first", f"IF THEN {FORWARD} {FIRE}", f"IF THEN {WAIT}"
    assert actions(*rules) == {"forward": True, "fire": True}
    assert actions(*rules, impossible=["fire"]) == {"wait": True}


@pytest.mark.parametrize(
    "rule",
    [
        f"(echo, -inf, inf) THEN {FIRE}",
        f"NOT (echo, 1, 2) THEN {FIRE}",
        f"NOT (speed, echo, echo) THEN {FIRE}",
        "THEN (new_speed, echo)",
    ],
)
@pytest.mark.parametrize("missing", [None, float("nan")])
def test_a_missing_value_matches_nothing(rule, missing):
    assert actions(f"IF {rule}", echo=3)
    assert not actions(f"IF {rule}", echo=missing)


def test_rules_rank_by_bid_or_by_order():
    broad, sharp = f"IF (engine, TRUE) THEN {WAIT}", f"IF (weather, rain) THEN {FIRE}"
    assert actions(broad, sharp) == {"fire": True}
    assert actions(f"{broad} [strength=20.1]", sharp) == {"wait": True}
    assert actions("select first", broad, sharp) == {"wait": True}


def test_equal_bids_go_to_the_earlier_rule():
    broad, sharp = f"IF (engine, TRUE) THEN {WAIT} [strength=20]", f"IF (weather, rain) THEN {FIRE}"
    assert (actions(broad, sharp), actions(sharp, broad)) == ({"wait": True}, {"fire": True})


@pytest.mark.parametrize(
    ("select", "posted"),
    [
        ("bid", ["0001", "0010", "0100", "0101"]),
        ("bid messages=2", ["0001", "0010"]),
        ("first", ["0001"]),
    ],
)
def test_each_rule_acts_unless_it_conflicts_and_select_says_which_post(select, posted):
    doings = ["", FIRE, WAIT, FORWARD, FIRE]
    rules = [f"IF THEN {doing} ({number:04b})" for number, doing in enumerate(doings, 1)]
    first, second = play(f"select {select}", *rules, sensed=[{}, {}])
    assert (first.acting, first.actions) == ((0, 1, 3, 4), {"fire": True, "forward": True})
    assert second.messages == tuple(posted)


def test_two_values_of_one_action_conflict():
    assert actions("IF THEN (new_speed, 1)", f"IF THEN (new_speed, 2) {FIRE}") == {"new_speed": 1}


def test_false_leaves_out_an_order_but_is_an_answer():
    assert actions("IF THEN (fire, FALSE)", f"IF THEN {WAIT}") == {"wait": True}
    assert actions("IF THEN (alarm, FALSE)", "IF THEN (alarm, TRUE)") == {"alarm": False}


def test_an_actions_value_from_a_sensor_is_brought_into_its_domain():
    rule = "IF THEN (set_bearing, wind + 180) (new_speed, depth)"
    assert actions(rule, wind=270, depth=1.6) == {"set_bearing": 90, "new_speed": 2}
    assert actions(rule, depth=40) == {"set_bearing": 180, "new_speed": 3}


def test_with_no_rule_matching_the_messages_stay_and_the_move_is_uncovered():
    moves = play("IF (engine, TRUE) THEN (0110)", sensed=[{}, {"engine": False}, {}])
    assert [(m.acting, m.messages) for m in moves[1:]] == [((), ("0110",)), ((0,), ("0110",))]


def test_a_rule_that_is_off_never_matches():
    assert actions(f"IF THEN {FIRE} [off]") == {}


def test_frozen_play_draws_no_random_number_and_learns_nothing():
    plan = plan_of("\n".join(f"IF THEN (set_bearing, {n})" for n in range(9)))
    world = Scripted(THESIS, [CALM] * 50, payoff=-100)
    for seed in range(3):
        evaluate(plan, world, episodes=20, seed=seed)
        assert world.played == [{"set_bearing": 0}] * 50


def test_the_eleven_rule_and_two_rule_range_plans_agree():
    def rule(gap, low, high, action):
        return f"IF (dist to target,{gap},{gap}) (range,{low},{high}) (Internal,####) THEN {action}"

    eleven = [rule(n, n, n, "(Fire, TRUE) (0001)") for n in range(15, 21)]
    eleven += [rule(n, 15, n - 1, "(Forward, TRUE) (0010)") for n in range(16, 21)]
    two = [
        "IF (dist to target, range, range) (Internal,####) THEN (Fire, TRUE) (0001)",
        "IF NOT (dist to target, range, range) (Internal,####) THEN (Forward, TRUE)(0010)",
    ]
    states = [(gap, reach) for gap, reach in product(range(15, 21), repeat=2) if reach <= gap]
    sensed = [{"dist_to_target": gap, "range": reach} for gap, reach in states]
    expected = [{"fire" if gap == reach else "forward": True} for gap, reach in states]
    for rules in (eleven, two):
        assert [move.actions for move in play(*rules, sensed=sensed)] == expected
