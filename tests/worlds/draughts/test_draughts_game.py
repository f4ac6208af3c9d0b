from collections import Counter

import pytest

from saga.engine import evaluate, make_world, read_plan, replay
from saga.engine.catalogue.draughts.game import random_message
from saga.engine.catalogue.draughts.payments import payment
from saga.engine.rules.decoding import plain_value
from support.draughts import board_of, hand_at, legal, shown, text_of
from support.stepping import Hand

FIGURE_4 = "W40 B57 w13"
FIRST = "0000000000000001"  # the first piece, its first direction, one square

pytestmark = pytest.mark.usefixtures("plain_python")


def draughts(**options):
    return make_world("draughts", options)


def message(hand):
    hand.sensed()
    pairs = zip(hand.world.schema.sensors, hand.board.readings, strict=True)
    return " ".join(plain_value(sensor, *reading) for sensor, reading in pairs)


def test_the_fixed_opening_reads_as_figure_3():
    read = message(Hand(draughts(opening="fixed")))
    assert read == "0 0110 0100 0010 0010 01000000 01010111 00010011 ######## ########"
    assert len(read.replace(" ", "")) == 57


def test_a_full_board_with_a_capture_fills_the_message():
    read = message(hand_at(draughts(), "b22 w33 B77 B71 b00"))
    assert read == "1 1010 0010 0000 0100 01110001 01110111 00110011 00000000 00100010"


@pytest.mark.parametrize(("ours", "theirs"), [(1, 1), (1, 2), (2, 1), (3, 2)])
def test_table_1(ours, theirs):
    trade = (-100 if theirs >= ours else 100) * theirs
    # Both ways: takes and crowns, only crowns, only takes, neither. Rows are the opponent's.
    table = [
        [trade, -200 * theirs, trade - 10, -200 * theirs - 10],
        [200 * ours, 20, 200 * ours - 10, -20],
        [trade + 10, -200 * theirs + 10, trade, -200 * theirs],
        [200 * ours + 10, 70, 200 * ours, 0],
    ]

    def deeds(count):
        return [(count, True), (0, True), (count, False), (0, False)]

    assert [[payment(*we, *they) for we in deeds(ours)] for they in deeds(theirs)] == table


@pytest.mark.parametrize(
    ("board", "paid"),
    [
        ("w11 b60", 70),
        ("w11 b66", 20),
        ("w22 b11 b60", 210),
        ("w55 w17 b33", -200),
        ("w55 w17 b44 B00", -100),
    ],
)
def test_a_move_is_paid_after_the_reply(board, paid):
    hand = hand_at(draughts(opponent_randomness=0), board).do(FIRST)
    assert (hand.turn.over, hand.turn.payoff[0]) == (False, paid)


@pytest.mark.parametrize(
    ("board", "options", "result"),
    [
        ("w33 b22", {}, (True, 700)),
        ("w55 b33", {}, (False, -700)),
        ("w33 b06 w17", {}, (False, 400)),  # they cannot move
        ("w02 b00 b20", {"moves": 1}, (False, -700)),
        ("w77 b00", {"moves": 1}, (False, 400)),
    ],
)
def test_the_final_payments(board, options, result):
    assert hand_at(draughts(**options), board).do(FIRST).result() == result


def test_the_game_is_drawn_when_the_reply_leaves_us_no_move():
    hand = hand_at(draughts(opponent_randomness=0), "w62 b60 B06")
    assert hand.do("0000000000010001").result() == (False, 400)
    assert shown(hand)[7, 1] == "w"


def openings(**options):
    world = draughts(**options)
    return [shown(Hand(world, dice)) for dice in range(400)]


@pytest.mark.parametrize(
    "options",
    [{"opening": "fixed"}, {"opening": "moved", "board_randomness": 0}, {"board_randomness": 0}],
)
def test_with_no_randomness_every_opening_is_figure_4(options):
    assert all(board == board_of(FIGURE_4) for board in openings(**options))


def test_a_moved_opening_keeps_its_pieces_and_moves_each_by_the_stated_chance():
    boards = openings(opening="moved", board_randomness=30)
    assert {"".join(sorted(board.values())) for board in boards} == {"BWw"}
    for spot, letter in board_of(FIGURE_4).items():
        stayed = sum(board.get(spot) == letter for board in boards) / len(boards)
        assert stayed == pytest.approx(0.7 + 0.3 / 30, abs=0.07)


def test_a_random_opening_is_a_sound_board_of_three_to_five_pieces():
    boards = openings()
    sizes, letters = (
        Counter(map(len, boards)),
        Counter("".join("".join(b.values()) for b in boards)),
    )
    assert sizes == pytest.approx(dict.fromkeys((3, 4, 5), 400 / 3), rel=0.2)
    assert letters == pytest.approx(dict.fromkeys("wWbB", 400), rel=0.15)
    for board in boards:
        assert legal(board, "w")
        assert abs(2 * sum(letter in "wW" for letter in board.values()) - len(board)) <= 1
        assert not {("w", 0), ("b", 7)} & {(letter, y) for (_, y), letter in board.items()}


@pytest.mark.parametrize("randomness", [0, 0.4, 1])
def test_the_opponents_randomness_is_the_share_of_its_bits_that_are_tossed(randomness):
    dice = Hand(draughts()).turn.dice
    ones = sum(random_message(dice, randomness).bit_count() for _ in range(300))
    assert ones / (300 * 16) == pytest.approx(randomness / 2, rel=0.1)


def test_every_round_is_a_legal_move_and_a_legal_reply():
    for dice in range(60):
        hand = Hand(draughts(), dice)
        while not hand.turn.over:
            ours = legal(shown(hand), "w")
            rounds = {text_of(after) for move in ours for after in legal(move, "b") or [move]}
            assert text_of(shown(hand.do(None))) in rounds


def test_the_random_player_ignores_the_plan():
    plans = "world draughts", f"world draughts player=random\nIF THEN (move, {FIRST})"
    empty, ignored = (evaluate(read_plan(text)[0], episodes=5000) for text in plans)
    assert (empty.mean_payoff, empty.moves) == (ignored.mean_payoff, ignored.moves)
    assert 0.5 < empty.win_rate < 0.6  # moving first is a small advantage


def test_a_replay_shows_the_board():
    plan = read_plan("world draughts opening=fixed")[0]
    shapes = replay(plan, draughts(opening="fixed"), 0).moves[0].picture.shapes
    pieces = {(s.x, 7 - s.y): (s.role, s.label == "K") for s in shapes if s.kind == "disc"}
    assert pieces == {(4, 0): ("self", True), (5, 7): ("enemy", True), (1, 3): ("self", False)}
    assert sum(shape.kind == "box" for shape in shapes) == 32
