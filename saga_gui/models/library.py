"""The folder in which the window keeps its runs."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import platformdirs

from saga.engine.errors import FileError
from saga.engine.runs.file import BUSY_SECONDS, sole_writer
from saga.engine.runs.sessions import new_run_path


def default_folder() -> Path:
    return platformdirs.user_data_path("saga-workbench", appauthor=False) / "runs"


def stamp(path: Path) -> tuple[int, int]:
    """Give what changes whenever a file does, its time first. A lost file has zeros."""
    try:
        facts = path.stat()
    except OSError:
        return 0, 0
    return facts.st_mtime_ns, facts.st_size


def stored_runs(folder: Path) -> list[Path]:
    """List the runs, newest first."""
    return sorted(folder.glob("*.saga"), key=stamp, reverse=True)


def next_run_path(folder: Path, world: str) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot make the folder for runs: {error.strerror}.") from None
    return new_run_path(folder, world)


def copy_run(source: Path, target: Path) -> None:
    """Copy a run as of its last save, even while it grows. `target` is never half made."""
    if source.resolve() == target.resolve():
        return
    try:
        with sole_writer(target), tempfile.TemporaryDirectory(dir=target.parent) as folder:
            address, draft = f"{source.resolve().as_uri()}?mode=rw", Path(folder, "run")
            with (
                closing(sqlite3.connect(address, BUSY_SECONDS, uri=True)) as original,
                closing(sqlite3.connect(draft)) as copy,
            ):
                original.backup(copy)
            _journal(target).unlink(missing_ok=True)
            draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise FileError(f"{target}: cannot copy {source.name} here: {cause}.") from None


def delete_run(path: Path) -> None:
    with sole_writer(path):
        try:
            path.unlink(missing_ok=True)
            _journal(path).unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"{path}: cannot delete this run: {error.strerror}.") from None


def _journal(path: Path) -> Path:
    """Name the file that a killed run leaves, which SQLite would play back into a new one."""
    return Path(f"{path}-journal")
