"""Thesis 4.4.4, 6.4.2 and 6.4.3."""

from functools import cache
from pathlib import Path

import pytest

from saga.engine import Run, evaluate, make_world, read_plan, replay
from saga.resources import examples
from support.stepping import Hand

pytestmark = pytest.mark.usefixtures("plain_python")

NEARER, AWAY = 3, 0  # dice whose first coin sends the enemy each way
FIRST_HIT = ["forward", "forward", "inc_elev", "inc_elev", "fire"]


def start(dice=AWAY, **options):
    return Hand(make_world("clp1", options), dice)


def search(hand, at_the_end, over_coins, over_actions, only_possible=True):
    """Fold every game there is. An impossible action, if it is allowed, wastes the move."""

    def after(state, name, dice):
        hand.restore(state, dice).do(name if hand.can(name) else None)
        return at_the_end(*hand.result()) if hand.turn.over else value(hand.save())

    @cache
    def value(state):
        names = [n for n in hand.names if hand.restore(state).can(n) or not only_possible]
        return over_actions(
            [over_coins([after(state, n, d) for d in (NEARER, AWAY)]) for n in names]
        )

    return value(hand.save())


@pytest.mark.parametrize(("only_possible", "chance"), [(False, 2.0143e-4), (True, 2.3142e-4)])
def test_the_exact_chance_that_random_play_wins(only_possible, chance):
    def mean(values):
        return sum(values) / len(values)

    found = search(start(), lambda won, payoff: won, mean, mean, only_possible)
    assert found == pytest.approx(chance, abs=5e-9)


@pytest.mark.parametrize("options", [{}, {"win_bonus": 0}, {"win_bonus": -8}, {"critic": "simple"}])
def test_the_top_payoff_is_the_most_that_any_game_pays(options):
    hand = start(**options)
    assert search(hand, lambda won, payoff: payoff, max, max) == hand.world.top_payoff


@pytest.mark.parametrize(
    ("dice", "answer", "gaps"),
    [(NEARER, "backward", [12, 13]), (NEARER, "dec_elev", [12, 12]), (AWAY, "wait", [14, 13])],
)
def test_the_optimal_strategies_win_with_five_good_moves_two_hits_and_the_bonus(dice, answer, gaps):
    hand = start(dice).do(*FIRST_HIT)
    assert [hand.sensed()["dist_to_target"], hand.do(answer).sensed()["dist_to_target"]] == gaps
    assert hand.do("fire").result() == (True, 10 * (5 + 9 + 59) / 2)


@pytest.mark.parametrize(
    ("moves", "points", "simple"),
    [
        (["inc_elev"] * 2 + ["forward"] * 3, 1, 0),  # 6.4.5
        (["forward"] * 2 + ["inc_elev", "dec_elev"] * 3 + ["inc_elev"], 3, 10),  # 6.4.3
        (["backward"], 0, 0),
        ([None] * 9, 0, 10),
        ([*FIRST_HIT, None, None, None, None], 4 + 9 + 1 - 3, 10),
        ([*FIRST_HIT, "wait", "fire"], 73, 20),
    ],
)
def test_the_critics(moves, points, simple):
    assert start().do(*moves).result()[1] == 10 * points / 2
    assert start(critic="simple").do(*moves).result()[1] == simple


def test_the_gun_has_two_shells_and_a_range_from_9_to_13():
    assert start(sense_range=True).sensed() == {"dist_to_target": 15, "range": 11}
    for name in ("fire", "inc_elev", "dec_elev"):
        hand = start().do(name)
        assert hand.can(name)
        assert [each for each in hand.do(name).names if not hand.can(each)] == [name]


@pytest.mark.parametrize("name", ["clp1-winner", "clp1-range"])
def test_the_winning_examples_win_every_game(name):
    plan, world = read_plan(examples()[name])
    assert (evaluate(plan).win_rate, evaluate(plan).mean_payoff) == (1, world.top_payoff)
    assert evaluate(plan, options={"critic": "win"}).mean_payoff == 100


def test_the_half_right_example_loses_just_when_the_enemy_comes_nearer():
    plan, world = read_plan(examples()["clp1-half-right"])
    assert evaluate(plan, episodes=10_000).win_rate == pytest.approx(0.5, abs=0.015)
    for episode in (replay(plan, world, case) for case in range(8)):
        assert episode.won == (episode.moves[5].sensors["dist_to_target"] == 14)


def test_the_schema_is_the_one_that_released_runs_hold():
    run = Run(Path(__file__).parents[1] / "runs" / "format_1" / "run.saga")
    assert make_world("clp1", run.setup.options).schema == run.schema
