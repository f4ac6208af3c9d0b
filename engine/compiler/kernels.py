"""Calls of kernels, each compiled as few times as can be.

numba's `overload` compiles a function again for each width of whole number that it is given, and
for each set of its caller's options. It also lets `forceinline` spread to all that a kernel calls.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import overload

from saga.engine.compiler.pipelines import LinkOnly

_UNWRAPPED = {"pipeline_class": LinkOnly, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def _widened(kind: Any) -> Any:
    return types.int64 if kind in types.signed_domain else kind


def register_kernel(name: Callable[..., Any], body: Callable[..., Any], **options: Any) -> None:
    """Have compiled code that calls `name` run `body`."""

    @cache
    def dispatcher() -> Any:
        return numba.njit(**_UNWRAPPED, **options)(body)

    @cache
    def signature_of(*arguments: Any, **keywords: Any) -> Any:
        context = dispatcher().typingctx
        return types.Dispatcher(dispatcher()).get_call_type(context, arguments, keywords)

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = name

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return signature_of(*map(_widened, arguments), **keywords)

        def get_impl_key(self, signature: Any) -> Any:
            return dispatcher().get_overload(signature)

        @staticmethod
        def compiled_for(signature: Any) -> Any:
            return dispatcher().overloads[signature.args]

    infer_global(name, types.Function(Call))


def register_lender(body: Callable[..., Any], **options: Any) -> None:
    """Have a function's body put in place of each call, before that is compiled."""
    overload(body, _UNWRAPPED | options, strict=False, inline="always")(lambda *_, **__: body)
