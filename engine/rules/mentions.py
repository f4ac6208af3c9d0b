"""The tuples of a plan before any schema has given them a type."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from saga.engine.common.settings import as_text
from saga.engine.rules.plan import Argument, Plan, Variable
from saga.grammar.tree import RuleNode, Span, Statement, Term

_NOWHERE = Span(0, 0, 0, 0)


class Mention(NamedTuple):
    name: str
    terms: tuple[Term, ...]
    is_action: bool


def mentions_in_text(statements: Sequence[Statement]) -> Iterator[Mention]:
    for rule in (each.node for each in statements if isinstance(each.node, RuleNode)):
        for is_action, nodes in enumerate((rule.conditions, rule.actions)):
            for node in nodes:
                if len(node.terms) > 1:
                    yield Mention(node.terms[0].whole, node.terms[1:], bool(is_action))


def _term(argument: Argument) -> Term:
    text = argument.sensor if isinstance(argument, Variable) else as_text(argument)
    return Term(text, _NOWHERE, quoted=isinstance(argument, str))


def mentions_in_plan(plan: Plan) -> Iterator[Mention]:
    for rule in plan.rules:
        for condition in rule.conditions:
            yield Mention(condition.sensor, tuple(map(_term, condition.arguments)), False)
        for action in rule.actions:
            yield Mention(action.name, (_term(action.value),), True)
