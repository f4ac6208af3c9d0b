"""Gymnasium's values to and from lists of numbers, given a space as plain data.

An exported policy holds a copy of these functions, so they use only the standard library.
"""

import sys
from collections.abc import Iterator
from typing import Any


def numbers_in(value: Any) -> list[Any]:
    """List the numbers of an array, row by row."""
    if hasattr(value, "ravel"):
        return list(value.ravel().tolist())
    if isinstance(value, (list, tuple)):
        return [number for part in value for number in numbers_in(part)]
    return [value]


def observed(observation: Any, paths: list[list[Any]]) -> list[Any]:
    """List an observation's numbers. Each path leads to one of its arrays."""
    numbers = []
    for path in paths:
        part = observation
        for key in path:
            part = part[key]
        numbers += numbers_in(part)
    return numbers


def mask_in(observation: Any, info: Any) -> Any:
    """Find the action mask that came with an observation, if one did."""
    for holder in info, observation:
        for key in ("action_mask", "action_masks") if isinstance(holder, dict) else ():
            if holder.get(key) is not None:
                return holder[key]
    return None


def allowed_by(mask: Any, space: dict[str, Any]) -> list[list[bool] | None]:
    """Say which values of each action a mask allows. None stands for all.

    The mask may be laid out as for Gymnasium's `sample`, or as for sb3-contrib's `MaskablePPO`.
    """
    if "parts" in space:
        masks = [None if mask is None else mask[key] for key in space["keys"]]
        pairs = zip(masks, space["parts"], strict=True)
        return [allowed for own, part in pairs for allowed in allowed_by(own, part)]
    if mask is None or not space["counts"]:
        return [None] * len(space["defaults"])
    numbers, counts = numbers_in(mask), space["counts"]
    if space["kind"] == "MultiBinary" and len(numbers) == len(counts):
        return [[number != 1, number != 0] for number in numbers]  # 2 leaves a bit free
    if len(numbers) != sum(counts):
        raise ValueError(f"the action mask {numbers}, not one number for each action.")
    allowed: list[list[bool] | None] = []
    for count in counts:
        allowed.append(list(map(bool, numbers[:count])))
        numbers = numbers[count:]
    return allowed


def assembled(numbers: Iterator[float], space: dict[str, Any]) -> Any:
    """Make a member of an action space. It has the space's dtype wherever NumPy is in use."""
    if "parts" in space:
        parts = [assembled(numbers, part) for part in space["parts"]]
        is_dict = space["kind"] == "Dict"
        return dict(zip(space["keys"], parts, strict=True)) if is_dict else tuple(parts)
    values: Any = [next(numbers) for _ in space["defaults"]]
    if numpy := sys.modules.get("numpy"):
        array = numpy.array(values, space["dtype"]).reshape(space["shape"])
        return array[()] if space["kind"] == "Discrete" else array
    values = values if "float" in space["dtype"] else list(map(int, values))
    for size in reversed(space["shape"]):
        values = [values[start : start + size] for start in range(0, len(values), size)]
    return values[0]
