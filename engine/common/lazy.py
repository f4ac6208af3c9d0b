"""A package that offers many names, and loads each only when it is first used."""

import ast
import sys
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name


def offered(package: str) -> tuple[list[str], Callable[[str], object], Callable[[], list[str]]]:
    """Give `__all__`, `__getattr__` and `__dir__` for the imports under `if TYPE_CHECKING:`."""
    tree = ast.parse(Path(sys.modules[package].__file__ or "").read_bytes())
    block = next(node for node in tree.body if isinstance(node, ast.If))
    places = {
        alias.asname or alias.name: f"{node.module}:{alias.name}"
        for node in block.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }

    def find(name: str) -> object:
        if name not in places:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return resolve_name(places[name])

    return sorted(places), find, lambda: sorted(places)
