"""The folder in which the window keeps its runs."""

from pathlib import Path

import platformdirs

from saga.engine.errors import FileError
from saga.engine.runs.sessions import new_run_path


def default_folder() -> Path:
    return platformdirs.user_data_path("saga-workbench", appauthor=False) / "runs"


def stamp(path: Path) -> tuple[int, int]:
    """Give what changes whenever a file does, its time first. A lost file has zeros."""
    try:
        facts = path.stat()
    except (OSError, ValueError):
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
