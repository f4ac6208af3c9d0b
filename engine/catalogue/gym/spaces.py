"""Gymnasium's spaces as sensors and actions, and as the plain data that `portable` takes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Space, Tuple

from saga.engine.common.errors import UsageError
from saga.engine.common.settings import as_text
from saga.engine.rules.schema import Identifier, Linear, List

MOST_SENSORS, MOST_ACTIONS, MOST_CHOICES = 1000, 100, 10_000
LEAST_IMAGE_SIDE = 16
NO_BOUND = 1e18  # spaces write the largest number of their type where they mean none
_FLAT = Box, Discrete, MultiDiscrete, MultiBinary
_KINDS = "Box, Discrete, MultiDiscrete, MultiBinary, or a Tuple or Dict of them"


class Leaf(NamedTuple):
    """A space that holds no other, and the keys that lead to it."""

    path: list[Any]
    space: Space[Any]

    @property
    def size(self) -> int:
        return math.prod(self.space.shape or ())


def _parts(space: Space[Any]) -> dict[Any, Space[Any]] | None:
    if isinstance(space, Dict):
        return dict(space.spaces)
    return dict(enumerate(space.spaces)) if isinstance(space, Tuple) else None


def leaves_of(space: Space[Any], path: tuple[Any, ...] = ()) -> list[Leaf]:
    if (parts := _parts(space)) is None:
        return [Leaf(list(path), space)]
    return [leaf for key, part in parts.items() for leaf in leaves_of(part, (*path, key))]


def _bound(number: np.generic) -> float:
    """Read a bound as its author wrote it: float32 makes -1.2 into -1.2000000477."""
    value = float(number.item() if isinstance(number, np.bool_) else str(number))
    return value if abs(value) < NO_BOUND else math.copysign(math.inf, value)


def _ranges(space: Space[Any]) -> Iterator[tuple[float, float, bool]]:
    """Give the ends of each number in a flat space, and whether it is whole."""
    if isinstance(space, Box):
        for low, high in zip(space.low.flat, space.high.flat, strict=True):
            yield _bound(low), _bound(high), space.low.dtype.kind != "f"
    elif isinstance(space, MultiBinary):
        yield from [(0, 1, True)] * math.prod(space.shape)
    elif isinstance(space, Discrete | MultiDiscrete):
        counts = space.n if isinstance(space, Discrete) else space.nvec
        for start, count in zip(np.ravel(space.start), np.ravel(counts), strict=True):
            yield int(start), int(start) + int(count) - 1, True


def _check_count(count: int, most: int, who: str, what: str) -> None:
    if count > most:
        raise UsageError(f"{who} {count:,} {what}, and the most is {most:,}.")


def _check_observed(space: Space[Any], owner: str) -> None:
    if not isinstance(space, _FLAT):
        raise UsageError(
            f"{owner} observes a {type(space).__name__} space, but rules need a fixed list of "
            f"numbers: {_KINDS}."
        )
    shape = space.shape or ()
    is_large = sum(side >= LEAST_IMAGE_SIDE for side in shape) >= 2
    is_picture = (
        len(shape) > 2 and space.dtype == np.uint8 and np.max(getattr(space, "high", 0)) == 255
    )
    if isinstance(space, Box) and (is_picture or (is_large and math.prod(shape) > MOST_SENSORS)):
        raise UsageError(
            f"{owner} observes an image ({' by '.join(map(str, shape))}). A rule tests a few "
            "sensors, and single pixels would say nothing to it or to you. Wrap the environment "
            "so that it observes features, such as positions."
        )


def sensors_of(space: Space[Any], owner: str) -> list[Identifier]:
    """Give `obs_0`, `obs_1`...: a sensor for each number of an observation, in order."""
    leaves, sensors = leaves_of(space), list[Identifier]()
    for leaf in leaves:
        _check_observed(leaf.space, owner)
    _check_count(sum(leaf.size for leaf in leaves), MOST_SENSORS, f"{owner} observes", "numbers")
    for path, part in leaves:
        keys = "".join(f"[{key!r}]" for key in path)
        for place, ends in zip(np.ndindex(part.shape or ()), _ranges(part), strict=True):
            name, where = f"obs_{len(sensors)}", f"observation{keys}{list(place) or ''}"
            if isinstance(part, Box):  # nothing holds an environment to its Box, and many stray
                stated = f"{where}, {as_text(ends[0])} to {as_text(ends[1])}"
                sensors.append(Linear(name, whole=ends[2], meaning=stated))
            else:
                sensors.append(Linear(name, *ends, meaning=where))
    return sensors


def actions_of(space: Space[Any], owner: str) -> list[Identifier]:
    """Give `action` for a Discrete space, and else `action_0`, `action_1`..."""
    leaves, actions = leaves_of(space), list[Identifier]()
    for leaf in leaves:
        if not isinstance(leaf.space, _FLAT):
            kind = type(leaf.space).__name__
            raise UsageError(f"{owner} acts in a {kind} space. Rules can act in a {_KINDS}.")
    _check_count(
        sum(leaf.size for leaf in leaves), MOST_ACTIONS, f"{owner} takes", "numbers a move"
    )
    for leaf in leaves:
        for low, high, whole in _ranges(leaf.space):
            name = f"action_{len(actions)}"
            if isinstance(leaf.space, Box):
                actions.append(Linear(name, low, high, whole))
            else:
                _check_count(int(high - low) + 1, MOST_CHOICES, f"The action {name} has", "values")
                actions.append(List(name, list(map(str, range(int(low), int(high) + 1)))))
    return [replace(actions[0], name="action")] if isinstance(space, Discrete) else actions


def defaults_of(space: Space[Any]) -> list[Any]:
    """Give the number that each action has when it is not chosen."""
    return [number for leaf in leaves_of(space) for number in described(leaf.space)["defaults"]]


def described(space: Space[Any]) -> dict[str, Any]:
    """Give an action space as plain data."""
    if (parts := _parts(space)) is not None:
        kind = "Dict" if isinstance(space, Dict) else "Tuple"
        return {"kind": kind, "keys": list(parts), "parts": list(map(described, parts.values()))}
    ranges, is_box = list(_ranges(space)), isinstance(space, Box)
    return {
        "kind": next(kind.__name__ for kind in _FLAT if isinstance(space, kind)),
        "dtype": str(space.dtype),
        "shape": list(map(int, space.shape or ())),
        "counts": [] if is_box else [int(high - low) + 1 for low, high, _ in ranges],
        "defaults": [min(max(0, low), high) if is_box else low for low, high, _ in ranges],
    }
