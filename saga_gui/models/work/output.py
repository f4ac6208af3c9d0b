"""What worlds print in the workers, on its way to the Output panel."""

import os
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import saga.engine
from saga.engine import SagaError
from saga_gui.models.changes import Change, Signal
from saga_gui.models.project.project import Project

MOST_BYTES = 20_000  # read at once. Of a flood, only the end is worth reading
MOST_LINES = 500
_OURS = Path(saga.engine.__file__).resolve().parent


class Output:
    def __init__(self, changed: Signal[Change], project: Project) -> None:
        self._changed, self._project = changed, project
        self._folder = tempfile.TemporaryDirectory(prefix="saga-", ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "output")
        self._log.touch()
        self._read_to = 0
        self.text = ""

    def placed(self, job: Callable[[Any], object]) -> Callable[[Any], object]:
        """Have a job done in the project's folder, as from a terminal there, and printing here."""
        return partial(_in_folder, self._project.folder, self._log, job)

    def add(self, text: str) -> None:
        self.text = "\n".join((self.text + text).split("\n")[-MOST_LINES:])[-4 * MOST_BYTES :]
        self._changed.emit(Change.OUTPUT)

    def clear(self) -> None:
        self.text = ""
        self._changed.emit(Change.OUTPUT)

    def poll(self) -> None:
        with suppress(OSError):
            if (size := self._log.stat().st_size) <= self._read_to:
                return
            with self._log.open("r+b") as log:
                skipped = log.seek(max(self._read_to, size - MOST_BYTES)) > self._read_to
                new, self._read_to = log.read(MOST_BYTES), log.tell()
                if size > MOST_BYTES:  # the workers append, so they follow
                    self._read_to = log.truncate(0)
            self.add("…\n" * skipped + new.decode(errors="replace").replace("\r", ""))

    def close(self) -> None:
        self._folder.cleanup()


def _in_folder(folder: Path, log: Path, job: Callable[[Any], object], line: Any) -> object:
    with suppress(OSError):  # the scratch folder is made only with its first run
        os.chdir(folder)
    _print_into(log)
    try:
        return job(line)
    except SagaError as error:
        print_traceback(error)
        raise
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()


def print_traceback(error: BaseException) -> None:
    """If the user's code raised an error, print their part of its traceback."""
    cause = error
    while cause.__cause__:
        cause = cause.__cause__
    frames = traceback.extract_tb(cause.__traceback__)
    own = [each for each in frames if not Path(each.filename).resolve().is_relative_to(_OURS)]
    if own and cause is not error and ": error: " in str(error):
        lines = traceback.format_list(own), traceback.format_exception_only(cause)
        print("Traceback (most recent call last):\n", *chain(*lines), f"{error}", sep="")


@cache
def _print_into(log: Path) -> None:
    """Redirect the descriptors, so that child processes and C libraries follow."""
    with log.open("ab") as file:
        for descriptor in 1, 2:
            os.dup2(file.fileno(), descriptor)
    sys.stdout = sys.stderr = open(2, "w", 1, "utf-8", "replace", closefd=False)  # noqa: SIM115
