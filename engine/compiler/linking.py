"""Optimising an entry once, rather than once for every level of its calls.

numba optimises each function together with all that it calls, and makes machine code of the lot.
Deep in a learner the same loops were unrolled again at each level, and compiling took five times
as long. A kernel is only ever linked into an entry, so it needs neither step.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class LinkOnly(Compiler):  # type: ignore[misc]
    """A pipeline whose functions can be called from compiled code, but not from Python."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        context = self.state.targetctx  # this compilation's own copy
        self.state.library = _Unoptimised(context.codegen(), "kernel")
        # numba files each function under its callable, which must be a distinct built-in.
        context.get_executable = lambda *_: object().__sizeof__
