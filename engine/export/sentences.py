"""One rule or guard in words."""

import math
from typing import NamedTuple

from saga.engine.common.plurals import listed
from saga.engine.common.settings import as_text
from saga.engine.export.bit_fields import (
    field_tests,
    field_values,
    has_fields,
    message_tests,
    tag_bits,
)
from saga.engine.export.tidying import may_be_refused, telling_actions, telling_conditions
from saga.engine.rules.formulas import Computed, Variable, formula_text
from saga.engine.rules.grouping import tag_name
from saga.engine.rules.plan import Action, Argument, Condition, Guard, Plan, Rule
from saga.engine.rules.schema import (
    INTERNAL,
    Boolean,
    Cyclic,
    Identifier,
    Linear,
    Order,
    Pattern,
    Schema,
    Tree,
)
from saga.engine.rules.wiring import width
from saga.grammar.spelling import quote, spell_name

_MOST_LEAVES = 6


class RuleWords(NamedTuple):
    """`tag` is that of the message that a rule waits for. It is empty if any will do."""

    tag: str
    tests: list[str]
    deeds: list[str]


def rule_words(rule: Rule, plan: Plan, schema: Schema) -> RuleWords:
    """Word the parts of a rule, which need not be one of the plan's."""
    tag, tests = "", []
    for condition in telling_conditions(rule, schema):
        if condition == Condition(INTERNAL, (rule.awaited,)):
            tag, rest = _tag_and_tests(rule.awaited, plan, schema)
            tests += rest
        else:
            tests.append(condition_words(condition, plan, schema))
    deeds = [_deed(action, schema.action[action.name]) for action in telling_actions(rule, schema)]
    if plan.wired:
        deeds += _posting(rule.message or "0" * plan.bits, not deeds, plan, schema)
    elif rule.message and rule.message.strip("0"):
        deeds = [*(deeds or ["choose no action"]), f"post the message {_named(rule.message, plan)}"]
    return RuleWords(tag, tests, deeds or ["choose no action"])


def sentence(rule: Rule, plan: Plan, schema: Schema) -> str:
    """Say what one rule does."""
    tag, tests, deeds = rule_words(rule, plan, schema)
    if tag:
        verb = "has the tag" if plan.wired else "fits" if "#" in tag else "is"
        tests.insert(0, f"a message {verb} {tag}")
    may_fail = may_be_refused(rule, schema, plan.guards)
    if not tests:
        return f"{'If possible' if may_fail else 'In any case'}, {listed(deeds)}."
    return f"If {' and '.join(tests)}, then{', if possible,' * may_fail} {listed(deeds)}."


def guard_sentence(guard: Guard, plan: Plan, schema: Schema) -> str:
    owner = schema.action[guard.action]
    if guard.value is None:
        deed = f"{'do' if isinstance(owner, Order) else 'set'} {spell_name(guard.action)}"
    else:
        deed = _deed(Action(guard.action, guard.value), owner)
    tests = [condition_words(each, plan, schema) for each in telling_conditions(guard, schema)]
    return f"Never {deed}{' while ' * bool(tests)}{' and '.join(tests)}."


def _named(pattern: str, plan: Plan) -> str:
    name = tag_name(pattern, plan.tags)
    return pattern if name is None else spell_name(name)


def _tag_and_tests(pattern: str, plan: Plan, schema: Schema) -> tuple[str, list[str]]:
    if not plan.wired:
        return _named(pattern, plan), []
    tag = pattern[: tag_bits(plan, schema)]
    return _named(tag, plan) if tag.strip("#") else "", message_tests(pattern, plan, schema)


def _posting(message: str, asks: bool, plan: Plan, schema: Schema) -> list[str]:
    """A wired plan's message starts with a tag, and ends with the action that it asks for."""
    (action,), tag = schema.actions, message[: tag_bits(plan, schema)]
    asked = f"ask for {spell_name(action.name)} {_bits(action, message[-width(action) :])}"
    return [f"post the tag {_named(tag, plan)}"] * bool(tag) + [asked] * asks


def _bits(owner: Identifier, bits: str) -> str:
    values = field_values(owner, bits)
    return f"({values})" if isinstance(owner, Pattern) and len(owner.fields) > 1 else values


def condition_words(condition: Condition, plan: Plan, schema: Schema) -> str:
    """Word a condition. The schema may lack the plan's derived sensors."""
    arguments, negated = condition.arguments, condition.negated
    if condition.sensor == INTERNAL:
        tag, tests = _tag_and_tests(str(arguments[0]), plan, schema)
        start = f"{'no' if negated else 'a'} message"
        if not plan.wired:
            return f"{start} {'fits' if '#' in str(arguments[0]) else 'is'} {tag}"
        return f"{start} is such that ({' and '.join([f'its tag is {tag}'] * bool(tag) + tests)})"
    sensor = schema.sensor.get(condition.sensor) or Linear(condition.sensor)
    name = spell_name(sensor.name) if condition.formula is None else sensor.name
    is_ = "is not" if negated else "is"
    if not arguments:
        return f"{name} {is_} missing"
    if isinstance(sensor, Boolean):
        return f"{name} is {as_text(arguments[0] != negated)}"
    if has_fields(sensor) and (tests := field_tests(sensor, str(arguments[0]))):
        if not negated:
            return " and ".join(tests)
        is_simple = len(tests) == 1 and tests[0].count(" is ") == 1
        return tests[0].replace(" is ", " is not ") if is_simple else f"not ({' and '.join(tests)})"
    if isinstance(sensor, Pattern):
        return f"{name} {'does not fit' if negated else 'fits'} {arguments[0]}"
    if isinstance(sensor, Linear):
        return f"{name} {_range(sensor, *arguments, negated=negated)}"
    words = list(map(_value, arguments))
    if isinstance(sensor, Cyclic):
        arc = words[0] if words[0] == words[1] else f"from {words[0]} round to {words[1]}"
        return f"{name} {is_} {arc}"
    if isinstance(sensor, Tree):
        leaves = [n for n in sensor.under(str(arguments[0]))[1:] if not sensor.children.get(n)]
        if 0 < len(leaves) <= _MOST_LEAVES:
            return f"{name} {is_} {words[0]} ({listed(list(map(_value, leaves)), 'or')})"
        return f"{name} {is_} {'any kind of ' * bool(leaves)}{words[0]}"
    return f"{name} {is_} {listed(words, 'or')}"


def _range(sensor: Linear, low: Argument, high: Argument, *, negated: bool) -> str:
    first, last = (sensor.spelled(n) if isinstance(n, float) else _value(n) for n in (low, high))
    if low == high:
        return f"is {'not ' * negated}{first}"
    if (low, high) == (-math.inf, math.inf):
        return "is no number at all" if negated else "has a value"
    if isinstance(low, float | int) and low <= sensor.low and high != math.inf:
        return f"is {'above' if negated else 'at most'} {last}"
    if isinstance(high, float | int) and high >= sensor.high:
        return f"is {'below' if negated else 'at least'} {first}"
    return f"is {'not ' * negated}from {first} to {last}"


def _deed(action: Action, owner: Identifier) -> str:
    name = spell_name(action.name)
    if isinstance(owner, Order):
        return f"do {name}"
    value = _bits(owner, str(action.value)) if has_fields(owner) else _value(action.value)
    return f"set {name} to {value}"


def _value(argument: Argument) -> str:
    if not isinstance(argument, Computed):
        return spell_name(argument) if isinstance(argument, str) else as_text(argument)
    if not isinstance(argument, Variable):
        return formula_text(argument)
    offset = f" {'plus' if argument.offset > 0 else 'minus'} {as_text(abs(argument.offset))}"
    name = quote(argument.sensor) if argument.sensor.isdigit() else spell_name(argument.sensor)
    return name + offset * bool(argument.offset)
