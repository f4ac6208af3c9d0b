"""Kernels: functions that are plain Python when Python calls them, and compiled inside an entry.

Marking a kernel imports nothing, so schemas and run files load without numba. Kernels allocate
nothing: reference counting is switched off, which is what makes passing arrays cheap.
"""

import gc
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from saga.engine.records import Bundle

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_unregistered: list[tuple[Callable[..., Any], bool]] = []
_unregistered_lenders: list[Callable[..., Any]] = []
_unregistered_bundles: list[type] = []
_stand_ins: dict[Callable[..., Any], Callable[..., Any]] = {}
_announcers: list[Callable[[], None]] = []

Observers = Mapping[Callable[..., Any], Callable[..., Any]]
_observers: ContextVar[Observers] = ContextVar("observers")


def kernel(function: Function) -> Function:
    """Let compiled code call a function."""
    _unregistered.append((function, False))
    return function


def inlined(function: Function) -> Function:
    """Mark a kernel that runs on every move, where even passing its arrays would show."""
    _unregistered.append((function, True))
    return function


def lending(function: Function) -> Function:
    """Mark a kernel that returns a record of an array. A compiled call would return a copy."""
    _unregistered_lenders.append(function)
    return function


def observable(function: Function) -> Function:
    """Let `observing` come between plain Python and a kernel. Compiled code calls it directly."""

    @wraps(function)
    def stand_in(*arguments: Any) -> Any:
        observer = _observers.get({}).get(stand_in)
        return observer(function, *arguments) if observer else function(*arguments)

    _stand_ins[function] = stand_in
    return cast(Function, stand_in)


@contextmanager
def observing(observers: Observers) -> Iterator[None]:
    """Send calls of observable kernels to `observer(kernel, *arguments)`, on this thread."""
    token = _observers.set({**_observers.get({}), **observers})
    try:
        yield
    finally:
        _observers.reset(token)


def by_reference(named_tuple: type[Bundle]) -> type[Bundle]:
    """Mark a named tuple of arrays that only Python makes, so that kernels pass just a pointer."""
    _unregistered_bundles.append(named_tuple)
    return named_tuple


def _register() -> None:
    """Tell numba of everything that has been marked since the last time."""
    from saga.engine.compiler import calling, copying  # noqa: F401 - importing registers them
    from saga.engine.compiler.kernels import register_kernel, register_lender
    from saga.engine.compiler.references import pass_by_reference

    while _unregistered:
        body, is_inlined = _unregistered.pop()
        register_kernel(_stand_ins.get(body, body), body, forceinline=is_inlined, **_OPTIONS)
    while _unregistered_lenders:
        register_lender(_unregistered_lenders.pop(), **_OPTIONS)
    while _unregistered_bundles:
        pass_by_reference(_unregistered_bundles.pop())


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """numba makes millions of objects, and searching them for cycles is a tenth of a compile."""
    before = gc.get_threshold()
    gc.set_threshold(500_000, 20, 1000)
    try:
        yield
    finally:
        gc.set_threshold(*before)


@cache
def compiled(function: Function, signature: object = None) -> Function:
    """Make a kernel an entry from Python. It compiles on first use, then loads from the cache."""
    import numba
    from numba.core.compiler import Compiler

    from saga.engine.compiler.caching import EntryCache
    from saga.engine.compiler.pipelines import Entry

    if numba.config.DISABLE_JIT:
        return function if signature else np.errstate(all="ignore")(function)
    _register()
    is_outermost = signature is None  # it lets other threads run, so Ctrl-C is always heard
    options = dict.fromkeys(("no_cfunc_wrapper", "nogil"), is_outermost)
    pipeline = Entry if is_outermost else Compiler  # a world may have long loops, to vectorise
    entry = numba.njit(pipeline_class=pipeline, **options, **_OPTIONS)(function)
    if Path(function.__code__.co_filename).is_file():  # and not typed at a prompt
        entry._cache = EntryCache(entry, _announce if is_outermost else lambda: None)
    if signature:
        entry.compile(signature)
        entry.disable_compile()
        _remember_addresses(entry)
    return cast(Function, entry)


def _remember_addresses(entry: Any) -> None:
    """numba asks LLVM where a function is whenever it is passed, which outlasts a short batch."""
    (result,) = entry.overloads.values()
    result.library.get_pointer_to_function = cache(result.library.get_pointer_to_function)
    entry.get_compile_result = lambda signature: result


def prepared(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
    """Compile an entry for arguments like these, and skip numba's type check on later calls.

    Checking dozens of record arrays takes longer than a hundred episodes.
    """
    import numba

    entry: Any = compiled(function)
    if numba.config.DISABLE_JIT:
        return cast(Callable[..., Any], entry)
    signature = tuple(map(numba.typeof, arguments))
    if signature in entry.overloads:
        return cast(Callable[..., Any], entry.overloads[signature].entry_point)
    with entry._cache.in_turn(signature), _collecting_seldom():
        call: Callable[..., Any] = entry.compile(signature)
    return call


def interpreted() -> AbstractContextManager[object]:
    """Let kernels run as plain Python, where numpy would warn that hashes wrap round."""
    return np.errstate(all="ignore")


@contextmanager
def announcing(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce`, once, if an entry has to be compiled rather than loaded.

    A world's own kernels take only a moment, and go unannounced.
    """
    _announcers.append(cache(announce))
    try:
        yield
    finally:
        _announcers.pop()


def _announce() -> None:
    for announce in _announcers:
        announce()
