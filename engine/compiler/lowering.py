"""Shorter LLVM code for what kernels mostly do. Writing and optimising it is half of a compile."""

import operator
from collections import Counter
from typing import Any

from llvmlite.ir import Ret
from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks, compute_use_defs
from numba.core.callconv import RETCODE_OK
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering
from numba.np.arrayobj import load_item, store_item

from saga.engine.compiler.loops import LoopLower


class KernelLower(LoopLower):
    def _find_singly_assigned_variable(self) -> None:
        """Keep off the stack each variable that is set once, ahead of all its uses in any block."""
        blocks = self.func_ir.blocks
        homes = [
            (statement.target.name, label)
            for label, block in blocks.items()
            for statement in block.find_insts(ir.Assign)
        ]
        home, times = dict(homes), Counter(name for name, _ in homes)
        single = set() if self.generator_info else {name for name in home if times[name] == 1}
        dominators = compute_cfg_from_blocks(blocks).dominators()
        for label, names in compute_use_defs(blocks).usemap.items():
            earlier = {each for each in dominators.get(label, ()) if each < label}
            single -= {name for name in names if home.get(name) not in earlier}
        self._singly_assigned_vars = single
        self._blk_local_varmap: dict[str, Any] = {}

    def lower_inst(self, statement: Any) -> None:
        """There are no references to count, so the value that a variable had is not read."""
        if not isinstance(statement, ir.Assign):
            super().lower_inst(statement)
            return
        name = statement.target.name
        value = self.lower_assign(self.typeof(name), statement)
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def post_lower(self) -> None:
        ends = (block.terminator for block in self.function.blocks)
        codes = (end.return_value for end in ends if isinstance(end, Ret))
        self.library.may_raise = any(code != RETCODE_OK for code in codes)
        super().post_lower()

    def _lower_call_normal(self, function: Any, call: Any, signature: Any) -> Any:
        """Call a kernel directly, and ask whether it raised only if it can."""
        find = getattr(getattr(function, "templates", [None])[0], "compiled_for", None)
        context, builder, returned = self.context, self.builder, signature.return_type
        if not find or isinstance(returned, types.Optional) or hasattr(builder, "_in_try_block"):
            return super()._lower_call_normal(function, call, signature)
        callee, convention = find(signature), self.call_conv
        context.add_linking_libs([callee.library])
        values = self.fold_call_args(function, signature, call.args, call.vararg, call.kws)
        words = convention._get_arg_packer(callee.fndesc.argtypes).as_arguments(builder, values)
        result = cgutils.alloca_once(builder, convention.get_return_type(returned).pointee)
        code = builder.call(
            context.declare_function(builder.module, callee.fndesc),
            [result, convention._get_excinfo_argument(builder.function), *words],
        )
        if callee.library.may_raise:
            with cgutils.if_unlikely(builder, builder.icmp_signed("!=", code, RETCODE_OK)):
                builder.ret(code)
        if returned == types.void:
            return None
        return context.get_returned_value(builder, returned, builder.load(result))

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
