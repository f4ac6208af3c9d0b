"""Turning a syntax tree into a plan for one world."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from saga.engine.common.names import fold
from saga.engine.rules.loading.directives import bind_seen, bind_select, bind_tags
from saga.engine.rules.loading.mistakes import Mistake, Names, Report
from saga.engine.rules.loading.tuples import TupleBinder, finite
from saga.engine.rules.plan import Action, Plan, Rule
from saga.engine.worlds.world import World
from saga.grammar.spelling import shown
from saga.grammar.tree import FLAGS, Pair, RuleNode, Statement, TupleNode

_EXAMPLE_VALUES = {"strength": "12.5", "group": "aiming"}
_ANNOTATIONS = Names((*FLAGS, *_EXAMPLE_VALUES), "There is no annotation")


def bind(statements: Sequence[Statement], world: World | None, report: Report) -> Plan:
    """Bind a file. With no world, only what needs none is checked.

    The plan leaves out whatever was wrong, so it is of use only if the report stays empty.
    """
    directives = [s for s in statements if s.node and not isinstance(s.node, RuleNode)]
    plan = bind_select(directives, world, report)
    tags = bind_tags(directives, plan.bits, world.schema if world else None, report)
    tuples = None
    if world:
        tuples = TupleBinder(world.schema, world.title, plan.bits, tags)
        seen = bind_seen(directives, tuples, report)
        plan = replace(plan, world=world.name, options=world.changed_options, seen=seen)

    binder = _RuleBinder(tuples, report)
    body = _end_of_header(statements)
    header = [statement.remark for statement in statements[:body] if statement.remark]
    rules: list[Rule] = []
    comments: list[str] = []
    for statement in statements[body:]:
        if isinstance(statement.node, RuleNode):
            rules.append(binder.rule(statement, statement.node, comments))
            comments = []
        elif statement.remark:
            comments.append(statement.remark)
    return replace(
        plan, rules=tuple(rules), tags=tags, header=tuple(header), footer=tuple(comments)
    )


def _end_of_header(statements: Sequence[Statement]) -> int:
    """Find where the first rule's own comments start: no blank line parts them from it."""
    first = next((n for n, s in enumerate(statements) if isinstance(s.node, RuleNode)), None)
    if first is None:
        return max((n + 1 for n, s in enumerate(statements) if s.node), default=len(statements))
    while first and not (above := statements[first - 1]).node:
        if above.line + 1 < statements[first].line:
            break
        first -= 1
    return first


class _RuleBinder:
    """Binds a file's rules in order, remembering the labels and groups that it has met."""

    def __init__(self, tuples: TupleBinder | None, report: Report) -> None:
        self._tuples, self._report = tuples, report
        self._label_lines: dict[str, int] = {}
        self._groups: dict[str, str] = {}  # the first spelling of each

    def rule(self, statement: Statement, node: RuleNode, comments: Sequence[str]) -> Rule:
        attempt = self._report.attempt
        fields: dict[str, Any] = {}
        if node.label:
            fields["label"] = label = node.label.text
            if (line := self._label_lines.setdefault(label, statement.line)) != statement.line:
                message = f"The label {shown(label)} is taken by line {line}. Choose another."
                self._report.add(statement, node.span, message)
        for annotation in node.annotations:
            attempt(statement, self._annotate, annotation, fields)

        if tuples := self._tuples:
            conditions = [attempt(statement, tuples.condition, each) for each in node.conditions]
            actions: list[Action] = []
            for each in node.actions:
                if len(each.terms) > 1:
                    attempt(statement, _add_action, tuples, each, actions)
                else:
                    fields["message"] = attempt(statement, _message, tuples, each, node)
            fields |= {"conditions": tuple(filter(None, conditions)), "actions": tuple(actions)}
        above = (*comments, *statement.comments)
        return Rule(**fields, comments=above, remark=statement.remark, line=statement.line)

    def _annotate(self, annotation: Pair, fields: dict[str, Any]) -> None:
        key, value = annotation
        if key.text.isdigit():
            message = f"{shown(key.text)} is no annotation. A decimal number takes a point: 12.5."
            raise Mistake(key.span, message)
        name = _ANNOTATIONS.find(key.text, key.span)
        if name in fields:
            raise Mistake(key.span, f'This rule has "{name}" already. Keep only one.')
        if name in FLAGS:
            if value:
                raise Mistake(value.span, f'"{name}" takes no value. Write it alone: [{name}].')
            fields[name] = True
        elif value is None:
            example = f"[{name}={_EXAMPLE_VALUES[name]}]"
            raise Mistake(key.span, f'"{name}" needs a value, as in {example}.')
        elif name == "group":
            fields[name] = self._groups.setdefault(fold(value.text), value.text)
        else:
            fields[name] = finite(value, "A strength")
            if fields[name] <= 0:
                raise Mistake(value.span, "A strength must be above 0. To rest a rule, use [off].")


def _add_action(tuples: TupleBinder, node: TupleNode, actions: list[Action]) -> None:
    action = tuples.action(node)
    if action is None or action in actions:
        return
    for earlier in actions:
        if earlier.name == action.name:
            raise Mistake(
                node.span, f"This rule gives {action.name} two values. Keep only one.", ""
            )
        if tuples.schema.conflict(earlier.name, action.name):
            message = f"{earlier.name} and {action.name} cannot be done in the same move."
            raise Mistake(node.span, f"{message} Keep one, or write two rules.", "")
    actions.append(action)


def _message(tuples: TupleBinder, node: TupleNode, rule: RuleNode) -> str | None:
    message = tuples.message(node)
    if node is not rule.actions[-1]:
        raise Mistake(node.span, "A rule posts one message, after its actions. Move or remove it.")
    return message
