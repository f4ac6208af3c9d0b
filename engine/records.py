"""Names for the numpy records over which kernels work.

Compiled code passes a record as one pointer and counts no references to it, and plain Python
reads its fields by the same attribute syntax.
"""

from operator import itemgetter
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # one element of an array whose dtype was made by `layout`
Bundle = TypeVar("Bundle")

UNSAVED: set[type] = set()


def unsaved(named_tuple: type[Bundle]) -> type[Bundle]:
    """Mark a part of a learner's state that a checkpoint leaves out."""
    UNSAVED.add(named_tuple)
    return named_tuple


class Fields(np.void):  # type: ignore[misc]  # np.record derives from it too
    """A record whose fields are properties. Those of `np.record` take seven times as long."""

    __slots__ = ()


def _field(name: str) -> property:
    return property(itemgetter(name), lambda record, value: record.__setitem__(name, value))


def layout(**fields: DTypeLike) -> np.dtype[Any]:
    """Describe a record, with its fields in the order given."""
    if hidden := [name for name in fields if hasattr(np.void, name)]:
        raise TypeError(f"In plain Python, the fields {hidden} would hide numpy's own attributes.")
    for name in fields:
        setattr(Fields, name, _field(name))
    return np.dtype((Fields, np.dtype(list(fields.items()), align=True)))


def new_record(dtype: np.dtype[Any]) -> Record:
    """Make one record of zeros, which kernels can change in place."""
    return np.zeros(1, dtype)[0]


def assign(into: Record, source: Record) -> None:
    """Copy a record. Kernels use this rather than `=`: it compiles to one block move."""
    for name in into.dtype.names:
        into[name] = source[name]
