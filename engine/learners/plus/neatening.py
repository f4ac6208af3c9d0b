"""Making a challenger easier to read, in ways that hardly change what it does."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from saga.engine.learners.plus.distilling.sums import significant
from saga.engine.learners.plus.editing import is_free, tidied
from saga.engine.learners.plus.state import State
from saga.engine.rules.plan import Condition, Plan, Rule
from saga.engine.rules.schema import INTERNAL, Cyclic, Linear, Numeric, Schema

FEWEST_MOVES = 20  # of a rule, or the situations say too little about it


def neatened(state: State, plan: Plan) -> Plan:
    """Drop the conditions that decide next to nothing, and round the bounds."""
    if plan.select != "first" or not state.experience.rows:
        return plan
    seen, rules = state.recent(plan), list(plan.rules)
    for place, rule in enumerate(plan.rules):
        is_as_written = state.written.has(rule) and rule in state.champion.plan.rules
        if not is_free(rule) or is_as_written:
            continue
        before = seen.decisions(rules)
        moves = (before.rule == place).any(axis=0).sum()
        for condition in rule.conditions * bool(moves >= FEWEST_MOVES):
            for plainer in _plainer(condition, seen.schema):
                edited = _with(rules[place], condition, plainer)
                after = seen.decisions([*rules[:place], edited, *rules[place + 1 :]])
                if before.differs(after).any(axis=0).sum() <= state.parameters.neatening * moves:
                    rules[place] = edited
                    break
    return tidied(replace(plan, rules=tuple(rules)), state.written.lets, seen.schema)


def _with(rule: Rule, old: Condition, new: Condition | None) -> Rule:
    conditions = (new if each == old else each for each in rule.conditions)
    return replace(rule, conditions=tuple(filter(None, conditions)))


def _plainer(condition: Condition, schema: Schema) -> Iterator[Condition | None]:
    """Yield what might stand for a condition, the plainest first. A rare truth is never dropped."""
    sensor = schema.sensor.get(condition.sensor) or Linear(condition.sensor)
    bounds = [float(each) for each in condition.arguments if isinstance(each, float | int)]
    if condition.sensor == INTERNAL or not isinstance(sensor, Numeric) or len(bounds) != 2:
        return
    yield None
    low, high = bounds
    spans, ends = [bounds], tuple[float, ...]()
    if isinstance(sensor, Linear):
        ends = sensor.low, sensor.high
        if sensor.low < low and high < sensor.high:
            spans = [[-math.inf, high], [low, math.inf], bounds]
    for digits, span in product((1, 2, 3, 4), spans):
        low, high = (each if each in ends else significant(each, digits) for each in span)
        if isinstance(sensor, Cyclic):
            yield replace(condition, arguments=(sensor.reduced(low), sensor.reduced(high)))
        elif low <= sensor.high and high >= sensor.low:
            yield replace(condition, arguments=(low, high))
