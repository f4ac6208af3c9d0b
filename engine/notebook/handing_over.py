"""Taking a result elsewhere: into pandas, or to the window."""

import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from saga.engine.common.errors import SagaError, UsageError
from saga.engine.experiments.reports.sweep_report import result_rows
from saga.engine.experiments.results import Results
from saga.engine.runs.reader import Run
from saga.engine.runs.tables import table

START_SECONDS = 3.0  # in which a window that cannot open has said why


def run_frame(run: Run, view: str, **narrowing: Any) -> Any:
    return _frame(table(run, view, **narrowing))


def sweep_frame(results: Results) -> Any:
    return _frame(result_rows(results))


def _frame(rows: Iterable[Sequence[object]]) -> Any:
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise UsageError("A data frame needs pandas. Install it with: pip install pandas") from None
    columns, *data = rows
    return pandas.DataFrame(data, columns=list(columns))


def open_window(source: Run | str | Path | None = None) -> None:
    """Open the window on a run, a rule file or a folder, in a process of its own."""
    path = source.path if isinstance(source, Run) else source
    command = [sys.executable, "-m", "saga_gui", *([str(Path(path).absolute())] if path else [])]
    with tempfile.TemporaryFile() as said:  # a pipe that nobody reads would fill up
        # In its own session, it outlives a notebook's interrupt or restart.
        window = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=said, stderr=said, start_new_session=True
        )
        with suppress(subprocess.TimeoutExpired):
            if window.wait(START_SECONDS):
                said.seek(0)
                raise SagaError(said.read().decode(errors="replace").strip())
    threading.Thread(target=window.wait, daemon=True).start()
