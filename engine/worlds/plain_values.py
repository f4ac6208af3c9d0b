"""Plain Python values to and from a board's records, on every move.

numpy's own access to a field costs more than all of this, so it goes through memory views.
"""

import math
import reprlib
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from numbers import Real
from struct import Struct
from typing import Any

import numpy as np

from saga.engine.common.names import suggestion
from saga.engine.common.settings import Value
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import ActionRow, Reading
from saga.engine.rules.encoding import pattern_words
from saga.engine.rules.schema import (
    Boolean,
    Cyclic,
    Identifier,
    List,
    Numeric,
    Pattern,
    Schema,
    Tree,
)

_CELLS = Reading.dtype.itemsize // 8  # value, bits, wild
_NUMBERS = (int, float, Real, np.bool_)
_ACTION_BYTES = ActionRow.dtype.itemsize
_read_action = Struct("=i4xdq").unpack_from  # name, value, bits


class WrongValue(Exception):
    """A world gave something that it should not. The message goes on from "gave"."""


def is_finite(value: Any) -> bool:
    """Say whether something is a finite number, and soonest for the usual kinds."""
    return isinstance(value, _NUMBERS) and math.isfinite(value)


def plain(value: object) -> Value | None:
    """Give anything as a value that can be shown and saved."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Enum):
        return value.name
    return value if isinstance(value, Value | None) else reprlib.repr(value)


def _codes(identifier: Identifier) -> dict[object, float]:
    values = identifier.values if isinstance(identifier, Tree | List) else (False, True)
    return {value: float(code) for code, value in enumerate(values)}


class ReadingWriter:
    """Writes a mapping of sensors' values, and raises WrongValue for any outside its domain."""

    def __init__(self, schema: Schema, readings: Records[Reading]) -> None:
        memory = readings.view("u1").data
        self._schema, self._numbers, self._words = schema, memory.cast("d"), memory.cast("q")
        cells = [(_CELLS * index, sensor) for index, sensor in enumerate(schema.sensors)]
        self._cells, self._count = cells, len(cells)
        self._numeric = [
            (s.name, cell, *_ends(s), s.whole) for cell, s in cells if isinstance(s, Numeric)
        ]
        self._named = [
            (s.name, cell, _codes(s)) for cell, s in cells if isinstance(s, Tree | List | Boolean)
        ]
        self._patterns = [(cell, s) for cell, s in cells if isinstance(s, Pattern)]
        free = [s for _, _, *s in self._numeric if s == [-math.inf, math.inf, False]]
        self._all_free = len(free) == len(cells)
        self._pack = partial(
            Struct(f"d{Reading.dtype.itemsize - 8}x" * len(cells)).pack_into, memory, 0
        )

    def write(self, values: Mapping[str, Any]) -> None:
        numbers = self._numbers
        try:
            for name, cell, low, high, whole in self._numeric:
                value = values[name]
                if value is not None and low <= value <= high and not (whole and value % 1):
                    numbers[cell] = value
                else:
                    self._write_one(cell, self._schema.sensor[name], value)
            for name, cell, codes in self._named:
                numbers[cell] = codes[values[name]]
            for cell, sensor in self._patterns:
                self._write_one(cell, sensor, values[sensor.name])
            if len(values) == self._count:
                return
        except (LookupError, TypeError, ValueError, OverflowError):
            pass
        self._write_with_care(values)

    def write_numbers(self, values: Sequence[Any]) -> None:
        """Write every sensor's value, in order. Unbounded real numbers need only not be NaN."""
        if self._all_free and len(values) == self._count and (total := sum(values)) == total:
            self._pack(*values)
        else:
            self.write(dict(zip(self._schema.sensor, values, strict=True)))

    def _write_with_care(self, values: Mapping[str, Any]) -> None:
        if not isinstance(values, Mapping):
            raise WrongValue(f"{reprlib.repr(values)}, not a dict of each sensor's value.")
        known = self._schema.sensor
        for name in values.keys() - known.keys():
            raise WrongValue(f"{name!r}, which is no sensor. {suggestion(str(name), known)}")
        for cell, sensor in self._cells:
            if sensor.name not in values:
                raise WrongValue(f'no value for "{sensor.name}".')
            self._write_one(cell, sensor, values[sensor.name])

    def _write_one(self, cell: int, sensor: Identifier, value: Any) -> None:
        if value is None or (isinstance(value, Real) and value != value):
            if not sensor.may_be_missing:
                advice = "If it can have no value, declare it with may_be_missing=True."
                raise WrongValue(f'{value} for "{sensor.name}". {advice}')
            self._numbers[cell] = math.nan
            return
        try:
            if isinstance(sensor, Pattern):
                if not isinstance(value, str) or len(value) != sensor.bits or value.strip("01#"):
                    raise ValueError
                self._numbers[cell] = 0.0
                self._words[cell + 1], self._words[cell + 2] = pattern_words(value)
            elif isinstance(sensor, Numeric):
                self._numbers[cell] = value  # which takes no text, however like a number
                self._numbers[cell] = _within(sensor, self._numbers[cell])
            else:
                self._numbers[cell] = _codes(sensor)[value]
        except (KeyError, TypeError, ValueError, OverflowError):
            wanted = f"{sensor.kind} ({sensor.domain})"
            raise WrongValue(
                f'{reprlib.repr(value)} for "{sensor.name}", which is {wanted}.'
            ) from None


def _ends(sensor: Numeric) -> tuple[float, float]:
    """Give the least and most value, in the type that values will have: that compares fastest."""
    low, high = float(sensor.low), float(sensor.high)
    high = math.nextafter(high, -math.inf) if isinstance(sensor, Cyclic) else high
    is_whole = sensor.whole and not sensor.unbounded
    return (math.ceil(low), math.floor(high)) if is_whole else (low, high)


def _within(sensor: Numeric, value: float) -> float:
    if sensor.whole and value % 1:
        raise ValueError
    if isinstance(sensor, Cyclic) and math.isfinite(value):
        return sensor.reduced(value)
    if not sensor.low <= value <= sensor.high:
        raise ValueError
    return value


def _converter(action: Identifier) -> Callable[[float], Any]:
    if isinstance(action, Pattern):
        mask, form = (1 << action.bits) - 1, f"0{action.bits}b"
        return lambda bits: format(int(bits) & mask, form)
    if isinstance(action, Numeric):
        return int if action.whole else float
    return {code: value for value, code in _codes(action).items()}.__getitem__


class ActionReader:
    """Gives actions as names and plain values. A whole number is an int."""

    def __init__(self, schema: Schema, actions: Array) -> None:
        self._memory = actions.view("u1").data
        self._kinds = [(a.name, isinstance(a, Pattern), _converter(a)) for a in schema.actions]

    def plain(self, index: int, value: float, bits: int) -> tuple[str, Any]:
        name, is_pattern, convert = self._kinds[index]
        return name, convert(bits if is_pattern else value)

    def first(self, count: int) -> dict[str, Any]:
        actions, offset = {}, 0
        while count:
            index, value, bits = _read_action(self._memory, offset)
            name, is_pattern, convert = self._kinds[index]  # `plain`, without the call
            actions[name] = convert(bits if is_pattern else value)
            count, offset = count - 1, offset + _ACTION_BYTES
        return actions
