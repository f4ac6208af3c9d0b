"""Whole moves, picked by numbers that are counted round whatever is legal (Sanchis 4.1.2)."""

from saga.engine.bits import count_bits
from saga.engine.catalogue.draughts.board import (
    Position,
    can_capture,
    landings,
    moved,
    shifted,
    victims_towards,
    ways,
)
from saga.engine.jit import inlined, kernel

MOVE_BITS = 16  # eight for the piece, four for the direction, four for the distance


@inlined
def lowest(members: int) -> int:
    return members & -members


@inlined
def nth(members: int, number: int) -> int:
    """Keep one set bit, counting from 0 at the lowest."""
    for _ in range(number):
        members &= members - 1
    return lowest(members)


@inlined
def place_of(member: int) -> int:
    return count_bits(member - 1)


@inlined
def _counted(directions: int, number: int) -> int:
    return place_of(nth(directions, number % count_bits(directions)))


@kernel
def captured(position: Position, piece: int, direction: int, route: int) -> Position:
    """Jump in one direction, then on while the piece can. The digits of `route` settle forks."""
    is_man = not piece & position.kings
    while True:
        victim = victims_towards(position, piece, direction)
        landing = shifted(victim, direction, 1)
        position, piece = moved(position, piece, landing, victim), landing
        onward = ways(position, piece, True)
        if not onward or (is_man and piece & position.kings):  # crowning ends a move
            return position
        direction, route = _counted(onward, route), route // count_bits(onward)


@inlined
def _chosen_piece(position: Position, capturing: bool, number: int) -> int:
    """Count round the pieces that may move, kings first, as the input message lists them."""
    able, rest = 0, position.mover
    while rest:
        if ways(position, lowest(rest), capturing):
            able |= lowest(rest)
        rest &= rest - 1
    number %= count_bits(able)
    kings = able & position.kings
    if number < count_bits(kings):
        return nth(kings, number)
    return nth(able ^ kings, number - count_bits(kings))


@kernel
def decoded(position: Position, message: int) -> Position:
    """Make the move that an output message stands for. The mover must have one."""
    capturing = can_capture(position)
    piece = _chosen_piece(position, capturing, message >> 8 & 255)
    direction = _counted(ways(position, piece, capturing), message >> 4 & 15)
    distance = message & 15
    if capturing:
        return captured(position, piece, direction, distance)
    steps = (distance - 1) % count_bits(landings(position, piece, direction)) + 1
    return moved(position, piece, shifted(piece, direction, steps), 0)


@inlined
def taken(before: Position, after: Position) -> int:
    """Count the pieces that a move captured."""
    return count_bits(before.other ^ after.other)


@inlined
def crowned(before: Position, after: Position) -> bool:
    return count_bits(after.mover & after.kings) > count_bits(before.mover & before.kings)
