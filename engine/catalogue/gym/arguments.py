"""The arguments of an environment's constructor, as a world's options."""

import ast
import inspect
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import Parameter
from typing import Any, NamedTuple

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings
from saga.engine.common.settings import Setting, SettingError, Value, as_text

_MEANING = "Passed to the environment."
_REQUIRED = "Passed to the environment, which needs it."
_REST = "**"  # stands for the parameter that takes any other keyword
_WORDS = {"true": True, "false": False, "none": None, "inf": math.inf, "-inf": -math.inf}
MOST_CHARACTERS = 100_000


class Arguments(NamedTuple):
    table: list[Setting]
    values: dict[str, Any]  # those that were given


def parameters_of(constructor: Callable[..., Any]) -> dict[str, Parameter]:
    """List a constructor's parameters, and those of the base classes that it hands on to."""
    bases = getattr(constructor, "__mro__", ())[1:]
    parameters: dict[str, Parameter] = {}
    for each in (constructor, *(base for base in bases if "__init__" in vars(base))):
        own: list[Parameter] = []
        with suppress(TypeError, ValueError):  # one that is written in C has no signature
            own = list(inspect.signature(each).parameters.values())
        named = [p for p in own if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        # A subclass may well supply what its base needs.
        offered = [p for p in named if each is constructor or p.default is not p.empty]
        parameters = {p.name: p for p in offered} | parameters
        if not (rest := [p for p in own if p.kind == p.VAR_KEYWORD]):
            break
        parameters[_REST] = rest[0]
    return parameters


def arguments_of(
    parameters: Mapping[str, Parameter],
    registered: Mapping[str, Any],
    options: Mapping[str, Value],
    ours: Callable[[str], bool],
    owner: str,
) -> Arguments:
    """Offer every argument but `render_mode`, and read the options that are given for them."""
    named = {name: p.default for name, p in parameters.items() if name != _REST}
    takes_any = _REST in parameters
    defaults = {**named, **registered}
    defaults.pop("render_mode", None)
    given = {}
    for key, value in options.items():
        if found := spellings(key, defaults):
            given[found[0]] = value
        elif takes_any and key.isidentifier() and key != "render_mode" and not ours(key):
            given[key], defaults[key] = value, None
    arguments = Arguments([], {})
    for name, default in defaults.items():
        setting = _setting(name, default, given.get(name))
        arguments.table.append(setting)
        if name in given:
            arguments.values[name] = _value(setting, default, given[name])
        elif default is Parameter.empty:
            raise UsageError(f"{owner} needs a value for {name}. Give it as -w {name}=VALUE.")
    return arguments


def _setting(name: str, default: Any, given: Any) -> Setting:
    """A default suggests a type, but `noise=0` must take 0.1, and `size=5` may take (5, 8)."""
    if not isinstance(default, Value):
        if default is Parameter.empty:
            return Setting(name, "", _REQUIRED)
        return Setting(name, repr(default) if is_literal(default) else "", _MEANING)
    meant = default if given is None or isinstance(default, str) else _literal(as_text(given))
    if type(default) is int and isinstance(meant, float) and not meant.is_integer():
        return Setting(name, float(default), _MEANING)
    return Setting(name, default if isinstance(meant, Value) else as_text(default), _MEANING)


def _value(setting: Setting, default: Any, given: Any) -> Any:
    if not (isinstance(given, Value) or is_literal(given)):
        raise SettingError(
            setting.name,
            f"{setting.name} must be a number, text, or a list or dict of them. For anything "
            "else, give a function that makes the environment in place of its name.",
        )
    value = setting.read(given)
    if isinstance(value, str) and (not isinstance(default, str) or value == "None"):
        return _literal(value)
    return value


def _literal(text: str) -> Any:
    """Read text as Python would, if it is a plain value. Nothing in it runs."""
    with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        if len(text) <= MOST_CHARACTERS:
            return _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    return text


def is_literal(value: Any) -> bool:
    """Say whether a value reads back from its text."""
    if isinstance(value, dict):
        return all(map(is_literal, value.items()))
    if isinstance(value, list | tuple):
        return all(map(is_literal, value))
    return type(value) in (bool, int, float, str, type(None))
