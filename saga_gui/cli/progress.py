"""Following the engine from a terminal: a bar, and stopping on request."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

from saga.engine.api import ProgressWatcher, WorldError, announcing, where_is
from saga.engine.common.progress import Bar, say_compiling
from saga_gui.cli.interrupts import leave, on_interrupt
from saga_gui.cli.terminal import say, typed

PATIENCE_SECONDS = 3.0  # for an episode to end, once the run has been asked to stop


@contextmanager
def playing() -> Iterator[Bar]:
    """Surround work that may run a world, and that has nothing to save if it is interrupted."""
    with on_interrupt(leave), announcing(say_compiling), closing(Bar()) as bar:
        yield bar


class TerminalWatcher(ProgressWatcher):
    def __init__(self, bar: Bar) -> None:
        super().__init__(bar)
        self.stopped = self._learning = False
        self.patience = threading.Timer(PATIENCE_SECONDS, self._give_up)

    @property
    def farewell(self) -> str:
        resume = f" To go on: saga resume {typed(self.path)}" if self.path else ""
        return f"Stopped.{resume}"

    def wants_stop(self) -> bool:
        self._learning = True
        if self.stopped:
            self.patience.cancel()
        return self.stopped

    def interrupt(self) -> None:
        """Ask the run to save and stop. If it cannot hear yet, or was asked before, leave."""
        if not self._learning and where_is(threading.main_thread()):
            self._give_up()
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
        with on_interrupt(watcher.interrupt):
            try:
                yield watcher
            except WorldError as error:
                kept = f"\n{watcher.path} holds the run so far." * bool(watcher.path)
                raise WorldError(f"{error}{kept}") from error
            finally:
                watcher.patience.cancel()
    if watcher.stopped:
        say(watcher.farewell)
