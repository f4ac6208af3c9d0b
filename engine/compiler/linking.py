"""Optimising an entry once, rather than once for every level of its calls.

numba links each function with all that it calls, optimises the lot and makes machine code of it.
Deep in a learner, the same loops would be copied and unrolled again at each level. A kernel is
only ever linked into an entry, so it needs none of those steps.
"""

from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unlinked(JITCodeLibrary):  # type: ignore[misc]
    """One kernel's code. Its callees are joined to it only if an entry calls it directly."""

    def finalize(self) -> None:
        self._finalized = True

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def _get_module_for_linking(self) -> Any:
        whole = self._final_module.clone()
        for callee in reversed(self._reached({})):
            is_kernel = isinstance(callee, _Unlinked)
            code = callee._final_module if is_kernel else callee._get_module_for_linking()
            whole.link_in(code, preserve=True)
        for function in whole.functions:
            if function.linkage == Linkage.external and not function.is_declaration:
                function.linkage = Linkage.linkonce_odr  # the entry may get it twice, or inline it
        return whole

    def _reached(self, found: dict[Any, None]) -> dict[Any, None]:
        """List the libraries that this one needs, each ahead of any that needs it."""
        for callee in self._linking_libraries:
            if callee not in found:
                if isinstance(callee, _Unlinked):
                    callee._reached(found)
                found[callee] = None
        return found


class LinkOnly(Compiler):  # type: ignore[misc]
    """A pipeline whose functions can be called from compiled code, but not from Python."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        context = self.state.targetctx  # this compilation's own copy
        self.state.library = _Unlinked(context.codegen(), "kernel")
        # numba files each function under its callable, which must be a distinct built-in.
        context.get_executable = lambda *_: object().__sizeof__
