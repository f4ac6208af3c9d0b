"""Where the window puts new files, and how it notices that one has changed."""

import itertools
import re
from pathlib import Path
from typing import NamedTuple

import platformdirs

from saga.engine import FileError, UsageError
from saga.engine.api import new_run_path
from saga.engine.common.files import write_text
from saga.grammar.spelling import spell_value
from saga.resources import example_world


def default_home() -> Path:
    return platformdirs.user_data_path("saga-workbench", appauthor=False)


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


def next_run_path(folder: Path, world: str) -> Path:
    return new_run_path(made(folder), world)


def new_experiment(folder: Path, world: str, kind: str) -> Path:
    stem = re.sub(r"\W+", "-", f"{Path(world).stem} {kind}")
    names = (folder / f"{stem}-{number}" for number in itertools.count(1))
    return made(next(path for path in names if not path.exists()))


def write_world(path: Path, example: str) -> Path:
    """Write one of the EXAMPLE_WORLDS as a new Python file, and give its seed's path."""
    seed_path = path.with_suffix(".rules")
    for each in filter(Path.exists, (path, seed_path)):
        raise UsageError(f"{each} exists. Choose another name.")
    source, seed = example_world(example)
    write_text(path, source)
    write_text(seed_path, seed.replace(f"{example}.py", spell_value(path.name)))
    return seed_path


def made(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: cannot make this folder: {error.strerror}.") from None
    return folder
