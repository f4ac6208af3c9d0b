"""From an ID, a class, a function or an environment to a world."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, get_env_id

from saga.engine.catalogue.gym.arguments import is_literal
from saga.engine.catalogue.gym.environment import GymWorld
from saga.engine.catalogue.gym.inspection import constructor_of, layers_of, setting_up
from saga.engine.common.errors import SagaError, UsageError
from saga.engine.common.names import fold, suggestion
from saga.engine.common.settings import Value
from saga.engine.worlds.attributes import snapshot
from saga.engine.worlds.user_code import WorldError, place_of
from saga.engine.worlds.user_files import UserFiles
from saga.engine.worlds.user_modules import files_behind, import_module, loading

_USUAL_WRAPPERS = {"TimeLimit", "OrderEnforcing", "PassiveEnvChecker"}


def named_world(name: str, options: Mapping[str, Value]) -> GymWorld:
    """Build `[MODULE:]ID`. The module registers the ID, and may lie in this folder."""
    module, colon, wanted = name.rpartition(":")
    if colon and not all(part.isidentifier() for part in module.split(".")):
        raise UsageError(f'"{module}" is not the name of a module. For maze.py, write gym:maze:ID.')
    with setting_up(f"gym:{name}"):
        if colon:
            loaded = import_module(module, wanted, lambda: constructor_of(_find_spec(wanted)))
        spec = _find_spec(wanted)
        files = loaded.files_for(wanted, options) if colon else files_behind(constructor_of(spec))
    with loading(files):
        world = GymWorld(spec, f"gym:{module}{colon}{spec.id}", options, files)
    is_shipped = str(spec.entry_point).startswith("gymnasium.")
    files.version()
    world.maker = None if colon or is_shipped else spec  # no other process has it registered
    return world


def _find_spec(name: str) -> EnvSpec:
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


def world_from(maker: Any, name: str, files: UserFiles, options: Mapping[str, Value]) -> GymWorld:
    """Build from an environment, its class or spec, or a function that makes one."""
    kind = maker if isinstance(maker, type) else type(maker)
    if any(base.__module__ == "gym.core" for base in kind.__mro__):
        raise WorldError(
            f"{place_of(kind)}: error: This is built on the old gym package. Write `import "
            "gymnasium as gym`, and see https://gymnasium.farama.org/introduction/migration_guide"
        )
    if isinstance(maker, EnvSpec):
        return GymWorld(maker, f"gym:{maker.id}", options, files)
    if isinstance(maker, gymnasium.Env):
        return _registered_like(maker, options) or GymWorld(maker, name, options, files)
    if not callable(maker) or (isinstance(maker, type) and not issubclass(maker, gymnasium.Env)):
        raise UsageError(
            f"{kind.__name__} is no world. Give a name, a class built on Simulation, or a "
            "Gymnasium environment (not a vector of them), its class or a function for it."
        )
    return GymWorld(_spec_for(maker), name, options, files)


def _spec_for(maker: Any) -> EnvSpec:
    """A class that is registered once keeps the time limit and threshold given there."""
    path = f"{getattr(maker, '__module__', '')}:{getattr(maker, '__name__', '')}"
    specs = [spec for spec in gymnasium.registry.values() if spec.entry_point in (maker, path)]
    if len({spec.name for spec in specs}) == 1:
        return replace(max(specs, key=lambda spec: spec.version or 0), entry_point=maker)
    if specs and (plain := [spec for spec in specs if not spec.kwargs]):
        return replace(plain[0], entry_point=maker)
    return EnvSpec("Environment", maker)


def _registered_like(env: gymnasium.Env[Any, Any], options: Mapping[str, Value]) -> GymWorld | None:
    """Give `gym:ID` with options if that is just what a script made, so that runs find it again."""
    spec, wrappers = env.spec, {type(layer).__name__ for layer in layers_of(env)[:-1]}
    if not (spec and spec.id in gymnasium.registry and wrappers <= _USUAL_WRAPPERS):
        return None
    registered = gymnasium.registry[spec.id]
    if not str(registered.entry_point).startswith("gymnasium."):
        return None
    if not spec.max_episode_steps and registered.max_episode_steps:
        return None
    own = {key: value for key, value in spec.kwargs.items() if key != "render_mode"}
    if spec.max_episode_steps:
        own["time_limit"] = spec.max_episode_steps
    with suppress(SagaError):
        if is_literal(own):
            world = named_world(spec.id, {**own, **options})
            made, given = (_settings_in(each) for each in (world.env, env))
            return world if made == given else None
    return None


def _settings_in(env: gymnasium.Env[Any, Any]) -> dict[str, Any]:
    """A script may have set `env.unwrapped.gravity`, or put a function in place of a method."""
    core = env.unwrapped
    mode, core.render_mode = core.render_mode, None
    core.reset(seed=0)
    core.render_mode = mode
    own = {name: value for name, value in vars(core).items() if name not in ("spec", "render_mode")}
    functions = {name: True for name, value in own.items() if callable(value)}
    spaces = {name: own.pop(name, None) for name in ("action_space", "observation_space")}
    return snapshot({"env": own}) | functions | spaces
