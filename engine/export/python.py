"""A plan as a Python module that stands alone: policy_template.py, with the plan put in."""

import math
import re
from collections.abc import Iterable, Iterator
from importlib.resources import files

from saga.engine.common.settings import as_text
from saga.engine.export.ranking import bids_of, ranking
from saga.engine.export.rules import rule_text, settings_lines
from saga.engine.export.tidying import telling_actions, telling_conditions, with_unique_labels
from saga.engine.rules.plan import Action, Argument, Condition, Plan, Rule, Variable, start_message
from saga.engine.rules.schema import (
    INTERNAL,
    Boolean,
    Cyclic,
    Identifier,
    List,
    Numeric,
    Pattern,
    Schema,
    Tree,
)
from saga.engine.rules.wiring import width

_BLOCK = "\n\n\n"


def python_text(plan: Plan, schema: Schema) -> str:
    template = files(__package__).joinpath("policy_template.py").read_text(encoding="utf-8")
    own = "\n".join(_plan_lines(plan, schema))
    blocks = [own if each.startswith("# PLAN") else each for each in template.split(_BLOCK)]
    for block in reversed(blocks[:]):  # a helper comes before the helpers that use it
        helper = re.match(r"def (\w+)", block)
        if helper and not any(helper[1] in other for other in blocks if other is not block):
            blocks.remove(block)
    return _BLOCK.join(blocks)


def _plan_lines(plan: Plan, schema: Schema) -> Iterator[str]:
    rules, places = with_unique_labels(plan.rules), ranking(plan, schema)
    yield from map(_comment, [*plan.header, *settings_lines(plan)])
    yield "#"
    order = "as in the plan" if plan.select == "first" else "highest bid first"
    yield f"# Each rule that matches acts, unless it conflicts with one above it ({order})."
    yield "RULES = ["
    bids = bids_of(plan, schema) if plan.votes else []
    wishes = {frozenset[Action](): 0}
    for place in places:
        yield from (f"    {line}" for line in _rule_lines(rules[place], place, plan, schema))
        if bids:
            wish = wishes.setdefault(frozenset(telling_actions(rules[place], schema)), len(wishes))
            yield f"        bid={bids[place]!r}, wants={wish},"
        yield "    ),"
    yield "]"

    read = {name for place in places for name in _sensors_read(rules[place], schema)}
    sensors = [sensor for sensor in schema.sensors if sensor.name in read or plan.wired]
    yield "\n# The sensors that the rules read."
    yield "SENSORS = {"
    for sensor in sensors:
        about = _comment(f"{sensor.kind} ({sensor.domain}) {sensor.meaning}")
        yield f"    {_string(sensor.name)}: {_reader(sensor)},  {about}"
    yield "}"
    yield f"MAY_BE_MISSING = [{_strings(s.name for s in sensors if s.may_be_missing)}]"
    groups = [list(schema.action)] if schema.groups is None else schema.groups
    yield "\n# Two actions conflict if one group holds both."
    yield f"GROUPS = [{', '.join(f'[{_strings(group)}]' for group in groups)}]"
    yield f"MAY_BE_IMPOSSIBLE = [{_strings(a.name for a in schema.actions if a.may_be_impossible)}]"
    most = 1 if plan.select == "first" else plan.messages
    first = _string(start_message(plan.bits))
    yield f"\nFIRST_MESSAGE, MOST_MESSAGES, CYCLES = {first}, {most}, {plan.cycles}"
    yield from _wiring_lines(schema) if plan.wired else ["INPUTS = OUTPUTS = {}"]


def _wiring_lines(schema: Schema) -> Iterator[str]:
    (action,) = schema.actions
    read = f"top[-{action.bits}:]" if isinstance(action, Pattern) else 'top[-1] == "1"'
    yield "# The sensors' bits are each move's first message, and the top one ends with the action."
    yield f"INPUTS = {{{', '.join(f'{_string(s.name)}: {width(s)}' for s in schema.sensors)}}}"
    yield f"OUTPUTS = {{{_string(action.name)}: lambda top: {read}}}"


def _rule_lines(rule: Rule, place: int, plan: Plan, schema: Schema) -> Iterator[str]:
    yield from map(_comment, [*rule.comments, rule_text(rule, schema, plan.tags)])
    yield "Rule("
    yield f"    {_string(rule.label or f'rule {place + 1}')},"
    conditions = telling_conditions(rule, schema)
    tests = [_test(c, schema.sensor[c.sensor]) for c in conditions if c.sensor != INTERNAL]
    if len(" and ".join(tests)) > 70:
        yield "    when=lambda s: ("
        yield from (f"        {'and ' * bool(n)}{test}" for n, test in enumerate(tests))
        yield "    ),"
    elif tests:
        yield f"    when=lambda s: {' and '.join(tests)},"
    if actions := [_entry(a, schema.action[a.name]) for a in telling_actions(rule, schema)]:
        yield f"    do=lambda s: {{{', '.join(actions)}}},"
    for field, negated in ("hears", False), ("unless", True):
        heard = [c for c in conditions if (c.sensor, c.negated) == (INTERNAL, negated)]
        if heard:
            yield f"    {field}={_tuple(str(c.arguments[0]) for c in heard)},"
    if rule.message:
        yield f"    posts={_string(rule.message)},"


def _sensors_read(rule: Rule, schema: Schema) -> Iterator[str]:
    conditions = telling_conditions(rule, schema)
    arguments = [*(a for c in conditions for a in c.arguments), *(a.value for a in rule.actions)]
    yield from (condition.sensor for condition in conditions)
    yield from (each.sensor for each in arguments if isinstance(each, Variable))


def _reader(sensor: Identifier) -> str:
    if isinstance(sensor, Cyclic):
        return f"lambda value: on_circle(float(value), {_ends(sensor)})"
    if isinstance(sensor, Numeric):
        return "float"
    return "bool" if isinstance(sensor, Boolean) else "as_name"


def _test(condition: Condition, sensor: Identifier) -> str:
    value, arguments, no = _read(sensor.name), condition.arguments, "not " * condition.negated
    if isinstance(sensor, Boolean):
        return value if arguments[0] != condition.negated else f"not {value}"
    if isinstance(sensor, Pattern):
        return f"{no}fits({_value(arguments[0])}, {value})"
    if isinstance(sensor, Tree | List):
        names = [str(each) for each in arguments]
        names = list(sensor.under(names[0])) if isinstance(sensor, Tree) else names
        if len(names) == 1:
            return f"{value} {'!=' if no else '=='} {_string(names[0])}"
        return f"{value} {no}in {_tuple(names)}"
    low, high = map(_value, arguments)
    if isinstance(sensor, Cyclic):
        return f"{no}on_arc({value}, {low}, {high}, circle=({_ends(sensor)}))"
    if no and any(isinstance(each, Variable) for each in arguments):
        return f"not between({value}, {low}, {high})"  # a chain might not read its last sensor
    if low == high:
        return f"{value} {'!=' if no else '=='} {low}"
    if arguments[0] == -math.inf:
        return f"{value} {'>' if no else '<='} {high}"
    if arguments[1] == math.inf:
        return f"{value} {'<' if no else '>='} {low}"
    return f"{no}{low} <= {value} <= {high}"


def _entry(action: Action, owner: Identifier) -> str:
    value = _value(action.value)
    if isinstance(action.value, Variable) and isinstance(owner, Numeric):
        value = f"rounded({value})" if owner.whole else value
        into_domain = "on_circle" if isinstance(owner, Cyclic) else "clipped"
        value = f"{into_domain}({value}, {_ends(owner)})"
    return f"{_string(action.name)}: {value}"


def _value(argument: Argument) -> str:
    if isinstance(argument, Variable):
        offset = f" {'+' if argument.offset > 0 else '-'} {_value(abs(argument.offset))}"
        return _read(argument.sensor) + offset * bool(argument.offset)
    if isinstance(argument, str):
        return _string(argument)
    if isinstance(argument, bool):
        return str(argument)
    return as_text(argument).replace("inf", "math.inf")


def _read(sensor: str) -> str:
    return f"s[{_string(sensor)}]"


def _ends(owner: Numeric) -> str:
    return f"{_value(float(owner.low))}, {_value(float(owner.high))}"


def _string(text: str) -> str:
    spelled = repr(str(text))
    return spelled if '"' in spelled or "'" in text else f'"{spelled[1:-1]}"'


def _strings(texts: Iterable[str]) -> str:
    return ", ".join(map(_string, texts))


def _tuple(texts: Iterable[str]) -> str:
    listed = list(texts)
    return f"({_strings(listed)}{',' * (len(listed) == 1)})"


def _comment(text: str) -> str:
    """Nothing that ends a line, or hides what follows it, may get into a comment."""
    bare = text.removeprefix("//").removeprefix("#").strip()
    if not bare.isprintable():
        bare = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in bare)
    return f"# {bare}".rstrip()
