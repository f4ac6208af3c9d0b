"""Underwater Warfare Hide and Seek (thesis 6.5.2): evade a faster searcher that sees less far."""

import math

import numpy as np

from saga.engine.dice import uniform
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.schema import Boolean, Cyclic, Schema
from saga.engine.worlds.pictures import Picture, Shape
from saga.engine.worlds.world import Calls, Turn, World, always_possible

HIDER_START, SEARCHER_START = 0.25, 0.75  # along both sides of the unit square
HIDER_SPEED, SEARCHER_SPEED = 0.02, 0.03
HIDER_SIGHT, SEARCHER_SIGHT = 0.5, 0.25
MOST_TICKS = 2000

HEAD, TURN, HEAD_FROM_SEARCHER = range(3)
TOP, BOTTOM, LEFT, RIGHT = range(1, 5)  # sensors

# The state: each vessel's position, heading and step a tick, then the time.
X, Y, HEADING, EAST, NORTH = range(5)
HIDER, SEARCHER, TICK = 0, 5, 10


@kernel
def _steer(state: Array, vessel: int, heading: float) -> None:
    speed = HIDER_SPEED if vessel == HIDER else SEARCHER_SPEED
    state[vessel + HEADING] = heading % 360.0
    state[vessel + EAST] = speed * math.sin(math.radians(heading))
    state[vessel + NORTH] = speed * math.cos(math.radians(heading))


@kernel
def _sail(state: Array, turn: Turn, vessel: int) -> None:
    """Move one tick's way, bouncing off a wall in a random direction."""
    while True:
        x, y = state[vessel + X] + state[vessel + EAST], state[vessel + Y] + state[vessel + NORTH]
        if 0.0 <= x <= 1.0 and 0.0 <= y <= 1.0:
            state[vessel + X], state[vessel + Y] = x, y
            return
        _steer(state, vessel, 360.0 * uniform(turn.dice))


@kernel
def _to_searcher(state: Array) -> tuple[float, float]:
    return state[SEARCHER + X] - state[HIDER + X], state[SEARCHER + Y] - state[HIDER + Y]


@kernel
def _bearing(state: Array) -> float:
    east, north = _to_searcher(state)
    return (math.degrees(math.atan2(east, north)) + 360.0) % 360.0


@kernel
def _sail_to_next_sighting(state: Array, turn: Turn, in_sight: bool) -> None:
    while state[TICK] < MOST_TICKS:
        state[TICK] += 1
        _sail(state, turn, HIDER)
        _sail(state, turn, SEARCHER)
        east, north = _to_searcher(state)
        squared = east * east + north * north
        if squared <= SEARCHER_SIGHT**2:
            break
        if squared > HIDER_SIGHT**2:
            turn.payoff[0] += in_sight
            in_sight = False
        elif not in_sight:
            return
    turn.over = True


@kernel
def start(state: Array, turn: Turn) -> None:
    state[TICK] = 0
    state[HIDER + X] = state[HIDER + Y] = HIDER_START
    state[SEARCHER + X] = state[SEARCHER + Y] = SEARCHER_START
    for vessel in (HIDER, SEARCHER):
        _steer(state, vessel, 360.0 * uniform(turn.dice))
    _sail_to_next_sighting(state, turn, False)


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    east, north = state[HIDER + EAST], state[HIDER + NORTH]
    to_side = 1.0 - state[HIDER + X] if east > 0 else state[HIDER + X]
    to_end = 1.0 - state[HIDER + Y] if north > 0 else state[HIDER + Y]
    if to_side * abs(north) < to_end * abs(east):
        wall = RIGHT if east > 0 else LEFT
    else:
        wall = TOP if north > 0 else BOTTOM
    readings[0].value = _bearing(state)
    for sensor in range(TOP, RIGHT + 1):
        readings[sensor].value = sensor == wall


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    if turn.chosen:
        order = chosen[0].name
        zero = (
            0.0 if order == HEAD else state[HIDER + HEADING] if order == TURN else _bearing(state)
        )
        _steer(state, HIDER, zero + chosen[0].value)
    _sail_to_next_sighting(state, turn, True)


class HideAndSeek(World):
    name = "hide-and-seek"
    summary = "Each time a faster searcher comes into sight, choose a course. An evasion pays 1."
    default_move = "the hider holds its course"
    has_wins = False
    schema = Schema(
        sensors=[
            Cyclic("searcher_bearing", meaning="From the hider, clockwise from north."),
            *(
                Boolean(f"hits_{wall}", meaning=f"The present course meets the {wall} wall first.")
                for wall in ("top", "bottom", "left", "right")
            ),
        ],
        actions=[
            Cyclic("head", meaning="Take this compass course."),
            Cyclic("turn", meaning="Turn this far clockwise."),
            Cyclic("head_from_searcher", meaning="From its bearing; 180 is straight away."),
        ],
    )

    def calls(self) -> Calls:
        return Calls(start, sense, always_possible, step)

    def picture(self, state: Array) -> Picture:
        x, y, course = state[HIDER : HIDER + EAST].tolist()
        their_x, their_y, their_course = state[SEARCHER : SEARCHER + EAST].tolist()
        own, other = 2 * HIDER_SIGHT, 2 * SEARCHER_SIGHT
        shapes = (
            Shape("box", 0.5, 0.5, role="water", label="sea"),
            Shape("ring", x, y, own, own, "guide", "what the hider sees"),
            Shape("ring", their_x, their_y, other, other, "danger", "what the searcher sees"),
            Shape("arrow", their_x, their_y, 0.05, 0.07, "enemy", "searcher", their_course),
            Shape("arrow", x, y, 0.05, 0.07, "self", "hider", course),
        )
        return Picture((0, 0, 1, 1), shapes, (x, y))

    def new_state(self) -> Array:
        return np.zeros(TICK + 1)


WORLDS = (HideAndSeek,)
