"""Collision Avoidance (thesis 6.5.4): drive round a forest to a goal, past mines and mud."""

import re
from collections.abc import Mapping

import numpy as np

from saga.engine.jit import kernel
from saga.engine.records import Array, Record
from saga.engine.rules.schema import Boolean, Cyclic, Linear, Order, Schema
from saga.engine.settings import Setting, SettingError, Value
from saga.engine.worlds.pictures import Picture, Shape
from saga.engine.worlds.world import Calls, World, always_possible, critic

SIDE = 15  # cells are numbered from 1, and the outer ring is mines
FOREST_FROM, FOREST_TO = 6, 10
START_X, START_Y, GOAL_X, GOAL_Y = 8, 3, 8, 13
MOST_MOVES, NO_FOREST, GOAL_PAYOFF = 30, 100, 100.0

FORWARD, BACKWARD, TURN_RIGHT, TURN_LEFT = range(4)
FREE, MINE, FOREST, MUD = range(4)

# The state: position, quarter turns from north, then the map. The map has a spare ring, so
# that a tank standing on a mine can still look around.
X, Y, FACING, MAP = range(4)
_STRIDE = SIDE + 2
_EAST, _NORTH = (0, 1, 0, -1), (1, 0, -1, 0)
_MUD_SENSOR_TURNS = (0, 2, 3, 1)  # front, behind, left, right


@kernel
def _cell(x: int, y: int) -> int:
    return MAP + x * _STRIDE + y


@kernel
def start(state: Array, turn: Record) -> None:
    state[X], state[Y], state[FACING] = START_X, START_Y, 0


@kernel
def sense(state: Array, turn: Record, readings: Array) -> None:
    x, y, facing = int(state[X]), int(state[Y]), int(state[FACING])
    along, across = (x, y) if facing & 1 else (y, x)
    if facing >= 2:
        along = SIDE + 1 - along  # the mines and the forest look the same from the far side
    faces_forest = FOREST_FROM <= across <= FOREST_TO and along < FOREST_FROM
    readings[0].value = 90 * facing
    readings[1].value = FOREST_FROM - along if faces_forest else NO_FOREST
    readings[2].value = SIDE - along
    readings[3].value = turn.moves == 0
    for sensor in range(4):
        side = (facing + _MUD_SENSOR_TURNS[sensor]) & 3
        readings[4 + sensor].value = state[_cell(x + _EAST[side], y + _NORTH[side])] == MUD


@kernel
def step(state: Array, turn: Record, chosen: Array) -> None:
    if turn.chosen:
        order, facing = chosen[0].name, int(state[FACING])
        if order >= TURN_RIGHT:
            state[FACING] = (facing + (1 if order == TURN_RIGHT else 3)) & 3
        else:
            way = 1 if order == FORWARD else -1
            state[X] += way * _EAST[facing]
            state[Y] += way * _NORTH[facing]
    x, y, moves = int(state[X]), int(state[Y]), turn.moves + 1
    if x == GOAL_X and y == GOAL_Y:
        turn.over = turn.won[0] = True
        turn.payoff[0] = GOAL_PAYOFF
    elif state[_cell(x, y)] != FREE or moves == MOST_MOVES:
        turn.over = True
        turn.payoff[0] = (moves / 2 + y - START_Y) / 10


def _ground(x: int, y: int) -> int:
    if not (1 < x < SIDE and 1 < y < SIDE):
        return MINE
    return FOREST if min(x, y) >= FOREST_FROM and max(x, y) <= FOREST_TO else FREE


def _read_mud(text: str) -> list[tuple[int, int]]:
    patches = []
    for word in re.sub(r"\s*,\s*", ",", text).split():
        cell = re.fullmatch(r"(\d{1,9}),(\d{1,9})", word)
        if not cell:
            raise SettingError("mud", f'mud lists cells, as in "2,6 3,10"; "{word}" is not one.')
        patch = int(cell[1]), int(cell[2])
        if _ground(*patch) != FREE or patch in ((START_X, START_Y), (GOAL_X, GOAL_Y)):
            raise SettingError(
                "mud",
                f"mud cannot lie on {word}. Free cells run from 2 to {SIDE - 1} each way, "
                "outside the forest, the start and the goal.",
            )
        patches.append(patch)
    return patches


def _options(mud: str) -> tuple[Setting, ...]:
    subgoals = "subgoals pays 100 at the goal, else a little for lasting and for going north;"
    return (
        critic("subgoals", meaning=subgoals),
        Setting("mud", mud, 'The cells that hold mud, as in "2,6 3,10".'),
    )


class Collision1(World):
    name = "collision-1"
    summary = "Drive round a forest to a goal in 30 moves, inside a ring of mines."
    option_table = _options(mud="")
    cases = 1
    critic_top = GOAL_PAYOFF
    schema = Schema(
        sensors=[
            Cyclic("direction", 0, 360, whole=True, meaning="0 north, 90 east, 180, 270."),
            Linear("dist_to_forest", 1, NO_FOREST, whole=True, meaning="Cells ahead; 100: none."),
            Linear("dist_to_mine", 1, SIDE - 2, whole=True, meaning="Cells ahead; 1: adjacent."),
            Boolean("first_move", meaning="No move has been made yet."),
            Boolean("mud_front", meaning="The cell in front holds mud."),
            Boolean("mud_behind", meaning="The cell behind holds mud."),
            Boolean("mud_left", meaning="The cell to the left holds mud."),
            Boolean("mud_right", meaning="The cell to the right holds mud."),
        ],
        actions=[
            Order("forward", meaning="One cell ahead."),
            Order("backward", meaning="One cell back."),
            Order("turn_right", meaning="A quarter turn clockwise."),
            Order("turn_left", meaning="A quarter turn anticlockwise."),
        ],
    )

    def __init__(self, options: Mapping[str, Value] | None = None) -> None:
        super().__init__(options)
        self.mud = _read_mud(str(self.options["mud"]))

    def calls(self) -> Calls:
        return Calls(start, sense, always_possible, step)

    def picture(self, state: Array) -> Picture:
        x, y, facing = state[:MAP].tolist()
        middle, forest = (1 + SIDE) / 2, FOREST_TO - FOREST_FROM + 1
        shapes = (
            *(Shape("box", middle, edge, SIDE, 1, "danger", "mines") for edge in (1, SIDE)),
            *(Shape("box", edge, middle, 1, SIDE, "danger", "mines") for edge in (1, SIDE)),
            Shape("box", middle, middle, forest, forest, "obstacle", "forest"),
            *(Shape("box", *patch, role="water", label="mud") for patch in self.mud),
            Shape("disc", GOAL_X, GOAL_Y, role="goal", label="goal"),
            Shape("arrow", x, y, role="self", label="tank", heading=90 * facing),
        )
        return Picture((0.5, 0.5, SIDE + 0.5, SIDE + 0.5), shapes, (x, y))

    def new_state(self) -> Array:
        state = np.zeros(MAP + _STRIDE**2)
        for x, y in np.ndindex(_STRIDE, _STRIDE):
            state[_cell(x, y)] = MUD if (x, y) in self.mud else _ground(x, y)
        return state


class Collision2(Collision1):
    name = "collision-2"
    summary = "Drive round a forest to a goal in 30 moves. Mud bars the way east of it."
    option_table = _options(mud="11,6 12,6 13,6 14,6")


class Collision3(Collision1):
    name = "collision-3"
    summary = "Drive round a forest to a goal in 30 moves, between eight patches of mud."
    option_table = _options(mud="2,6 3,10 4,6 5,10 11,6 12,10 13,6 14,10")
