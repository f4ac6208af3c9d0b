"""Optimising an entry once, rather than once for every level of its calls.

numba links each function with all that it calls, optimises the lot and makes machine code of it.
Deep in a learner, the same loops would be copied and unrolled again at each level. A kernel is
only ever linked into an entry, so it needs none of those steps.
"""

from typing import Any

from llvmlite.binding import Linkage, create_pass_builder, create_pipeline_tuning_options
from numba.core.codegen import JITCodeLibrary


class Unlinked(JITCodeLibrary):  # type: ignore[misc]
    """One kernel's code. Its callees are joined to it only if an entry calls it directly."""

    def finalize(self) -> None:
        self._finalized = True

    def add_llvm_module(self, module: Any) -> None:
        self._final_module.link_in(module)

    def _get_module_for_linking(self) -> Any:
        callees = [*reversed(self._reached({}))]
        whole = _joined([self, *(each for each in callees if isinstance(each, Unlinked))])
        for callee in callees:
            if not isinstance(callee, Unlinked):
                whole.link_in(callee._get_module_for_linking(), preserve=True)
        for function in whole.functions:
            if function.linkage == Linkage.external and not function.is_declaration:
                function.linkage = Linkage.linkonce_odr  # the entry may get it twice, or inline it
        return whole

    def _reached(self, found: dict[Any, None]) -> dict[Any, None]:
        """List the libraries that this one needs, each ahead of any that needs it."""
        for callee in self._linking_libraries:
            if callee not in found:
                if isinstance(callee, Unlinked):
                    callee._reached(found)
                found[callee] = None
        return found


def _joined(kernels: list[Unlinked]) -> Any:
    """Link by halves, since each link reads through all that is there already."""
    if len(kernels) == 1:
        return kernels[0]._final_module.clone()
    whole = _joined(kernels[: len(kernels) // 2])
    whole.link_in(_joined(kernels[len(kernels) // 2 :]))
    return whole


class Whole(JITCodeLibrary):  # type: ignore[misc]
    """An entry's code, with that of all its kernels."""

    def add_ir_module(self, module: Any) -> None:
        if module.name == "wrapper":  # it only unpacks the arguments, but is very long
            for function in module.functions:
                if not function.is_declaration:
                    function.attributes.add("noinline")
                    function.attributes.add("optnone")
        super().add_ir_module(module)

    add_llvm_module = Unlinked.add_llvm_module

    def finalize(self) -> None:
        """Link the kernels as one, since they have most of their callees in common."""
        callees, kernels = self._linking_libraries, Unlinked(self._codegen, "kernels")
        kernels._linking_libraries = [each for each in callees if isinstance(each, Unlinked)]
        callees[:] = [kernels, *(each for each in callees if not isinstance(each, Unlinked))]
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Kernels' loops are short: unrolling or vectorising them slows both compile and run."""
        options = create_pipeline_tuning_options(speed_level=3)
        options.loop_unrolling = options.loop_interleaving = options.loop_vectorization = False
        builder = create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)
