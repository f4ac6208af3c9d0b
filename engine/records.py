"""The numpy records over which kernels work, each declared as a typed class.

Compiled code passes a record as one pointer and counts no references to it, and plain Python
reads its fields by the same attribute syntax.
"""

from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    Self,
    TypeAlias,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
    overload,
)

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Int8: TypeAlias = Annotated[int, "i1"]
Int16: TypeAlias = Annotated[int, "i2"]
Int32: TypeAlias = Annotated[int, "i4"]
UInt8: TypeAlias = Annotated[int, "u1"]
Float32: TypeAlias = Annotated[float, "f4"]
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


class Record:
    """The fields of a record, in order, from which its `dtype` is made.

    A field is an `int`, `float` or `bool`, a narrower number such as `Int32`, another record, or
    `Annotated[Array, (type, shape)]`. Values come from `new_record` and `new_records`.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        kinds = get_type_hints(cls, include_extras=True)
        fields = [(name, _stored_as(kind)) for name, kind in kinds.items() if name != "dtype"]
        for name, _ in fields:
            if hasattr(np.void, name):
                raise TypeError(f"In plain Python, the field {name} would hide numpy's own.")
            setattr(Fields, name, _field(name))
        cls.dtype = np.dtype((Fields, np.dtype(fields, align=True)))

    if TYPE_CHECKING:

        def __getitem__(self, name: str | list[str]) -> Any: ...
        def __setitem__(self, name: str, value: object) -> None: ...
        def copy(self) -> Self: ...
        def tolist(self) -> tuple[Any, ...]: ...


def _stored_as(kind: Any) -> Any:
    if get_origin(kind) is Annotated:
        return get_args(kind)[1]
    return kind.dtype if issubclass(kind, Record) else kind


R = TypeVar("R", bound=Record)


class Records(np.ndarray[Any, Any], Generic[R]):
    """For annotations: an array of records."""

    if TYPE_CHECKING:

        @overload  # type: ignore[override]
        def __getitem__(self, index: int | np.integer[Any]) -> R: ...
        @overload
        def __getitem__(self, index: str | list[str]) -> Array: ...
        @overload
        def __getitem__(self, index: slice | Array | Sequence[int]) -> Self: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __iter__(self) -> Iterator[R]: ...  # type: ignore[override]


class Grid(np.ndarray[Any, Any], Generic[R]):
    """For annotations: a two-dimensional array of records."""

    if TYPE_CHECKING:

        @overload  # type: ignore[override]
        def __getitem__(self, index: tuple[int, int]) -> R: ...
        @overload
        def __getitem__(self, index: int | tuple[int, slice]) -> Records[R]: ...
        @overload
        def __getitem__(self, index: str | list[str]) -> Array: ...
        @overload
        def __getitem__(self, index: slice | Array) -> Self: ...
        def __getitem__(self, index: Any) -> Any: ...


@overload
def new_records(kind: type[R], shape: int) -> Records[R]: ...
@overload
def new_records(kind: type[R], shape: tuple[int, int]) -> Grid[R]: ...
def new_records(kind: type[R], shape: int | tuple[int, int]) -> Any:
    """Make an array of records of zeros."""
    return np.zeros(shape, kind.dtype)


def new_record(kind: type[R]) -> R:
    """Make one record of zeros, which kernels can change in place."""
    return new_records(kind, 1)[0]


def assign(into: R, source: R) -> None:
    """Copy a record. Kernels use this rather than `=`: it compiles to one block move."""
    for name in into.dtype.names or ():
        into[name] = source[name]
