"""The rules of draughts, on bitboards.

Square (x, y) is dark when x + y is even, and is then bit (x + 9y) / 2. The unused ninth column
makes each diagonal step one shift, and stops a step off one side from coming on at the other.
"""

from typing import NamedTuple

from saga.engine.bits import count_bits
from saga.engine.jit import inlined, kernel

SIDE = 8
STRIDE = SIDE + 1
MOST_PIECES, MOST_A_SIDE = 5, 3

# Directions run clockwise from up and left, with y downwards. Men have two: these and the next.
DIRECTIONS = 4
UP, DOWN = 0, 2
_SHIFTS = (-5, -4, 5, 4)


@kernel
def square(x: int, y: int) -> int:
    return 1 << (x + STRIDE * y) // 2


SQUARES = {(x, y): square(x, y) for y in range(SIDE) for x in range(y % 2, SIDE, 2)}
BOARD = sum(SQUARES.values())
ROWS = tuple(sum(at for (_, y), at in SQUARES.items() if y == row) for row in range(SIDE))


class Position(NamedTuple):
    mover: int  # the pieces of the side to move
    other: int
    kings: int  # of both sides
    forward: int  # UP or DOWN: the way that the mover's men go


@inlined
def passed(position: Position) -> Position:
    """Give the move to the other side."""
    return Position(position.other, position.mover, position.kings, position.forward ^ DOWN)


@inlined
def far_row(forward: int) -> int:
    return ROWS[0] if forward == UP else ROWS[SIDE - 1]


@inlined
def vacant(position: Position) -> int:
    return BOARD & ~(position.mover | position.other)


@inlined
def shifted(squares: int, direction: int, steps: int) -> int:
    """Move squares along a diagonal. The caller masks away what has left the board."""
    by = _SHIFTS[direction] * steps
    return squares << by if by > 0 else squares >> -by


@inlined
def _flown(squares: int, direction: int, free: int) -> int:
    """Add all that can be reached from `squares` over `free` ones, in three doubling strides."""
    squares |= free & shifted(squares, direction, 1)
    free &= shifted(free, direction, 1)
    squares |= free & shifted(squares, direction, 2)
    free &= shifted(free, direction, 2)
    return squares | free & shifted(squares, direction, 4)


@inlined
def _facing(position: Position, pieces: int, direction: int) -> int:
    return pieces if direction & DOWN == position.forward else pieces & position.kings


@inlined
def _ahead(position: Position, pieces: int, direction: int) -> int:
    """Give the square ahead of each man, and those ahead of each king up to the first piece."""
    flown = _flown(pieces & position.kings, direction, vacant(position))
    return shifted(_facing(position, pieces, direction) | flown, direction, 1)


@inlined
def victims_towards(position: Position, pieces: int, direction: int) -> int:
    """Give the enemies that some of the mover's pieces can jump at once in one direction."""
    exposed = position.other & shifted(vacant(position), direction ^ DOWN, 1)
    return _ahead(position, pieces, direction) & exposed


@kernel
def can_capture(position: Position) -> bool:
    victims = 0
    for direction in range(DIRECTIONS):
        victims |= victims_towards(position, position.mover, direction)
    return victims != 0


@kernel
def ways(position: Position, pieces: int, capturing: bool) -> int:
    """Give a bit for each direction in which one of `pieces` can capture, or else can step."""
    found = 0
    for direction in range(DIRECTIONS):
        if capturing:
            ends = victims_towards(position, pieces, direction)
        else:
            ends = shifted(_facing(position, pieces, direction), direction, 1) & vacant(position)
        found |= int(ends != 0) << direction
    return found


@kernel
def can_move(position: Position) -> bool:
    return ways(position, position.mover, False) != 0 or can_capture(position)


@inlined
def landings(position: Position, pieces: int, direction: int) -> int:
    """Give the squares to which pieces can go in one direction without capturing."""
    return _ahead(position, pieces, direction) & vacant(position)


@kernel
def freedom(position: Position) -> int:
    """Count the squares to which the mover can go without capturing."""
    squares = 0
    for direction in range(DIRECTIONS):
        squares |= landings(position, position.mover, direction)
    return count_bits(squares)


@inlined
def moved(position: Position, piece: int, landing: int, victim: int) -> Position:
    """Move a piece, crown it on the far row, and remove any victim. The turn does not pass."""
    is_king = piece & position.kings or landing & far_row(position.forward)
    kings = position.kings & ~(piece | victim) | (landing if is_king else 0)
    return Position(
        position.mover ^ piece | landing, position.other ^ victim, kings, position.forward
    )
