"""The kernels of every world that lives in Python. Each makes one call back into it."""

import weakref
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Self, cast

import numpy as np

from saga.engine.common.settings import Value
from saga.engine.compiler.callbacks import call_python, handle_of
from saga.engine.dice import uniform
from saga.engine.jit import kernel
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.worlds.attributes import attributes
from saga.engine.worlds.chance import Chance, generators_among
from saga.engine.worlds.episode_random import RandomSource
from saga.engine.worlds.plain_values import ActionReader, ReadingWriter
from saga.engine.worlds.user_code import Fault, WorldError, place_of
from saga.engine.worlds.user_files import UserFiles
from saga.engine.worlds.world import Board, Calls, Turn, World

# The state: three handles, the value asked about, the episode's seed and first random numbers,
# a log of its actions, and for each action the value last asked about on this move and the answer.
START, STEP, POSSIBLE, VALUE, BITS, LOGGED, SEED = range(7)
LOG, LOG_ROW, MOST_LOGGED = SEED + 49, 4, 5000  # a row has a move, a name, a value and bits
ANSWERS = LOG + LOG_ROW * MOST_LOGGED


class BridgedWorld(World):
    """A world whose kernels only call back into Python."""

    compiled = False
    repeatable: bool = True  # a case and the same actions give the same episode
    setting_up_moves: int = 0  # made in building it
    rehearsed: Fault | None = None  # every episode is then this one, up to its fault

    def __init__(self, options: Mapping[str, Value] | None = None) -> None:
        super().__init__(options)
        self.learned: dict[str, Any] = {}  # what play has shown of it, shared with its copies

    def __getstate__(self) -> dict[str, Any]:
        """`copy` shares what play has shown, and a pickle starts without it."""
        return vars(self) | {"learned": {}}

    def __copy__(self) -> Self:
        copied = object.__new__(type(self))
        vars(copied).update(vars(self))
        return copied

    @abstractmethod
    def holders(self) -> dict[str, object]:
        """Give the objects that hold an episode's state, by the names that the user knows."""

    def advice(self) -> str:
        """Say how to make a world repeat."""
        return "Set all state in reset, and take all chance from the generator or seed given."

    def twin(self) -> "BridgedWorld | None":
        """Build the same world again, if that can be done."""
        return None

    def place(self, method: str) -> str:
        """Give `file:line` of the user's `reset` or `step`."""
        return place_of(getattr(type(self), method, type(self)))

    @property
    def chance(self) -> Chance:
        if "chance" not in self.learned:
            sources = list(self.origin.sources()) if isinstance(self.origin, UserFiles) else [b""]
            self.learned["chance"] = Chance(sources, self.own_generators())
        return cast(Chance, self.learned["chance"])

    def own_generators(self) -> list[Any]:
        """List the generators that it holds, or its classes or modules do."""
        holders = self.holders()
        modules = self.origin.modules.values() if isinstance(self.origin, UserFiles) else ()
        kinds = [kind for each in holders.values() for kind in type(each).__mro__]
        scopes = {str(id(each)): each for each in (*modules, *kinds)}
        return generators_among([*attributes(holders), *attributes(scopes, 1)])

    @abstractmethod
    def connect(self, board: Board) -> None:
        """Tie a new board to this world's Bridge."""

    def played_alike(self, episodes: int) -> bool:
        if self.cases:
            return self.cases == 1
        return episodes <= self.chance.episodes and not self.chance.varies

    def calls(self) -> Calls:
        return Calls(_start, _sense, _possible, _step)

    def new_state(self) -> Array:
        return np.zeros(ANSWERS + 2 * len(self.schema.actions))

    def new_board(self) -> Board:
        if isinstance(self.origin, UserFiles):
            self.origin.activate()
        board = super().new_board()
        self.connect(board)
        return board


class Bridge(ABC):
    """Ties a board to Python code. `start` and `step` also write the next readings."""

    def __init__(self, world: BridgedWorld, board: Board) -> None:
        schema, self._chance, self._rehearsed = world.schema, world.chance, world.rehearsed
        memory = board.state.base  # not the state itself, whose end must let this bridge go
        assert memory is not None
        self.writer = ReadingWriter(schema, board.readings)
        self._actions = ActionReader(schema, board.chosen)
        self.chosen = self._actions.first
        self.turn, self.seat = board.turn, cast(Any, board.turn).base["seat"].data
        self.payoffs, self.wins = board.turn["payoff"].data, board.turn["won"].data
        self._cells, self._words = memory.data, memory.view("i8").data
        self.new_random = RandomSource(memory[SEED:LOG]).restart
        self._memory, self._board = memory, (board.readings[: len(schema.sensors)], board.chosen)
        callbacks = [self._start_with_care, self._step_with_care, self.possible]
        memory[:VALUE] = list(map(handle_of, callbacks))
        callbacks += [self.start, self.step]
        self._plain = list(map(handle_of, callbacks[VALUE:]))
        weakref.finalize(board.state, callbacks.clear)

    def _start_with_care(self, case: int) -> None:
        """Most worlds soon show that they need no care, and are then called directly."""
        chance = self._chance
        if self._rehearsed:
            self._memory[SEED:LOG] = self._rehearsed.draws
        elif chance.is_idle:
            self._memory[:POSSIBLE] = self._plain
            self.start(case)
            return
        chance.begin(int(self._cells[SEED] * 2**53))
        try:
            self.start(case)
        except BaseException:
            chance.end()
            raise
        if not chance.varies:
            chance.note(b"", self._outcome(False))

    def _step_with_care(self, count: int) -> bool:
        chance, over = self._chance, True
        try:
            if self._rehearsed and self.turn.moves + 1 == self._rehearsed.move:
                return True
            over = self.step(count)
            if not chance.varies:
                chance.note(self._board[1][:count].tobytes(), self._outcome(over))
            return over
        finally:
            if over:
                chance.end()

    def _outcome(self, over: bool) -> bytes:
        ending: bytes = self.payoffs.tobytes() + self.wins.tobytes() + self.seat.tobytes()
        return ending if over else self._board[0].tobytes() + ending

    def asked(self, action: int) -> tuple[str, object]:
        return self._actions.plain(action, self._cells[VALUE], self._words[BITS])

    def located(self, error: WorldError, starting: bool, advice: str = "") -> WorldError:
        """Add where in its episode a world has failed."""
        case, move = int(self.turn.case), 0 if starting else int(self.turn.moves) + 1
        moment = f"on move {move}" if move else "at the start"
        located = WorldError(f"{error} ({moment} of case {case}){advice}")
        located.case, located.move = case, move
        if (count := int(self._cells[LOGGED])) < MOST_LOGGED:
            moves: list[dict[str, object]] = [{} for _ in range(move)]
            for row in range(LOG, LOG + LOG_ROW * count, LOG_ROW):
                number, action, value = self._cells[row : row + 3]
                name, plain = self._actions.plain(int(action), value, self._words[row + 3])
                moves[int(number)][name] = plain
            located.fault = Fault(case, move, tuple(self._cells[SEED:LOG]), tuple(moves))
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
    for cell in range(SEED, LOG):
        state[cell] = uniform(turn.dice)
    state[LOGGED] = 0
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
    for place in range(min(turn.chosen, MOST_LOGGED - int(state[LOGGED]))):
        action, row = chosen[place], LOG + LOG_ROW * int(state[LOGGED])
        state[row], state[row + 1], state[row + 2] = turn.moves, action.name, action.value
        state[row + 3] = np.int64(action.bits).view(np.float64)
        state[LOGGED] += 1
    turn.over = call_python(state[STEP], turn.chosen)
