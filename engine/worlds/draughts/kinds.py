"""Our legal moves, and the kinds into which a player would sort them."""

import math

from saga.engine.dice import below
from saga.engine.jit import inlined, kernel
from saga.engine.records import Array, Record
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.schema import Order
from saga.engine.worlds.draughts.board import (
    DIRECTIONS,
    MOST_PIECES,
    SIDE,
    SQUARES,
    Position,
    can_capture,
    landings,
    moved,
    passed,
    victims_towards,
)
from saga.engine.worlds.draughts.game import NOW, POSITION_SIZE, SHARED, load, store
from saga.engine.worlds.draughts.moves import captured, crowned, lowest, taken

# After the shared state: how many moves we have, the most that one takes, and where each leads.
COUNT, MOST_TAKEN, _MOVES = range(SHARED, SHARED + 3)
_MOST_MOVES = (MOST_PIECES - 1) * (2 * SIDE - 3)  # all kings, each with the centre's 13
ROOM = _MOVES - SHARED + _MOST_MOVES * POSITION_SIZE
_ROUTES = math.factorial(MOST_PIECES - 2)  # the orders in which the other enemies can follow one

_CENTRE = sum(at for spot, at in SQUARES.items() if min(spot) >= 2 and max(spot) < SIDE - 2)
_EDGE = sum(at for spot, at in SQUARES.items() if min(spot) == 0 or max(spot) == SIDE - 1)

(
    CAPTURE_MOST,
    CAPTURE_KING,
    CROWN,
    SACRIFICE,
    CAPTURE_SAFELY,
    ADVANCE_SAFELY,
    MOVE_KING_SAFELY,
    THREATEN_SAFELY,
    CENTRE_SAFELY,
    EDGE_SAFELY,
    PLAY_SAFE,
) = range(11)
_WORDS = {
    CAPTURE_MOST: ("capture_most", "Capture as many pieces as one move can."),
    CAPTURE_KING: ("capture_king", "Capture a king."),
    CROWN: ("crown", "Move a man onto the far row."),
    SACRIFICE: ("sacrifice", "Leave a piece for the opponent to capture."),
    CAPTURE_SAFELY: ("capture_safely", "Capture, by a safe move."),
    ADVANCE_SAFELY: ("advance_safely", "Make a safe move with a man."),
    MOVE_KING_SAFELY: ("move_king_safely", "Make a safe move with a king."),
    THREATEN_SAFELY: ("threaten_safely", "Make a safe move that threatens a capture."),
    CENTRE_SAFELY: ("take_centre_safely", "Make a safe move onto the middle four by four."),
    EDGE_SAFELY: ("take_edge_safely", "Make a safe move onto the edge of the board."),
    PLAY_SAFE: ("play_safe", "Make any safe move: one that leaves the opponent no capture."),
}
ORDERS = [Order(name, meaning=meaning, may_be_impossible=True) for name, meaning in _WORDS.values()]


@inlined
def listed(state: Array, number: int) -> Position:
    """Give the position to which one of our moves leads."""
    return load(state, _MOVES + number * POSITION_SIZE)


@inlined
def _shuffle_in(state: Array, dice: Record, after: Position) -> None:
    count = int(state[COUNT])
    place = below(dice, count + 1)
    store(state, _MOVES + count * POSITION_SIZE, listed(state, place))
    store(state, _MOVES + place * POSITION_SIZE, after)
    state[COUNT] = count + 1


@kernel
def _is_listed(state: Array, after: Position) -> bool:
    for number in range(int(state[COUNT])):  # noqa: SIM110 - kernels have no generators
        if listed(state, number) == after:
            return True
    return False


@kernel
def _list_captures(state: Array, dice: Record, now: Position, piece: int, direction: int) -> None:
    for route in range(_ROUTES):
        after = captured(now, piece, direction, route)
        if not _is_listed(state, after):
            _shuffle_in(state, dice, after)
            state[MOST_TAKEN] = max(state[MOST_TAKEN], taken(now, after))


@kernel
def list_moves(state: Array, dice: Record) -> None:
    """List our moves in a random order, so that the first of any kind is a fair draw from it."""
    now = load(state, NOW)
    capturing, rest = can_capture(now), now.mover
    state[COUNT] = state[MOST_TAKEN] = 0
    while rest:
        piece, rest = lowest(rest), rest & rest - 1
        for direction in range(DIRECTIONS):
            if capturing and victims_towards(now, piece, direction):
                _list_captures(state, dice, now, piece, direction)
            ends = 0 if capturing else landings(now, piece, direction)
            while ends:
                _shuffle_in(state, dice, moved(now, piece, lowest(ends), 0))
                ends &= ends - 1


@inlined
def _does(kind: int, now: Position, after: Position, most: int) -> bool:
    """Say whether a move does what a kind asks, safety aside."""
    if kind == CAPTURE_MOST:
        return taken(now, after) == most > 0
    if kind == CAPTURE_KING:
        return (now.other ^ after.other) & now.kings != 0
    if kind == CROWN:
        return crowned(now, after)
    if kind == CAPTURE_SAFELY:
        return most > 0
    if kind in (ADVANCE_SAFELY, MOVE_KING_SAFELY):
        by_man = now.mover & ~now.kings & ~after.mover != 0
        return by_man == (kind == ADVANCE_SAFELY)
    if kind == THREATEN_SAFELY:
        return can_capture(after)
    if kind in (CENTRE_SAFELY, EDGE_SAFELY):
        return after.mover & ~now.mover & (_CENTRE if kind == CENTRE_SAFELY else _EDGE) != 0
    return True


@kernel
def first_of_kind(state: Array, kind: int) -> int:
    """Give the number of the first listed move of a kind, or NOTHING."""
    now, most = load(state, NOW), int(state[MOST_TAKEN])
    for number in range(int(state[COUNT])):
        after = listed(state, number)
        if _does(kind, now, after, most) and (
            kind < SACRIFICE or can_capture(passed(after)) == (kind == SACRIFICE)
        ):
            return number
    return NOTHING
