"""Collision Avoidance (thesis 6.5.4): drive round a forest to a goal, past mines and mud."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import product

import numpy as np

from saga.engine.common.settings import Setting, SettingError, Value
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.schema import Boolean, Cyclic, Linear, Order, Schema
from saga.engine.worlds.pictures import Picture, Shape
from saga.engine.worlds.world import Calls, Turn, World, always_possible, critic

SIDE = 15  # cells are numbered from 1, and the outer ring is mines
FOREST_FROM, FOREST_TO = 6, 10
START, GOAL = (8, 3), (8, 13)
MOST_MOVES, NO_FOREST, GOAL_PAYOFF = 30, 100, 100.0

Cell = tuple[int, int]
Pose = tuple[int, int, int]  # a cell, and quarter turns clockwise from north
_POSES: list[Pose] = list(product(range(1, SIDE + 1), range(1, SIDE + 1), range(4)))

# The state: where the present pose's row starts, then a row for every pose, so that a move only
# looks things up. A row holds the readings, the row to which each order leads, and the outcome.
PRESENT, FIRST_ROW = range(2)
_FIRST_MOVE, _SENSORS = 3, 8
_LEADS_TO, _ENDS, _WINS, _NORTHING, _WIDTH = 8, 12, 13, 14, 15
ROWS = {pose: FIRST_ROW + _WIDTH * number for number, pose in enumerate(_POSES)}
_START_ROW = ROWS[*START, 0]


@kernel
def start(state: Array, turn: Turn) -> None:
    state[PRESENT] = _START_ROW


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    row = np.uint32(state[PRESENT])  # an index with a sign would be tested for wrapping round
    for sensor in range(_SENSORS):
        readings[sensor].value = state[row + sensor]
    readings[_FIRST_MOVE].value = turn.moves == 0


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    if turn.chosen:
        state[PRESENT] = state[np.uint32(state[PRESENT]) + _LEADS_TO + np.uint32(chosen[0].name)]
    row, moves = np.uint32(state[PRESENT]), turn.moves + 1
    if state[row + _ENDS] or moves == MOST_MOVES:
        turn.over, turn.won[0] = True, state[row + _WINS]
        turn.payoff[0] = GOAL_PAYOFF if turn.won[0] else (moves / 2 + state[row + _NORTHING]) / 10


def _is_free(x: int, y: int) -> bool:
    """Say whether a cell is clear of mines and forest."""
    return 1 < x < SIDE and 1 < y < SIDE and not FOREST_FROM <= min(x, y) <= max(x, y) <= FOREST_TO


def _row(x: int, y: int, facing: int, mud: Collection[Cell]) -> list[int]:
    east, north = ((0, 1), (1, 0), (0, -1), (-1, 0))[facing]
    front, behind = (x + east, y + north), (x - east, y - north)
    left, right = (x - north, y + east), (x + north, y - east)
    along, across = (x, y) if east else (y, x)
    if facing >= 2:
        along = SIDE + 1 - along  # the mines and the forest look the same from the far side
    faces_forest = FOREST_FROM <= across <= FOREST_TO and along < FOREST_FROM
    readings = [90 * facing, FOREST_FROM - along if faces_forest else NO_FOREST, SIDE - along, 0]
    readings += [cell in mud for cell in (front, behind, left, right)]
    after = (*front, facing), (*behind, facing), (x, y, (facing + 1) % 4), (x, y, (facing - 1) % 4)
    ends = (x, y) in (GOAL, *mud) or not _is_free(x, y)
    return [*readings, *(ROWS.get(pose, 0) for pose in after), ends, (x, y) == GOAL, y - START[1]]


@lru_cache(maxsize=8)
def _state(mud: tuple[Cell, ...]) -> Array:
    return np.array([_START_ROW, *(each for pose in ROWS for each in _row(*pose, mud))], float)


def _read_mud(text: str) -> tuple[Cell, ...]:
    patches = []
    for word in re.sub(r"\s*,\s*", ",", text).split():
        cell = re.fullmatch(r"(\d{1,9}),(\d{1,9})", word)
        if not cell:
            raise SettingError("mud", f'mud lists cells, as in "2,6 3,10"; "{word}" is not one.')
        patch = int(cell[1]), int(cell[2])
        if not _is_free(*patch) or patch in (START, GOAL):
            raise SettingError(
                "mud",
                f"mud cannot lie on {word}. Free cells run from 2 to {SIDE - 1} each way, "
                "outside the forest, the start and the goal.",
            )
        patches.append(patch)
    return tuple(patches)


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
        x, y, facing = _POSES[int(state[PRESENT]) // _WIDTH]
        middle, forest = (1 + SIDE) / 2, FOREST_TO - FOREST_FROM + 1
        shapes = (
            *(Shape("box", middle, edge, SIDE, 1, "danger", "mines") for edge in (1, SIDE)),
            *(Shape("box", edge, middle, 1, SIDE, "danger", "mines") for edge in (1, SIDE)),
            Shape("box", middle, middle, forest, forest, "obstacle", "forest"),
            *(Shape("box", *patch, role="water", label="mud") for patch in self.mud),
            Shape("disc", *GOAL, role="goal", label="goal"),
            Shape("arrow", x, y, role="self", label="tank", heading=90 * facing),
        )
        return Picture((0.5, 0.5, SIDE + 0.5, SIDE + 0.5), shapes, (x, y))

    def new_state(self) -> Array:
        return _state(self.mud).copy()


class Collision2(Collision1):
    name = "collision-2"
    summary = "Drive round a forest to a goal in 30 moves. Mud bars the way east of it."
    option_table = _options(mud="11,6 12,6 13,6 14,6")


class Collision3(Collision1):
    name = "collision-3"
    summary = "Drive round a forest to a goal in 30 moves, between eight patches of mud."
    option_table = _options(mud="2,6 3,10 4,6 5,10 11,6 12,10 13,6 14,10")


WORLDS = (Collision1, Collision2, Collision3)
