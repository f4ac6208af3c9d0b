"""Named tuples that compiled code passes as one pointer.

numba passes a tuple as all its members, and an array as seven numbers or more, so a learner's
state would be hundreds of arguments to every call. Its own `structref` needs the reference
counting that kernels do without.
"""

from typing import Any

import numpy as np
from numba import typeof, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)


class Reference(types.Type):  # type: ignore[misc]
    """A pointer to a named tuple that lives on the stack of the entry which received it."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"&{target.instance_class.__module__}.{target.instance_class.__name__}")

    def __hash__(self) -> int:
        return hash(self.name)  # that of the key would walk a learner's whole state

    @property
    def key(self) -> Any:
        return self.target


_known: dict[object, Any] = {}


def _type_of_member(value: Any) -> Any:
    """numba works a record's type out afresh each time, which takes longer than a short run."""
    if not isinstance(value, np.ndarray | np.void):
        return typeof(value)
    key = type(value), value.dtype, value.dtype.isalignedstruct, value.ndim, value.flags.num
    if key not in _known:
        _known[key] = typeof(value)
    return _known[key]


def pass_by_reference(named_tuple: type) -> None:
    def type_of(value: tuple[Any, ...], context: Any) -> Reference:
        return Reference(types.BaseTuple.from_types(list(map(_type_of_member, value)), named_tuple))

    typeof_impl.register(named_tuple)(type_of)


@register_model(Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: Reference) -> None:
        pointer = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, pointer)


@unbox(Reference)
def _unbox(reference: Reference, value: Any, context: Any) -> Any:
    native = context.unbox(reference.target, value)
    pointer = cgutils.alloca_once_value(context.builder, native.value)
    return NativeValue(pointer, native.is_error, native.cleanup)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return dict(zip(reference.target.fields, reference.target, strict=True)).get(name)


@lower_getattr_generic(Reference)
def _get_field(context: Any, builder: Any, reference: Reference, pointer: Any, name: str) -> Any:
    """Tell LLVM that no member changes, so that it can keep or skip each word of one."""
    member = builder.load(
        cgutils.gep_inbounds(builder, pointer, 0, reference.target.fields.index(name))
    )
    member.set_metadata("invariant.load", builder.module.add_metadata([]))
    return member
