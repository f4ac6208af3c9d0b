"""Draughts in a player's own terms: what the position is like, and what kind of move to make."""

import math
from dataclasses import replace

from saga.engine.bits import count_bits
from saga.engine.catalogue.draughts import kinds
from saga.engine.catalogue.draughts.board import (
    MOST_A_SIDE,
    ROWS,
    SIDE,
    UP,
    Position,
    can_capture,
    passed,
)
from saga.engine.catalogue.draughts.game import NOW, load, play_round, set_up
from saga.engine.catalogue.draughts.world import CRITIC, OPTIONS, DraughtsWorld
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import NOTHING, ActionRow, Reading
from saga.engine.rules.schema import Boolean, Linear, Schema
from saga.engine.worlds.world import Calls, Turn


@kernel
def start(state: Array, turn: Turn) -> None:
    set_up(state, turn)
    kinds.list_moves(state, turn.dice)


@kernel
def _rows_to_crown(position: Position) -> float:
    men = position.mover & ~position.kings
    for rows in range(1, SIDE):
        if men & ROWS[rows if position.forward == UP else SIDE - 1 - rows]:
            return float(rows)
    return math.nan


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    now = load(state, NOW)
    readings[0].value = can_capture(now)
    readings[1].value = can_capture(passed(now))
    readings[2].value = count_bits(now.mover) - count_bits(now.other)
    readings[3].value = count_bits(now.mover & now.kings)
    readings[4].value = count_bits(now.mover & ~now.kings)
    readings[5].value = count_bits(now.other & now.kings)
    readings[6].value = count_bits(now.other & ~now.kings)
    readings[7].value = _rows_to_crown(now)
    readings[8].value = _rows_to_crown(passed(now))


@kernel
def possible(state: Array, turn: Turn, action: ActionRow) -> bool:
    return kinds.best_of_kind(state, action.name, True) != NOTHING


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    number = kinds.best_of_kind(state, chosen[0].name, False) if turn.chosen else NOTHING
    play_round(state, turn, kinds.listed(state, max(number, 0)))
    if not turn.over:
        kinds.list_moves(state, turn.dice)


def _count(name: str, meaning: str) -> Linear:
    return Linear(name, 0, MOST_A_SIDE, whole=True, meaning=meaning)


def _distance(name: str, whose: str) -> Linear:
    meaning = f"Rows that {whose} leading man has to go; missing if there is no man."
    return Linear(name, 1, SIDE - 1, whole=True, meaning=meaning, may_be_missing=True)


class DraughtsSymbolic(DraughtsWorld):
    name = "draughts-symbolic"
    summary = "Beat a random player in draughts end games, by choosing kinds of move."
    default_move = "any legal move, at random"
    option_table = (replace(CRITIC, default="win"), *OPTIONS)
    schema = Schema(
        sensors=[
            Boolean("can_capture", meaning="We can capture, and so must."),
            Boolean("under_threat", meaning="The opponent could capture, were it its move."),
            Linear(
                "pieces_ahead",
                1 - MOST_A_SIDE,
                MOST_A_SIDE - 1,
                whole=True,
                meaning="Our pieces less theirs.",
            ),
            _count("own_kings", "Our kings."),
            _count("own_men", "Our uncrowned pieces."),
            _count("enemy_kings", "Their kings."),
            _count("enemy_men", "Their uncrowned pieces."),
            _distance("dist_to_crown", "our"),
            _distance("enemy_dist_to_crown", "their"),
        ],
        actions=kinds.ORDERS,
    )

    def calls(self) -> Calls:
        return Calls(start, sense, possible, step)

    def new_state(self) -> Array:
        return self.shared_state(kinds.ROOM)


WORLDS = (DraughtsSymbolic,)
