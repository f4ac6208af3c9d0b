"""Thesis 6.5.4 and 6.5.5."""

from itertools import product

import pytest

from saga.engine import UsageError, evaluate, make_world, read_plan, replay
from saga.engine.catalogue.collision import PRESENT, ROWS
from saga.resources import examples
from support.stepping import Hand

pytestmark = pytest.mark.usefixtures("plain_python")

FOREST = set(product(range(6, 11), repeat=2))
INSIDE = set(product(range(2, 15), repeat=2))
MUD = {(2, 6), (3, 10), (4, 6), (5, 10), (11, 6), (12, 10), (13, 6), (14, 10)}


def start(number=1, **options):
    return Hand(make_world(f"collision-{number}", options))


def shortest_route(hand):
    frontier, seen = [hand.save()], set()
    for moves in range(1, 31):
        states, frontier = frontier, []
        for state, name in product(states, hand.names):
            place = hand.restore(state).do(name).board.state[PRESENT]
            if hand.turn.won[0]:
                return moves
            if not hand.turn.over and place not in seen:
                seen.add(place)
                frontier.append(hand.save())
    return None


def test_the_shortest_routes():
    assert [shortest_route(start(number)) for number in (1, 2, 3)] == [19, 19, 23]


def test_the_thesis_route_wins_without_mud_and_loses_with_it():
    route = [name for steps in (6, 10, 6) for name in ["turn_left"] + ["backward"] * steps]
    assert (len(route), start().do(*route).result()) == (25, (True, 100))
    assert start(2).do(*route[:11]).result() == (False, (11 / 2 + 3) / 10)


def test_one_step_and_then_turning_on_the_spot_pays_1_6():
    assert start(3).do("forward", *["turn_right"] * 29).result() == (False, 1.6)


def test_mines_and_forest_end_the_game_and_with_no_action_the_move_passes():
    assert start().do("backward", "backward").result() == (False, -0.1)
    assert start().do("forward", "forward", "forward").result() == (False, 0.45)
    assert start().do(*[None] * 30).result() == (False, 1.5)


def test_every_reading_from_every_free_cell():
    hand = start(3)
    assert hand.sensed()["first_move"]
    hand.do(None)
    headings = {0: (0, 1), 90: (1, 0), 180: (0, -1), 270: (-1, 0)}
    for (x, y), (direction, (east, north)) in product(INSIDE - FOREST - MUD, headings.items()):
        hand.board.state[PRESENT] = ROWS[x, y, direction // 90]
        ahead = {n: (x + n * east, y + n * north) for n in range(1, 15)}
        assert hand.sensed() == {
            "direction": direction,
            "dist_to_forest": min((n for n in ahead if ahead[n] in FOREST), default=100),
            "dist_to_mine": min(n for n in ahead if ahead[n] not in INSIDE),
            "first_move": False,
            "mud_front": (x + east, y + north) in MUD,
            "mud_behind": (x - east, y - north) in MUD,
            "mud_left": (x - north, y + east) in MUD,
            "mud_right": (x + north, y - east) in MUD,
        }


def test_right_is_clockwise():
    assert [start().do(n).sensed()["direction"] for n in ("turn_right", "turn_left")] == [90, 270]


def test_the_picture_shows_the_tank_where_it_is():
    hand = start().do("forward", "turn_left", "forward", "forward")
    tank = hand.world.picture(hand.board.state).shapes[-1]
    assert (tank.x, tank.y, tank.heading) == (6, 4, 270)


def test_the_mud_option_replaces_the_patches():
    assert shortest_route(start(3, mud="")) == 19
    assert start(mud=" 8 , 4  2,2").do("forward").result() == (False, 0.15)
    assert shortest_route(start(2, mud="2,6 3,6 4,6 5,6 11,6 12,6 13,6 14,6")) is None


@pytest.mark.parametrize("cell", ["1,5", "15,5", "8,8", "8,3", "8,13", "99,2", "2", "2;6", "-2,6"])
def test_mud_that_is_not_on_a_free_cell_is_refused_by_name(cell):
    with pytest.raises(UsageError, match=cell):
        start(mud=f"2,2 {cell}")


def test_the_first_example_takes_a_shortest_route_to_the_east():
    plan, _ = read_plan(examples()["collision-1"])
    score = evaluate(plan, episodes=1)
    assert (score.win_rate, score.moves, evaluate(plan, "collision-2").win_rate) == (1, 19, 0)


def test_the_third_example_passes_between_two_patches_and_drives_into_the_next():
    episode = replay(*read_plan(examples()["collision-3"]))
    assert any(move.sensors["mud_left"] and move.sensors["mud_right"] for move in episode.moves)
    last = episode.moves[-1]
    assert (episode.won, last.sensors["mud_front"], last.actions) == (
        False,
        True,
        {"forward": True},
    )
