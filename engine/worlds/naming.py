"""The parts of a world's name, and paths within it.

In memory a path is absolute, so a plan means the same world wherever it is taken. In a file it is
relative to that file.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from saga.engine.common.settings import Value
from saga.engine.rules.mentions import Mention
from saga.engine.worlds.world import World

PYTHON_FILE = re.compile(r"(?P<path>.+\.py)(?P<ending>:\w+)?", re.IGNORECASE | re.DOTALL)


class Family(NamedTuple):
    """Worlds named PREFIX:REST. `build` takes REST, and names its world with the prefix again.

    It also takes options, and the tuples of the plans that the world is wanted for.
    """

    build: Callable[[str, Mapping[str, Value], Iterable[Mention]], World]
    usage: str  # such as table:FILE.csv
    summary: str
    is_path: bool = False  # REST is a path, which `build` gets in full
    runs_code: Callable[[str], bool] = lambda rest: False  # a file needs consent to name it


class Name(NamedTuple):
    """A name cut round its path, which is empty if it has none."""

    start: str
    path: str = ""
    ending: str = ""

    def read_in(self, folder: Path) -> str:
        """Give the whole name, as a file in `folder` means it."""
        if not self.path or "\0" in self.path:
            return "".join(self)
        path = folder / self.path
        return f"{self.start}{Path(os.path.realpath(path.parent), path.name)}{self.ending}"

    def written_in(self, folder: Path) -> str:
        """Give the whole name, as a file in `folder` must spell it."""
        path = self.path
        with suppress(ValueError):  # there is no path, or it is on another drive
            path = Path(os.path.relpath(path, os.path.realpath(folder))).as_posix()
        return f"{self.start}{path}{self.ending}"
