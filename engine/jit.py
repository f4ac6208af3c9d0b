"""Kernels: functions that are plain Python when Python calls them, and compiled inside an entry.

Marking a kernel imports nothing, so schemas and run files load without numba. Kernels allocate
nothing: reference counting is switched off, which is what makes passing arrays cheap.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_unregistered: list[tuple[Callable[..., Any], dict[str, object]]] = []


def kernel(function: Function) -> Function:
    """Let compiled code call a function."""
    _unregistered.append((function, {}))
    return function


def inlined(function: Function) -> Function:
    """Mark a kernel that runs on every move, where even passing its arrays would show."""
    _unregistered.append((function, {"forceinline": True}))
    return function


def lending(function: Function) -> Function:
    """Mark a kernel that returns a record of an array. A compiled call would return a copy."""
    _unregistered.append((function, {"inline": "always"}))
    return function


@cache
def compiled(function: Function, signature: object = None) -> Function:
    """Make a kernel an entry from Python. It compiles on first use, then loads from the cache."""
    import numba
    from numba.extending import register_jitable

    while _unregistered:
        callee, options = _unregistered.pop()
        register_jitable(no_cfunc_wrapper=True, **options, **_OPTIONS)(callee)

    # numba reads the folder when it decorates. Putting it back leaves users' own kernels alone.
    users_folder, folder = numba.config.CACHE_DIR, _cache_folder()
    numba.config.CACHE_DIR = str(folder)
    try:
        options = {"cache": os.access(folder, os.W_OK), "no_cfunc_wrapper": signature is None}
        entry: Function = numba.njit(signature, **options, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    return entry


def prepared(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
    """Compile an entry for arguments like these, and skip numba's type check on later calls.

    Checking dozens of record arrays takes longer than a hundred episodes.
    """
    import numba

    entry: Any = compiled(function)
    call: Callable[..., Any] = entry.compile(tuple(map(numba.typeof, arguments)))
    return call


def interpreted() -> AbstractContextManager[object]:
    """Let kernels run as plain Python, where numpy would warn that hashes wrap round."""
    return np.errstate(all="ignore")


@contextmanager
def announcing(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce`, once, if anything inside has to be compiled rather than loaded."""
    from numba.core import event

    class FirstCompile(event.Listener):  # type: ignore[misc]
        on_start = staticmethod(lambda _, once=cache(announce): once())
        on_end = staticmethod(lambda _: None)

    with event.install_listener("numba:compile", FirstCompile()):
        yield


@cache
def engine_version() -> str:
    """Hash the engine's source. A run can be continued only by the engine that began it."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def _cache_folder() -> Path:
    # numba's cache misses an edit to a callee in another file, so each version has a folder.
    root = os.environ.get("SAGA_CACHE") or platformdirs.user_cache_dir("saga-workbench", False)
    folder = Path(root, engine_version())
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
