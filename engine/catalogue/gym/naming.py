"""Names for an environment's sensors and actions. The numbered ones stay, as their aliases."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

import gymnasium
from gymnasium.spaces import Discrete, Space

from saga.engine.catalogue.gym import NUMBERED
from saga.engine.catalogue.gym.spaces import leaves_of
from saga.engine.common.names import fold
from saga.engine.common.settings import Setting, SettingError, Value
from saga.engine.rules.schema import INTERNAL, Identifier, List

SENSORS = Setting("sensor_names", "", "A name for each sensor, with commas between.")
ACTIONS = Setting("action_names", "", "The same for each action, or each value of a Discrete one.")

Env = gymnasium.Env[Any, Any]


@cache
def _shipped() -> dict[str, list[dict[str, str]]]:
    return tomllib.loads(files(__package__).joinpath("names.toml").read_text("utf-8"))


def _listed(names: object) -> list[str]:
    words = names.split(",") if isinstance(names, str) else names
    return [str(word).strip() for word in words] if isinstance(words, list | tuple) else []


def _from_keys(space: Space[Any]) -> Iterator[str]:
    for leaf in leaves_of(space):
        is_named = any(isinstance(key, str) for key in leaf.path)
        for index in range(leaf.size):
            yield "_".join(map(str, leaf.path + [index] * (leaf.size > 1))) * is_named


def _names(
    key: str, numbered: Sequence[str], env: Env, options: Mapping[str, Value], keys: list[str]
) -> list[str]:
    """Take each name from its own option, or else from the first list that has one for all."""
    names = [str(options.get(each, each)) for each in numbered]
    if given := _listed(options[key] or ()):
        if len(given) != len(numbered):
            raise SettingError(key, f"{key} needs {len(numbered)} names, not {len(given)}.")
        names = [given[n] if name == numbered[n] else name for n, name in enumerate(names)]
    taken = {fold(name) for name in (INTERNAL, "", *numbered)}

    def take(name: str) -> bool:
        is_free = name.isprintable() and fold(name) not in taken
        taken.add(fold(name))
        return is_free

    for number, name in zip(numbered, names, strict=True):
        if name != number and not take(name):
            raise SettingError(
                key if given else number, f'{number} needs a name of its own, not "{name}".'
            )
    kind = type(env.unwrapped)
    tables = _shipped().get(kind.__name__, []) if kind.__module__.startswith("gymnasium.") else []
    lists = [
        _listed(table.get(key)) for table in (env.metadata, *tables) if isinstance(table, dict)
    ]
    offers = () if options[NUMBERED.name] else (*lists, keys)
    own = next((each for each in offers if len(each) == len(numbered)), numbered)
    return [
        offered if name == number and take(offered) else name
        for number, name, offered in zip(numbered, names, own, strict=True)
    ]


def _renamed(identifiers: Sequence[Identifier], names: list[str]) -> list[Identifier]:
    return [
        each if name == each.name else replace(each, name=name, alias=each.name)
        for each, name in zip(identifiers, names, strict=True)
    ]


def named_sensors(
    sensors: Sequence[Identifier], env: Env, options: Mapping[str, Value]
) -> list[Identifier]:
    numbered, keys = [each.name for each in sensors], list(_from_keys(env.observation_space))
    return _renamed(sensors, _names(SENSORS.name, numbered, env, options, keys))


def named_actions(
    actions: Sequence[Identifier], env: Env, options: Mapping[str, Value]
) -> list[Identifier]:
    if isinstance(env.action_space, Discrete) and isinstance(one := actions[0], List):
        names = _names(ACTIONS.name, one.values, env, options, [])
        aliases = () if names == list(one.values) else one.values
        return [replace(one, values=names, aliases=aliases)]
    numbered, keys = [each.name for each in actions], list(_from_keys(env.action_space))
    return _renamed(actions, _names(ACTIONS.name, numbered, env, options, keys))
