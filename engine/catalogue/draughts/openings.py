"""The paper's three kinds of opening board (Sanchis 5)."""

from saga.engine.bits import count_bits, random_bit
from saga.engine.catalogue.draughts.board import (
    BOARD,
    DOWN,
    MOST_PIECES,
    UP,
    Position,
    can_move,
    far_row,
    square,
)
from saga.engine.dice import Dice, below, chance, coin
from saga.engine.jit import kernel

OPENINGS = ("fixed", "moved", "random")
FIXED, MOVED, RANDOM = range(3)

# The board of the paper's worked example: our king, their king and our man.
_HOMES = (square(4, 0), square(5, 7), square(1, 3))
_THEIR_KING, _OUR_MAN = 1, 2


@kernel
def _drawn(dice: Dice, moving: float, changing: float) -> Position:
    """Vary the fixed board: squares with one chance; numbers, kinds and owners with the other."""
    count = len(_HOMES)
    if chance(dice, changing):
        count += below(dice, MOST_PIECES - count + 1)
    # The sides are as even as they can be, and a coin gives out an odd piece.
    has_odd = not chance(dice, changing) or coin(dice)
    own_count = (count + int(has_odd)) // 2
    ours, theirs, kings, kept = 0, 0, 0, 0
    for piece in range(len(_HOMES)):
        kept |= 0 if chance(dice, moving) else _HOMES[piece]
    for piece in range(count):
        home = _HOMES[piece] & kept if piece < len(_HOMES) else 0
        is_ours = piece != _THEIR_KING and count_bits(ours) < own_count
        is_redrawn = piece >= len(_HOMES) or chance(dice, changing)
        is_king = coin(dice) if is_redrawn else piece != _OUR_MAN
        allowed = BOARD if is_king else BOARD ^ far_row(UP if is_ours else DOWN)
        at = home & allowed or random_bit(dice, allowed & ~(ours | theirs | kept))
        ours, theirs = (ours | at, theirs) if is_ours else (ours, theirs | at)
        kings |= at if is_king else 0
    return Position(ours, theirs, kings, UP)


@kernel
def opening(dice: Dice, kind: int, randomness: float) -> Position:
    """Draw a board on which we have a first move."""
    moving = 0.0 if kind == FIXED else randomness
    changing = randomness if kind == RANDOM else 0.0
    while True:
        position = _drawn(dice, moving, changing)
        if can_move(position):
            return position
