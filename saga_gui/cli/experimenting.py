"""What `sweep`, `tune` and `reproduce` share: their flags, and following them from a terminal."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from saga.engine.api import DEFAULT_EPISODES, HANG_SECONDS
from saga.engine.common.errors import UsageError
from saga.engine.common.plurals import counted
from saga.engine.common.progress import Bar
from saga.engine.experiments import DEFAULT_REPEATS, Progress, SweepProgress
from saga_gui.cli.command import whole_number
from saga_gui.cli.interrupts import leave, on_interrupt
from saga_gui.cli.terminal import INTERRUPTED, say

_FAREWELL = "Stopped. The same command, without --force, goes on from here."


def add_folder(parser: ArgumentParser, required: bool = True) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        required=required,
        metavar="DIR",
        help="the folder to write; runs that it already holds are not made again",
    )
    parser.add_argument("--force", action="store_true", help="start afresh in that folder")


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=whole_number, metavar="N", help="runs at once (default: one a core)"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster, such as tcp://HOST:8786"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="S",
        help="fail a run that takes longer (default: only if one call of its world lasts "
        f"{HANG_SECONDS:g} s; inf for never)",
    )


def working(given: Namespace) -> dict[str, Any]:
    """Turn the flags of `add_folder` and `add_workers` into arguments."""
    names = "out", "force", "jobs", "scheduler", "timeout"
    return {name: getattr(given, name) for name in names}


@contextmanager
def varied(given: Namespace) -> Iterator[dict[str, list[str]]]:
    """Give the values of each key. If one with a comma is refused, it was meant as a list."""
    try:
        yield {key: [value for other, value in given.vary if other == key] for key, _ in given.vary}
    except UsageError as error:
        if not any("," in value and f'"{value}"' in str(error) for _, value in given.vary):
            raise
        raise UsageError(f"{error} Give each value a --vary of its own.") from None


def add_repeats(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--seeds",
        dest="repeats",
        type=whole_number,
        default=DEFAULT_REPEATS,
        metavar="N",
        help=f"{meaning} (default: %(default)s)",
    )


def add_eval_episodes(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--eval-episodes",
        type=whole_number,
        metavar="N",
        help=f"episodes in a run's frozen score (default: {DEFAULT_EPISODES}; 0 for none)",
    )


class TerminalSweepWatcher(SweepProgress):
    stopped, forecast = False, ""

    @property
    def exit_code(self) -> int:
        return INTERRUPTED if self.stopped else int(self.progress.failed > 0)

    def planned(self, progress: Progress) -> None:
        self.progress = progress
        done = f", of which {progress.done:,} are already done" * bool(progress.done)
        say(f"{counted(progress.runs, 'run')}{done}.")
        if self.forecast:
            say(self.forecast)

    def wants_stop(self) -> bool:
        return self.stopped

    def interrupt(self) -> None:
        if self.stopped or not self.progress.runs:
            leave(_FAREWELL)
        self.stopped = True


@contextmanager
def watching() -> Iterator[TerminalSweepWatcher]:
    # Dask logs a lost scheduler with a traceback, and we say it ourselves. It resets any level.
    logging.getLogger("distributed.client").disabled = True
    with closing(Bar()) as bar:
        watcher = TerminalSweepWatcher(bar)
        with on_interrupt(watcher.interrupt):
            yield watcher
    if watcher.stopped:
        say(_FAREWELL)
