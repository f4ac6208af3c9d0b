"""Playing a row of a table."""

from collections.abc import Sequence

import numpy as np

from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.worlds.world import WIN_PAYOFF, Calls, Turn, always_possible

# The state: how many rows there are, a row's width, where the present one starts, the width of the
# table of payoffs if there is one, the rows, and that table. A row is its sensors and its answer.
ROWS, WIDTH, PRESENT, ANSWERS, FIRST = range(5)


@kernel
def start(state: Array, turn: Turn) -> None:
    state[PRESENT] = FIRST + turn.case % int(state[ROWS]) * state[WIDTH]


@kernel
def sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    for sensor in range(len(readings)):
        readings[sensor].value = state[int(state[PRESENT]) + sensor]


@kernel
def true_answer(state: Array) -> float:
    return float(state[int(state[PRESENT] + state[WIDTH]) - 1])


@kernel
def step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    answer = true_answer(state)
    turn.won[0] = turn.chosen > 0 and chosen[0].value == answer
    turn.payoff[0], turn.over = WIN_PAYOFF * turn.won[0], True
    if state[ANSWERS]:
        given = chosen[0].value if turn.chosen else state[ANSWERS] - 1
        table = FIRST + state[ROWS] * state[WIDTH]
        turn.payoff[0] = state[int(table + answer * state[ANSWERS] + given)]


CALLS = Calls(start, sense, always_possible, step)


def state_of(columns: Sequence[Array], order: Array, payoffs: Array | None) -> Array:
    end = FIRST + len(order) * len(columns)
    state = np.zeros(end + (0 if payoffs is None else payoffs.size))
    state[ROWS], state[WIDTH] = len(order), len(columns)
    for place, values in enumerate(columns):
        state[FIRST + place : end : len(columns)] = values[order]
    if payoffs is not None:
        state[ANSWERS], state[end:] = payoffs.shape[1], payoffs.ravel()
    return state
