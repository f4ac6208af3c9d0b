"""Making a rule from a state ("here, do this"), and putting a rule into a text."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from saga.engine.analysis.situation import Situation, posed
from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings
from saga.engine.export import rule_text
from saga.engine.jit import interpreted
from saga.engine.rules.derived import own_sensors, with_derived
from saga.engine.rules.formulas import Computed
from saga.engine.rules.loading import check_text
from saga.engine.rules.loading.tuples import PATTERN
from saga.engine.rules.plan import Action, Argument, Condition, Plan, Rule
from saga.engine.rules.schema import (
    INTERNAL,
    Cyclic,
    Identifier,
    List,
    Numeric,
    Pattern,
    Schema,
    Tree,
)
from saga.engine.tracing.traces import Move
from saga.engine.worlds.world import DescribedWorld
from saga.grammar.edits import insert_line
from saga.grammar.lexer import LINE_END
from saga.grammar.problems import TextEdit
from saga.grammar.spelling import shown, spell_name

MARGIN = 0.05  # of a real-valued sensor's domain, or else of its value, on each side


def _round(sensor: Identifier, value: Argument) -> tuple[Argument, ...]:
    if not isinstance(sensor, Numeric) or not isinstance(value, float | int):
        return (value,)
    if sensor.whole or math.isinf(value):
        return float(value), float(value)
    margin = MARGIN * ((abs(value) or 1.0) if sensor.unbounded else sensor.high - sensor.low or 1.0)
    digits = 1 - math.floor(math.log10(margin))
    low, high = round(value - margin, digits), round(value + margin, digits)
    if not isinstance(sensor, Cyclic):
        return max(low, min(sensor.low, value)), min(high, max(sensor.high, value))
    return round(sensor.reduced(low), digits), round(sensor.reduced(high), digits)


def rule_for(
    state: Situation | Move,
    actions: Mapping[str, Argument],
    plan: Plan,
    schema: Schema,
    sensors: Collection[str] | None = None,
) -> Rule:
    """Make a rule that takes `actions` in a state, testing the given `sensors` or the world's.

    It waits for the state's message if the plan uses messages. Under `select bid` it is made
    strong enough to outbid the rules that matched on a move.
    """
    every = with_derived(schema, plan).sensor
    known = {sensor.name: sensor for sensor in own_sensors(schema)}
    known |= {name: every[name] for name in plan.lets if name in (sensors or ())}
    conditions = [
        Condition(name, _round(known[name], value))
        for name, value in state.sensors.items()
        if value is not None and name in known and (sensors is None or name in sensors)
    ]
    state = state.deciding if isinstance(state, Move) else state
    if any(rule.message for rule in plan.rules) and (sensors is None or INTERNAL in sensors):
        conditions.append(Condition(INTERNAL, state.messages[:1]))
    rule = Rule(tuple(conditions), tuple(Action(*action) for action in actions.items()))
    if plan.select == "bid" and isinstance(state, Move) and state.matching:
        with interpreted():
            head = posed(replace(plan, rules=(rule,)), schema, state).rules.heads[0]
        needed = 2 * max(bid for _, bid in state.matching) / float(head.specificity)
        rule = replace(rule, strength=max(rule.strength, float(f"{needed:.2g}")))
    return rule


def add_rule(
    text: str, rule: Rule, plan: Plan, schema: Schema, above: int | None = None
) -> TextEdit:
    """Write a rule into a plan's text: above the rule at a place and its comments, or last."""
    line = None if above is None else plan.rules[above].line
    lines = LINE_END.split(text)
    for comment in reversed(plan.rules[above].comments) if above is not None else ():
        if line and line > 1 and lines[line - 2].strip() == comment:
            line -= 1
    return insert_line(text, line, rule_text(rule, schema, plan.tags))


def typed_actions(typed: Mapping[str, str], schema: Schema) -> dict[str, Argument]:
    """Read actions' names and values as a rule file would, or raise UsageError."""
    tuples = " ".join(f"({spell_name(name)}, {value})" for name, value in typed.items())
    checked = check_text(f"IF THEN {tuples}", DescribedWorld("This world", {}, schema))
    if checked.plan is None:
        raise UsageError(checked.problems[0].message)
    actions = {action.name: action.value for action in checked.plan.rules[0].actions}
    if any(isinstance(value, Computed) for value in actions.values()):
        raise UsageError("Give each action a value of its own, not a sensor's or a formula.")
    return actions


def typed_reading(sensor: Identifier, typed: str) -> Argument | None:
    """Read a sensor's value as `value_text` writes it, or raise UsageError."""
    text = typed.strip()
    if sensor.may_be_missing and text.casefold() in ("", "missing"):
        return None
    if isinstance(sensor, Tree | List):
        if names := spellings(text, sensor.values):
            return names[0]
    elif isinstance(sensor, Pattern):
        if PATTERN.fullmatch(text) and len(text) == sensor.bits:
            return text
    else:
        with suppress(UsageError, KeyError):  # an order's FALSE is no action
            return typed_actions({sensor.name: text}, Schema((), (sensor,)))[sensor.name]
    raise UsageError(f"{sensor.name} cannot be {shown(text)}. It is {sensor.domain}.")
