"""What a learner is to the rest of the engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from saga.engine.jit import prepared
from saga.engine.operators.nursery import Nursery
from saga.engine.play.game import with_compiled_world
from saga.engine.records import Array
from saga.engine.rules.plan import Plan
from saga.engine.runs.log import Streams
from saga.engine.settings import Setting, Value
from saga.engine.worlds.world import Board, World


@dataclass(frozen=True)
class Learner:
    """A learner's whole state is a named tuple of arrays and records, one of them a `nursery`.

    `learn_until(state, episodes)` is its kernel. It may return sooner, to have its log drained,
    but what it does never depends on where it is stopped.
    """

    name: str
    summary: str
    parameters: tuple[Setting, ...]
    default_episodes: int
    new_state: Callable[[World, Sequence[Plan], Mapping[str, Value], int], Any]
    learn_until: Callable[[Any, int], None]


class Learning:
    """A learner at work."""

    def __init__(self, learner: Learner, state: Any) -> None:
        self._kernel, self._state = learner.learn_until, state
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


def _memory(state: Any) -> Iterator[Array]:
    """Yield a state's bytes. A board is reset each episode, and streams are drained first."""
    if isinstance(state, Board | Streams):
        return
    if isinstance(state, tuple):
        for part in state:
            yield from _memory(part)
    else:
        array: Any = state.base if isinstance(state, np.void) else state
        yield array.reshape(-1).view(np.uint8)
