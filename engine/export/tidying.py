"""What every format leaves out or renames, so that a plan reads well and plays the same."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import cast

from saga.engine.rules.derived import Derived
from saga.engine.rules.formulas import Computed
from saga.engine.rules.plan import Action, Condition, Guard, Rule
from saga.engine.rules.schema import INTERNAL, Cyclic, Linear, List, Order, Pattern, Schema, Tree


def telling_conditions(rule: Rule | Guard, schema: Schema) -> list[Condition]:
    """List the conditions that can fail."""
    return [condition for condition in rule.conditions if not _always_holds(condition, schema)]


def telling_actions(rule: Rule, schema: Schema) -> list[Action]:
    """List the actions that do something."""
    return [a for a in rule.actions if a.value or not isinstance(schema.action[a.name], Order)]


def may_be_refused(rule: Rule, schema: Schema, guards: Sequence[Guard] = ()) -> bool:
    """Say whether the world or a guard can pass a rule over, though its conditions hold."""
    return any(
        schema.action[action.name].may_be_impossible
        or any(may_ban(guard, action, schema) for guard in guards)
        for action in telling_actions(rule, schema)
    )


def may_ban(guard: Guard, action: Action, schema: Schema) -> bool:
    is_open = isinstance(guard.value, Computed) or isinstance(action.value, Computed)
    return (is_open and guard.action == action.name) or names_action(guard, action, schema)


def names_action(guard: Guard, action: Action, schema: Schema) -> bool:
    """Say whether a guard surely bans an action, while its conditions hold."""
    if guard.action != action.name:
        return False
    if isinstance(tree := schema.action[action.name], Tree) and guard.value is not None:
        return action.value in tree.under(str(guard.value))
    return guard.value is None or guard.value == action.value


def _always_holds(condition: Condition, schema: Schema) -> bool:
    arguments = condition.arguments
    sensor = schema.sensor.get(condition.sensor)
    # What a formula can come to changes when its params are edited, so a test of one stays.
    if isinstance(sensor, Derived) or (sensor is None and condition.sensor != INTERNAL):
        return False
    if not arguments or any(isinstance(each, Computed) for each in arguments):
        return False
    if sensor and sensor.may_be_missing:
        return False
    if isinstance(sensor, Linear):
        low, high = cast(tuple[float, float], arguments)
        return _covers_line(sensor, low, high, negated=condition.negated)
    if condition.negated:
        return False
    if sensor is None or isinstance(sensor, Pattern):
        return set(str(arguments[0])) == {"#"}
    if isinstance(sensor, Cyclic):
        return arguments == (sensor.low, sensor.high)
    if isinstance(sensor, Tree):
        return arguments[0] == sensor.values[0]
    return isinstance(sensor, List) and set(arguments) >= set(sensor.values)


def _covers_line(sensor: Linear, low: float, high: float, *, negated: bool) -> bool:
    if sensor.unbounded:
        # Any finite bound may count towards the bid, which is measured against the range seen.
        return not negated and (low, high) == (-math.inf, math.inf)
    if negated:
        # So does an interval that is within one unit of a whole domain, or outside a single point.
        gap = max(sensor.low - high, low - sensor.high)
        return gap >= 1 if sensor.whole else gap > 0 and sensor.low < sensor.high
    return low <= sensor.low and high >= sensor.high


def with_unique_labels(rules: Sequence[Rule]) -> list[Rule]:
    """Number the repeats of a label: an evolved plan can hold two versions of one rule."""
    taken = {rule.label for rule in rules}
    numbers: dict[str, count[int]] = {}
    unique = []
    for rule in rules:
        if rule.label in numbers:
            candidates = (f"{rule.label} {number}" for number in numbers[rule.label])
            rule = replace(rule, label=next(label for label in candidates if label not in taken))
            taken.add(rule.label)
        elif rule.label is not None:
            numbers[rule.label] = count(2)
        unique.append(rule)
    return unique
