"""`int`, `min` and `max` of numbers, written in place. numba compiles a function for each type."""

from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.cpython.builtins import cast_int, max_vararg, min_vararg
from numba.extending import intrinsic


def _of_two(of_tuple: Any) -> Any:
    def define(typing_context: Any, one: Any, other: Any) -> Any:
        pair = types.BaseTuple.from_types([types.unliteral(one), types.unliteral(other)])
        inner, write = of_tuple._defn(typing_context, pair)

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return write(context, builder, inner, [context.make_tuple(builder, pair, values)])

        return inner.return_type(*pair), generate

    return intrinsic(define)


_IN_PLACE = {(int, 1): cast_int, (min, 2): _of_two(min_vararg), (max, 2): _of_two(max_vararg)}


@register_pass(mutates_CFG=False, analysis_only=False)
class BuiltinsInPlace(FunctionPass):  # type: ignore[misc]
    _name = "builtins_in_place"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for call in block.find_exprs("call"):
                match state.func_ir._definitions[call.func.name]:
                    case [ir.Global(value=function) as callee] if call.func.is_temp:
                        callee.value = _IN_PLACE.get((function, len(call.args)), function)
        return True
