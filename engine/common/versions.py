"""Hashes of the engine's source, which tell whether saved work came from this very code."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

_ENGINE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"from saga\.engine([\w.]*) import (\([^)]*|.*)")
_NAMED = re.compile(rb'"saga\.engine([\w.]*):(\w+)"')  # as an Operator names its kernel


@cache
def engine_version() -> str:
    """A run can be continued only by the engine that began it."""
    return _digest(_ENGINE.rglob("*.py"))


def function_version(function: Callable[..., Any]) -> str:
    """Hash all the source that a function could call, so that other edits cost no compile."""
    path = Path(function.__code__.co_filename)
    if function.__closure__ or not path.is_relative_to(_ENGINE):
        return function.__module__ + engine_version() + _digest([path])
    return _module_version(path)


@cache
def _module_version(path: Path) -> str:
    reached: set[Path] = set()
    waiting = [path]
    while waiting:
        module = waiting.pop()
        if module not in reached:
            reached.add(module)
            waiting.extend(_imported_by(module))
    return _digest(reached)


def _imported_by(module: Path) -> Iterator[Path]:
    source = module.read_bytes()
    for package, names in _IMPORT.findall(source) + _NAMED.findall(source):
        place = _ENGINE.joinpath(*package.decode().split("."))
        if not place.is_dir():
            yield place.with_suffix(".py")
            continue
        for name in re.findall(r"\w+", names.decode()):
            choices = place / f"{name}.py", place / name / "__init__.py", place / "__init__.py"
            yield next(filter(Path.exists, choices))


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()[:16]
