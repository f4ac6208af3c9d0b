"""The moves of played episodes, as columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from saga.engine.records import Array


class Moves(NamedTuple):
    """A row for each move. An episode's rows follow one another."""

    values: Array  # [move, sensor]
    bits: Array  # [move, pattern sensor], and last the first message heard
    allowed: Array  # [move, choice]
    done: Array  # [move, action]: its value, or NaN
    reward: Array
    number: Array  # within its episode, from 0
    last: Array

    @property
    def rows(self) -> int:
        return len(self.number)

    def at(self, rows: Array | slice) -> "Moves":
        return Moves(*(column[rows] for column in self))


def joined(parts: Sequence[Moves]) -> Moves:
    return parts[0] if len(parts) == 1 else Moves(*map(np.concatenate, zip(*parts, strict=True)))


class Experience:
    """The latest moves of a run. Rows never change once added, so a checkpoint can share them."""

    def __init__(self, most_rows: int) -> None:
        self.most_rows, self._store, self.rows = most_rows, None, 0
        self.episodes = self.total = 0  # ever added

    _store: Moves | None

    @property
    def moves(self) -> Moves:
        assert self._store is not None
        moves = self._store.at(slice(self.rows))
        for column in moves:
            column.flags.writeable = False
        return moves

    def add(self, new: Moves) -> None:
        self.episodes += int(new.last.sum())
        self.total += new.rows
        new = new.at(slice(-self.most_rows // 2, None))
        if self._store is None or self.rows + new.rows > self._store.rows:
            self._make_room(new)
        assert self._store is not None
        for column, rows in zip(self._store, new, strict=True):
            column[self.rows : self.rows + new.rows] = rows
        self.rows += new.rows

    def _make_room(self, new: Moves) -> None:
        """Move to new arrays. If they would be full, the older half stays behind."""
        kept = self.rows if self.rows + new.rows <= self.most_rows else self.most_rows // 2
        store = Moves(*(np.zeros((self.most_rows, *each.shape[1:]), each.dtype) for each in new))
        for into, column in zip(store, self._store or (), strict=False):
            into[:kept] = column[self.rows - kept : self.rows]
        self._store, self.rows = store, kept

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_store": self._store and self.moves}
