"""A draughts board, with the last move of each side."""

from collections.abc import Iterator

from saga.engine.catalogue.draughts.board import SIDE, SQUARES
from saga.engine.catalogue.draughts.game import BEFORE_MOVE, BEFORE_REPLY, NOW, load
from saga.engine.records import Array
from saga.engine.worlds.pictures import Picture, Point, Role, Shape

_PIECE, _TRACE = 0.8, 0.3


def _spots(squares: int) -> Iterator[Point]:
    """Give where squares are drawn: the paper counts rows from the top."""
    return ((x, SIDE - 1 - y) for (x, y), at in SQUARES.items() if at & squares)


def _side(role: Role, whose: str, pieces: int, kings: int, left: int, lost: int) -> Iterator[Shape]:
    for spot in _spots(left):
        yield Shape("disc", *spot, _TRACE, _TRACE, role, f"where {whose} last move began")
    for spot in _spots(lost):
        yield Shape("ring", *spot, _PIECE, _PIECE, role, f"{whose} piece, just captured")
    for spot in _spots(pieces & ~kings):
        yield Shape("disc", *spot, _PIECE, _PIECE, role, f"{whose} man, not yet crowned")
    for spot in _spots(pieces & kings):
        yield Shape("disc", *spot, _PIECE, _PIECE, role, "K")


def picture(state: Array) -> Picture:
    first, second, now = (load(state, at) for at in (BEFORE_MOVE, BEFORE_REPLY, NOW))
    we_left, they_lost = first.mover & ~second.mover, first.other & ~second.other
    they_left, we_lost = second.other & ~now.other, second.mover & ~now.mover
    shapes = (
        *(Shape("box", *spot, role="water") for spot in _spots(-1)),
        *_side("enemy", "their", now.other, now.kings, they_left, they_lost),
        *_side("self", "our", now.mover, now.kings, we_left, we_lost),
    )
    return Picture((-0.5, -0.5, SIDE - 0.5, SIDE - 0.5), shapes)
