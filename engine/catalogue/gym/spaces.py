"""Gymnasium's spaces as sensors and actions, and their values to and from ours."""

import math
from collections.abc import Callable, Iterator, Mapping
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


class Controls(NamedTuple):
    """Our actions, and how those chosen on a move become the environment's one."""

    actions: list[Identifier]
    convert: Callable[[Mapping[str, Any]], Any]
    default_move: str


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


def _parts(space: Space[Any]) -> dict[Any, Space[Any]] | None:
    if isinstance(space, Dict):
        return dict(space.spaces)
    return dict(enumerate(space.spaces)) if isinstance(space, Tuple) else None


def _check_observed(space: Space[Any], owner: str) -> None:
    if not isinstance(space, Box | Discrete | MultiDiscrete | MultiBinary):
        raise UsageError(
            f"{owner} observes a {type(space).__name__} space, but rules need a fixed list of "
            "numbers: Box, Discrete, MultiDiscrete, MultiBinary, or a Tuple or Dict of them."
        )
    shape = space.shape or ()
    is_large = sum(side >= LEAST_IMAGE_SIDE for side in shape) >= 2
    if isinstance(space, Box) and (is_large or (len(shape) > 2 and space.dtype == np.uint8)):
        raise UsageError(
            f"{owner} observes an image ({' by '.join(map(str, shape))}). A rule tests a few "
            "sensors, and single pixels would say nothing to it or to you. Wrap the environment "
            "so that it observes features, such as positions, and name it as gym:MODULE:ID."
        )
    _check_count(math.prod(shape), MOST_SENSORS, f"{owner} observes", "numbers")


def _check_count(count: int, most: int, who: str, what: str) -> None:
    if count > most:
        raise UsageError(f"{who} {count:,} {what}, and the most is {most:,}.")


def _sensors(space: Space[Any], path: str, owner: str) -> Iterator[Linear]:
    if (parts := _parts(space)) is not None:
        for key, part in parts.items():
            yield from _sensors(part, f"{path}[{key!r}]", owner)
        return
    _check_observed(space, owner)
    for place, (low, high, whole) in zip(
        np.ndindex(space.shape or ()), _ranges(space), strict=True
    ):
        where = f"{path}{list(place) or ''}"
        if isinstance(space, Box):  # nothing holds an environment to its Box, and many stray
            yield Linear("", whole=whole, meaning=f"{where}, {as_text(low)} to {as_text(high)}")
        else:
            yield Linear("", low, high, whole=True, meaning=where)


def sensors_of(space: Space[Any], owner: str) -> list[Linear]:
    """Give a sensor for each number of an observation, in order."""
    sensors = list(_sensors(space, "observation", owner))
    _check_count(len(sensors), MOST_SENSORS, f"{owner} observes", "numbers")
    return [replace(sensor, name=f"obs_{index}") for index, sensor in enumerate(sensors)]


def flattener(space: Space[Any]) -> Callable[[Any], list[Any]]:
    """Give the function that lists an observation's numbers, in the order of its sensors."""
    if (parts := _parts(space)) is not None:
        inner = [(key, flattener(part)) for key, part in parts.items()]
        return lambda seen: [number for key, flatten in inner for number in flatten(seen[key])]
    if isinstance(space, Discrete):
        return lambda seen: [seen]
    return lambda seen: np.asarray(seen).ravel().tolist()


def _action(name: str, low: float, high: float, whole: bool, listed: bool) -> Identifier:
    if not listed:
        return Linear(name, low, high, whole)
    _check_count(int(high - low) + 1, MOST_CHOICES, f"The action {name} has", "values")
    return List(name, [str(value) for value in range(int(low), int(high) + 1)])


def controls_of(space: Space[Any], owner: str) -> Controls:
    """Give `action` for a Discrete space, and `action_0`... for an array."""
    if isinstance(space, Discrete):
        action, first = _action("action", *next(_ranges(space)), listed=True), int(space.start)
        return Controls(
            [action], lambda chosen: int(chosen.get("action", first)), f"action {first}"
        )
    if not isinstance(space, Box | MultiDiscrete | MultiBinary):
        raise UsageError(
            f"{owner} acts in a {type(space).__name__} space. Rules can act in a Discrete, Box, "
            "MultiDiscrete or MultiBinary one."
        )
    _check_count(math.prod(space.shape), MOST_ACTIONS, f"{owner} takes", "numbers a move")
    listed, actions, defaults = not isinstance(space, Box), [], {}
    for index, (low, high, whole) in enumerate(_ranges(space)):
        actions.append(_action(f"action_{index}", low, high, whole, listed))
        defaults[f"action_{index}"] = low if listed else min(max(0, low), high)
    shape, dtype = space.shape, space.dtype

    def convert(chosen: Mapping[str, Any]) -> Any:
        return np.array([*map(float, {**defaults, **chosen}.values())], dtype).reshape(shape)

    return Controls(actions, convert, ", ".join(f"{n} {as_text(v)}" for n, v in defaults.items()))
