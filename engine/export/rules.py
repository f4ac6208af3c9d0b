"""A plan as a rule file that loads back and plays the same moves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from saga.engine.common.settings import Value, as_text, changed
from saga.engine.export.tidying import telling_actions, telling_conditions, with_unique_labels
from saga.engine.rules.plan import (
    DEFAULT_STRENGTH,
    PLAY_SETTINGS,
    Action,
    Argument,
    Condition,
    Plan,
    Rule,
    Variable,
)
from saga.engine.rules.schema import Identifier, List, Schema, Tree
from saga.grammar.formatter import aligned
from saga.grammar.spelling import as_number, quote, spell_name, spell_value
from saga.grammar.tree import FLAGS

Tags = Mapping[str, str]  # name -> pattern
_RECENT_PARTS = 4096


def plan_text(plan: Plan, schema: Schema) -> str:
    """Write a whole file."""
    sections: list[list[Rule]] = [[]]
    for rule in with_unique_labels(plan.rules):
        if rule.comments:
            sections.append([])
        sections[-1].append(rule)
    paragraphs = [
        [*plan.header, *settings_lines(plan)],
        *(list(_lines(section, schema, plan.tags)) for section in sections),
        list(plan.footer),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def rule_text(rule: Rule, schema: Schema, tags: Tags | None = None) -> str:
    """Write one rule on one line, without its comments."""
    return _labels([rule])[0] + _unlabelled(rule, schema, tags)


def bare_writer(schema: Schema, tags: Tags | None = None) -> Callable[[Rule], str]:
    """Make a writer of rules without label and strength, which words a part they share once."""

    @lru_cache(_RECENT_PARTS)
    def test(condition: Condition) -> str:
        return conditions_text(Rule((condition,)), schema, tags)

    @lru_cache(_RECENT_PARTS)
    def deeds(actions: tuple[Action, ...], message: str | None) -> str:
        return actions_text(Rule((), actions, message), schema, tags)

    def write(rule: Rule) -> str:
        then = deeds(rule.actions, rule.message)
        return _worded(list(map(test, rule.conditions)), then, _annotations(rule, strength=False))

    return write


def conditions_text(rule: Rule, schema: Schema, tags: Tags | None = None) -> str:
    """Write what stands between IF and THEN."""
    return " ".join(condition_text(c, schema, tags) for c in telling_conditions(rule, schema))


def condition_text(condition: Condition, schema: Schema, tags: Tags | None = None) -> str:
    name, arguments = condition.sensor, condition.arguments
    return "NOT " * condition.negated + _tuple(name, schema.sensor.get(name), arguments, tags)


def actions_text(rule: Rule, schema: Schema, tags: Tags | None = None) -> str:
    """Write a rule's actions, and its message."""
    actions = telling_actions(rule, schema)
    tuples = [_tuple(a.name, schema.action[a.name], (a.value,), tags) for a in actions]
    if rule.message and rule.message.strip("0"):
        tuples.append(f"({_pattern(rule.message, tags)})")
    return " ".join(tuples)


def settings_lines(plan: Plan) -> Iterator[str]:
    """Write the lines that are not rules."""
    if plan.world is not None:
        yield " ".join(["world", spell_value(plan.world), *_settings(plan.options)])
    yield " ".join(["select", plan.select, *_settings(changed(PLAY_SETTINGS, plan.settings))])
    for name, pattern in plan.tags.items():
        yield f"tag {spell_name(name)} = {pattern}"
    for sensor, ends in plan.seen.items():
        yield f"seen {_tuple(sensor, None, ends, None)}"


def _settings(values: Mapping[str, Value]) -> list[str]:
    return [f"{spell_value(key)}={spell_value(as_text(value))}" for key, value in values.items()]


def _lines(rules: Sequence[Rule], schema: Schema, tags: Tags) -> Iterator[str]:
    for rule, label in zip(rules, _labels(rules), strict=True):
        yield from rule.comments
        line = label + _unlabelled(rule, schema, tags)
        yield f"{line}  {rule.remark}" if rule.remark else line


def _labels(rules: Sequence[Rule]) -> list[str]:
    return aligned(["" if rule.label is None else spell_name(rule.label) for rule in rules])


def _unlabelled(rule: Rule, schema: Schema, tags: Tags | None) -> str:
    tests, deeds = conditions_text(rule, schema, tags), actions_text(rule, schema, tags)
    return _worded([tests], deeds, _annotations(rule, strength=True))


def _worded(tests: Sequence[str], deeds: str, annotations: str) -> str:
    return " ".join(filter(None, ["IF", *tests, "THEN", deeds, annotations]))


def _annotations(rule: Rule, *, strength: bool) -> str:
    annotations = [flag for flag in FLAGS if getattr(rule, flag)]
    if strength and rule.strength != DEFAULT_STRENGTH:
        annotations += _settings({"strength": rule.strength})
    if rule.group is not None:
        annotations += _settings({"group": rule.group})
    return f"[{', '.join(annotations)}]" if annotations else ""


def _tuple(
    name: str, owner: Identifier | None, arguments: tuple[Argument, ...], tags: Tags | None
) -> str:
    terms = [_argument(argument, owner, tags) for argument in arguments]
    if isinstance(owner, List) and len(terms) == 2 and None not in map(as_number, terms):
        terms = list(map(quote, terms))  # a table would take (size, 1, 3) for a range
    return f"({', '.join([spell_name(name), *terms])})"


def _argument(argument: Argument, owner: Identifier | None, tags: Tags | None) -> str:
    if isinstance(argument, bool):
        return as_text(argument).upper()
    if isinstance(argument, Variable):
        return variable_text(argument)
    if isinstance(argument, str):
        return spell_name(argument) if isinstance(owner, Tree | List) else _pattern(argument, tags)
    return as_text(argument)


def variable_text(variable: Variable) -> str:
    name, offset = variable.sensor, variable.offset
    spelled = spell_name(name) if as_number(name) is None else quote(name)
    return f"{spelled} {'+' if offset > 0 else '-'} {as_text(abs(offset))}" if offset else spelled


def _pattern(pattern: str, tags: Tags | None) -> str:
    names = (spell_name(name) for name, named in (tags or {}).items() if named == pattern)
    return next(names, pattern)
