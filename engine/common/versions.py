"""Hashes of the engine's source, which tell whether saved work came from this very code.

They are of syntax trees, so comments, docstrings, layout and line ends do not count.
"""

import ast
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from saga.engine.common.errors import FileError
from saga.engine.common.files import write_text

_ENGINE, _PACKAGE = Path(__file__).parents[1], "saga.engine."
_NAMED = re.compile(r"(saga\.engine[\w.]*):(\w+)")  # as an Operator names its kernel


def cache_folder() -> Path:
    """Give the folder for what can be worked out again. It may not exist, or be writable."""
    import platformdirs

    with suppress(RuntimeError):  # the user has no home folder
        own = os.environ.get("SAGA_CACHE")
        return Path(own or platformdirs.user_cache_dir("saga-workbench", False))
    return Path(os.devnull)


@cache
def engine_version() -> str:
    """Hash the whole engine."""
    return _digest(sorted(_modules().values()))


def module_version(*names: str) -> str:
    """Hash those of some modules that are the engine's, and all of it that they import."""
    modules, reached = _modules(), set[str]()
    waiting = [name for name in names if name in modules]
    while waiting:
        if (name := waiting.pop()) not in reached and _bears_on_play(name):
            reached.add(name)
            for package, _, member in (each.partition(":") for each in modules[name][1:]):
                waiting += [n for n in (f"{package}.{member}", package) if n in modules][:1]
    return _digest(sorted(modules[name][0] for name in reached))


def function_version(function: Callable[..., Any]) -> str:
    """Hash all the source that a function could call, so that other edits cost no compile."""
    module, code = function.__module__, function.__code__
    if module in _modules() and "<" not in function.__qualname__:
        return module + module_version(module)
    source = Path(code.co_filename).read_bytes()
    return _digest([module, engine_version(), source, code.co_firstlineno])


def _bears_on_play(name: str) -> bool:
    """Two packages are about files, words and processes, but for the reading of settings."""
    is_aside = name.startswith((f"{_PACKAGE}common.", f"{_PACKAGE}workers."))
    return not is_aside or name.endswith(".settings")


@cache
def _modules() -> dict[str, list[str]]:
    """Describe every module. Parsing them all takes a second, so the results are kept on disk."""
    path, known = cache_folder() / f"sources-{_digest([_ENGINE])}.json", {}
    with suppress(OSError, ValueError):
        known = json.loads(path.read_bytes())
    modules, by_content = {}, {}
    for file in _ENGINE.rglob("*.py"):
        source, place = file.read_bytes(), ".".join(file.parts[len(_ENGINE.parts) :])
        name = (_PACKAGE + place).removesuffix(".py").removesuffix(".__init__")
        content = hashlib.sha256(source).hexdigest()[:24]
        modules[name] = by_content[content] = known.get(content) or described(source)
    if by_content != known:
        with suppress(OSError, FileError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, json.dumps(by_content))
    return modules


def described(source: bytes) -> list[str]:
    """Give a hash of what a module says, and then each `module:name` that it takes from ours."""
    said, imported = list[object](), set[str]()
    _read(ast.parse(source), said, imported)
    return [_digest(said), *sorted(name for name in imported if name.startswith(_PACKAGE))]


def _read(node: ast.AST, said: list[object], imported: set[str]) -> None:
    """Unlike `ast.dump`, this leaves out the empty fields in which versions of Python differ."""
    if isinstance(node, ast.Name):
        said.append(node.id)
        return
    if isinstance(node, ast.ImportFrom):
        imported.update(f"{node.module}:{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        imported.update(alias.name for alias in node.names)
    elif isinstance(node, ast.Constant) and _NAMED.fullmatch(str(node.value)):
        imported.add(str(node.value))
    said.append("(" + type(node).__name__)
    for field in node._fields:
        value = getattr(node, field, None)
        if value is None or value == [] or field == "ctx":
            continue
        said.append(":" + field)
        for part in value if isinstance(value, list) else (value,):
            if not isinstance(part, ast.AST):
                said.append(part)
            elif not _is_docstring(part):
                _read(part, said, imported)
    said.append(")")


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()[:16]
