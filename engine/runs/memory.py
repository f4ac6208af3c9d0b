"""A run that is read once and dropped, as in a sweep, needs no disk."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from saga.engine.history.description import Attachment, Edit, Setup, Status
from saga.engine.history.rows import joined
from saga.engine.records import Array
from saga.engine.runs.database import PENDING, as_json
from saga.engine.runs.file import Chunk, RunFile, Saved


class MemoryFile(RunFile):
    """Holds a run's history for `Run`. It keeps no checkpoints, edits or traces."""

    on_disk = is_replaced = False

    def __init__(self, setup: Setup, status: Status) -> None:
        self.path = Path(f"random seed {setup.seed}")
        self._setup, self._status = setup, status
        self._chunks: list[Chunk] = []
        self._attachments: list[Attachment] = []

    def commit(
        self,
        status: Status,
        streams: Mapping[str, Array],
        memory: Sequence[Array] | None,
        attachments: Sequence[Attachment] = (),
    ) -> None:
        self.attach(attachments)
        self.save_status(status)
        for name, rows in streams.items():
            if len(rows) or name.endswith(PENDING):
                self._chunks.append(Chunk(len(self._chunks) + 1, name, joined([rows])))

    def save_status(self, status: Status) -> None:
        self._status = status

    def setup(self) -> Setup:
        return self._setup

    def attach(self, attachments: Sequence[Attachment]) -> None:
        self._attachments += [Attachment(*json.loads(as_json(each))) for each in attachments]

    def status(self) -> Status:
        return self._status

    def read(self, chunks: int = 0, attachments: int = 0) -> Saved:
        return Saved(self._status, self._chunks[chunks:], self._attachments[attachments:])

    def edits(self) -> list[Edit]:
        return []
