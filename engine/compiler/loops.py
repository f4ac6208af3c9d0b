"""Loops over `range(stop)` and `range(start, stop)`, in a few instructions and no branch.

numba's own allow for any step, so they divide, and raise an error if the step is 0.
"""

from typing import Any

from numba import types
from numba.core import cgutils, ir
from numba.core.lowering import Lower

_PLACE_IN_PAIR = {"pair_first": 0, "pair_second": 1}


class LoopLower(Lower):  # type: ignore[misc]
    def lower_expr(self, result: Any, expression: Any) -> Any:
        if expression.op == "getiter" and self._steps_by_one(expression.value):
            return self._begin(result, self.loadvar(expression.value.name))
        if expression.op == "iternext":
            if isinstance(self.typeof(expression.value.name), types.RangeIteratorType):
                return self._advance(result, self.loadvar(expression.value.name))
        elif expression.op in _PLACE_IN_PAIR:
            pair = self.loadvar(expression.value.name)
            return self.builder.extract_value(pair, _PLACE_IN_PAIR[expression.op])
        return super().lower_expr(result, expression)

    def _steps_by_one(self, variable: Any) -> bool:
        definitions = self.func_ir._definitions.get(variable.name, ())
        if len(definitions) != 1 or not isinstance(call := definitions[0], ir.Expr):
            return False
        if call.op != "call" or call.vararg or len(call.args) > 2:
            return False
        return getattr(self.typeof(call.func.name), "typing_key", None) is range

    def _begin(self, kind: Any, bounds: Any) -> Any:
        """Make numba's iterator: where the next value is, the stop, the step, and a countdown."""
        builder = self.builder
        start, stop, step = (builder.extract_value(bounds, place) for place in range(3))
        value = cgutils.alloca_once_value(builder, start)
        count = cgutils.alloca_once_value(builder, builder.sub(stop, start))
        return self._packed(kind, value, stop, step, count)

    def _advance(self, kind: Any, iterator: Any) -> Any:
        builder = self.builder
        value_at, step, count_at = (builder.extract_value(iterator, place) for place in (0, 2, 3))
        value, count = builder.load(value_at), builder.load(count_at)
        builder.store(builder.add(value, step), value_at)
        builder.store(builder.sub(count, count.type(1), flags=["nsw"]), count_at)
        return self._packed(kind, value, builder.icmp_signed(">", count, count.type(0)))

    def _packed(self, kind: Any, *members: Any) -> Any:
        whole = self.context.get_constant_undef(kind)
        for place, member in enumerate(members):
            whole = self.builder.insert_value(whole, member, place)
        return whole
