"""Noticing that a file of a world has been edited, so that all questions are asked anew."""

import time
from collections.abc import Iterable
from pathlib import Path

from saga.engine.api import parts
from saga_gui.models.changes import Change, Signal
from saga_gui.models.project.folders import Stamp, stamp

LOOK_SECONDS = 0.2


class WorldWatch:
    def __init__(self, changed: Signal[Change]) -> None:
        self._changed = changed
        self.revision = 0  # a part of each question that plays a world
        self._stamps: dict[Path, Stamp] = {}
        self._due = 0.0

    def add(self, world: str | None, files: Iterable[Path] = ()) -> None:
        """Watch a world's own file, and any others that it is known to load."""
        for path in (*map(Path, filter(None, [parts(world or "").path])), *files):
            if path not in self._stamps:
                self._stamps[path] = stamp(path)

    def look(self, at_once: bool = False) -> None:
        if at_once or time.monotonic() > self._due:
            self._due = time.monotonic() + LOOK_SECONDS
            if (now := {path: stamp(path) for path in self._stamps}) != self._stamps:
                self._stamps, self.revision = now, self.revision + 1
                self._changed.emit(Change.WORLD)
