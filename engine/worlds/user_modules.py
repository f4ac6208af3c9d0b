"""Running a user's file or importing their module, afresh whenever its files have changed."""

import importlib
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib.util import cache_from_source, find_spec
from pathlib import Path
from types import ModuleType

from saga.engine.common.settings import Value
from saga.engine.worlds.chance import shared_generators_seeded
from saga.engine.worlds.user_code import (
    WorldError,
    blaming,
    search_beside,
    shown_path,
    world_folders,
)
from saga.engine.worlds.user_files import UserFiles, digest, source_file
from saga.engine.worlds.world import World

MOST_BYTES = 16_000_000


@dataclass
class Loaded:
    module: ModuleType
    files: UserFiles
    error: WorldError | None = None
    _builds: dict[object, UserFiles] = field(default_factory=dict)

    def files_for(self, name: str, options: Mapping[str, Value]) -> UserFiles:
        """Give the files of one of its worlds, to which building and playing it add."""
        return self._builds.setdefault((name, repr(sorted(options.items()))), self.files.copy())

    def stale_files(self) -> list[UserFiles]:
        return [files for files in (self.files, *self._builds.values()) if files.has_changed()]


_naming_folder: ContextVar[Path | None] = ContextVar("naming_folder", default=None)
_loaded: dict[tuple[Path, str], Loaded] = {}  # by folder and name
_imported_for_worlds: dict[str, ModuleType] = {}  # and not by a script, which may alter its own


@contextmanager
def loading(files: UserFiles) -> Iterator[None]:
    """Run the user's code for a world. A map that it draws at random is the same every time."""
    known = set(sys.modules)
    files.activate()
    try:
        with files.noting(), shared_generators_seeded():
            yield
    finally:
        _imported_for_worlds.update({n: m for n, m in files.modules.items() if n not in known})


def files_behind(*things: object) -> UserFiles:
    """Give the files of the modules that define a script's classes and functions."""
    modules = [sys.modules.get(getattr(each, "__module__", None) or "") for each in things]
    path = source_file(modules[0])
    files = UserFiles(Path.cwd())
    files.add_modules(modules)
    if path and path in files.digests:
        files.folder = path.parent
    return files


def run_file(path: Path) -> Loaded:
    """Give a file's module. It runs once for each version of its files, even if it fails."""
    return _kept_or_loaded(path.parent, path.name, lambda: _run_file(path))


@contextmanager
def naming_from(folder: Path) -> Iterator[None]:
    """Let `import_module` look in the folder of the file that names a module."""
    token = _naming_folder.set(folder.resolve())
    try:
        yield
    finally:
        _naming_folder.reset(token)


def import_module(name: str, wanted: str, find: Callable[[], object]) -> Loaded:
    """Give a module that lies beside the file that names it, or here, or is installed.

    `find` then gives the class or function that is `wanted` of it, which may import more.
    """
    top, folder = name.partition(".")[0], _naming_folder.get()
    if not (folder and ((folder / f"{top}.py").is_file() or (folder / top).is_dir())):
        folder = Path.cwd()
    return _kept_or_loaded(folder, f"{name}:{wanted}", lambda: _import(name, folder, find))


def _kept_or_loaded(folder: Path, name: str, load: Callable[[], Loaded]) -> Loaded:
    loaded = _loaded.pop((folder, name), None)
    if not loaded or _forget_if_stale(loaded) or _has_been_reloaded(loaded):
        loaded = _afresh(folder, load)
        if _forget_if_stale(loaded):  # a script imported its modules before they were edited
            loaded = _afresh(folder, load)
    if not (loaded.error and isinstance(loaded.error.__cause__, ImportError)):  # it may be mended
        _loaded[folder, name] = loaded
    if loaded.error:
        raise loaded.error.with_traceback(None)
    loaded.files.activate()
    return loaded


def _forget_if_stale(loaded: Loaded) -> bool:
    stale = loaded.stale_files()
    for files in stale:
        _forget(files.all_modules())
        for path in files.files():
            with suppress(OSError):  # it may pass for the new source, if play imports that
                if path.suffix == ".py" and digest(path) != files.digests[path]:
                    Path(cache_from_source(str(path))).unlink()
    return bool(stale)


def _has_been_reloaded(loaded: Loaded) -> bool:
    """Importing also registers environments, which another module of that name has replaced."""
    is_imported = loaded.module.__spec__ is not None
    return is_imported and sys.modules.get(loaded.module.__name__) is not loaded.module


def _afresh(folder: Path, load: Callable[[], Loaded]) -> Loaded:
    _forget(_imported_for_worlds)
    while sys.path and sys.path[-1] in world_folders:
        sys.path.pop()  # or another world's module could stand in for one that is missing
    world_folders[:] = dict.fromkeys(world_folders)
    search_beside(folder)
    importlib.invalidate_caches()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Overriding environment")  # as Gymnasium then must
        return load()


def _forget(modules: dict[str, ModuleType]) -> None:
    for name, module in modules.items():
        if sys.modules.get(name) is module and not name.startswith(("__main__", "saga_world_")):
            del sys.modules[name]
            package, _, last = name.rpartition(".")
            if package not in modules:  # or `from package import last` would still find it
                getattr(sys.modules.get(package), "__dict__", {}).pop(last, None)


def _import(name: str, folder: Path, find: Callable[[], object]) -> Loaded:
    files = UserFiles(folder)
    with loading(files):
        module = importlib.import_module(name)
        files.add_modules(files_behind(find()).modules.values())
    words = name.split(".")
    files.add_modules(sys.modules.get(".".join(words[: n + 1])) for n in range(len(words)))
    if (path := source_file(module)) and path in files.digests:  # it may be anywhere on sys.path
        files.folder = path.parents[len(words) - (path.stem != "__init__")]
    return Loaded(module, files)


def _run_file(path: Path) -> Loaded:
    name = path.stem if _is_importable(path) else f"saga_world_{digest(path)}"
    loaded = _run_as(name, path)
    kinds = [each for each in vars(loaded.module).values() if isinstance(each, type)]
    if any(issubclass(k, World) and k.compiled and k.__module__ == name for k in kinds):
        # Compiled kernels are cached under their module's name, so that must follow every edit.
        _forget(_imported_for_worlds)
        return _run_as(f"saga_world_{loaded.files.version()}", path)
    return loaded


def _is_importable(path: Path) -> bool:
    """A process that the world spawns finds the world's functions by their module's name."""
    with suppress(ImportError, ValueError, OSError):
        spec = "." not in path.stem and path.stem not in sys.modules and find_spec(path.stem)
        return bool(spec and spec.origin and path.samefile(spec.origin))
    return False


def _run_as(name: str, path: Path) -> Loaded:
    files, module, error = UserFiles(path.parent), ModuleType(name), None
    module.__file__, files.digests[path] = str(path), digest(path)
    try:
        with blaming(shown_path(path)), loading(files):
            sys.modules[name] = module
            exec(compile(_read(path), path, "exec", dont_inherit=True), vars(module))
    except WorldError as failure:
        error = failure
    files.add_modules([module])
    return Loaded(module, files, error)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise WorldError(f"{shown_path(path)}: error: Cannot read this file: {cause}.") from None
    if len(source) > MOST_BYTES:
        raise WorldError(f"{shown_path(path)}: error: This is over {MOST_BYTES:,} bytes long.")
    return source
