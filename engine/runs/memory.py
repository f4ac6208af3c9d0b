"""A run that is read once and dropped, as in a sweep, needs no disk."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from saga.engine.history.description import Edit, Setup, Status
from saga.engine.history.rows import joined
from saga.engine.records import Array
from saga.engine.runs.file import PENDING, Chunk, RunFile


class MemoryFile(RunFile):
    """Holds a run's history for `Run`. It keeps no checkpoints, edits or traces."""

    on_disk = is_replaced = False

    def __init__(self, setup: Setup, status: Status) -> None:
        self.path = Path(f"seed {setup.seed}")
        self._setup, self._status = setup, status
        self._chunks: list[Chunk] = []

    def commit(self, status: Status, streams: Mapping[str, Array], memory: Sequence[Array]) -> None:
        self.save_status(status)
        for name, rows in streams.items():
            if len(rows) or name.endswith(PENDING):
                self._chunks.append(Chunk(len(self._chunks) + 1, name, joined([rows])))

    def save_status(self, status: Status) -> None:
        self._status = status

    def setup(self) -> Setup:
        return self._setup

    def read(self, after: int | None = None) -> tuple[Status, list[Chunk]]:
        return self._status, [] if after is None else self._chunks[after:]

    def edits(self) -> list[Edit]:
        return []
