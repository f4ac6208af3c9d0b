"""Turning a syntax tree into a plan for one world."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

from saga.engine.common.names import fold
from saga.engine.rules.loading.defining import bind_scope
from saga.engine.rules.loading.directives import bind_seen, bind_select, bind_tags
from saga.engine.rules.loading.mistakes import Mistake, Names, Report, TooManyMistakes
from saga.engine.rules.loading.plain import Alternatives, ConditionBinder, Written, all_of
from saga.engine.rules.loading.tuples import TupleBinder, finite
from saga.engine.rules.plan import Action, Comments, Guard, Plan, Rule, Spelling
from saga.engine.rules.schema import Order
from saga.engine.worlds.world import World
from saga.grammar.limits import MOST_CONDITIONS, MOST_DEFINITIONS, MOST_RULES
from saga.grammar.spelling import shown
from saga.grammar.tree import (
    FLAGS,
    GuardNode,
    LetNode,
    Pair,
    ParamNode,
    RuleNode,
    Simple,
    Statement,
    TagNode,
    Test,
    TupleNode,
)

_Commented = RuleNode | GuardNode | LetNode | ParamNode  # each keeps the comments above it
_EXAMPLE_VALUES = {"strength": "12.5", "group": "aiming"}
_ANNOTATIONS = Names((*FLAGS, *_EXAMPLE_VALUES), "There is no annotation")


def bind(statements: Sequence[Statement], world: World | None, report: Report) -> Plan:
    """Bind a file. With no world, only what needs none is checked.

    The plan leaves out whatever was wrong, so it is of use only if the report stays empty.
    """
    directives = [s for s in statements if s.node and not isinstance(s.node, RuleNode)]
    plan = bind_select(directives, world, report)
    tags = bind_tags(statements, plan.bits, world.schema if world else None, report)
    tuples = None
    if world:
        scope = bind_scope(directives, world, plan.bits, report)
        tuples = TupleBinder(world.schema, world.title, scope, tags, report)
        for statement in directives:
            if isinstance(node := statement.node, TagNode) and node.name.text in tags:
                report.attempt(statement, tuples.tag_names.find, node.name.text, node.name.span)
        seen = bind_seen(directives, tuples, report)
        plan = replace(plan, world=world.name, options=world.changed_options, seen=seen)
        plan = replace(plan, lets=scope.lets, params=scope.params, schema=world.schema)

    binder = _RuleBinder(tuples, report)
    body = _end_of_header(statements)
    header = [statement.remark for statement in statements[:body] if statement.remark]
    comments: list[str] = []
    noted: dict[Hashable, Comments] = {}
    for statement in statements[body:]:
        if not isinstance(node := statement.node, _Commented):
            comments += [statement.remark] if statement.remark else []
            continue
        own, comments = Comments((*comments, *statement.comments), statement.remark), []
        if isinstance(node, RuleNode):
            binder.add_rule(statement, node, own)
            continue
        key = binder.add_guard(statement, node) if isinstance(node, GuardNode) else node.name.text
        if any(own):
            noted[key] = own
    plan = replace(plan, rules=tuple(binder.rules), guards=tuple(binder.guards), tags=tags)
    return replace(plan, header=tuple(header), footer=tuple(comments), comments=noted)


def _end_of_header(statements: Sequence[Statement]) -> int:
    """Find where the first rule's or definition's comments start: no blank line comes between."""
    first = next((n for n, s in enumerate(statements) if isinstance(s.node, _Commented)), None)
    if first is None:
        return max((n + 1 for n, s in enumerate(statements) if s.node), default=len(statements))
    while first and not (above := statements[first - 1]).node:
        if above.line + 1 < statements[first].line:
            break
        first -= 1
    return first


class _RuleBinder:
    """Binds a file's rules and guards in order, remembering their labels and groups."""

    def __init__(self, tuples: TupleBinder | None, report: Report) -> None:
        self._tuples, self._report = tuples, report
        self._label_lines: dict[str, int] = {}
        self._groups: dict[str, str] = {}  # the first spelling of each
        self._conditions = ConditionBinder(tuples, report.references is None) if tuples else None
        self._written = 0  # conditions
        self.rules: list[Rule] = []
        self.guards: list[Guard] = []

    def add_rule(self, statement: Statement, node: RuleNode, comments: Comments) -> None:
        attempt = self._report.attempt
        fields: dict[str, Any] = {}
        if node.label:
            fields["label"] = label = node.label.text
            if (line := self._label_lines.setdefault(label, statement.line)) != statement.line:
                message = f"The label {shown(label)} is taken by line {line}. Choose another."
                self._report.add(statement, node.span, message)
        for annotation in node.annotations:
            attempt(statement, self._annotate, annotation, fields)

        actions: list[Action] = []
        as_tuples: list[Action | str] = []
        for each in node.actions if self._tuples else ():
            done = attempt(statement, self._act, each, node, actions, fields)
            as_tuples += [done] if isinstance(each, TupleNode) and done else []
        is_plain = node.otherwise or not all(
            isinstance(each, TupleNode) for each in (*node.conditions, *node.actions)
        )
        fields |= {"actions": tuple(actions), "line": statement.line}
        for place, written in enumerate(self._alternatives(statement, node.conditions, node)):
            spelling = _spelling(written, as_tuples, node.otherwise, place) if is_plain else None
            above, remark = Comments() if place else comments
            conditions = tuple(each.condition for each in written)
            self.rules.append(
                Rule(conditions, **fields, comments=above, remark=remark, spelling=spelling)
            )
        self._check_count(statement, node, len(self.rules), MOST_RULES, "rules")

    def add_guard(self, statement: Statement, node: GuardNode) -> Guard | None:
        """Give the first of the guards that a line stands for."""
        banned = self._tuples and self._report.attempt(
            statement, _banned, self._tuples, node.action
        )
        alternatives, first = self._alternatives(statement, node.conditions, node), len(self.guards)
        if not banned:
            return None
        as_tuples = [banned.action] if isinstance(node.action, TupleNode) else []
        for place, written in enumerate(alternatives):
            conditions = tuple(each.condition for each in written)
            spelling = _spelling(written, as_tuples, False, place)
            self.guards.append(
                Guard(banned.action, banned.value, conditions, spelling, statement.line)
            )
        self._check_count(statement, node, len(self.guards), MOST_DEFINITIONS, "guards")
        return self.guards[first]

    def _alternatives(
        self, statement: Statement, tests: Sequence[Test], node: RuleNode | GuardNode
    ) -> Alternatives:
        if self._conditions is None:
            return [[]]
        attempt = self._report.attempt
        parts = [attempt(statement, self._conditions.alternatives, each) or [[]] for each in tests]
        alternatives = attempt(statement, all_of, parts, node.span) or [[]]
        if len(alternatives) > 1:
            self._written += sum(map(len, alternatives))
            self._check_count(statement, node, self._written, MOST_CONDITIONS, "conditions with OR")
        return alternatives

    def _check_count(
        self, statement: Statement, node: RuleNode | GuardNode, count: int, most: int, things: str
    ) -> None:
        if count > most:
            message = f"A file may hold {most:,} {things}, once each alternative is written out."
            self._report.add(statement, node.span, f"{message} Shorten this one.")
            raise TooManyMistakes

    def _act(
        self, node: Simple, rule: RuleNode, actions: list[Action], fields: dict[str, Any]
    ) -> Action | str | None:
        """Add an action or the message to a rule, and give it."""
        assert self._tuples
        if not self._tuples.is_message(node):
            return _add_action(self._tuples, node, actions)
        message = self._tuples.message(node)
        is_misplaced = isinstance(node, TupleNode) and node is not rule.actions[-1]
        if is_misplaced or "message" in fields:
            advice = "Move or remove it."
            raise Mistake(node.span, f"A rule posts one message, after its actions. {advice}")
        fields["message"] = message
        return message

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


def _add_action(tuples: TupleBinder, node: Simple, actions: list[Action]) -> Action | None:
    action = tuples.action(node)
    if action is None or action in actions:
        return None
    removal = "" if isinstance(node, TupleNode) else None  # or it would leave an AND behind
    for earlier in actions:
        if earlier.name == action.name:
            message = f"This rule gives {action.name} two values. Keep only one."
            raise Mistake(node.span, message, removal)
        if tuples.schema.conflict(earlier.name, action.name):
            message = f"{earlier.name} and {action.name} cannot be done in the same move."
            raise Mistake(node.span, f"{message} Keep one, or write two rules.", removal)
    actions.append(action)
    return action


def _banned(tuples: TupleBinder, node: Simple) -> Guard:
    if tuples.is_message(node) and not tuples.has_action(node.terms[0].whole):
        raise Mistake(node.span, "A guard bans an action of the world, not a message. Name one.")
    if len(node.terms) == 1:
        return Guard(tuples.action_named(node.terms[0]).name)
    if (action := tuples.action(node)) is None:
        advice = "To have an order given, write a pinned rule."
        raise Mistake(node.span, f"A guard cannot ban leaving an order out. {advice}")
    is_order = isinstance(tuples.schema.action[action.name], Order)
    return Guard(action.name, None if is_order else action.value)


def _spelling(
    written: Sequence[Written], tuples: Sequence[Action | str], otherwise: bool, place: int
) -> Spelling:
    return Spelling(
        frozenset([*(each.condition for each in written if each.as_tuple), *tuples]),
        frozenset(each.condition for each in written if each.chained),
        otherwise,
        alternative=place > 0,
    )
