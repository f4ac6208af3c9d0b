"""`saga [FILE or FOLDER]`: the only place where the command line meets the window."""

from pathlib import Path

from saga.engine import Run, SagaError
from saga.engine.api import SUFFIXES, is_run_file
from saga.engine.common.files import read_text
from saga_gui.display import why_no_window


def show(path: Path | None) -> int:
    """Open the window, unless the file or the display would fail it."""
    if path and is_run_file(path):
        Run(path)
    elif path and not path.is_dir() and path.suffix.lower() not in SUFFIXES:
        read_text(path)
    if reason := why_no_window():
        raise SagaError(reason)

    from saga_gui.app import open_window

    return open_window(path)
