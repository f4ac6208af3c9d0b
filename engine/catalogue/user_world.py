"""Finding and building the worlds of a user's Python file, or of what a script gives."""

import inspect
from collections.abc import Callable, Mapping
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Protocol, TypeAlias

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.settings import Value, as_text
from saga.engine.worlds.naming import PYTHON_FILE, Name
from saga.engine.worlds.simulated import SimulatedWorld
from saga.engine.worlds.simulation import Simulation
from saga.engine.worlds.user_code import WorldError, blaming, shown_path
from saga.engine.worlds.user_files import UserFiles, source_file
from saga.engine.worlds.user_modules import files_behind, loading, run_file
from saga.engine.worlds.world import Calls, World


class Environment(Protocol):
    """One of Gymnasium's, which need not be installed."""

    def step(self, action: Any) -> Any: ...


# What a script may give in place of a world's name.
WorldClass: TypeAlias = type[Simulation] | type[World] | Environment | Callable[..., Environment]


def _is_ours(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Simulation | World)


def _is_environment(kind: type) -> bool:
    """Those of the older `gym` count too, so that they can be told what to change."""
    bases = {f"{base.__module__}.{base.__name__}" for base in kind.__mro__}
    is_wrapper = bases & {"gymnasium.core.Wrapper", "gym.core.Wrapper"}
    return bool(bases & {"gymnasium.core.Env", "gym.core.Env"}) and not is_wrapper


def world_classes(path: Path) -> dict[str, type]:
    """Run a file, and give the worlds that it defines."""
    module = run_file(path).module
    kinds = {name: each for name, each in vars(module).items() if isinstance(each, type)}
    kinds = {name: each for name, each in kinds.items() if each.__module__ == module.__name__}
    own = {name: each for name, each in kinds.items() if _is_ours(each)}
    own = own or {name: each for name, each in kinds.items() if _is_environment(each)}
    if not own:
        raise WorldError(
            f"{shown_path(path)}: error: This file defines no class built on Simulation, and no "
            "Gymnasium environment. `saga new-world` writes one to start from."
        )
    # An unfinished class is a base for the others or, if there are none, a mistake to report.
    return {name: each for name, each in own.items() if not inspect.isabstract(each)} or own


def from_file(name: Name, options: Mapping[str, Value]) -> World:
    """Build FILE.py or FILE.py:NAME. An editor asks at every pause, so the world is kept."""
    loaded = run_file(Path(name.path))
    maker, files = _named_in(loaded.module, name), loaded.files_for(name.ending, options)
    if not _is_ours(maker):  # an environment is closed once nothing uses it, so it is not kept
        return _build(maker, "".join(name), files, options)
    return _kept(maker, name, files, tuple((k, as_text(value)) for k, value in options.items()))


@lru_cache(maxsize=8)
def _kept(kind: type, name: Name, files: UserFiles, options: tuple[tuple[str, str], ...]) -> World:
    return _build(kind, "".join(name), files, dict(options))


def _named_in(module: ModuleType, name: Name) -> Any:
    path, wanted = Path(name.path), name.ending.removeprefix(":")
    if inspect.isfunction(function := vars(module).get(wanted)):
        return function
    classes = world_classes(path)
    found = spellings(wanted, classes) if wanted else list(classes)
    if not found:
        raise UsageError(f'{path.name} has no world "{wanted}". {suggestion(wanted, classes)}')
    if len(found) > 1:
        choice = " or ".join(f"{path.name}:{each}" for each in found)
        raise UsageError(f"{path.name} has several worlds. Name one: {choice}.")
    return classes[found[0]]


def from_class(maker: WorldClass, options: Mapping[str, Value]) -> World:
    """Build what a script gives: a class, an environment, or a function that makes one."""
    kind = maker if callable(maker) else type(getattr(maker, "unwrapped", maker))
    kind = getattr(kind, "func", kind)  # of a partial
    files = files_behind(kind, *getattr(kind, "__mro__", ()))
    world = _build(maker, name_of_class(maker), files, options)
    world.maker = maker if world.origin else None
    return world


def name_of_class(maker: WorldClass) -> str:
    """Name a class by its file, if it has one, so that runs and exports can find it again."""
    if not callable(maker):
        spec = getattr(maker, "spec", None)
        return str(spec.id if spec else type(getattr(maker, "unwrapped", maker)).__name__)
    name, module = getattr(maker, "__name__", ""), inspect.getmodule(maker)
    path = source_file(module)
    if path and path.is_file() and getattr(module, name, None) is maker:
        return Name("", str(path), f":{name}").read_in(Path())
    return name if name.isidentifier() else "environment"


def _build(maker: Any, name: str, files: UserFiles, options: Mapping[str, Value]) -> World:
    world: World
    with loading(files):
        if not _is_ours(maker):
            world = _environment(maker, name, files, options)
        elif issubclass(maker, Simulation):
            world = SimulatedWorld(maker, name, options)
            world.origin = files
        else:
            file = PYTHON_FILE.fullmatch(name)
            with blaming(shown_path(file["path"] if file else name)):
                world = maker.__new__(maker)
                world.name = name  # errors about options use it
                maker.__init__(world, options)
                world.name, world.origin = name, files
                _try_out(world)
    files.version()
    return world


def _environment(maker: Any, name: str, files: UserFiles, options: Mapping[str, Value]) -> World:
    if not find_spec("gymnasium"):
        raise UsageError(f"{Path(name).name} is no Simulation, and Gymnasium is not installed.")
    from saga.engine.catalogue.gym.making import world_from

    return world_from(maker, name, files, options)


def _try_out(world: World) -> None:
    """Bring out the mistakes that would otherwise show only deep in the engine."""
    if not hasattr(world, "options"):
        raise UsageError("__init__ must call super().__init__(options).")
    calls = world.calls()
    if not (isinstance(calls, Calls) and all(map(inspect.isfunction, calls))):
        raise UsageError("calls must give a Calls of four plain functions, without numba.njit.")
    world.new_board()
