"""Tables of named settings: world options, learner parameters and the `select` line."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion

Value = bool | int | float | str

_TRUTHS = {"true": True, "on": True, "yes": True, "1": True}
_TRUTHS |= {"false": False, "off": False, "no": False, "0": False}


class SettingError(UsageError):
    """A setting is unknown or its value is wrong. `key` is its name as it was typed."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


@dataclass(frozen=True)
class Setting:
    """One setting. Its default decides its type; numbers lie from `low` to `high`."""

    name: str
    default: Value
    meaning: str
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[str, ...] = ()
    stands_for: Callable[[str], Mapping[str, Value]] | None = None  # if it is a shorthand
    fine: bool = False  # for experiments, so it is shown apart from the everyday settings

    @property
    def allowed(self) -> str:
        """The legal values, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return " or ".join(self.choices) or "text"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {as_text(self.low)} to {as_text(self.high)}"

    def read(self, given: Value) -> Value:
        """Turn text, or a Python value, into a legal value."""
        value = self._convert(as_text(given).strip())
        if value is None:
            message = f'{self.name} must be {self.allowed}, not "{as_text(given)}".'
            raise SettingError(self.name, message)
        implied([self], {self.name: value})  # a shorthand has checks of its own
        return value

    def _convert(self, text: str) -> Value | None:
        if isinstance(self.default, bool):
            return _TRUTHS.get(text.lower())
        if isinstance(self.default, str):
            return next(iter(spellings(text, self.choices)), None) if self.choices else text
        try:
            number = float(text)
        except ValueError:
            return None
        if not self.low <= number <= self.high:
            return None
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return number


def probability(name: str, default: float, meaning: str) -> Setting:
    return Setting(name, default, meaning, 0, 1)


def as_text(value: Value) -> str:
    """Spell a value so that it reads back exactly, with whole numbers bare."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(value) + 0.0).removesuffix(".0")  # adding 0.0 turns -0.0 into 0.0
    return str(value)


def settle(
    table: Sequence[Setting], given: Mapping[str, Value], owner: str, noun: str
) -> dict[str, Value]:
    """Check `given` against a table, and fill in the defaults.

    `owner` and `noun` word the errors: 'clp1 has no option "mud"'.
    """
    by_name = {setting.name: setting for setting in table}
    values: dict[str, Value] = {}
    for key, value in given.items():
        found = spellings(key, by_name)
        if not found:
            raise SettingError(key, f'{owner} has no {noun} "{key}". {suggestion(key, by_name)}')
        values[found[0]] = by_name[found[0]].read(value)
    meant = implied(table, values)
    if any(values.get(name, value) != value for name, value in meant.items()):
        # What was given by name wins, so the shorthand no longer describes the rest.
        values = {name: value for name, value in values.items() if not by_name[name].stands_for}
    return {setting.name: setting.default for setting in table} | meant | values


def implied(table: Sequence[Setting], values: Mapping[str, Value]) -> dict[str, Value]:
    """Give the values that the shorthands among these stand for."""
    meant: dict[str, Value] = {}
    for setting in table:
        if setting.stands_for and values.get(setting.name):
            meant |= setting.stands_for(str(values[setting.name]))
    return meant


def changed(table: Sequence[Setting], values: Mapping[str, Value]) -> dict[str, Value]:
    """Keep the values that are not their defaults, and for which no shorthand stands."""
    meant = implied(table, values)
    own = (setting for setting in table if setting.name not in meant)
    return {s.name: values[s.name] for s in own if values[s.name] != s.default}
