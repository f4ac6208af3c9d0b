"""Shorter LLVM code for what kernels mostly do. Writing and optimising it is half of a compile."""

import operator
from typing import Any

from numba import types
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.np.arrayobj import load_item, store_item


class KernelLower(Lower):  # type: ignore[misc]
    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        """There are no references to count, so the value that a variable had is not read."""
        if name in self._singly_assigned_vars or argidx is not None:
            super().storevar(value, name, argidx)
        else:
            self.builder.store(value, self.getvar(name))

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """Only a power has a form for constants, yet numba looks for one of every operator."""
        if operation in (operator.pow, operator.ipow):
            return super().lower_binop(result, expression, operation)
        typing, given = self.context.typing_context, self.fndesc.calltypes[expression]
        function = typing.resolve_value_type(operation)
        operands = tuple(map(self._cast_var, (expression.lhs, expression.rhs), given.args))
        write = self.context.get_function(function, function.get_call_type(typing, given.args, {}))
        return self.context.cast(
            self.builder, write(self.builder, operands), given.return_type, result
        )

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, call: Any) -> Any:
        if (address := self._address(array, index)) is None:
            return super().lower_getitem(result, expression, array, index, call)
        kind = self.typeof(array.name)
        item = load_item(self.context, self.builder, kind, address)
        return self.context.cast(self.builder, item, kind.dtype, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, call: Any) -> None:
        is_number = isinstance(self.typeof(value.name), types.Number | types.Boolean)
        if is_number and (address := self._address(array, index)) is not None:
            kind = self.typeof(array.name)
            store_item(self.context, self.builder, kind, self._cast_var(value, kind.dtype), address)
        else:
            super().lower_setitem(array, index, value, call)

    def _address(self, array: Any, index: Any) -> Any:
        """Point to one element of a contiguous array, without copying the array to the stack.

        Give None for any other kind of indexing.
        """
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if is_tuple else [index_kind]
        is_plain = type(kind) is types.Array and kind.layout == "C" and kind.ndim == len(kinds)
        are_whole = all(isinstance(each, types.Integer) for each in kinds)
        if not (is_plain and are_whole) or self.context.enable_boundscheck:
            return None
        builder, field = self.builder, self.context.data_model_manager[kind].get_field_position
        whole, places = self.loadvar(array.name), self.loadvar(index.name)
        offset = zero = self.context.get_constant(types.intp, 0)
        for axis, own in enumerate(kinds):
            place = builder.extract_value(places, axis) if is_tuple else places
            place = self.context.cast(builder, place, own, types.intp)
            length = builder.extract_value(whole, [field("shape"), axis])
            if own.signed:  # a negative index counts from the end
                is_negative = builder.icmp_signed("<", place, zero)
                place = builder.select(is_negative, builder.add(place, length), place)
            offset = builder.add(builder.mul(offset, length), place) if axis else place
        return builder.gep(builder.extract_value(whole, field("data")), [offset])


@register_pass(mutates_CFG=True, analysis_only=False)
class KernelLowering(NativeLowering):  # type: ignore[misc]
    _name = "kernel_lowering"
    lowering_class = KernelLower
