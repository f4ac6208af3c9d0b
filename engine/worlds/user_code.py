"""Telling a user's code from the libraries', and pointing at the line of it that went wrong."""

import inspect
import os
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import NamedTuple

from saga.engine.common.errors import FileError, SagaError
from saga.engine.common.settings import SettingError

_ENGINE = Path(__file__).parents[1]
_OURS = (
    _ENGINE,
    *(_ENGINE.resolve().with_name(name) for name in ("engine", "grammar", "saga_gui")),
)
_LIBRARIES = (*_OURS, *(Path(sysconfig.get_path(n)) for n in ("stdlib", "purelib", "platlib")))


class Fault(NamedTuple):
    """All that it takes to play a failed episode again."""

    case: int
    move: int
    draws: tuple[float, ...]  # the numbers that it started with
    actions: tuple[dict[str, object], ...]  # of each move, the failing one too


class WorldError(FileError):
    """A world's own code failed, or gave something that it should not."""

    case: int | None = None  # if it was playing: the number of the episode,
    move: int | None = None  # and of the move that it was making, from 1. 0 is the episode's start
    fault: Fault | None = None  # unless the episode was too long to keep


@lru_cache(maxsize=4096)
def is_library(file: str) -> bool:
    """Say whether a file is Python's, ours, or an installed package's."""
    if file.startswith("<frozen") or {"site-packages", "dist-packages"} & set(Path(file).parts):
        return True
    places = Path(file), Path(os.path.realpath(file))
    return any(place.is_relative_to(each) for place in places for each in _LIBRARIES)


def shown_path(path: str | Path) -> str:
    """Spell a path as shortly as the user can still open it from here."""
    whole, here = Path(path), Path.cwd()
    return str(whole.relative_to(here) if whole.is_relative_to(here) else whole)


def place_of(code: object) -> str:
    """Give `file:line` of a function or a class."""
    if isinstance(code, type):
        with suppress(OSError, TypeError):  # typed at a prompt
            return f"{shown_path(inspect.getfile(code))}:{inspect.getsourcelines(code)[1]}"
    if found := getattr(code, "__code__", None):
        return f"{shown_path(found.co_filename)}:{found.co_firstlineno}"
    return getattr(code, "__name__", "saga")


def place_among(frames: Iterable[tuple[FrameType, int]]) -> str | None:
    """Give `file:line` of the user's innermost line in a stack that starts from the outside."""
    return _innermost((Path(frame.f_code.co_filename), line) for frame, line in frames)


def _innermost(stack: Iterable[tuple[Path, int]]) -> str | None:
    lines = [
        (file, line)
        for file, line in stack
        if not (file.is_relative_to(_ENGINE) or file.name.startswith(("<frozen", "<string")))
    ]
    outer = [each for each in lines if each[0].name != "contextlib.py"]
    own = [each for each in lines if not is_library(str(each[0]))]
    return next((f"{shown_path(file)}:{line}" for file, line in own[-1:] or outer[:1]), None)


def blamed(error: BaseException, place: str) -> WorldError:
    """Word an exception of the user's. `place` serves if none of their lines was running."""
    what = str(error) if isinstance(error, SagaError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        place, what = f"{shown_path(error.filename)}:{error.lineno}", f"SyntaxError: {error.msg}"
    else:
        place = place_among(traceback.walk_tb(error.__traceback__)) or place
    return WorldError(f"{place}: error: {what.removesuffix(': ')}")


def uncompilable(function: object, error: Exception) -> WorldError:
    """Cut numba's long report down to its cause and the user's innermost line."""
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    causes = [line for line in report.splitlines() if line and not line.startswith("Failed in")]
    named = reversed(re.findall(r'File "(.+)", line (\d+)', report))
    place = _innermost((Path(file).resolve(), int(n)) for file, n in named) or place_of(function)
    return WorldError(f"{place}: error: numba cannot compile this. {' '.join(causes[:2])}")


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Turn whatever the user's code raises into one line that names their file."""
    try:
        yield
    except (WorldError, SettingError):  # a wrong option is the caller's mistake
        raise
    except (Exception, SystemExit) as error:
        raise blamed(error, place) from error


world_folders: list[str] = []  # those that are on sys.path only for the sake of a world


def search_beside(folder: Path) -> None:
    """Let a world import its neighbours: after the libraries, and before other worlds' own."""
    if str(folder) not in sys.path:
        world_folders.append(str(folder))
        sys.path.append(str(folder))
    for other in world_folders:
        if other != str(folder) and other in sys.path:
            sys.path.remove(other)
            sys.path.append(other)
