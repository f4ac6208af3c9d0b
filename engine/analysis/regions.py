"""The states in which a rule matches, as a box: a set of stretches along each of some axes.

A condition that cannot be laid on an axis, such as one with a sensor or a tunable param for a
bound, gets an axis of its own on which it is just true or false. Each derived sensor has one too.
So the boxes' space holds every real state, and perhaps more: what is proved of all of it is true,
though a truth may go unproved.
"""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import cast

from saga.engine.rules.derived import derived_sensor, with_derived
from saga.engine.rules.formulas import Computed, Variable, evaluate, params_in, sensors_in
from saga.engine.rules.plan import Argument, Condition, Guard, Plan, Rule
from saga.engine.rules.schema import INTERNAL, Cyclic, Linear, List, Numeric, Pattern, Schema, Tree

# Rising numbers, taken in pairs: each stretch includes its start and not its end.
Edges = tuple[float, ...]
Box = dict[Hashable, Edges]  # an axis that it lacks is not narrowed

NO, YES, EITHER = (0.0, 1.0), (1.0, 2.0), (0.0, 2.0)
_PRESENT = "is present"
_MOST_LISTED_VALUES = 256  # a pattern with more gets an axis for each of its places

# The digits that each symbol of a condition fits. A reading may itself hold a #, the middle digit.
_OF_BITS, _OF_SYMBOLS = {"0": "0", "1": "1", "#": "01"}, {"0": "01", "1": "12", "#": "012"}


def common(one: Edges, other: Edges) -> Edges:
    edges: list[float] = []
    a = b = 0
    while a < len(one) and b < len(other):
        start, end = max(one[a], other[b]), min(one[a + 1], other[b + 1])
        if start < end:
            edges += start, end
        a, b = (a + 2, b) if one[a + 1] == end else (a, b + 2)
    return tuple(edges)


def without(whole: Edges, part: Edges) -> Edges:
    return common(whole, (-math.inf, *part, math.inf))


def _of_values(values: Iterable[int]) -> Edges:
    held = set(values)
    return tuple(sorted(held ^ {value + 1 for value in held}))


def _stretch(sensor: Numeric, low: float, high: float) -> Edges:
    """Give the values from `low` to `high`, both included."""
    if not sensor.whole:
        return low, math.nextafter(high, math.inf)
    start = math.ceil(low) if math.isfinite(low) else low
    return start, math.floor(high) + 1 if math.isfinite(high) else high


class Space:
    """The axes of one plan's rules. `whole` has the full extent of each."""

    def __init__(self, plan: Plan, schema: Schema) -> None:
        self._sensors = {
            **with_derived(schema, plan).sensor,
            INTERNAL: Pattern(INTERNAL, plan.bits),
        }
        self._params = plan.params
        self._constants = {name: p.value for name, p in plan.params.items() if not p.range}
        self._one_message = plan.select == "first" or plan.messages == 1
        self._wired = plan.wired
        self._known: dict[Condition, list[tuple[Hashable, Edges]]] = {}
        self.whole: Box = {}

    def box(self, rule: Rule | Guard) -> Box:
        """Give a rule's box. It never matches if some axis has no stretch."""
        box: Box = {}
        for condition in rule.conditions:
            if (sides := self._known.get(condition)) is None:
                sides = self._known[condition] = []
                for axis, whole, edges in self._sides(condition):
                    self.whole[axis] = whole
                    sides.append((axis, edges))
            for axis, edges in sides:
                box[axis] = common(box[axis], edges) if axis in box else edges
        return {axis: edges for axis, edges in box.items() if edges != self.whole[axis]}

    def may_be_missing(self, argument: Argument) -> bool:
        if not isinstance(argument, Computed):
            return False
        return derived_sensor("", argument, self._sensors, self._params).may_be_missing

    def _fixed(self, bound: Argument) -> Argument:
        """Work out a bound that names only constants."""
        if sensors_in(bound) or not set(params_in(bound)) <= set(self._constants):
            return bound
        is_known = isinstance(bound, Computed) and not self.may_be_missing(bound)
        return float(evaluate(cast(Computed, bound), {}, self._constants)) if is_known else bound

    def _sides(self, condition: Condition) -> Iterator[tuple[Hashable, Edges, Edges]]:
        sensor = self._sensors[condition.sensor]
        if not condition.arguments:
            either = EITHER if sensor.may_be_missing else YES
            yield (sensor.name, _PRESENT), either, common(either, YES if condition.negated else NO)
            return
        if isinstance(sensor, Linear):
            condition = replace(condition, arguments=tuple(map(self._fixed, condition.arguments)))
        variables = [each for each in condition.arguments if isinstance(each, Computed)]
        if sensor.may_be_missing:
            yield (sensor.name, _PRESENT), EITHER, YES
        for bound in filter(self.may_be_missing, variables):
            yield (bound.sensor if isinstance(bound, Variable) else bound, _PRESENT), EITHER, YES
        pattern = str(condition.arguments[0])
        is_long = isinstance(sensor, Pattern) and self._count(sensor) > _MOST_LISTED_VALUES
        many = sensor.name == INTERNAL and not self._one_message
        if variables or many or (is_long and condition.negated):
            yield replace(condition, negated=False), EITHER, NO if condition.negated else YES
        elif is_long:
            for place, symbol in enumerate(pattern):
                if symbol != "#":
                    yield (sensor.name, place), (0, 3), (0, 2) if symbol == "0" else (1, 3)
        else:
            whole, held = self._held(condition)
            yield sensor.name, whole, without(whole, held) if condition.negated else held

    def _held(self, condition: Condition) -> tuple[Edges, Edges]:
        """Give a sensor's domain, and the part of it that a condition names."""
        sensor, arguments = self._sensors[condition.sensor], condition.arguments
        if isinstance(sensor, Numeric):
            low, high = (float(bound) for bound in arguments if not isinstance(bound, Computed))
            whole = _stretch(sensor, sensor.low, sensor.high)
            if isinstance(sensor, Cyclic):
                whole = whole[0], math.ceil(sensor.high) if sensor.whole else sensor.high
            if low <= high:
                return whole, common(whole, _stretch(sensor, low, high))
            if isinstance(sensor, Linear):
                return whole, ()
            end, start = _stretch(sensor, high, high)[1], _stretch(sensor, low, low)[0]
            return whole, without(whole, (end, start)) if end < start else whole
        if isinstance(sensor, Pattern):
            digits = self._digits(sensor)
            fits = map("".join, product(*(digits[symbol] for symbol in str(arguments[0]))))
            return (0, self._count(sensor)), _of_values(int(f, len(digits["#"])) for f in fits)
        if not isinstance(sensor, Tree | List):
            return EITHER, YES if arguments[0] else NO
        names = sensor.under(str(arguments[0])) if isinstance(sensor, Tree) else arguments
        return (0, len(sensor.values)), _of_values(map(sensor.values.index, map(str, names)))

    def _digits(self, sensor: Pattern) -> dict[str, str]:
        """A # gets onto the message list only from a sensor."""
        return _OF_BITS if sensor.name == INTERNAL and not self._wired else _OF_SYMBOLS

    def _count(self, sensor: Pattern) -> int:
        return int(len(self._digits(sensor)["#"]) ** sensor.bits)
