"""The kernels of every world that lives in Python. Each makes one call back into it."""

import weakref
from abc import ABC, abstractmethod
from typing import Any, cast

import numpy as np

from saga.engine.compiler.callbacks import call_python, handle_of
from saga.engine.dice import uniform
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.schema import Schema
from saga.engine.worlds.episode_random import RandomSource
from saga.engine.worlds.plain_values import ActionReader, ReadingWriter
from saga.engine.worlds.user_code import WorldError
from saga.engine.worlds.world import Board, Calls, Turn, World

# The state: three handles, the value asked about, the episode's seed and first random numbers,
# and for each action the value last asked about on this move, with the answer.
START, STEP, POSSIBLE, VALUE, BITS, SEED = range(6)
ANSWERS = SEED + 49


class BridgedWorld(World):
    """A world whose kernels only call back into Python."""

    compiled = False

    @abstractmethod
    def connect(self, board: Board) -> None:
        """Tie a new board to this world's Bridge."""

    def calls(self) -> Calls:
        return Calls(_start, _sense, _possible, _step)

    def new_state(self) -> Array:
        return np.zeros(ANSWERS + 2 * len(self.schema.actions))

    def new_board(self) -> Board:
        board = super().new_board()
        self.connect(board)
        return board


class Bridge(ABC):
    """Ties a board to Python code. `start` and `step` also write the next readings."""

    def __init__(self, schema: Schema, board: Board) -> None:
        memory = board.state.base  # not the state itself, whose end must let this bridge go
        assert memory is not None
        self.writer = ReadingWriter(schema, board.readings)
        self._actions = ActionReader(schema, board.chosen)
        self.chosen = self._actions.first
        self.turn, self.seat = board.turn, cast(Any, board.turn).base["seat"].data
        self.payoffs, self.wins = board.turn["payoff"].data, board.turn["won"].data
        self._cells, self._words = memory.data, memory.view("i8").data
        self.new_random = RandomSource(memory[SEED:ANSWERS]).restart
        callbacks = [self.start, self.step, self.possible]
        memory[:VALUE] = list(map(handle_of, callbacks))
        weakref.finalize(board.state, callbacks.clear)

    def asked(self, action: int) -> tuple[str, object]:
        return self._actions.plain(action, self._cells[VALUE], self._words[BITS])

    def located(self, error: WorldError, starting: bool, advice: str = "") -> WorldError:
        """Add where in its episode a world has failed."""
        case, move = int(self.turn.case), 0 if starting else int(self.turn.moves) + 1
        moment = f"on move {move}" if move else "at the start"
        located = WorldError(f"{error} ({moment} of case {case}){advice}")
        located.case, located.move = case, move
        return located

    @abstractmethod
    def start(self, case: int) -> None:
        """Start an episode."""

    @abstractmethod
    def step(self, count: int) -> bool:
        """Carry out `chosen(count)`, and say whether the episode is over."""

    @abstractmethod
    def possible(self, action: int) -> bool:
        """Say whether `asked(action)` can be carried out."""


@kernel
def _forget_answers(state: Array) -> None:
    for cell in range(ANSWERS, len(state), 2):
        state[cell] = np.nan


def _start(state: Array, turn: Turn) -> None:
    for cell in range(SEED, ANSWERS):
        state[cell] = uniform(turn.dice)
    _forget_answers(state)
    call_python(state[START], turn.case)


def _sense(state: Array, turn: Turn, readings: Records[Reading]) -> None:
    """The readings were written when the last call returned."""


def _possible(state: Array, turn: Turn, action: ActionRow) -> bool:
    cell = ANSWERS + 2 * action.name
    if state[cell] != action.value or action.bits:
        state[VALUE], state[BITS] = action.value, np.int64(action.bits).view(np.float64)
        state[cell] = np.nan if action.bits else action.value
        state[cell + 1] = call_python(state[POSSIBLE], action.name)
    return bool(state[cell + 1])


def _step(state: Array, turn: Turn, chosen: Records[ActionRow]) -> None:
    _forget_answers(state)
    turn.over = call_python(state[STEP], turn.chosen)
