"""Naming, locking and confining a group, as the smallest edits of its plan's text."""

from collections.abc import Iterator
from dataclasses import replace

from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold
from saga.engine.rules.grouping import TEXT_GROUPINGS, Group, tag_name
from saga.engine.rules.loading import read_plan
from saga.engine.rules.loading.rewriting import references
from saga.engine.rules.loading.tuples import PATTERN
from saga.engine.rules.plan import Plan
from saga.engine.rules.schema import Schema
from saga.engine.worlds.world import DescribedWorld
from saga.grammar import parse
from saga.grammar.edits import apply_edits, insert_line, set_annotation, set_flag, set_setting
from saga.grammar.problems import TextEdit
from saga.grammar.spelling import spell_name, spell_value, spell_word
from saga.grammar.tree import RuleNode, SettingsNode, Statement

LONGEST_NAME = 200


def _rules(text: str) -> list[Statement]:
    return [each for each in parse(text).statements if isinstance(each.node, RuleNode)]


def _world(schema: Schema) -> DescribedWorld:
    return DescribedWorld("This world", {}, schema)


def _members(text: str, group: Group, schema: Schema) -> list[Statement]:
    """The alternatives of an OR are rules of their own, which share one statement."""
    rules, places = read_plan(text, _world(schema))[0].rules, set(group.places)
    lines = {rules[place].line for place in places}
    for place, rule in enumerate(rules):
        if rule.line in lines and place not in places:
            why = f"Only some alternatives of the rule on line {rule.line} are in {group.title}."
            raise UsageError(f"{why} Split it at its OR first.")
    return [each for each in _rules(text) if each.line in lines]


def _annotated(text: str, group: Group, name: str, schema: Schema) -> str:
    members = _members(text, group, schema)
    return apply_edits(text, (set_annotation(rule, "group", name) for rule in members))


def with_flag(text: str, group: Group, schema: Schema, flag: str, on: bool = True) -> str:
    """Give a group's rules `locked`, `pinned` or `off`, or take it away."""
    edits = (edit for rule in _members(text, group, schema) for edit in set_flag(rule, flag, on))
    return apply_edits(text, edits)


def with_name(text: str, group: Group, name: str, plan: Plan, schema: Schema) -> str:
    """Name a tag by a `tag` line, and any other group by `[group=]` on each of its rules."""
    name = " ".join(name.split())
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise UsageError(f"A group's name has from 1 to {LONGEST_NAME} printable characters.")
    was_alone = is_alone(plan, group)
    if group.by == "tag":
        text = apply_edits(text, _naming_tag(text, group.key, name, plan, schema))
    else:
        text = _annotated(text, group, name, schema)
        group = replace(group, by="group", key=name) if group.by in ("group", "role") else group
    return _with_evolve(text, f"{group.by}:{group.key}") if was_alone else text


def _naming_tag(text: str, tag: str, name: str, plan: Plan, schema: Schema) -> Iterator[TextEdit]:
    old = tag_name(tag, plan.tags)
    if PATTERN.fullmatch(name):
        raise UsageError(f'"{name}" reads as a pattern. Use a word instead.')
    if any(fold(name) == fold(other) and other != old for other in plan.tags):
        raise UsageError(f'Another tag is called "{name}". Choose another name.')
    if old is None:
        yield _below_the_settings(text, f"tag {spell_name(name)} = {tag}")
        return
    for each in references(text, _world(schema)):
        if (each.kind, each.name) == ("tag", old):
            yield each.statement.edit(each.span, spell_word(name))


def is_alone(plan: Plan, group: Group) -> bool:
    """Say whether a plan lets only this group evolve."""
    names = group.key, *(name for name, tag in plan.tags.items() if tag == group.key)
    by = "group" if group.by == "role" else group.by
    return fold(plan.evolve) in {fold(f"{by}:{name}") for name in names}


def evolving_alone(text: str, group: Group, schema: Schema, on: bool = True) -> str:
    """Let only one group learn, or all again. A line or a role first becomes a `group=`."""
    if on and group.by not in TEXT_GROUPINGS:
        name = f"line of {group.key}" if group.by == "ancestor" else group.key
        text = _annotated(text, group, name, schema)
        group = replace(group, by="group", key=name)
    return _with_evolve(text, f"{group.by}:{group.key}" if on else None)


def _with_evolve(text: str, value: str | None) -> str:
    for statement in parse(text).statements:
        if isinstance(node := statement.node, SettingsNode) and node.keyword == "select":
            return apply_edits(text, set_setting(statement, "evolve", value))
    line = f"select {Plan().select} evolve={spell_value(value or '')}"
    return apply_edits(text, [_below_the_settings(text, line)] * bool(value))


def _below_the_settings(text: str, line: str) -> TextEdit:
    first_rule = _rules(text)[0].line
    above = [
        each.end_line for each in parse(text).statements if each.node and each.line < first_rule
    ]
    return insert_line(text, max(above, default=0) + 1, line)


def only(plan: Plan, group: Group) -> Plan:
    """Give a plan of just one group, which plays by the same settings."""
    rules = tuple(plan.rules[place] for place in group.places)
    return replace(plan, rules=rules, evolve="", header=(), footer=())
