"""numba's steps of compiling, without the work that kernels have no need of."""

from collections.abc import Callable
from functools import cache, partial
from inspect import iscode
from typing import Any

from numba.core import errors
from numba.core.compiler import Compiler
from numba.core.postproc import PostProcessor, VariableLifetime
from numba.core.transforms import canonicalize_cfg
from numba.core.typed_passes import IRLegalization, NativeLowering, NopythonRewrites
from numba.core.types.functions import BaseFunction
from numba.core.typing.context import BaseContext
from numba.core.untyped_passes import FixupArgs, InlineClosureLikes

from saga.engine.compiler.linking import Unlinked, Whole


class _Lean(Compiler):  # type: ignore[misc]
    def __init__(self, *arguments: Any) -> None:
        """These are slow to import, and numba takes in what they register as it starts."""
        from saga.engine.compiler.builtins import BuiltinsInPlace
        from saga.engine.compiler.lowering import KernelLowering

        self._ours = {NativeLowering: [KernelLowering], FixupArgs: [FixupArgs, BuiltinsInPlace]}
        super().__init__(*arguments)

    def define_pipelines(self) -> Any:
        """Kernels have no array expressions, no variables to free, and seldom inner functions."""
        (pipeline,) = super().define_pipelines()
        has_closures = any(map(iscode, self.state.func_id.code.co_consts))
        idle = NopythonRewrites, IRLegalization, None if has_closures else InlineClosureLikes
        pipeline.passes = [
            (own, description)
            for step, description in pipeline.passes
            if step not in idle
            for own in self._ours.get(step, [step])
        ]
        pipeline._runPass = partial(_run_untimed, pipeline)
        return [pipeline]


def _run_untimed(pipeline: Any, place: int, step: Any, state: Any) -> None:
    step.analysis = pipeline._analysis
    step.run_pass(state)


class LinkOnly(_Lean):
    """A pipeline whose functions can be called from compiled code, but not from Python."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        context = self.state.targetctx  # this compilation's own copy
        self.state.library = Unlinked(context.codegen(), "kernel")
        # numba files each function under its callable, which must be a distinct built-in.
        context.get_executable = lambda *_: object().__sizeof__


class Entry(_Lean):
    """The pipeline of a function that Python calls. Its kernels are compiled along the way."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        """Answer each question about types once: all kernels have the same options.

        numba holds its lock meanwhile, so no other compile meets these patches.
        """
        from unittest.mock import patch  # slow to import

        self.state.library = Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        with (
            patch.object(BaseFunction, "get_call_type", _remembered(BaseFunction.get_call_type)),
            patch.object(BaseContext, "resolve_getattr", cache(BaseContext.resolve_getattr)),
            patch.object(PostProcessor, "run", _lazily(PostProcessor.run)),
            # numba colours thousands of errors that it goes on to catch.
            patch.object(errors.termcolor(), "_markup", lambda text, *_, **__: text, create=True),
        ):
            return super().compile_extra(function)


def _remembered(get_call_type: Callable[..., Any]) -> Callable[..., Any]:
    known: dict[object, Any] = {}

    def recall(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        key = function, tuple(arguments), tuple(dict(keywords).items())
        if key not in known:
            known[key] = get_call_type(function, context, arguments, keywords)
        return known[key]

    return recall


def _lazily(run: Callable[..., None]) -> Callable[..., None]:
    """numba finds where each variable dies after most steps, though few functions need to know."""

    def tidy(processor: Any, emit_dels: bool = False, extend_lifetimes: bool = False) -> None:
        code = processor.func_ir
        if emit_dels or code.is_generator:
            run(processor, emit_dels, extend_lifetimes)
        else:
            code.blocks = canonicalize_cfg(code.blocks)
            code.variable_lifetime, code.generator_info = VariableLifetime(code.blocks), None

    return tidy
