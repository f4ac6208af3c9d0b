"""Our legal moves, and the kinds into which a player would sort them."""

import math

from saga.engine.bits import count_bits
from saga.engine.catalogue.draughts.board import (
    DIRECTIONS,
    MOST_A_SIDE,
    SIDE,
    SQUARES,
    Position,
    can_capture,
    freedom,
    landings,
    moved,
    passed,
    victims_towards,
)
from saga.engine.catalogue.draughts.game import NOW, POSITION_SIZE, SHARED, load, store
from saga.engine.catalogue.draughts.moves import captured, crowned, lowest, taken
from saga.engine.dice import Dice, below
from saga.engine.jit import inlined, kernel
from saga.engine.records import Array
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.schema import Order

# After the shared state: how many moves we have, and where each leads.
COUNT, _MOVES = SHARED, SHARED + 1
_MOST_MOVES = MOST_A_SIDE * (2 * SIDE - 3)  # all kings, each with the centre's 13
ROOM = _MOVES - SHARED + _MOST_MOVES * POSITION_SIZE
_ROUTES = math.factorial(MOST_A_SIDE - 1)  # the orders in which the other enemies can follow one

_CENTRE = sum(at for spot, at in SQUARES.items() if min(spot) >= 2 and max(spot) < SIDE - 2)
_EDGE = sum(at for spot, at in SQUARES.items() if min(spot) == 0 or max(spot) == SIDE - 1)

# Those after SACRIFICE must be safe.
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
    KEEP_ROOM_SAFELY,
    GIVE_ROOM_SAFELY,
    PLAY_SAFE,
) = range(13)
_WORDS = {
    CAPTURE_MOST: ("capture_most", "Capture as many pieces as one move can."),
    CAPTURE_KING: ("capture_king", "Capture a king, or as many as one move can."),
    CROWN: ("crown", "Move a man onto the far row."),
    SACRIFICE: ("sacrifice", "Leave a piece for the opponent to capture."),
    CAPTURE_SAFELY: ("capture_safely", "Capture as many as a safe move can."),
    ADVANCE_SAFELY: ("advance_safely", "Make a safe move with a man."),
    MOVE_KING_SAFELY: ("move_king_safely", "Make a safe move with a king."),
    THREATEN_SAFELY: ("threaten_safely", "Make a safe move that threatens a capture."),
    CENTRE_SAFELY: ("take_centre_safely", "Make a safe move onto the middle four by four."),
    EDGE_SAFELY: ("take_edge_safely", "Make a safe move onto the edge of the board."),
    KEEP_ROOM_SAFELY: ("keep_room_safely", "Make the safe move that leaves us the most squares."),
    GIVE_ROOM_SAFELY: ("give_room_safely", "Make the safe move that leaves them the most."),
    PLAY_SAFE: ("play_safe", "Make any safe move: one that leaves the opponent no capture."),
}
ORDERS = [Order(name, meaning=meaning, may_be_impossible=True) for name, meaning in _WORDS.values()]


@inlined
def listed(state: Array, number: int) -> Position:
    """Give the position to which one of our moves leads."""
    return load(state, _MOVES + number * POSITION_SIZE)


@inlined
def _shuffle_in(state: Array, dice: Dice, after: Position) -> None:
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
def _list_captures(state: Array, dice: Dice, now: Position, piece: int, direction: int) -> None:
    for route in range(_ROUTES):
        after = captured(now, piece, direction, route)
        if not _is_listed(state, after):
            _shuffle_in(state, dice, after)


@kernel
def list_moves(state: Array, dice: Dice) -> None:
    """List our moves in a random order, so that the first of several equals is a fair draw."""
    now = load(state, NOW)
    capturing, rest = can_capture(now), now.mover
    state[COUNT] = 0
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
def _merit(kind: int, now: Position, after: Position) -> int:
    """Say how well a move does what a kind asks, safety aside. 0 is not at all."""
    if kind in (CAPTURE_MOST, CAPTURE_SAFELY):
        return taken(now, after)
    if kind in (KEEP_ROOM_SAFELY, GIVE_ROOM_SAFELY):
        return 1 + freedom(after if kind == KEEP_ROOM_SAFELY else passed(after))
    if kind == CAPTURE_KING:
        return count_bits((now.other ^ after.other) & now.kings)
    if kind == CROWN:
        return int(crowned(now, after))
    if kind in (ADVANCE_SAFELY, MOVE_KING_SAFELY):
        by_man = now.mover & ~now.kings & ~after.mover != 0
        return int(by_man == (kind == ADVANCE_SAFELY))
    if kind == THREATEN_SAFELY:
        return int(can_capture(after))
    if kind in (CENTRE_SAFELY, EDGE_SAFELY):
        return count_bits(after.mover & ~now.mover & (_CENTRE if kind == CENTRE_SAFELY else _EDGE))
    return 1


@inlined
def _is_as_safe_as_asked(kind: int, after: Position) -> bool:
    return kind < SACRIFICE or can_capture(passed(after)) == (kind == SACRIFICE)


@kernel
def best_of_kind(state: Array, kind: int, any_will_do: bool) -> int:
    """Give the number of the first listed move that is best of its kind, or NOTHING."""
    now, best, most = load(state, NOW), NOTHING, 0
    for number in range(int(state[COUNT])):
        after = listed(state, number)
        merit = _merit(kind, now, after)
        if merit > most and _is_as_safe_as_asked(kind, after):
            best, most = number, merit
            if any_will_do:
                break
    return best
