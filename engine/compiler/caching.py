"""Compiled entries on disk, each in one file that is named after all that went into it.

numba's own cache misses an edit to a callee in another file, fails on a full disk, and loads a
damaged file without a check.
"""

import gzip
import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.core import sigutils
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.cpython import hashing  # noqa: F401 - it defines symbols that an entry may need

from saga.engine.common.errors import FileError
from saga.engine.common.files import write_bytes
from saga.engine.common.versions import cache_folder, function_version
from saga.engine.compiler.references import Reference


class EntryCache(NullCache):  # type: ignore[misc]
    """What a dispatcher asks before it compiles, and tells afterwards."""

    def __init__(self, entry: Any, on_miss: Callable[[], None]) -> None:
        self._entry, self._on_miss = entry, on_miss
        self._folder = cache_folder()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba's own cache would refresh the context, which imports all that it can compile.
        rtsys.initialize(context)
        try:
            saved = gzip.decompress(self._path(signature).read_bytes())  # gzip checks its sum
            return CompileResult._rebuild(context, *pickle.loads(saved))
        except (OSError, EOFError, zlib.error):
            self._on_miss()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # those are addresses in this process
            with suppress(OSError, FileError):
                self._folder.mkdir(parents=True, exist_ok=True)
                write_bytes(self._path(signature), gzip.compress(dumps(result._reduce()), 1))

    @contextmanager
    def in_turn(self, signature: Any) -> Iterator[None]:
        """Wait for any other process that is compiling the same, and so load its result."""
        path = self._path(signature)
        with ExitStack() as held:
            if not path.exists():
                from filelock import FileLock

                self._on_miss()
                with suppress(OSError):
                    held.enter_context(FileLock(path.with_suffix(".lock")))
            yield

    def _path(self, signature: Any) -> Path:
        function: Callable[..., Any] = self._entry.py_func
        key = (
            function_version(function),
            function.__qualname__,
            dumps([cell.cell_contents for cell in function.__closure__ or ()]),
            list(map(_spelled_out, sigutils.normalize_signature(signature)[0])),
            self._entry.targetctx.codegen().magic_tuple(),
            (sys.version, numba.__version__, numba.config.BOUNDSCHECK),
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:24]
        return self._folder / f"{function.__name__.strip('<_>')}-{digest}.gz"


def _spelled_out(kind: Any) -> object:
    """Describe a type whole. The name of a reference leaves out what it points to."""
    if isinstance(kind, Reference):
        return kind.name, _spelled_out(kind.target)
    return list(map(_spelled_out, kind)) if isinstance(kind, types.BaseTuple) else kind.name
