"""Finding a registered environment, and the options that its constructor offers."""

import importlib
import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, get_env_id, load_env_creator

from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold, suggestion
from saga.engine.common.settings import Setting
from saga.engine.worlds.user_code import WorldError, blaming, search_beside, version_of


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Word a failure to set an environment up, and keep Gymnasium's advice off the terminal."""
    with blaming(name), warnings.catch_warnings(action="ignore"):
        try:
            yield
        except (ImportError, gymnasium.error.DependencyNotInstalled) as error:
            raise WorldError(f"{name} cannot be loaded: {error}") from error


def import_module(name: str) -> str:
    """Import a module that registers environments, from this folder too. Give its hash."""
    if not all(part.isidentifier() for part in name.split(".")):
        raise UsageError(f'"{name}" is not the name of a module. For maze.py, write gym:maze:ID.')
    search_beside(Path.cwd() / name)
    with loading(f"gym:{name}"):
        file = importlib.import_module(name).__file__
    return version_of(Path(file)) if file else ""


def find_spec(name: str) -> EnvSpec:
    """Find an environment by its ID. Without a version, that is the newest."""
    specs, wanted = gymnasium.registry, fold(name)
    found = [
        spec
        for spec in specs.values()
        if wanted in (fold(spec.id), fold(get_env_id(spec.namespace, spec.name, None)))
    ]
    if not found:
        raise UsageError(f'Gymnasium has no environment "{name}". {suggestion(name, specs)}')
    return specs.get(name) or max(found, key=lambda spec: spec.version or 0)


def constructor_of(spec: EnvSpec) -> Callable[..., Any]:
    entry = spec.entry_point
    return entry if callable(entry) else load_env_creator(str(entry))


def arguments_of(spec: EnvSpec) -> list[Setting]:
    """Offer each argument of the constructor whose default is a number, a truth or text."""
    parameters = inspect.signature(constructor_of(spec)).parameters
    defaults = {name: parameter.default for name, parameter in parameters.items()} | spec.kwargs
    return [
        Setting(name, _widened(default, parameters.get(name)), "Passed to the environment.")
        for name, default in defaults.items()
        if isinstance(default, bool | int | float | str) and name != "render_mode"
    ]


def _widened(default: Any, parameter: inspect.Parameter | None) -> Any:
    """A default decides its option's type, but `speed: float = 0` must take 0.5."""
    is_real = parameter and parameter.annotation in (float, "float") and type(default) is int
    return float(default) if is_real else default
