"""Finding and building the worlds of a user's Python file."""

import inspect
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.settings import Value, as_text
from saga.engine.worlds.naming import Name
from saga.engine.worlds.simulated import SimulatedWorld
from saga.engine.worlds.simulation import Simulation
from saga.engine.worlds.user_code import WorldError, blaming, run_file, shown_path, version_of
from saga.engine.worlds.world import Calls, World

WorldClass: TypeAlias = type[Simulation] | type[World]


def world_classes(path: Path) -> dict[str, WorldClass]:
    """Run a file, and give the worlds that it defines."""
    module = run_file(path)
    own = {
        name: each
        for name, each in vars(module).items()
        if isinstance(each, type)
        and issubclass(each, Simulation | World)
        and each.__module__ == module.__name__
    }
    if not own:
        raise WorldError(
            f"{shown_path(path)}: error: This file defines no class built on Simulation. "
            "`saga new-world` writes one to start from."
        )
    # An unfinished class is a base for the others or, if there are none, a mistake to report.
    return {name: each for name, each in own.items() if not inspect.isabstract(each)} or own


def from_file(name: Name, options: Mapping[str, Value]) -> World:
    """Build FILE.py or FILE.py:NAME. An editor asks at every pause, so the world is kept."""
    typed = tuple((key, as_text(value)) for key, value in options.items())
    return _built(run_file(Path(name.path)), name, typed)


@lru_cache(maxsize=8)
def _built(module: ModuleType, name: Name, options: tuple[tuple[str, str], ...]) -> World:
    path, wanted = Path(name.path), name.ending.removeprefix(":")
    classes = world_classes(path)
    found = spellings(wanted, classes) if wanted else list(classes)
    if not found:
        raise UsageError(f'{path.name} has no world "{wanted}". {suggestion(wanted, classes)}')
    if len(found) > 1:
        choice = " or ".join(f"{path.name}:{each}" for each in found)
        raise UsageError(f"{path.name} has several worlds. Name one: {choice}.")
    return _build(classes[found[0]], "".join(name), path, dict(options))


def from_class(kind: WorldClass, options: Mapping[str, Value]) -> World:
    """Build a class that a script gives."""
    world = _build(kind, name_of_class(kind), _file_of(kind), options)
    world.maker = kind
    return world


def name_of_class(kind: WorldClass) -> str:
    """Name a class by its file, if it has one, so that runs and exports can find it again."""
    path = _file_of(kind)
    return Name("", str(path), f":{kind.__name__}").read_in(Path()) if path else kind.__name__


def _file_of(kind: WorldClass) -> Path | None:
    path = Path(getattr(inspect.getmodule(kind), "__file__", None) or "")
    is_top_level = kind.__qualname__ == kind.__name__
    return path if is_top_level and path.suffix == ".py" and path.is_file() else None


def _build(kind: WorldClass, name: str, path: Path | None, options: Mapping[str, Value]) -> World:
    world: World
    if issubclass(kind, Simulation):
        world = SimulatedWorld(kind, name, options)
    else:
        with blaming(shown_path(path or name)):
            world = kind.__new__(kind)
            world.name = name  # errors about options use it
            kind.__init__(world, options)
            world.name = name
            _try_out(world)
    world.source_version = version_of(path) if path else ""
    return world


def _try_out(world: World) -> None:
    """Bring out the mistakes that would otherwise show only deep in the engine."""
    if not hasattr(world, "options"):
        raise UsageError("__init__ must call super().__init__(options).")
    calls = world.calls()
    if not (isinstance(calls, Calls) and all(map(inspect.isfunction, calls))):
        raise UsageError("calls must give a Calls of four plain functions, without numba.njit.")
    world.new_board()
