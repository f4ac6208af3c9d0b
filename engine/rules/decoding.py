"""From the array form back to rules."""

import math
from functools import lru_cache

from saga.engine.records import Array
from saga.engine.rules.arrays import (
    NOTHING,
    ActionRow,
    ConditionRow,
    Event,
    RuleHead,
    Rules,
)
from saga.engine.rules.conditions.listed import has
from saga.engine.rules.plan import Action, Argument, Condition, Rule, Variable
from saga.engine.rules.schema import INTERNAL, Boolean, Identifier, List, Pattern, Schema, Tree


@lru_cache(maxsize=4096)
def pattern_text(ones: int, wild: int, length: int) -> str:
    places = reversed(range(length))
    return "".join("#" if int(wild) >> p & 1 else str(int(ones) >> p & 1) for p in places)


def plain_value(identifier: Identifier, value: float, bits: int, wild: int = 0) -> Argument:
    """Turn a reading's or a chosen action's fields into a number, name, truth or pattern."""
    if isinstance(identifier, Pattern):
        return pattern_text(bits, wild, identifier.bits)
    if isinstance(identifier, Tree | List):
        return identifier.values[int(value)]
    return bool(value) if isinstance(identifier, Boolean) else float(value)


class Decoder:
    """Reads the rules of one schema out of arrays."""

    def __init__(self, schema: Schema, bits: int) -> None:
        self.schema, self.bits = schema, bits
        self._sensors = [*schema.sensors, Pattern(INTERNAL, bits)]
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
            for sensor, reading in zip(self.schema.sensors, readings.tolist(), strict=True)
        }

    def action(self, action: ActionRow) -> Action:
        return self._action(action.tolist())

    def _action(self, fields: tuple[int, int, float, int]) -> Action:
        if fields not in self._orders:
            owner = self.schema.actions[fields[0]]
            self._orders[fields] = Action(owner.name, self._argument(owner, *fields[1:]))
        return self._orders[fields]

    def _condition(self, condition: ConditionRow, members: Array) -> Condition:
        sensor = self._sensors[condition.sensor]
        arguments: tuple[Argument, ...]
        if isinstance(sensor, List):
            arguments = tuple(v for index, v in enumerate(sensor.values) if has(members, index))
        elif isinstance(sensor, Pattern | Tree | Boolean):
            arguments = (plain_value(sensor, condition.low, condition.bits, ~condition.care),)
        else:
            low = self._argument(sensor, condition.low_sensor, condition.low, 0)
            arguments = (low, self._argument(sensor, condition.high_sensor, condition.high, 0))
        return Condition(sensor.name, arguments, bool(condition.negated))

    def _argument(self, identifier: Identifier, sensor: int, value: float, bits: int) -> Argument:
        if sensor != NOTHING:
            return Variable(self._sensors[sensor].name, float(value))
        return plain_value(identifier, value, bits)
