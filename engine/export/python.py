"""A plan as a Python module that stands alone: policy_template.py, with the plan put in."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from importlib.resources import files

from saga.engine.catalogue.tables.world import is_table
from saga.engine.common.settings import as_text
from saga.engine.export.ranking import bids_of, ranking
from saga.engine.export.rules import rule_text, settings_lines
from saga.engine.export.tidying import telling_actions, telling_conditions, with_unique_labels
from saga.engine.rules.derived import derived_formulas, formulas_of, with_derived
from saga.engine.rules.formulas import (
    Computed,
    Formula,
    Operation,
    ParamName,
    Variable,
    formula_text,
    sensors_in,
)
from saga.engine.rules.plan import Action, Argument, Condition, Guard, Plan, Rule, start_message
from saga.engine.rules.schema import (
    INTERNAL,
    Boolean,
    Cyclic,
    Identifier,
    Linear,
    List,
    Numeric,
    Pattern,
    Schema,
    Tree,
)
from saga.engine.rules.wiring import width

_BLOCK = "\n\n\n"
_MOST_NAMES = 100  # that the module lists, to refuse any other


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
    derived = derived_formulas(replace(plan, rules=tuple(rules[place] for place in places)))
    world, schema = schema, with_derived(schema, plan)
    yield from map(_comment, [*plan.header, *settings_lines(plan)])
    yield from _formula_lines(plan, derived)
    yield from _guard_lines(plan, schema)
    yield ""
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

    owners: list[Rule | Guard] = [*plan.guards, *(rules[place] for place in places)]
    read = {name for owner in owners for name in _sensors_read(owner, schema)}
    read |= {name for formula in derived.values() for name in sensors_in(formula)}
    sensors = [sensor for sensor in world.sensors if sensor.name in read or plan.wired]
    takes_any_name = is_table(plan.world or "")  # a new row may hold a new value
    yield "\n# The sensors that the rules read."
    yield "SENSORS = {"
    for sensor in sensors:
        domain = "any text" if takes_any_name and isinstance(sensor, List) else sensor.domain
        about = _comment(f"{sensor.kind} ({domain}) {sensor.meaning}")
        yield f"    {_string(sensor.name)}: {_reader(sensor, takes_any_name)},  {about}"
    yield "}"
    yield f"MAY_BE_MISSING = [{_strings(s.name for s in sensors if s.may_be_missing)}]"
    groups = [list(schema.action)] if schema.groups is None else schema.groups
    yield "\n# Two actions conflict if one group holds both."
    yield f"GROUPS = [{', '.join(f'[{_strings(group)}]' for group in groups)}]"
    yield f"MAY_BE_IMPOSSIBLE = [{_strings(a.name for a in schema.actions if a.may_be_impossible)}]"
    most = 1 if plan.select == "first" else plan.messages
    first = _string(start_message(plan.bits))
    yield f"\nFIRST_MESSAGE, MOST_MESSAGES, CYCLES = {first}, {most}, {plan.cycles}"
    yield from _wiring_lines(world) if plan.wired else ["INPUTS = OUTPUTS = {}"]


def _formula_lines(plan: Plan, derived: Mapping[str, Formula]) -> Iterator[str]:
    if plan.params:
        values = (f"{_string(name)}: {float(each.value)!r}" for name, each in plan.params.items())
        yield f"PARAMS = {{{', '.join(values)}}}"
    if not derived:
        yield "DERIVED = {}"
        return
    yield "\n# Worked out on each move, in this order, and then read like sensors."
    yield "DERIVED = {"
    for name, formula in derived.items():
        code = formula_text(_in_python(formula, reads_previous=True), str)
        yield f"    {_string(name)}: lambda s, previous: {code},"
    yield "}"


def _guard_lines(plan: Plan, schema: Schema) -> Iterator[str]:
    if not plan.guards:
        yield "GUARDS = []"
        return
    yield "\n# A rule does not match while one of these bans its action."
    yield "GUARDS = ["
    for guard in plan.guards:
        owner, named = schema.action[guard.action], []
        if isinstance(owner, Tree) and guard.value is not None:
            named = [f"value in {_tuple(owner.under(str(guard.value)))}"]
        elif guard.value is not None:
            named = [f"value == {_action_value(guard.value, owner)}"]
        yield "    Guard("
        yield f"        {_string(guard.action)},"
        yield from (f"    {line}" for line in _when_lines(guard, schema, "s, value", *named))
        yield "    ),"
    yield "]"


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
    yield from _when_lines(rule, schema, "s")
    if actions := [_entry(a, schema.action[a.name]) for a in telling_actions(rule, schema)]:
        yield f"    do=lambda s: {{{', '.join(actions)}}},"
    if rule.message:
        yield f"    posts={_string(rule.message)},"


def _when_lines(owner: Rule | Guard, schema: Schema, takes: str, *first: str) -> Iterator[str]:
    conditions = telling_conditions(owner, schema)
    tests = [
        *first,
        *(_test(c, schema.sensor[c.sensor]) for c in conditions if c.sensor != INTERNAL),
    ]
    if len(" and ".join(tests)) > 70:
        yield f"    when=lambda {takes}: ("
        yield from (f"        {'and ' * bool(n)}{test}" for n, test in enumerate(tests))
        yield "    ),"
    elif tests:
        yield f"    when=lambda {takes}: {' and '.join(tests)},"
    for field, negated in ("hears", False), ("unless", True):
        heard = [c for c in conditions if (c.sensor, c.negated) == (INTERNAL, negated)]
        if heard:
            yield f"    {field}={_tuple(str(c.arguments[0]) for c in heard)},"


def _sensors_read(owner: Rule | Guard, schema: Schema) -> Iterator[str]:
    yield from (condition.sensor for condition in telling_conditions(owner, schema))
    yield from (name for formula in formulas_of(owner) for name in sensors_in(formula))


def _reader(sensor: Identifier, takes_any_name: bool) -> str:
    if isinstance(sensor, Cyclic):
        return f"lambda value: on_circle(float(value), {_ends(sensor)})"
    if isinstance(sensor, Numeric):
        return "as_days" if isinstance(sensor, Linear) and sensor.dates else "float"
    if isinstance(sensor, Tree | List) and not takes_any_name and len(sensor.values) <= _MOST_NAMES:
        return f"lambda value: as_name(value, {_strings(sensor.values)})"
    return "as_truth" if isinstance(sensor, Boolean) else "as_name"


def _test(condition: Condition, sensor: Identifier) -> str:
    value, arguments, no = _read(sensor.name), condition.arguments, "not " * condition.negated
    if not arguments:
        return f"{_string(sensor.name)} {'in' if no else 'not in'} s"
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
    if isinstance(sensor, Cyclic):
        return f"{no}on_arc({value}, {', '.join(map(_known, arguments))}, circle=({_ends(sensor)}))"
    low, high = map(_value, arguments)
    if arguments[0] == -math.inf and low != high:
        return f"{value} {'>' if no else '<='} {high}"
    if arguments[1] == math.inf and low != high:
        return f"{value} {'<' if no else '>='} {low}"
    if low == high:
        return f"{value} != {_known(arguments[0])}" if no else f"{value} == {low}"
    if no and any(isinstance(each, Computed) for each in arguments):
        # A chain might not read its last sensor.
        return f"not between({value}, {', '.join(map(_known, arguments))})"
    return f"{no}{low} <= {value} <= {high}"


def _entry(action: Action, owner: Identifier) -> str:
    return f"{_string(action.name)}: {_action_value(action.value, owner)}"


def _action_value(argument: Argument, owner: Identifier) -> str:
    value = _value(argument)
    if isinstance(argument, Computed) and isinstance(owner, Numeric):
        value = f"rounded({value})" if owner.whole else value
        into_domain = "on_circle" if isinstance(owner, Cyclic) else "clipped"
        return f"{into_domain}({value}, {_ends(owner)})"
    return value


def _in_python(formula: Formula, reads_previous: bool = False) -> Formula:
    """Name each part as the module does. Rules find `previous(x)` among the derived sensors."""
    match formula:
        case Operation("previous", (Variable(sensor),)):
            earlier = f"previous[{_string(sensor)}]"
            return ParamName(earlier if reads_previous else _read(formula_text(formula)))
        case Operation(operator, operands):
            inner = [_in_python(each, reads_previous) for each in operands]
            if operator in ("min", "max"):  # Python's own would pass over a NaN
                inner = [Operation("known", (e,)) if isinstance(e, Operation) else e for e in inner]
            return Operation(operator, tuple(inner))
        case Variable(sensor, offset):
            return Variable(_read(sensor), offset)
        case ParamName(name):
            return ParamName(f"PARAMS[{_string(name)}]")
        case _:
            return ParamName(_value(formula)) if math.isinf(formula) else formula


def _known(argument: Argument) -> str:
    """Write a bound for a test that a NaN would otherwise pass."""
    return f"known({_value(argument)})" if isinstance(argument, Operation) else _value(argument)


def _value(argument: Argument) -> str:
    if isinstance(argument, Computed):
        return formula_text(_in_python(argument), str)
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
