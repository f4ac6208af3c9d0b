"""Which of the user's files a world has loaded, and whether they have changed since."""

import ast
import hashlib
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name, source_from_cache
from pathlib import Path
from stat import S_ISREG
from types import FrameType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from saga.engine.worlds.user_code import is_library, search_beside

MISSING, OUTDATED = "missing", "outdated"  # in place of a digest
_LARGE = 1_000_000  # bytes. Such a file is hashed again only if its times or size have changed
_NOT_DATA = ("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/")

_opened: ContextVar[dict[Path, str | None] | None] = ContextVar("opened", default=None)
_as_imported: WeakKeyDictionary[ModuleType, tuple[object, str]] = WeakKeyDictionary()


class UserFiles:
    """A world's files, each with its digest when it was loaded. The world lies in `folder`."""

    def __init__(self, folder: Path, libraries: str = "") -> None:
        self.folder, self.libraries = folder, libraries  # the versions of those that matter
        self.digests: dict[Path, str] = {}
        self.modules: dict[str, ModuleType] = {}
        self._version = ""

    def copy(self) -> "UserFiles":
        copied = UserFiles(self.folder, self.libraries)
        copied.digests, copied.modules = dict(self.digests), dict(self.modules)
        return copied

    def files(self) -> list[Path]:
        return [path for path, found in self.digests.items() if found != MISSING]

    def version(self) -> str:
        """Hash what building the world took. What it opens later does not change that."""
        if not self._version:
            digests = sorted(self.digests[path] for path in self.files())
            is_one = len(digests) == 1
            whole = digests[0] if is_one else _digest_of("".join(digests).encode()) * bool(digests)
            self._version = self.libraries + whole
        return self._version

    def has_changed(self) -> bool:
        return any(digest(path) != found for path, found in list(self.digests.items()))

    def by_name(self) -> dict[str, str]:
        """Give the digests of the files in the folder, by their paths from there."""
        inside = sorted(path for path in self.files() if path.is_relative_to(self.folder))
        return {path.relative_to(self.folder).as_posix(): self.digests[path] for path in inside}

    def sources(self) -> Iterator[bytes]:
        return (_source(path) for path in self.files() if path.suffix == ".py")

    def activate(self) -> None:
        """Make this world's modules those that importing and pickling find, not another's."""
        search_beside(self.folder)
        sys.modules.update(self.modules)

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Add the modules that are imported inside, and the files that the user's code reads."""
        _listen()
        opened: dict[Path, str | None] = {}
        known, began, token = set(sys.modules), time.time(), _opened.set(opened)
        try:
            yield
        finally:
            _opened.reset(token)
            for path, found in opened.items():
                if found and (path.suffix == ".py" or _is_input(path, found, began)):
                    self.digests.setdefault(path, found)
                elif path.suffix != ".py":
                    self.digests.pop(path, None)
            self.add_modules([sys.modules[name] for name in sys.modules.keys() - known])

    def add_modules(self, modules: Iterable[ModuleType | None]) -> None:
        """Add those that are the user's, with what they import, whoever imported it first."""
        waiting = list(modules)
        while waiting:
            module = waiting.pop()
            if module is None or not is_users(module) or module.__name__ in self.modules:
                continue
            self.modules[module.__name__] = module
            if path := source_file(module):
                self.digests[path] = _digest_as_imported(module, self.digests.get(path))
                waiting += self._imported_by(path, module.__package__ or "")

    def _imported_by(
        self, path: Path, package: str, is_loaded: bool = True
    ) -> Iterator[ModuleType]:
        """An import inside a function may not have happened yet, but play may come to it."""
        for name, is_deferred in _imports(_source(path), package):
            place = self.folder.joinpath(*name.split("."))
            if module := sys.modules.get(name):
                yield module
            elif is_deferred or not is_loaded:
                for file in filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py")):
                    if file not in self.digests:
                        self.digests[file] = digest(file)
                        inside = ".".join(file.parent.relative_to(self.folder).parts)
                        yield from self._imported_by(file, inside, is_loaded=False)

    def all_modules(self) -> dict[str, ModuleType]:
        """Give its modules, with those that it has imported only as it played."""
        loaded = list(sys.modules.items())
        return self.modules | {n: m for n, m in loaded if source_file(m) in self.digests}


def digest(path: Path) -> str:
    try:
        status = path.stat()
        if not S_ISREG(status.st_mode):  # a pipe or a device might never end
            return MISSING
        if status.st_size < _LARGE:
            return _digest_of(path.read_bytes())
        return _large_digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except (OSError, ValueError):
        return MISSING


def _digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@lru_cache(maxsize=64)
def _large_digest(path: Path, *status: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _source(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def source_file(module: object) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    if isinstance(file, str) and file.lower().endswith(".py"):
        return Path(os.path.abspath(file))  # noqa: PTH100 - links stay
    return None


def is_users(module: ModuleType) -> bool:
    """Say whether a module is Python that no library holds, or a bare folder of such."""
    if path := source_file(module):
        return not is_library(str(path))
    spec = getattr(module, "__dict__", {}).get("__spec__")
    if isinstance(spec, ModuleSpec) and spec.origin is None and spec.name != "saga":
        with suppress(KeyError):  # its parent has been dropped
            folders = list(spec.submodule_search_locations or ())
            return bool(folders) and not any(map(is_library, folders))
    return False


def _digest_as_imported(module: ModuleType, opened: str | None) -> str:
    """A script may have imported a module long ago, and the file may have been edited since."""
    spec, found = _as_imported.get(module, (None, ""))
    if not found or spec is not module.__spec__:  # reloading gives it a new one
        path = source_file(module)
        assert path
        found = opened or (OUTDATED if _has_older_bytecode(module, path) else digest(path))
        _as_imported[module] = module.__spec__, found
    return found


def _has_older_bytecode(module: ModuleType, path: Path) -> bool:
    """A .pyc file starts with the time and size of the source that was imported (PEP 552)."""
    with suppress(OSError):
        header, status = Path(vars(module).get("__cached__") or "").read_bytes()[4:16], path.stat()
        stamp = (0, int(status.st_mtime), status.st_size)
        now = b"".join((number & 0xFFFFFFFF).to_bytes(4, "little") for number in stamp)
        return header[:4] == now[:4] and header != now and not sys.dont_write_bytecode
    return False


@lru_cache(maxsize=256)
def _imports(source: bytes, package: str) -> list[tuple[str, bool]]:
    """List the modules that a text may import, each with whether a function does that."""
    found = set()
    with suppress(SyntaxError, ValueError, RecursionError, ImportError):
        tree = ast.parse(source)
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        deferred = {id(node) for function in functions for node in ast.walk(function)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in _names_in(node, package):
                    words = name.split(".")
                    packages = (".".join(words[: n + 1]) for n in range(len(words)))
                    found |= {(each, id(node) in deferred) for each in packages}
    return sorted(found)


def _names_in(node: ast.Import | ast.ImportFrom, package: str) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    base = resolve_name("." * node.level + (node.module or ""), package)
    return [f"{base}.{alias.name}" for alias in node.names]


def _is_input(path: Path, found: str, began: float) -> bool:
    """A file that was written meanwhile is the world's own output, or a child process's."""
    with suppress(OSError):
        if began < path.stat().st_mtime <= time.time():
            return False
    return digest(path) == found


@cache
def _listen() -> None:
    sys.addaudithook(_on_event)


def _on_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (opened := _opened.get()) is None or isinstance(arguments[0], int):
        return
    file = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100 - links stay
    is_written = arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if is_library(file) or not _is_for_the_user(sys._getframe(1)):
        return
    if file.endswith(".pyc"):
        with suppress(ValueError):
            if not is_written and Path(source_from_cache(file)).is_file():
                # It would pass for the source after an edit of the same size, in the same second.
                raise OSError("the source is to be read")
    elif is_written:
        opened[Path(file)] = None
    elif Path(file) not in opened and (file.endswith(".py") or _may_be_data(Path(file))):
        token = _opened.set(None)
        opened[Path(file)] = digest(Path(file))
        _opened.reset(token)


def _may_be_data(path: Path) -> bool:
    """Leave out the system's files, and the settings and caches that libraries keep."""
    elsewhere = set(path.parent.parts) - set(Path.cwd().parts)
    is_hidden = any(part.startswith((".", "__pycache__")) for part in elsewhere)
    return not (is_hidden or str(path).startswith(_NOT_DATA))


def _is_for_the_user(frame: FrameType | None) -> bool:
    """A library that is being imported reads its own settings, fonts and caches."""
    while frame and is_library(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>":
            return False
        if "saga" in str(frame.f_globals.get("__name__")).split(".")[:1]:
            return bool(frame.f_globals["__name__"].endswith(".user_modules"))
        frame = frame.f_back
    return frame is not None
