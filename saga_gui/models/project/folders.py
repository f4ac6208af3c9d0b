"""The folders in which the window keeps its runs and experiments."""

import itertools
import re
from pathlib import Path
from typing import NamedTuple

import platformdirs

from saga.engine.common.errors import FileError
from saga.engine.experiments.store import STORE
from saga.engine.runs.sessions import new_run_path


def default_folder() -> Path:
    return platformdirs.user_data_path("saga-workbench", appauthor=False) / "runs"


class Stamp(NamedTuple):
    """What changes whenever a file does. A lost file has zeros."""

    time: int = 0
    size: int = 0


def stamp(path: Path) -> Stamp:
    try:
        facts = path.stat()
    except (OSError, ValueError):
        return Stamp()
    return Stamp(facts.st_mtime_ns, facts.st_size)


def stored_runs(folder: Path) -> list[Path]:
    """List the runs, newest first."""
    return sorted(folder.glob("*.saga"), key=stamp, reverse=True)


def stored_experiments(folder: Path) -> list[Path]:
    """List the experiments' folders, newest first."""
    return sorted((each.parent for each in folder.glob(f"*/{STORE}")), key=stamp, reverse=True)


def next_run_path(folder: Path, world: str) -> Path:
    return new_run_path(_made(folder), world)


def new_experiment(folder: Path, world: str, kind: str) -> Path:
    stem = re.sub(r"\W+", "-", f"{Path(world).stem} {kind}")
    names = (folder / f"{stem}-{number}" for number in itertools.count(1))
    return _made(next(path for path in names if not path.exists()))


def _made(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot make the folder for runs: {error.strerror}.") from None
    return folder
