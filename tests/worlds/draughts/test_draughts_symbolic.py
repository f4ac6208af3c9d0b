import math
import random

import pytest

from saga.engine import evaluate, make_world, read_plan
from saga.engine.catalogue.draughts import game, kinds
from saga.resources import examples
from support.draughts import (
    board_from,
    board_of,
    captures,
    hand_at,
    legal,
    random_board,
    shown,
    steps,
    text_of,
)
from support.stepping import Hand

WORLD = make_world("draughts-symbolic")

pytestmark = pytest.mark.usefixtures("plain_python")


def at(text, dice=0):
    hand = hand_at(WORLD, text, dice)
    kinds.list_moves(hand.board.state, hand.turn.dice)
    return hand


def played(hand, order):
    """Give the board after our move, before the reply."""
    return text_of(board_from(game.load(hand.do(order).board.state, game.BEFORE_REPLY)))


def count(board, letters):
    return sum(letter in letters for letter in board.values())


def room(board, side):
    own = [spot for spot in board if board[spot].lower() == side]
    return len({at for spot in own for after in steps(board, spot) for at in after.keys() - board})


def merits(before, after):
    """Grade a move for each order, as the manual words it."""
    safe, landed = not captures(after, "b"), after.keys() - {s for s in before if before[s] in "wW"}
    landed = [spot for spot in landed if after[spot] in "wW"]
    by_man = any(letter == "w" and after.get(spot) != "w" for spot, letter in before.items())
    return {
        "capture_most": len(before) - len(after),
        "capture_king": count(before, "B") - count(after, "B"),
        "crown": count(after, "W") - count(before, "W"),
        "sacrifice": not safe,
        "capture_safely": safe * (len(before) - len(after)),
        "advance_safely": safe and by_man,
        "move_king_safely": safe and not by_man,
        "threaten_safely": safe and bool(captures(after, "w")),
        "take_centre_safely": safe and any({x, y} <= {2, 3, 4, 5} for x, y in landed),
        "take_edge_safely": safe and any({x, y} & {0, 7} for x, y in landed),
        "keep_room_safely": safe * (1 + room(after, "w")),
        "give_room_safely": safe * (1 + room(after, "b")),
        "play_safe": safe,
    }


def test_each_order_is_possible_just_when_such_a_move_exists_and_makes_the_best_of_them():
    rng, seen = random.Random(2), set()
    for dice in range(120):
        board = random_board(rng)
        graded = {text_of(after): merits(board, after) for after in legal(board, "w")}
        state = at(text_of(board)).board.state
        listed = [kinds.listed(state, n) for n in range(int(state[kinds.COUNT]))]
        assert sorted(text_of(board_from(each)) for each in listed) == sorted(graded)
        for order in WORLD.schema.action if graded else ():
            hand, most = at(text_of(board), dice), max(each[order] for each in graded.values())
            assert hand.can(order) == (most > 0), (order, text_of(board))
            if most:
                assert graded[played(hand, order)][order] == most
                seen.add(order)
    assert seen == set(WORLD.schema.action)


def test_a_capture_that_forks_is_listed_once_for_each_outcome():
    board = board_of("W44 b33 b55 b51")
    assert at(text_of(board)).board.state[kinds.COUNT] == len({*map(text_of, legal(board, "w"))})
    assert played(at("w17 b26 b24 b44"), "capture_most") in {"b24 w53", "b44 w13"}


def test_equal_moves_are_equally_likely_and_no_order_makes_any():
    moves = [played(at("w33 w75 b60", dice), None) for dice in range(300)]
    assert [moves.count(move) for move in set(moves)] == pytest.approx([100] * 3, rel=0.25)


def test_the_sensors_describe_the_position():
    assert at("W77 w13 w35 b22 b40").sensed() == {
        "can_capture": True,
        "under_threat": True,
        "pieces_ahead": 1,
        "own_kings": 1,
        "own_men": 2,
        "enemy_kings": 0,
        "enemy_men": 2,
        "dist_to_crown": 3,
        "enemy_dist_to_crown": 5,
    }
    quiet = at("W00 B17 B37").sensed()
    assert (quiet["can_capture"], quiet["under_threat"], quiet["pieces_ahead"]) == (0, 0, -1)
    assert math.isnan(quiet["dist_to_crown"])
    assert math.isnan(quiet["enemy_dist_to_crown"])


def test_it_deals_the_same_boards_as_draughts():
    other = make_world("draughts")
    assert all(shown(Hand(WORLD, dice)) == shown(Hand(other, dice)) for dice in range(30))


def test_the_examples_beat_random_play():
    def win_rate(text):
        return evaluate(read_plan(text)[0], episodes=5000).win_rate

    assert win_rate("world draughts-symbolic") == pytest.approx(0.5, abs=0.03)
    assert win_rate(examples()["draughts"]) > 0.75
    assert win_rate(examples()["draughts-symbolic"]) > 0.9
