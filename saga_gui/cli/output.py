"""Keeping standard output for results, whatever a world, its libraries or its children print."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from types import FrameType
from typing import Any, TextIO, cast

_PASSING_ON = {"saga", *sys.stdlib_module_names}


class _ByCaller:
    """Is one stream to the command line's own code, and standard error to all other."""

    def __init__(self, results: TextIO) -> None:
        self._results = results

    def __getattr__(self, name: str) -> Any:
        frame: FrameType | None = sys._getframe(1)
        while frame and _package_of(frame) in _PASSING_ON:
            frame = frame.f_back
        is_ours = frame and _package_of(frame) == "saga_gui"
        return getattr(self._results if is_ours else sys.stderr, name)


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


@contextmanager
def results_to(stream: TextIO) -> Iterator[None]:
    """Send what a command prints to a stream, and what a world prints to standard error."""
    with redirect_stdout(cast(TextIO, _ByCaller(stream))):
        yield


def take_standard_output() -> TextIO:
    """Give a stream for results. For the rest of this process, descriptor 1 is standard error.

    C libraries and child processes write to that, and some do so only as the process ends.
    """
    sys.stdout.flush()
    is_prompt = os.isatty(1) or getattr(sys.stdout, "write_through", False)
    own = io.TextIOWrapper(
        os.fdopen(os.dup(1), "wb"), "utf-8", "surrogateescape", line_buffering=is_prompt
    )
    os.dup2(2, 1)
    return own
