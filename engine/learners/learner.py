"""What a learner is to the rest of the engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import Setting, Value
from saga.engine.history.description import Attachment, Edit
from saga.engine.history.rows import as_bytes
from saga.engine.jit import prepared
from saga.engine.learners.seeds import take_over
from saga.engine.operators.workspace import Workspace
from saga.engine.play.game import Game, with_compiled_world
from saga.engine.records import UNSAVED, Array
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.mixes import MIXING_LEARNERS
from saga.engine.rules.plan import Plan
from saga.engine.workers.pools import Pool
from saga.engine.worlds.world import World


class Learning:
    """A learner at work. Its state is a named tuple of arrays and records, with a `workspace`.

    `learn_until(state, episodes)` is its kernel. It may return sooner, to have its log drained,
    but what it does never depends on where it is stopped.
    """

    may_fail = False  # its world is Python code, which can raise in the middle of an episode
    has_whole_log = False  # even then, since it logs only episodes that have ended

    def __init__(
        self,
        learn_until: Callable[[Any, int], None],
        state: Any,
        workspace: Workspace | None = None,
    ) -> None:
        self._kernel, self._state = learn_until, state
        self.workspace: Workspace = workspace or state.workspace

    @property
    def episodes(self) -> int:
        return int(self.workspace.log.counters.episodes)

    @property
    def workspaces(self) -> Sequence[Workspace]:
        """One for each side that learns, A's first. All their logs count the run's episodes."""
        return (self.workspace,)

    @property
    def last_game(self) -> Game:
        """The game in which the last episode was played."""
        return self.workspace.game

    @property
    def eras(self) -> list[int]:
        """The episodes at which eras of co-evolution have ended."""
        return []

    def take_over(self, earlier: Self, edit: Edit) -> None:
        """Go on with another's run. This one has not begun, and the edited plan is its seed."""
        take_over(self.workspace, earlier.workspace, edit)

    def take_attachments(self) -> list[Attachment]:
        """Give what the run should keep beside its log, and has not been given yet."""
        return []

    @property
    def seated_definitions(self) -> Definitions | None:
        """The lets and params of the plan that is playing, if they may not be the champion's."""
        return None

    def spread(self, pool: Pool) -> None:
        """Have workers play its episodes."""
        raise UsageError(
            "Only saga-plus spreads one run over several jobs, in a world of several moves in "
            "which one side learns. `saga sweep` makes many runs at once."
        )

    def compile(self) -> None:
        """Until this is called, the kernel runs as plain Python."""
        self._state = fit_to_compile(self._state)
        self._kernel = prepared(self._kernel, self._state, 0)

    def advance(self, episodes: int) -> None:
        """Learn until there are this many episodes, or the log is full."""
        self._kernel(self._state, episodes)

    @property
    def _saved(self) -> Any:
        return self._state

    def memory(self) -> list[Array]:
        """Give views of all the bytes that a checkpoint holds."""
        return list(memory_of(self._saved))

    def save(self) -> bytes:
        return bytes_of(self._saved)

    def restore(self, saved: bytes) -> None:
        """Take up a state that this same engine saved, of the same setup."""
        fill(self._saved, saved)


class Entrant(NamedTuple):
    """One side of a co-evolution: its world, its seed plans and every parameter's value."""

    world: World
    seeds: Sequence[Plan]
    values: Mapping[str, Value]


@dataclass(frozen=True)
class Learner:
    """`start` takes a world, seed plans, every parameter's value and the random seed."""

    name: str
    summary: str
    parameters: tuple[Setting, ...]
    default_episodes: int | None  # None if it stops by itself
    start: Callable[[World, Sequence[Plan], Mapping[str, Value], int], Learning]
    refits: bool = False  # it leaves a table's held-out rows until last; others never see them
    first_plan: Callable[[World, Mapping[str, Value]], Plan] | None = None  # for want of a seed
    world_options: Mapping[str, Value] = field(default_factory=dict)  # those that it prefers
    co_evolve: Callable[[Entrant, Entrant, int], Learning] | None = None  # starts A and B together
    shared: tuple[str, ...] = ()  # the parameters in which those two cannot differ

    @property
    def plays_a_mix(self) -> bool:
        return self.name in MIXING_LEARNERS


def fit_to_compile(state: Any) -> Any:
    game = with_compiled_world(state.workspace.game)
    return state._replace(workspace=state.workspace._replace(game=game))


def bytes_of(state: Any) -> bytes:
    return b"".join(part.data for part in memory_of(state))


def fill(state: Any, saved: bytes) -> None:
    parts = list(memory_of(state))
    ends = np.cumsum([len(part) for part in parts])
    if ends[-1] != len(saved):
        raise ValueError("its checkpoint does not fit its settings")
    for part, piece in zip(parts, np.split(np.frombuffer(saved, np.uint8), ends), strict=False):
        part[:] = piece


def memory_of(state: Any) -> Iterator[Array]:
    """Yield a state's bytes, but for the tuples that it can do without or make again."""
    if type(state) in UNSAVED:
        return
    if isinstance(state, tuple):
        for part in state:
            yield from memory_of(part)
    else:
        array: Any = state.base if isinstance(state, np.void) else state
        yield as_bytes(array)
