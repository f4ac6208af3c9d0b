"""A world's state as plain shapes, which can be stored and drawn without the world's code."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, Self, get_args

from saga.engine.common.errors import UsageError

Kind = Literal["box", "disc", "ring", "arrow", "text", "image"]
# What a shape is to the player. Whoever draws it chooses a colour that suits the theme.
Role = Literal["self", "enemy", "goal", "danger", "obstacle", "water", "guide"]
Point = tuple[float, float]


def _are_numbers(given: Any, count: int) -> bool:
    is_sized = isinstance(given, Collection) and len(given) == count
    return is_sized and all(isinstance(each, float | int | Real) for each in given)


@dataclass(frozen=True)
class Shape:
    """Something centred on (`x`, `y`), with y upwards. A "ring" is an unfilled "disc".

    An "arrow" is `height` long and points along `heading`, in degrees clockwise from up.
    `label` is the words of a "text", and names any other shape. An "image" fills its box with
    `png`, a PNG file in base 64.
    """

    kind: Kind
    x: float
    y: float
    width: float = 1.0
    height: float = 1.0
    role: Role = "guide"
    label: str = ""
    heading: float = 0.0
    png: str = ""

    def __post_init__(self) -> None:
        for noun, given, legal in (("kind", self.kind, Kind), ("role", self.role, Role)):
            if given not in get_args(legal):
                choice = ", ".join(get_args(legal))
                raise UsageError(f"A shape's {noun} is one of {choice}, not {given!r}.")
        if not _are_numbers((self.x, self.y, self.width, self.height, self.heading), 5):
            raise UsageError("A shape's place, size and heading are numbers. Words go in label=.")
        object.__setattr__(self, "label", str(self.label))


@dataclass(frozen=True)
class Picture:
    """Shapes, back to front, within `bounds` (left, bottom, right, top).

    `position` is where the player is. An episode's positions make its route.
    """

    bounds: tuple[float, float, float, float]
    shapes: Sequence[Shape]
    position: Point | None = None

    def __post_init__(self) -> None:
        if not _are_numbers(self.bounds, 4):
            raise UsageError("A picture's bounds are four numbers: left, bottom, right and top.")
        if not (self.position is None or _are_numbers(self.position, 2)):
            raise UsageError("A picture's position is two numbers, x and y.")
        shapes = self.shapes
        if not (isinstance(shapes, Sequence) and all(isinstance(s, Shape) for s in shapes)):
            raise UsageError("A picture's shapes are a list, each of them a Shape.")

    def is_near(self, spot: Point, radius: float | None = None) -> bool:
        """Say whether the player is within `radius` of a spot: by default 4% of the picture."""
        left, bottom, right, top = self.bounds
        radius = 0.04 * max(right - left, top - bottom) if radius is None else radius
        return self.position is not None and math.dist(self.position, spot) <= radius

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        shapes = tuple(Shape(**shape) for shape in data["shapes"])
        return cls(tuple(data["bounds"]), shapes, data["position"] and tuple(data["position"]))
