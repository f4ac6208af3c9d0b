"""Following the engine from a terminal: a bar, and stopping on request."""

import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from saga.engine import Watcher
from saga.engine.common.plurals import counted
from saga.engine.history.description import Status
from saga.engine.jit import announcing
from saga.engine.runs.file import RunFile
from saga.engine.worlds.user_code import WorldError, where_is
from saga_gui.cli.interrupts import leave, on_interrupt
from saga_gui.cli.terminal import prints_aside, say, say_compiling, typed

if TYPE_CHECKING:
    from tqdm import tqdm

PATIENCE_SECONDS = 3.0  # for an episode to end, once the run has been asked to stop

_WITH_END = "{percentage:3.0f}%|{bar}| {desc} [{elapsed}<{remaining}]"
_OPEN_ENDED = "{desc} [{elapsed}]"
_REPLAYING = (
    "This run is first played again from the last state that you saved, or else from its start. "
    "If another user or computer saved it and you trust it, --trust takes up its state at once."
)


class Bar:
    """A progress bar that appears at the first news, and only on a terminal."""

    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None

    def show(self, share: float | None, text: str = "") -> None:
        """`share` runs from 0 to 1, or is None if nobody knows when the work will end."""
        if not sys.stderr.isatty():
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=text,
                total=1.0,
                initial=share or 0.0,
                bar_format=_OPEN_ENDED if share is None else _WITH_END,
                leave=False,
                dynamic_ncols=True,
                miniters=0,
            )
        self._bar.set_description_str(text, refresh=False)
        self._bar.update((share or 0.0) - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


@contextmanager
def playing() -> Iterator[Bar]:
    """Surround work that may run a world, and that has nothing to save if it is interrupted."""
    with on_interrupt(leave), prints_aside(), announcing(say_compiling), closing(Bar()) as bar:
        yield bar


class TerminalWatcher(Watcher):
    def __init__(self, bar: Bar) -> None:
        self.stopped = False
        self._bar = bar
        self.path: Path | None = None
        self._has_wins = self._learning = self._replaying = False
        self.patience = threading.Timer(PATIENCE_SECONDS, self._give_up)

    @property
    def farewell(self) -> str:
        resume = f" To go on: saga resume {typed(self.path)}" if self.path else ""
        return f"Stopped.{resume}"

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
        has_end = status.goal_episodes or status.goal_seconds
        self._bar.show(status.share_done if has_end else None, ", ".join(figures))

    def wants_stop(self) -> bool:
        self._learning = True
        if self.stopped:
            self.patience.cancel()
        return self.stopped

    def interrupt(self) -> None:
        """Ask the run to save and stop. If it cannot hear yet, or was asked before, leave."""
        if self.stopped or not self._learning:
            leave(self.farewell)
        self.stopped = True
        self.patience.start()

    def _give_up(self) -> None:
        place = where_is(threading.main_thread())
        leave(f"The world is still busy{f', at {place}' if place else ''}. {self.farewell}")


@contextmanager
def following() -> Iterator[TerminalWatcher]:
    """Give a watcher for one run, and say afterwards how to go on if it was stopped."""
    with closing(Bar()) as bar:
        watcher = TerminalWatcher(bar)
        with on_interrupt(watcher.interrupt), prints_aside():
            try:
                yield watcher
            except WorldError as error:
                kept = f"\n{watcher.path} holds the run so far." * bool(watcher.path)
                raise WorldError(f"{error}{kept}") from error
            finally:
                watcher.patience.cancel()
    if watcher.stopped:
        say(watcher.farewell)
