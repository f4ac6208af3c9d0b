"""Looking inside a user's objects, for the generators and the numbers that they keep."""

from collections.abc import Iterator, Mapping
from datetime import date
from itertools import islice
from types import FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

MOST_DEPTH, MOST_ITEMS, MOST_ATTRIBUTES = 4, 200, 20_000
_PLAIN = (int, float, str, date, np.generic, type(None))


class Attribute(NamedTuple):
    path: str  # such as self.boiler.wear
    owner: Any
    name: Any  # or a key, or an index
    value: Any


def attributes(holders: Mapping[str, object], depth: int = MOST_DEPTH) -> Iterator[Attribute]:
    """Yield what some named objects hold, nearest first. None of their code runs."""
    return islice(_walk(holders, depth), MOST_ATTRIBUTES)


def _walk(holders: Mapping[str, object], depth: int) -> Iterator[Attribute]:
    level, seen = list(holders.items()), set(map(id, holders.values()))
    for _ in range(depth):
        found = [each for path, owner in level for each in _held(path, owner)][:MOST_ATTRIBUTES]
        yield from found
        level = []
        for path, _, _, value in found:
            if id(value) not in seen and not isinstance(value, (*_PLAIN, ModuleType, type)):
                seen.add(id(value))
                level.append((path, value))


def _held(path: str, owner: Any) -> Iterator[Attribute]:
    if isinstance(owner, dict | list | tuple):
        items = owner.items() if isinstance(owner, dict) else enumerate(owner)
        for key, value in list(islice(items, MOST_ITEMS)):
            yield Attribute(f"{path}[{key!r}]", owner, key, value)
    elif not isinstance(owner, FunctionType | MethodType):
        try:
            is_class = isinstance(owner, type)
            own = dict(vars(owner) if is_class else object.__getattribute__(owner, "__dict__"))
        except AttributeError:
            own = {}
        for name, value in own.items():
            if not str(name).startswith("__"):
                yield Attribute(f"{path}.{name}", owner, name, value)


def snapshot(holders: Mapping[str, object]) -> dict[str, Any]:
    """Give the plain values that some objects hold now, by their paths."""
    values: dict[str, Any] = {}
    for path, _, _, value in attributes(holders):
        if isinstance(value, _PLAIN) and value == value:
            values[path] = value
        elif isinstance(value, np.ndarray) and value.dtype != object:
            values[path] = hash(value.tobytes())
        elif isinstance(value, dict | list | set):
            values[f"len({path})"] = str(len(value))
    return values


def differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """List the paths at which two snapshots differ."""
    return [path for path in one if path in other and one[path] != other[path]]
