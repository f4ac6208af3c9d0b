"""The watcher of a run that is given none: a progress bar, and what a user must be told."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from saga.engine.common.plurals import counted
from saga.engine.common.progress import Bar, say, say_compiling
from saga.engine.history.description import Status
from saga.engine.runs.file import RunFile
from saga.engine.runs.recorder import Watcher

_REPLAYING = (
    "This run is first played again from the last state that you saved, or else from its start. "
    "If another user or computer saved it and you trust it, --trust takes up its state at once."
)


class ProgressWatcher(Watcher):
    def __init__(self, bar: Bar) -> None:
        self._bar = bar
        self.path: Path | None = None
        self._has_wins = self._replaying = False

    def started(self, file: RunFile) -> None:
        self.path, self._has_wins = file.path, file.setup().has_wins
        self._bar.close()

    def compiling(self) -> None:
        say_compiling()

    def replaying(self, share: float) -> None:
        if not self._replaying:
            say(_REPLAYING)
        self._replaying = True
        self._bar.show(share, "playing it again")

    def upgraded(self, message: str) -> None:
        say(message)

    def saved(self, status: Status) -> None:
        figures = [counted(status.episodes, "episode")]
        to_b = f" to B's {status.b['wins']:,}" if status.b else ""
        figures += [counted(status.wins, "win") + to_b] * self._has_wins
        has_end = status.goal_episodes or status.goal_seconds or status.goal_moves
        self._bar.show(status.share_done if has_end else None, ", ".join(figures))


@contextmanager
def or_progress(watcher: Watcher | None) -> Iterator[Watcher]:
    with closing(Bar()) as bar:
        yield watcher or ProgressWatcher(bar)
