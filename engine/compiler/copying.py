"""`assign` as one block move. numba's own assignment of a record goes byte by byte."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from saga.engine.records import assign


@type_callable(assign)
def _type_assign(context: Any) -> Any:
    return lambda into, source: types.void if into == source else None


@lower_builtin(assign, types.Record, types.Record)
def _move_bytes(context: Any, builder: Any, signature: Any, pointers: Any) -> None:
    size = context.get_constant(types.intp, signature.args[0].size)
    cgutils.raw_memmove(builder, *pointers, size, 1)
