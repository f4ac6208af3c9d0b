"""The conditions and actions of a plan before any schema has given them a type."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from saga.engine.common.names import fold
from saga.engine.common.settings import as_text
from saga.engine.rules.derived import formulas_of
from saga.engine.rules.formulas import Computed, sensors_in
from saga.engine.rules.plan import Action, Argument, Guard, Plan, Rule
from saga.engine.rules.schema import STATE
from saga.grammar.spelling import as_constant, as_date, as_number
from saga.grammar.tree import (
    GuardNode,
    LetNode,
    ParamNode,
    PlainNode,
    RuleNode,
    Simple,
    Span,
    Statement,
    TagNode,
    Term,
    simple_tests,
)

_NOWHERE = Span(0, 0, 0, 0)
_TRUE = Term("TRUE", _NOWHERE)
_ANY_NUMBER = Term("-inf", _NOWHERE), Term("inf", _NOWHERE)


class Mention(NamedTuple):
    """What a tuple says of a name, or what plain spelling would. `is missing` has no terms."""

    name: str
    terms: tuple[Term, ...]
    is_action: bool


def mentions_in_text(statements: Sequence[Statement]) -> Iterator[Mention]:
    nodes = [statement.node for statement in statements]
    defined = {fold(node.name.text) for node in nodes if isinstance(node, LetNode | ParamNode)}
    tags = {fold(node.name.text) for node in nodes if isinstance(node, TagNode)}
    reader = _Reader(defined, tags)
    for node in nodes:
        if isinstance(node, LetNode):
            yield from reader.numbers([node.formula])
        elif isinstance(node, RuleNode | GuardNode):
            for test in simple_tests(node.conditions):
                yield from reader.condition(test)
            for action in node.actions if isinstance(node, RuleNode) else ():
                yield from reader.action(action)
    for guard in (node.action for node in nodes if isinstance(node, GuardNode)):
        yield from reader.action(guard) if len(guard.terms) > 1 else ()


class _Reader(NamedTuple):
    """The file's own names, folded. They are no part of the world."""

    defined: set[str]
    tags: set[str]

    def numbers(self, formulas: Sequence[Term]) -> Iterator[Mention]:
        """A sensor that is compared with a date holds dates."""
        dates = [each for each in formulas if not each.quoted and as_date(each.whole) is not None]
        is_dated = dates and not any(each.operator for each in formulas)
        for leaf in (leaf for formula in formulas for leaf in formula.leaves):
            is_number = not leaf.quoted and as_constant(leaf.text) is not None
            if not is_number and fold(leaf.text) not in self.defined:
                yield Mention(leaf.text, (dates[0], dates[0]) if is_dated else _ANY_NUMBER, False)

    def _is_formula(self, term: Term) -> bool:
        """`a-b` is left for the world to take as one name, as is `a + 1` as an offset."""
        if any(fold(leaf.text) in self.defined for leaf in term.leaves):
            return True
        return term.depth > 1 or term.operator not in ("", "+", "-")

    def _is_state(self, node: Simple) -> bool:
        value = node.terms[-1].whole
        is_message = fold(value) in self.tags or (len(value) > 3 and not value.strip("01#"))
        return is_message and (len(node.terms) == 1 or fold(node.terms[0].whole) == STATE)

    def condition(self, node: Simple) -> Iterator[Mention]:
        subject, values = node.terms[0], node.terms[1:]
        signs = node.signs if isinstance(node, PlainNode) else ("in",)
        if not signs:
            yield Mention(subject.leaves[0].text, (_TRUE,), False)
        elif self._is_state(node):
            return
        elif signs == ("is",) and not values[0].quoted and values[0].whole.lower() == "missing":
            named = self.numbers([subject])
            yield from named if subject.operator else (each._replace(terms=()) for each in named)
        elif signs in (("is",), ("in",)):
            is_sum = subject.operator == "+" or _is_spaced(subject)
            if is_sum or self._is_formula(subject) or any(map(self._is_bound, values)):
                yield from self.numbers(node.terms)
            elif values:
                yield Mention(subject.whole, values, False)
        elif signs not in (("=",), ("!=",)) or any(map(self._is_calculated, node.terms)):
            yield from self.numbers(node.terms)
        elif as_constant(subject.text) is not None and not subject.quoted:
            yield from self.numbers(values)
        else:
            is_name = values[0].quoted or values[0].whole.lower() in ("true", "false")
            yield Mention(subject.whole, values if is_name else values * 2, False)

    def _is_bound(self, term: Term) -> bool:
        """Say whether a tuple's term can only be a formula."""
        is_offset = as_number(term.offset or "0") is not None
        return self._is_calculated(term) and (self._is_formula(term) or not is_offset)

    def _is_calculated(self, term: Term) -> bool:
        return self._is_formula(term) or _is_spaced(term) or term.offset[:1] == "+"

    def action(self, node: Simple) -> Iterator[Mention]:
        is_pattern = len(node.terms) == 1 and not node.terms[0].whole.strip("01#")
        if not (is_pattern or self._is_state(node)):
            yield Mention(node.terms[0].whole, node.terms[1:] or (_TRUE,), True)


def _is_spaced(term: Term) -> bool:
    """Tell `a - b` from the name `a-b`."""
    if len(term.operands) != 2:
        return False
    left, right = (operand.span for operand in term.operands)
    return right.column - left.end_column > 1


def _term(argument: Argument) -> Term:
    text = "0" if isinstance(argument, Computed) else as_text(argument)
    return Term(text, _NOWHERE, quoted=isinstance(argument, str))


def mentions_in_plan(plan: Plan) -> Iterator[Mention]:
    owners: tuple[Rule | Guard, ...] = (*plan.rules, *plan.guards)
    formulas: list[object] = [*plan.lets.values()]
    for owner in owners:
        formulas += [*formulas_of(owner), *(each.formula for each in owner.conditions)]
        for condition in owner.conditions:
            if condition.formula is None and condition.sensor not in plan.lets:
                yield Mention(condition.sensor, tuple(map(_term, condition.arguments)), False)
        for action in owner.actions if isinstance(owner, Rule) else _named_by(owner):
            yield Mention(action.name, (_term(action.value),), True)
    named = (name for formula in formulas for name in sensors_in(formula))
    yield from (Mention(name, _ANY_NUMBER, False) for name in named if name not in plan.lets)


def _named_by(guard: Guard) -> list[Action]:
    return [] if guard.value is None else [Action(guard.action, guard.value)]
