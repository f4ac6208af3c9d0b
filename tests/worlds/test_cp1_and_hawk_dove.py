"""Thesis 4.4.2, 3.2.2 and 3.2.5."""

from collections import Counter

import pytest

from saga.engine import evaluate, make_world, read_plan
from saga.resources import examples
from support.stepping import Hand

pytestmark = pytest.mark.usefixtures("plain_python")

TABLE_4_3 = "001 001 001 001 001 001 001 001 101 101 101 101 011 011 110 010"


def test_cp1_pays_ten_for_the_output_of_table_4_3_and_for_no_other():
    world, seen = make_world("cp1", {"coding": "bits"}), Counter()
    for dice in range(400):
        hand = Hand(world, dice)
        hand.sensed()
        given = int(hand.board.readings[0].bits)
        seen[given] += 1
        for answer in [None, *(f"{n:03b}" for n in range(8))] * (seen[given] == 1):
            right = answer == TABLE_4_3.split()[given]
            assert Hand(world, dice).do(answer).result() == (right, 10 * right)
        symbols = Hand(make_world("cp1"), dice).sensed().values()
        assert "".join(str(int(each)) for each in symbols) == f"{given:04b}"
    assert (len(seen), min(seen.values()) > 10) == (16, True)


def test_cp1_in_both_codings_can_be_solved():
    symbols = """world cp1
    select first
    IF (bit_1, FALSE) THEN (output, 1)
    IF (bit_2, FALSE) THEN (output, 5)
    IF (bit_3, FALSE) THEN (output, 3)
    IF (bit_4, FALSE) THEN (output, 6)
    IF THEN (output, 2)"""
    for text in (symbols, examples()["cp1"]):
        score = evaluate(read_plan(text)[0], episodes=200)
        assert (score.win_rate, score.mean_payoff) == (1, 10)


@pytest.mark.parametrize(
    ("own", "other", "rewards"),
    [
        ("hawk", "dove", {(50, 0)}),
        ("dove", "hawk", {(0, 50)}),
        (None, "hawk", {(0, 50)}),
        ("hawk", "hawk", {(50, -100), (-100, 50)}),
        ("dove", "dove", {(40, -10), (-10, 40)}),
    ],
)
def test_one_contest_pays_the_rewards_of_3_2_2_and_a_hundred_more(own, other, rewards):
    world = make_world("hawk-dove", {"contests": 1})
    hands = [Hand(world, dice).do(own, other) for dice in range(20)]
    assert {tuple(hand.turn.payoff - 100) for hand in hands if hand.turn.over} == rewards


@pytest.mark.parametrize("hawks", [0, 0.25, 7 / 12, 1])
def test_the_mean_payoffs_are_those_of_3_2_2(hawks):
    for strategy, mean in (("hawk", 50 - 75 * hawks), ("dove", 15 - 15 * hawks)):
        plan, _ = read_plan(f"world hawk-dove hawks={hawks}\nIF THEN ({strategy}, TRUE)")
        score = evaluate(plan, episodes=100)
        assert (score.moves, score.mean_payoff) == (5100, pytest.approx(100 + mean, abs=3))
