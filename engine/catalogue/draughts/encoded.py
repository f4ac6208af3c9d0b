"""Draughts in the paper's bit strings: 57 bits in, and 16 out (Sanchis 4.1)."""

from saga.engine.bits import count_bits
from saga.engine.catalogue.draughts.board import MOST_A_SIDE, MOST_PIECES, SIDE, STRIDE, can_capture
from saga.engine.catalogue.draughts.game import (
    NOW,
    SHARED,
    load,
    play_round,
    random_message,
    set_up,
)
from saga.engine.catalogue.draughts.moves import MOVE_BITS, decoded, lowest, place_of
from saga.engine.catalogue.draughts.world import CRITIC, OPTIONS, DraughtsWorld
from saga.engine.common.settings import Setting
from saga.engine.jit import inlined, kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.schema import Field, Pattern, Schema
from saga.engine.worlds.world import Calls, Turn, always_possible

_PLAYS_AT_RANDOM = SHARED
_FIRST_PIECE = 5  # among the sensors
_PIECE_BITS = 8
_SHARE = "in tenths of the five that a board can hold"


@inlined
def _tenths(pieces: int) -> int:
    return count_bits(pieces) * 10 // MOST_PIECES


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    now = load(state, NOW)
    ours, theirs, kings = now.mover, now.other, now.kings
    readings[0].bits = can_capture(now)
    readings[1].bits, readings[2].bits = _tenths(ours | theirs), _tenths(ours)
    readings[3].bits, readings[4].bits = _tenths(ours & kings), _tenths(theirs & kings)
    sensor = _FIRST_PIECE
    for pieces in (ours & kings, theirs & kings, ours & ~kings, theirs & ~kings):
        rest = pieces
        while rest:
            y, x = divmod(2 * place_of(lowest(rest)), STRIDE)
            readings[sensor].bits, readings[sensor].wild = x << 4 | y, 0
            rest, sensor = rest & rest - 1, sensor + 1
    for absent in range(sensor, _FIRST_PIECE + MOST_PIECES):
        readings[absent].bits, readings[absent].wild = 0, (1 << _PIECE_BITS) - 1


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    is_planned = turn.chosen and not state[_PLAYS_AT_RANDOM]
    message = int(chosen[0].bits) if is_planned else random_message(turn.dice, 1.0)
    play_round(state, turn, decoded(load(state, NOW), message))


def _piece(number: int) -> Pattern:
    order = "Our kings come first, then theirs, our men and theirs."
    rest = order if number == 1 else "All # if there is no such piece." * (number > 2)
    meaning = f"x, then y. {rest}".strip()
    fields = [Field(axis, 4, range(SIDE), may_be_absent=number > 2) for axis in "xy"]
    return Pattern(f"piece_{number}", _PIECE_BITS, meaning=meaning, fields=fields)


def _count(name: str, counts: range, meaning: str) -> Pattern:
    values = {count * 10 // MOST_PIECES: str(count) for count in counts}
    return Pattern(name, 4, meaning=meaning, fields=[Field("", 4, values)])


class Draughts(DraughtsWorld):
    name = "draughts"
    summary = "Beat a random player in draughts end games, sensed and played as bit strings."
    default_move = "a move of random bits"
    option_table = (
        CRITIC,
        *OPTIONS,
        Setting(
            "player",
            "plan",
            "random ignores the plan and moves by random bits, as a baseline.",
            choices=("plan", "random"),
        ),
    )
    schema = Schema(
        sensors=[
            Pattern("can_take", 1, meaning="1 if we can capture, and so must."),
            _count("pieces", range(2, MOST_PIECES + 1), f"All pieces, {_SHARE}."),
            _count("own_pieces", range(1, MOST_A_SIDE + 1), "Our pieces, likewise."),
            _count("own_kings", range(MOST_A_SIDE + 1), "Our kings, likewise."),
            _count("enemy_kings", range(MOST_A_SIDE + 1), "Their kings, likewise."),
            *map(_piece, range(1, MOST_PIECES + 1)),
        ],
        actions=[
            Pattern(
                "move",
                MOVE_BITS,
                meaning="Piece (8 bits), direction (4) and distance (4), each counted round "
                "those that are legal.",
                fields=[Field("piece", 8), Field("direction", 4), Field("distance", 4)],
            )
        ],
    )

    def calls(self) -> Calls:
        return Calls(set_up, sense, always_possible, step)

    def new_state(self) -> Array:
        state = self.shared_state(1)
        state[_PLAYS_AT_RANDOM] = self.options["player"] == "random"
        return state


WORLDS = (Draughts,)
