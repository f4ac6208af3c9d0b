"""A plan as a rule file that loads back and plays the same moves.

What was written keeps its spelling, and what was learned is in tuples, until it is `respelled`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from saga.engine.common.errors import UsageError
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.settings import Value, as_text, changed
from saga.engine.export import spelling
from saga.engine.export.spelling import Tags as Tags
from saga.engine.export.tidying import telling_actions, telling_conditions, with_unique_labels
from saga.engine.rules.derived import derived_formulas, with_derived
from saga.engine.rules.formulas import formula_text
from saga.engine.rules.plan import (
    DEFAULT_STRENGTH,
    PLAY_SETTINGS,
    Action,
    Comments,
    Condition,
    Guard,
    Plan,
    Rule,
    Spelling,
)
from saga.engine.rules.schema import Schema
from saga.grammar.formatter import aligned
from saga.grammar.spelling import spell_name, spell_value, spell_word
from saga.grammar.tree import FLAGS

STYLES = ("tuples", "plain")
_Owner = TypeVar("_Owner", Rule, Guard)
_OWN_FIELDS = ("conditions", "comments", "remark", "spelling")  # of each alternative
_RECENT_PARTS = 4096


def respelled(plan: Plan, style: str | None) -> Plan:
    """Mark every rule and guard of a plan as written in a style."""
    if style is None:
        return plan
    if not (found := spellings(style, STYLES)):
        raise UsageError(f'There is no style "{style}". {suggestion(style, STYLES)}')
    rules = [in_style(rule, found[0]) for rule in plan.rules]
    if plan.select == "first" and len(rules) > 1 and (last := rules[-1].spelling):
        rules[-1] = replace(rules[-1], spelling=replace(last, otherwise=True))
    guards = tuple(in_style(guard, found[0]) for guard in plan.guards)
    return replace(plan, rules=tuple(rules), guards=guards)


def in_style(owner: _Owner, style: str) -> _Owner:
    """Mark a rule or a guard as written in a style, for any of the writers here."""
    if style == "tuples":
        return replace(owner, spelling=None)
    old = owner.spelling or Spelling(shortest=True)
    return replace(owner, spelling=replace(old, tuples=frozenset()))


def plan_text(plan: Plan, schema: Schema) -> str:
    """Write a whole file."""
    schema = with_derived(schema, plan)
    plan = replace(plan, seen={n: ends for n, ends in plan.seen.items() if n in schema.sensor})
    lines = alternatives(plan.rules, schema)
    firsts = with_unique_labels([rules[0] for rules in lines])
    sections: list[list[list[Rule]]] = [[]]
    for first, (_, *others) in zip(firsts, lines, strict=True):
        if first.comments:
            sections.append([])
        sections[-1].append([first, *others])
    definitions = list(definition_lines(plan, schema))
    paragraphs = [
        [*plan.header, *settings_lines(plan), *definitions],
        *(list(_lines(section, schema, plan.tags)) for section in sections),
        list(plan.footer),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def alternatives(owners: Sequence[_Owner], schema: Schema) -> list[list[_Owner]]:
    """Gather the rules, or guards, that OR joined and that still differ only in conditions."""

    def shared(owner: _Owner) -> object:
        """One that cannot fail has nothing to put beside an OR."""
        if not telling_conditions(Rule(owner.conditions), schema):
            return object()
        return {name: value for name, value in vars(owner).items() if name not in _OWN_FIELDS}

    lines: list[list[_Owner]] = []
    for owner in owners:
        may_join = lines and owner.spelling and owner.spelling.alternative
        if may_join and shared(owner) == shared(lines[-1][0]):
            lines[-1].append(owner)
        else:
            lines.append([owner])
    return lines


def rule_text(rule: Rule, schema: Schema, tags: Tags | None = None) -> str:
    """Write one rule on one line, without its comments."""
    return rule_line([rule], schema, tags)


def rule_line(rules: Sequence[Rule], schema: Schema, tags: Tags | None) -> str:
    """Write the alternatives of one rule on one line, without its comments."""
    return _labels(rules[:1])[0] + _unlabelled(rules, schema, tags)


def bare_writer(schema: Schema, tags: Tags | None = None) -> Callable[[Rule], str]:
    """Make a writer of rules without label and strength, which words a part they share once."""

    @lru_cache(_RECENT_PARTS)
    def test(condition: Condition) -> str:
        return conditions_text(Rule((condition,)), schema, tags)

    @lru_cache(_RECENT_PARTS)
    def deeds(actions: tuple[Action, ...], message: str | None) -> str:
        return actions_text(Rule((), actions, message), schema, tags)

    def write(rule: Rule) -> str:
        if rule.spelling or not all(each.arguments for each in rule.conditions):
            return _unlabelled([replace(rule, strength=DEFAULT_STRENGTH)], schema, tags)
        words = ["IF", *map(test, rule.conditions), "THEN", deeds(rule.actions, rule.message)]
        return " ".join(filter(None, [*words, _annotations(rule, strength=False)]))

    return write


def conditions_text(rule: Rule, schema: Schema, tags: Tags | None = None) -> str:
    """Write what stands between IF and THEN."""
    texts: list[str] = []
    how, before = rule.spelling, None
    for condition in telling_conditions(rule, schema):
        if how is None or condition in how.tuples:
            texts.append(spelling.condition_tuple(condition, schema, tags))
            before = None
            continue
        is_chained = condition in how.chained
        if is_chained and before and (both := spelling.plain_range(before, condition, schema)):
            texts[-1], before = both, None
        else:
            texts.append(spelling.plain_condition(condition, schema, tags, shortest=how.shortest))
            before = condition
    in_tuples = how is None or how.tuples.issuperset(rule.conditions)
    return _joined(texts, in_tuples and all(each.arguments for each in rule.conditions))


def condition_text(condition: Condition, schema: Schema, tags: Tags | None = None) -> str:
    return spelling.condition_tuple(condition, schema, tags)


def actions_text(rule: Rule, schema: Schema, tags: Tags | None = None) -> str:
    """Write a rule's actions, and its message."""
    how, texts = rule.spelling, []
    for action in telling_actions(rule, schema):
        is_tuple = how is None or action in how.tuples
        texts.append(
            (spelling.action_tuple if is_tuple else spelling.plain_action)(action, schema, tags)
        )
    if rule.message and rule.message.strip("0"):
        if how is None or rule.message in how.tuples:
            texts.append(spelling.message_tuple(rule.message, tags))
        else:
            texts.append(spelling.plain_message(rule.message, schema, tags))
    return _joined(texts, all(text.startswith("(") for text in texts))


def guard_text(guard: Guard, schema: Schema, tags: Tags | None = None) -> str:
    return guard_line([guard], schema, tags)


def guard_line(guards: Sequence[Guard], schema: Schema, tags: Tags | None) -> str:
    """Write the alternatives of one guard on one line."""
    guard, how = guards[0], guards[0].spelling
    is_tuple = how is None or guard.action in how.tuples
    if guard.value is None:
        banned = f"({spell_name(guard.action)})" if is_tuple else spell_word(guard.action)
    else:
        write = spelling.action_tuple if is_tuple else spelling.plain_action
        banned = write(Action(guard.action, guard.value), schema, tags)
    rules = [Rule(each.conditions, spelling=each.spelling) for each in guards]
    tests = _either(rules, schema, tags)
    return f"never {banned} IF {tests}" if tests else f"never {banned}"


def settings_lines(plan: Plan) -> Iterator[str]:
    """Write the `world`, `select`, `tag` and `seen` lines."""
    if plan.world is not None:
        yield " ".join(["world", spell_value(plan.world), *_settings(plan.options)])
    yield " ".join(["select", plan.select, *_settings(changed(PLAY_SETTINGS, plan.settings))])
    for name, pattern in plan.tags.items():
        yield f"tag {spell_name(name)} = {pattern}"
    unnamed = derived_formulas(plan).keys() - plan.lets.keys() if plan.seen else ()
    for sensor, ends in plan.seen.items():
        name = sensor if sensor in unnamed else spell_name(sensor)
        yield f"seen {spelling.tuple_text(name, None, ends, None)}"


def definition_lines(plan: Plan, schema: Schema) -> Iterator[str]:
    """Write the `param`, `let` and `never` lines, with their comments."""

    def commented(key: object, line: str) -> list[str]:
        return _with_comments(line, *plan.comments.get(key, Comments()))

    for name, param in plan.params.items():
        ends = f" [{', '.join(map(as_text, param.range))}]" if param.range else ""
        yield from commented(name, f"param {spell_word(name)} = {as_text(param.value)}{ends}")
    for name, formula in plan.lets.items():
        yield from commented(name, f"let {spell_word(name)} = {formula_text(formula)}")
    schema = with_derived(schema, plan) if plan.guards else schema
    for guards in alternatives(plan.guards, schema):
        yield from commented(guards[0], guard_line(guards, schema, plan.tags))


def _joined(texts: Sequence[str], are_tuples: bool) -> str:
    return (" " if are_tuples else " AND ").join(texts)


def _either(rules: Sequence[Rule], schema: Schema, tags: Tags | None) -> str:
    return " OR ".join(conditions_text(rule, schema, tags) for rule in rules)


def _settings(values: Mapping[str, Value]) -> list[str]:
    return [f"{spell_value(key)}={spell_value(as_text(value))}" for key, value in values.items()]


def _lines(lines: Sequence[Sequence[Rule]], schema: Schema, tags: Tags) -> Iterator[str]:
    for rules, label in zip(lines, _labels([rules[0] for rules in lines]), strict=True):
        line = label + _unlabelled(rules, schema, tags)
        yield from _with_comments(line, rules[0].comments, rules[0].remark)


def _with_comments(line: str, above: Sequence[str], remark: str | None) -> list[str]:
    return [*above, f"{line}  {remark}" if remark else line]


def _labels(rules: Sequence[Rule]) -> list[str]:
    return aligned(["" if rule.label is None else spell_name(rule.label) for rule in rules])


def _unlabelled(rules: Sequence[Rule], schema: Schema, tags: Tags | None) -> str:
    rule, how = rules[0], rules[0].spelling
    tests, deeds = _either(rules, schema, tags), actions_text(rule, schema, tags)
    start = ["ELSE"] if how and how.otherwise and not tests else ["IF", tests, "THEN"]
    return " ".join(filter(None, [*start, deeds, _annotations(rule, strength=True)]))


def _annotations(rule: Rule, *, strength: bool) -> str:
    annotations = [flag for flag in FLAGS if getattr(rule, flag)]
    if strength and rule.strength != DEFAULT_STRENGTH:
        annotations += _settings({"strength": rule.strength})
    if rule.group is not None:
        annotations += _settings({"group": rule.group})
    return f"[{', '.join(annotations)}]" if annotations else ""
