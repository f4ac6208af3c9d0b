import random

import pytest

from saga.engine.catalogue.draughts.board import can_capture, can_move, passed
from saga.engine.catalogue.draughts.moves import decoded
from support.draughts import (
    board_from,
    board_of,
    captures,
    legal,
    position_of,
    random_board,
    text_of,
)

# Each board with all that our move can make of it, worked out from the rules without any code.
WORKED = {
    "a man steps forward only": ("w33 b00", ["w22 b00", "w42 b00"]),
    "and not round the side": ("w04 w75 b00", ["w13 w75 b00", "w04 w64 b00"]),
    "the far row crowns": ("w11 b66", ["W00 b66", "W20 b66"]),
    "a king flies until it is blocked": ("W00 b33 b44", ["W11 b33 b44", "W22 b33 b44"]),
    "a capture is compulsory": ("w33 w77 b22", ["w11 w77"]),
    "a man does not capture backwards": ("w33 b44", ["w22 b44", "w42 b44"]),
    "nor from afar": ("w55 b33", ["w44 b33", "w64 b33"]),
    "a piece on the edge is safe": ("w15 b04", ["w24 b04"]),
    "a king captures from afar, and lands just behind": ("W77 b22", ["W11"]),
    "a capture goes on round a corner": ("w17 b26 b24", ["w13"]),
    "either fork will do, even the shorter": ("w17 b26 b24 b44 b42", ["w13 b44 b42", "w31 b24"]),
    "crowning ends a capture": ("w22 b31 b51", ["W40 b51"]),
    "a king may turn back over the square it cleared": ("W33 b22 b55", ["W66", "W11"]),
    "one's own piece is not jumped": ("w77 w66 b00", ["w77 w55 b00", "w77 w75 b00"]),
}


def reachable(position):
    """Give the boards that output messages make. Larger numbers only come round again."""
    pieces = range(position.mover.bit_count())
    messages = (p << 8 | way << 4 | far for p in pieces for way in range(4) for far in range(7))
    return {text_of(board_from(decoded(position, message))) for message in messages}


@pytest.mark.parametrize("rule", WORKED)
def test_a_worked_position(rule):
    board, outcomes = board_of(WORKED[rule][0]), {text_of(board_of(t)) for t in WORKED[rule][1]}
    assert reachable(position_of(board)) == outcomes
    assert set(map(text_of, legal(board, "w"))) == outcomes


def test_the_messages_make_every_legal_move_of_either_side_and_no_other():
    rng, longest = random.Random(1), 0
    for _ in range(200):
        board = random_board(rng)
        for side, position in (("w", position_of(board)), ("b", passed(position_of(board)))):
            moves = legal(board, side)
            assert can_move(position) == bool(moves)
            assert can_capture(position) == bool(captures(board, side))
            if moves:
                assert reachable(position) == set(map(text_of, moves)), text_of(board)
                longest = max(longest, 5 - min(map(len, moves)))
    assert longest >= 3


def test_figure_5_moves_piece_0_two_squares_in_direction_2():
    after = decoded(position_of(board_of("W40 B57 w13")), 0b00000100_0110_0101)
    assert board_from(after) == board_of("W62 B57 w13")
