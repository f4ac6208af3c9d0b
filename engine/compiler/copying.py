"""`assign` as one block move. numba's own assignment of a record goes byte by byte."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from saga.engine.records import assign


@intrinsic
def _move_bytes(typing_context: Any, into: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, pointers: Any) -> None:
        cgutils.raw_memmove(builder, *pointers, context.get_constant(types.intp, into.size), 1)

    return (types.void(into, source), generate) if into == source else None


@overload(assign)
def _assign(into: Any, source: Any) -> Any:
    def assign(into: Any, source: Any) -> None:
        _move_bytes(into, source)

    return assign
