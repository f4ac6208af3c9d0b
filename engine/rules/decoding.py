"""From the array form back to rules."""

import math
from functools import lru_cache

from saga.engine.records import Array
from saga.engine.rules.arrays import (
    MESSAGE,
    MISSING,
    NOTHING,
    ActionRow,
    ConditionRow,
    Event,
    RuleHead,
    Rules,
)
from saga.engine.rules.conditions.listed import has
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.derived import with_sensors
from saga.engine.rules.formulas import Formula, evaluate, shifted
from saga.engine.rules.plan import Action, Argument, Condition, Rule, Variable
from saga.engine.rules.program import FIRST_FORMULA
from saga.engine.rules.schema import (
    INTERNAL,
    Boolean,
    Identifier,
    Linear,
    List,
    Pattern,
    Schema,
    Tree,
)


@lru_cache(maxsize=4096)
def pattern_text(ones: int, wild: int, length: int) -> str:
    places = reversed(range(length))
    return "".join("#" if int(wild) >> p & 1 else str(int(ones) >> p & 1) for p in places)


class Days(float):
    """The value of a sensor of dates, which is to be shown as one."""


def plain_value(identifier: Identifier, value: float, bits: int, wild: int = 0) -> Argument:
    """Turn a reading's or a chosen action's fields into a number, name, truth or pattern."""
    if isinstance(identifier, Pattern):
        return pattern_text(bits, wild, identifier.bits)
    if isinstance(identifier, Tree | List):
        return identifier.values[int(value)]
    if isinstance(identifier, Linear) and identifier.dates:
        return Days(value)
    return bool(value) if isinstance(identifier, Boolean) else float(value)


class Decoder:
    """Reads the rules of one schema out of arrays."""

    def __init__(self, schema: Schema, bits: int, definitions: Definitions | None = None) -> None:
        self.definitions = known = definitions or Definitions()
        self.schema = with_sensors(schema, known.derived, known.params) if known else schema
        self.bits, self._params = bits, known.param_values
        self._sensors, self._internal = self.schema.sensors, Pattern(INTERNAL, bits)
        self._says_nothing = Condition(INTERNAL, ("#" * bits,))
        # A run's rules share most of their tuples, and reading a record's fields is slow.
        self._tests: dict[tuple[object, bytes], Condition | None] = {}
        self._orders: dict[object, Action] = {}

    def rule_at(self, rules: Rules, slot: int) -> Rule:
        """Read what the rule in a slot says, without its annotations."""
        return self.rule(
            rules.heads[slot], rules.conditions[slot], rules.actions[slot], rules.members[slot]
        )

    def rule(
        self, head: RuleHead | Event, conditions: Array, actions: Array, members: Array
    ) -> Rule:
        """Read a rule whose `head` is its own, or the event that made it."""
        tests = []
        for slot, fields in enumerate(conditions[: head["conditions"]].tolist()):
            if (key := (fields, members[slot].tobytes())) not in self._tests:
                read = self._condition(conditions[slot], members[slot])
                self._tests[key] = None if read == self._says_nothing else read
            if test := self._tests[key]:
                tests.append(test)
        tests.sort(key=lambda test: test.sensor == INTERNAL)  # as the thesis writes them
        message = pattern_text(int(head["message_bits"]), int(head["message_keep"]), self.bits)
        orders = tuple(map(self._action, actions[: head["actions"]].tolist()))
        return Rule(tuple(tests), orders, message if message.strip("0") else None)

    def sensors(self, readings: Array) -> dict[str, Argument | None]:
        """Read every sensor's value. None is a missing one."""
        return {
            sensor.name: None if math.isnan(reading[0]) else plain_value(sensor, *reading)
            for sensor, reading in zip(self.schema.sensors, readings.tolist(), strict=False)
        }

    def action(self, action: ActionRow) -> Action:
        return self._action(action.tolist())

    def _action(self, fields: tuple[int, int, float, int]) -> Action:
        if fields not in self._orders:
            owner = self.schema.actions[fields[0]]
            self._orders[fields] = Action(owner.name, self._argument(owner, *fields[1:]))
        return self._orders[fields]

    def _condition(self, condition: ConditionRow, members: Array) -> Condition:
        sensor = self._internal if condition.kind == MESSAGE else self._sensors[condition.sensor]
        arguments: tuple[Argument, ...]
        if condition.kind == MISSING:
            arguments = ()
        elif isinstance(sensor, List):
            arguments = tuple(v for index, v in enumerate(sensor.values) if has(members, index))
        elif isinstance(sensor, Pattern | Tree | Boolean):
            arguments = (plain_value(sensor, condition.low, condition.bits, ~condition.care),)
        else:
            low = self._bound(sensor, condition.low_sensor, condition.low, condition.care)
            high = self._bound(sensor, condition.high_sensor, condition.high, condition.bits)
            arguments = low, high
        return Condition(sensor.name, arguments, bool(condition.negated), self._unnamed(sensor))

    def _unnamed(self, sensor: Identifier) -> Formula | None:
        """Give the formula of a derived sensor that is not a let."""
        is_let = sensor.name in self.definitions.lets
        return None if is_let else self.definitions.derived.get(sensor.name)

    def _bound(self, identifier: Identifier, sensor: int, value: float, noted: int) -> Argument:
        """A bound that came from params is theirs for as long as no operator has moved it."""
        if noted and sensor == NOTHING:
            formula = self.definitions.formulas[noted - 1]
            if evaluate(formula, {}, self._params) == value:
                return formula
        return self._argument(identifier, sensor, value, 0)

    def _argument(self, identifier: Identifier, sensor: int, value: float, bits: int) -> Argument:
        if sensor <= FIRST_FORMULA:
            return shifted(self.definitions.formulas[FIRST_FORMULA - sensor], float(value))
        if sensor != NOTHING:
            read = self._sensors[sensor]
            return shifted(self._unnamed(read) or Variable(read.name), float(value))
        return plain_value(identifier, value, bits)
