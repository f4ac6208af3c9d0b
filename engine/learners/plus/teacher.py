"""A user's own policy, as an actor that says what it would do."""

import inspect
import reprlib
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from saga.engine.common.errors import UsageError
from saga.engine.common.names import suggestion
from saga.engine.learners.plus.choices import Choices, code_of
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import Reading
from saga.engine.rules.decoding import plain_value
from saga.engine.rules.schema import (
    Identifier,
    List,
    Numeric,
    Order,
    Schema,
    Tree,
    by_any_name,
    values_by_any_name,
)
from saga.engine.worlds.teachers import GivenTeacher
from saga.engine.worlds.user_code import WorldError, blaming, place_of


class Observation(dict[str, Any]):
    """Each sensor's value by its name. A network can also take it as an array, in their order."""

    def __array__(self, dtype: Any = None, copy: Any = None) -> Array:
        return np.array([self[name] for name in self.names], dtype or np.float32)

    def __missing__(self, place: Any) -> Any:
        if isinstance(place, str):
            raise KeyError(place)
        return [self[name] for name in self.names][place]

    names: Sequence[str]


class Teacher:
    def __init__(self, given: GivenTeacher, schema: Schema, choices: Choices) -> None:
        policy = given.policy or dict
        self._policy, self._schema, self._choices, self._leads = policy, schema, choices, False
        self._act: Callable[..., Any] = getattr(policy, "act", policy)
        self._asks = bool(given.policy) and "possible" in inspect.signature(self._act).parameters
        self._actions, self._place = (
            by_any_name(schema.actions),
            place_of(self._act) if given.policy else "",
        )
        self._absent = None if given.policy else given.name

    def leading(self, leads: bool) -> Self:
        """Give this teacher as one whose moves are made, or only noted."""
        other = copy(self)
        other._leads = leads
        return other

    def start(self, case: int) -> None:
        if self._absent:
            raise UsageError(
                f"This run is still learning from {self._absent}. Give it again, with --teacher."
            )
        with blaming(self._place):
            getattr(self._policy, "reset", lambda: None)()

    def act(self, readings: Records[Reading], number: int, allowed: Array, done: Array) -> Array:
        seen = Observation()
        seen.names = list(self._schema.sensor)
        for sensor, (value, bits, wild) in zip(
            self._schema.sensors, readings.tolist(), strict=False
        ):
            read: Any = None if value != value else plain_value(sensor, value, bits, wild)
            is_whole = isinstance(sensor, Numeric) and sensor.whole and read is not None
            seen.update(
                dict.fromkeys(
                    filter(None, (sensor.name, sensor.alias)), int(read) if is_whole else read
                )
            )

        def possible(name: str, value: Any) -> bool:
            offer = self._choices.offers[self._actions[name].name]
            return bool(allowed[round(offer.position(_code(offer.identifier, value)).item())])

        with blaming(self._place):
            answer = self._act(seen, possible) if self._asks else self._act(seen)
        wanted = np.full(len(done), np.nan)
        for owner, code in self._read(answer):
            offer = self._choices.offers[owner.name]
            if code == code and allowed[round(offer.position(code).item())]:
                wanted[offer.number] = code
        if self._leads:
            done[:] = wanted
        return wanted

    def _read(self, answer: Any) -> list[tuple[Identifier, float]]:
        """Take a mapping, an order's name, or what a Gymnasium environment's `step` takes."""
        given, actions = answer, self._schema.actions
        if given is None or (isinstance(given, str) and given in self._actions):
            given = {given: True} if given else {}
        elif not isinstance(given, Mapping):
            values = [given] if isinstance(given, str) else np.ravel(given).tolist()
            given = (
                dict(zip(self._schema.action, values, strict=False))
                if len(values) == len(actions)
                else None
            )
        try:
            return [
                (self._actions[name], _code(self._actions[name], given[name])) for name in given
            ]
        except (KeyError, IndexError, TypeError, ValueError):
            unknown = [str(name) for name in given or () if name not in self._actions]
            advice = f'It must give actions and their values, as in {{"{actions[0].name}": ...}}.'
            hint = suggestion(unknown[0], self._actions) if unknown else advice
            said = f"the teacher gave {reprlib.repr(answer)}, which is no move."
            raise WorldError(f"{self._place}: error: {said} {hint}") from None


def _code(owner: Identifier, value: Any) -> float:
    if isinstance(owner, Order):
        return 1.0 if value else np.nan
    if isinstance(owner, List | Tree):
        return code_of(owner, values_by_any_name(owner)[str(value)])
    if not isinstance(owner, Numeric):
        return code_of(owner, value)
    number = float(np.floor(value + 0.5) if owner.whole else value)
    return (
        owner.reduced(number)
        if hasattr(owner, "reduced")
        else min(max(number, owner.low), owner.high)
    )
