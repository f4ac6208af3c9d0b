"""Holland's input and output interfaces, through which `interface=messages` meets the world."""

import math

import numpy as np

from saga.engine.bits import all_bits
from saga.engine.jit import inlined, kernel
from saga.engine.play.game import Game
from saga.engine.play.matching import is_allowed
from saga.engine.rules.arrays import NOTHING, PATTERN


@kernel
def post_input(game: Game) -> None:
    """Leave one message on the list: the sensors in order, after as many 1s as there is room for.

    Those 1s are the environment's tag. A missing value is all #.
    """
    seat, sensors = game.board.turn.seat, game.tables.sensors
    bits, wild = np.int64(-1), np.int64(0)
    for sensor in range(len(game.workings.sensed)):
        reading, is_pattern = game.board.readings[sensor], sensors[sensor].kind == PATTERN
        width = int(sensors[sensor].count) if is_pattern else 1
        own, unknown = (int(reading.bits) if is_pattern else int(reading.value > 0)), 0
        if math.isnan(reading.value):
            own, unknown = 0, all_bits(width)
        elif is_pattern:
            unknown = int(reading.wild)
        # In two steps, since a shift by a whole word is undefined.
        bits, wild = bits << (width - 1) << 1 | own, wild << (width - 1) << 1 | unknown
    game.messages[seat, 0].bits = int(bits & all_bits(int(sensors[-1].count)))
    game.messages[seat, 0].wild = int(wild)
    game.seats[seat].messages = 1


@inlined
def output_places(game: Game) -> int:
    domain = game.tables.actions[0]
    return all_bits(int(domain.count)) if domain.kind == PATTERN else 1


@kernel
def read_output(game: Game) -> None:
    """Take the last bits of the top message for the action, if it can be carried out. # is 0."""
    board, domain, action = game.board, game.tables.actions[0], game.board.chosen[0]
    bits = game.messages[board.turn.seat, 0].bits & output_places(game)
    action.name, action.sensor, action.value, action.bits = 0, NOTHING, 0.0, 0
    if domain.kind == PATTERN:
        action.bits = bits
    else:
        action.value = bits
    board.turn.chosen = is_allowed(game, action)
