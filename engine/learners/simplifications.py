"""The plans that are one step simpler than a plan. Whether they play as well is for a race to say.

Guards, params and locked rules are never changed.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from saga.engine.rounding import shortened
from saga.engine.rules.formulas import Formula, Operation, Variable, operation
from saga.engine.rules.plan import Argument, Condition, Plan, Rule
from saga.engine.rules.schema import Cyclic, Identifier, Linear, List, Numeric, Schema

MOST_DIGITS = 4  # a number is rounded to one of the lengths up to this


class Simplification(NamedTuple):
    plan: Plan
    rescopes: bool  # the rule may now match in other states than before


def is_free(rule: Rule) -> bool:
    return not (rule.locked or rule.pinned or rule.off)


def without(plan: Plan, places: set[int]) -> Plan:
    return replace(plan, rules=tuple(r for n, r in enumerate(plan.rules) if n not in places))


def simpler_rules(plan: Plan, place: int, schema: Schema) -> Iterator[Simplification]:
    """Yield the simplifications of one rule short of dropping it, the boldest first."""
    rule = plan.rules[place]

    def with_rule(simpler: Rule, rescopes: bool, replaced: int = 1) -> Simplification:
        rules = (*plan.rules[:place], simpler, *plan.rules[place + replaced :])
        return Simplification(replace(plan, rules=rules), rescopes)

    if not is_free(rule):
        return
    for following in filter(is_free, plan.rules[place + 1 : place + 2]):
        if merged := _merged(rule, following, schema):
            yield with_rule(merged, plan.select != "first", replaced=2)
    for slot in range(len(rule.conditions)):
        rest = (*rule.conditions[:slot], *rule.conditions[slot + 1 :])
        yield with_rule(replace(rule, conditions=rest), True)
    if rule.message:
        yield with_rule(replace(rule, message=None), True)
    for action in rule.actions if rule.actions[1:] else ():
        yield with_rule(replace(rule, actions=tuple(a for a in rule.actions if a != action)), True)
    for slot, condition in enumerate(rule.conditions):
        for plainer in _plainer_conditions(condition, schema.sensor.get(condition.sensor)):
            conditions = (*rule.conditions[:slot], plainer, *rule.conditions[slot + 1 :])
            yield with_rule(replace(rule, conditions=conditions), True)
    for action in rule.actions:
        owner = schema.action[action.name]
        for value in _plainer_values(action.value, owner):
            actions = tuple(replace(a, value=value) if a == action else a for a in rule.actions)
            yield with_rule(replace(rule, actions=actions), False)


def simpler_lets(plan: Plan, name: str) -> Iterator[Plan]:
    for formula in _plainer_formulas(plan.lets[name]):
        yield replace(plan, lets={**plan.lets, name: formula})


def _merged(one: Rule, other: Rule, schema: Schema) -> Rule | None:
    """Give one rule that matches just where either of two does, if they do the same."""
    own = [each for each in one.conditions if each not in other.conditions]
    others = [each for each in other.conditions if each not in one.conditions]
    if (one.actions, one.message, len(own), len(others)) != (other.actions, other.message, 1, 1):
        return None
    (first,), (second,) = own, others
    sensor, both = schema.sensor.get(first.sensor), (*first.arguments, *second.arguments)
    if first.sensor != second.sensor or first.negated or second.negated:
        return None
    numbers = [float(each) for each in both if isinstance(each, int | float)]
    if isinstance(sensor, List) and first.arguments and second.arguments:
        arguments: tuple[Argument, ...] = tuple(v for v in sensor.values if v in both)
    elif isinstance(sensor, Linear) and len(numbers) == 4:
        (low, end), (start, high) = sorted([numbers[:2], numbers[2:]])
        if start > (math.floor(end) + 1 if sensor.whole and math.isfinite(end) else end):
            return None
        arguments = low, max(end, high)
    else:
        return None
    union = replace(first, arguments=arguments)
    return replace(one, conditions=tuple(union if c == first else c for c in one.conditions))


def _plainer_conditions(condition: Condition, sensor: Identifier | None) -> Iterator[Condition]:
    """`sensor` is None for a let or a formula."""
    if len(condition.arguments) != 2 or isinstance(condition.arguments[0], str):
        return
    low, high = condition.arguments
    if not isinstance(sensor, Cyclic):
        least, most = (sensor.low, sensor.high) if isinstance(sensor, Linear) else _ALL
        if isinstance(low, int | float) and low > least:
            yield replace(condition, arguments=(float(least), high))
        if isinstance(high, int | float) and high < most:
            yield replace(condition, arguments=(low, float(most)))
    if condition.formula is not None and not isinstance(high, str):
        for formula in _plainer_formulas(condition.formula):
            if not isinstance(formula, int | float):
                yield Condition.on(formula, low, high, condition.negated)  # type: ignore[arg-type]
    bounds = [(plain, high) for plain in _plainer_values(low, sensor)]
    for start, end in (*bounds, *((low, plain) for plain in _plainer_values(high, sensor))):
        is_reversed = (
            isinstance(start, int | float) and isinstance(end, int | float) and start > end
        )
        if isinstance(sensor, Cyclic) or not is_reversed:
            yield replace(condition, arguments=(start, end))


_ALL = -math.inf, math.inf


def _plainer_values(value: Argument, owner: Identifier | None) -> Iterator[Formula]:
    if isinstance(value, str | bool):
        return
    if not (isinstance(value, int | float) and isinstance(owner, Numeric)):
        yield from _plainer_formulas(value)
    elif isinstance(owner, Cyclic):
        quarter = (owner.high - owner.low) / 4
        square = owner.low + quarter * round((value - owner.low) / quarter)
        numbers = () if square == value else dict.fromkeys([square, *_rounder(value)])
        yield from (owner.reduced(n) for n in numbers if not (owner.whole and n % 1))
    elif owner.low < value < owner.high:
        yield from (n for n in _rounder(value) if owner.low <= n <= owner.high)


def _rounder(number: float) -> list[float]:
    """Give numbers near one that are shorter to write, the shortest first."""
    if not math.isfinite(number):
        return []
    near = [0.0, *(shortened(number, digits) for digits in range(1, MOST_DIGITS + 1))]
    return list(dict.fromkeys(near[: near.index(number)] if number in near else near))


def _plainer_formulas(formula: Formula) -> Iterator[Formula]:
    """Yield a formula with one term or factor left out, and then with one number rounded."""
    if isinstance(formula, int | float):
        yield from _rounder(formula)
    elif isinstance(formula, Variable):
        yield from (replace(formula, offset=offset) for offset in _rounder(formula.offset))
    elif isinstance(formula, Operation) and formula.operator != "previous":
        operator, operands = formula.operator, formula.operands
        if operator in ("+", "*", "min", "max"):
            yield from operands
        elif operator in ("-", "/") and operands[1:]:
            yield operands[0]
        for slot, operand in enumerate(operands):
            for plainer in filter(None, _plainer_formulas(operand)):  # a 0 is a term left out
                yield operation(operator, *operands[:slot], plainer, *operands[slot + 1 :])
