"""What a learner is to the rest of the engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from saga.engine.jit import prepared
from saga.engine.operators.nursery import Nursery
from saga.engine.play.game import with_compiled_world
from saga.engine.records import UNSAVED, Array
from saga.engine.rules.plan import Plan
from saga.engine.runs.events import Operator
from saga.engine.settings import Setting, Value
from saga.engine.worlds.world import World


class Learning:
    """A learner at work. Its state is a named tuple of arrays and records, with a `nursery`.

    `learn_until(state, episodes)` is its kernel. It may return sooner, to have its log drained,
    but what it does never depends on where it is stopped.
    """

    may_fail = False  # its world is Python code, which can raise in the middle of an episode

    def __init__(self, learn_until: Callable[[Any, int], None], state: Any) -> None:
        self._kernel, self._state = learn_until, state
        self.nursery: Nursery = state.nursery

    @property
    def episodes(self) -> int:
        return int(self.nursery.log.book.episodes)

    def compile(self) -> None:
        """Until this is called, the kernel runs as plain Python."""
        game = with_compiled_world(self.nursery.game)
        self._state = self._state._replace(nursery=self.nursery._replace(game=game))
        self._kernel = prepared(self._kernel, self._state, 0)

    def advance(self, episodes: int) -> None:
        """Learn until there are this many episodes, or the log is full."""
        self._kernel(self._state, episodes)

    def save(self) -> bytes:
        return b"".join(part.data for part in _memory(self._state))

    def restore(self, saved: bytes) -> None:
        """Take up a state that this same engine saved, of the same setup."""
        parts = list(_memory(self._state))
        ends = np.cumsum([len(part) for part in parts])
        if ends[-1] != len(saved):
            raise ValueError("its checkpoint does not fit its settings")
        for part, piece in zip(parts, np.split(np.frombuffer(saved, np.uint8), ends), strict=False):
            part[:] = piece


@dataclass(frozen=True)
class Learner:
    """`start` takes a world, seed plans, every parameter's value and the random seed."""

    name: str
    summary: str
    parameters: tuple[Setting, ...]
    default_episodes: int | None  # None if it stops by itself
    start: Callable[[World, Sequence[Plan], Mapping[str, Value], int], Learning]
    reasons: Mapping[Operator, str] = field(default_factory=dict)  # where they are not the thesis's
    refits: bool = False  # it leaves a table's held-out rows until last; others never see them
    first_plan: Callable[[World], Plan] | None = None  # its seed, where the user gives none
    plays_a_mix: bool = False  # it has no trials: its one plan is the best, and is judged on-line


def _memory(state: Any) -> Iterator[Array]:
    """Yield a state's bytes, but for the tuples that it can do without or make again."""
    if type(state) in UNSAVED:
        return
    if isinstance(state, tuple):
        for part in state:
            yield from _memory(part)
    else:
        array: Any = state.base if isinstance(state, np.void) else state
        yield array.reshape(-1).view(np.uint8)
