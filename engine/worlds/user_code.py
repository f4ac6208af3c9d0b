"""Running a user's Python file, and pointing at the line of it that went wrong."""

import ast
import hashlib
import inspect
import re
import sys
import sysconfig
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from types import FrameType, ModuleType

from saga.engine.common.errors import FileError, SagaError
from saga.engine.common.settings import SettingError

MOST_BYTES = 16_000_000
_ENGINE = Path(__file__).parents[1]


class WorldError(FileError):
    """A world's own code failed, or gave something that it should not."""

    case: int | None = None  # if it was playing: the number of the episode,
    move: int | None = None  # and of the move that it was making, from 1. 0 is the episode's start


def shown_path(path: str | Path) -> str:
    """Spell a path as shortly as the user can still open it from here."""
    whole, here = Path(path), Path.cwd()
    return str(whole.relative_to(here) if whole.is_relative_to(here) else whole)


def place_of(code: object) -> str:
    """Give `file:line` of a function or a class."""
    if isinstance(code, type):
        with suppress(OSError, TypeError):  # typed at a prompt
            return f"{shown_path(inspect.getfile(code))}:{inspect.getsourcelines(code)[1]}"
    if found := getattr(code, "__code__", None):
        return f"{shown_path(found.co_filename)}:{found.co_firstlineno}"
    return getattr(code, "__name__", "saga")


def place_among(frames: Iterable[tuple[FrameType, int]]) -> str | None:
    """Give `file:line` of the user's innermost line in a stack that starts from the outside."""
    return _innermost((Path(frame.f_code.co_filename), line) for frame, line in frames)


def _innermost(stack: Iterable[tuple[Path, int]]) -> str | None:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    lines = [
        (file, line)
        for file, line in stack
        if not (file.is_relative_to(_ENGINE) or file.name.startswith(("<frozen", "<string")))
    ]
    own = [each for each in lines if not any(map(each[0].is_relative_to, libraries))]
    return next((f"{shown_path(file)}:{line}" for file, line in own[-1:] or lines[:1]), None)


def where_is(thread: threading.Thread) -> str | None:
    """Give the `file:line` of the user's code that a thread is running."""
    frame = sys._current_frames().get(thread.ident or 0)
    return place_among(reversed(list(traceback.walk_stack(frame)))) if frame else None


def blamed(error: BaseException, place: str) -> WorldError:
    """Word an exception of the user's. `place` serves if none of their lines was running."""
    what = str(error) if isinstance(error, SagaError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        place, what = f"{shown_path(error.filename)}:{error.lineno}", f"SyntaxError: {error.msg}"
    else:
        place = place_among(traceback.walk_tb(error.__traceback__)) or place
    return WorldError(f"{place}: error: {what.removesuffix(': ')}")


def uncompilable(function: object, error: Exception) -> WorldError:
    """Cut numba's long report down to its cause and the user's innermost line."""
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    causes = [line for line in report.splitlines() if line and not line.startswith("Failed in")]
    named = reversed(re.findall(r'File "(.+)", line (\d+)', report))
    place = _innermost((Path(file).resolve(), int(n)) for file, n in named) or place_of(function)
    return WorldError(f"{place}: error: numba cannot compile this. {' '.join(causes[:2])}")


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Turn whatever the user's code raises into one line that names their file."""
    try:
        yield
    except (WorldError, SettingError):  # a wrong option is the caller's mistake
        raise
    except (Exception, SystemExit) as error:
        raise blamed(error, place) from error


def version_of(path: Path) -> str:
    """Hash a file together with the modules beside it that it imports."""
    return hashlib.sha256(b"\0".join(sources_of(path).values())).hexdigest()[:16]


def run_file(path: Path) -> ModuleType:
    """Give a file's module. It runs once for each version of it, even if it fails."""
    result = _run(path, version_of(path))
    if isinstance(result, WorldError):
        raise result.with_traceback(None)
    return result


@cache
def _run(path: Path, version: str) -> ModuleType | WorldError:
    # Compiled kernels are cached under their module's name, so it changes with every edit.
    module = sys.modules[f"saga_world_{version}"] = ModuleType(f"saga_world_{version}")
    module.__file__ = str(path)
    sources = sources_of(path)
    neighbours = {each.relative_to(path.parent).parts[0].removesuffix(".py") for each in sources}
    for name, earlier in list(sys.modules.items()):
        if name.partition(".")[0] in neighbours and _came_from_a_world_folder(earlier):
            del sys.modules[name]
    search_beside(path)
    try:
        with blaming(shown_path(path)):
            exec(compile(sources[path], path, "exec", dont_inherit=True), vars(module))
    except WorldError as error:
        return error
    return module


world_folders: list[str] = []  # those that are on sys.path only for the sake of a world


def _came_from_a_world_folder(module: ModuleType) -> bool:
    file = Path(getattr(module, "__file__", None) or "")
    levels = module.__name__.count(".") + (file.stem == "__init__")
    return any(str(folder) in world_folders for folder in file.parents[levels : levels + 1])


def search_beside(path: Path) -> None:
    """Let a world import its neighbours: after the libraries, and before other worlds' own."""
    if str(path.parent) not in sys.path:
        world_folders.append(str(path.parent))
        sys.path.append(str(path.parent))
    for other in world_folders:
        if other != str(path.parent) and other in sys.path:
            sys.path.remove(other)
            sys.path.append(other)


def sources_of(path: Path) -> dict[Path, bytes]:
    sources: dict[Path, bytes] = {}
    waiting = [path]
    while waiting:
        if (file := waiting.pop()) not in sources:
            sources[file] = _read(file)
            for name in _imports(sources[file]):
                waiting += filter(Path.is_file, [path.parent / f"{name}.py"])
                if (path.parent / name / "__init__.py").is_file():
                    waiting += sorted((path.parent / name).rglob("*.py"))
    return sources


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


@lru_cache(maxsize=256)
def _imports(source: bytes) -> list[str]:
    """List the top-level modules that a text imports. Running it will report a syntax error."""
    names: list[str] = []
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
    return sorted({name.partition(".")[0] for name in names})
