"""The `param` and `let` lines."""

import math
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from saga.engine.common.names import fold
from saga.engine.common.settings import as_text
from saga.engine.rules.formulas import Formula
from saga.engine.rules.loading.mistakes import Mistake, Names, Report
from saga.engine.rules.loading.scope import Scope, number_in
from saga.engine.rules.loading.tuples import finite
from saga.engine.rules.plan import Param
from saga.engine.rules.schema import INTERNAL, STATE, by_any_name
from saga.engine.worlds.world import World
from saga.grammar.limits import MOST_DEFINITIONS
from saga.grammar.spelling import shown
from saga.grammar.tree import LetNode, ParamNode, Statement, Term

_Line = tuple[Statement, LetNode | ParamNode]
_LONGEST_CIRCLE_SHOWN = 8


def bind_scope(statements: Sequence[Statement], world: World, bits: int, report: Report) -> Scope:
    """Give a file's names their meanings. They hold in the whole file, but a let's in later lets.

    A wrong line still defines its name, so that the uses of that are not errors too.
    """
    lines = _first_lines(statements, world, report)
    scope = Scope(world.schema, world.title, bits, lines, report)
    lets = {name: (each, node) for name, (each, node) in lines.items() if isinstance(node, LetNode)}
    for name, (statement, node) in lines.items():
        report.attempt(statement, scope.names.find, name, node.name.span)
        if isinstance(node, ParamNode):
            scope.params[name] = report.attempt(statement, _param, node) or Param(0.0)
    order = _Order(lets, scope)
    for name, (statement, node) in lets.items():
        formula = report.attempt(statement, order.formula, name, node.formula)
        scope.define(name, 0.0 if formula is None else formula)
    return scope


def _first_lines(statements: Sequence[Statement], world: World, report: Report) -> dict[str, _Line]:
    sensors = Names([*by_any_name(world.schema.sensors), INTERNAL, STATE], "")
    lines: dict[str, _Line] = {}
    taken: dict[str, int] = {}
    for statement in statements:
        if not isinstance(node := statement.node, LetNode | ParamNode):
            continue
        name = node.name.text
        if name in sensors:
            message = f"{shown(name)} names a sensor already. Choose another name."
        elif number_in(node.name) is not None or not fold(name):
            message = f"{shown(name)} cannot be a name. Use a word instead."
        elif fold(name) in taken:
            message = f"Line {taken[fold(name)]} defines {shown(name)} already. Rename one."
        elif len(lines) == MOST_DEFINITIONS:
            message = f"A file may have {MOST_DEFINITIONS:,} lets and params. Remove some."
        else:
            lines[name], taken[fold(name)] = (statement, node), statement.line
            continue
        report.add(statement, node.name.span, message)
    return lines


def _param(node: ParamNode) -> Param:
    if number_in(node.value) is None and (node.value.operator or node.value.text.isidentifier()):
        message = f"A param is one number, not {shown(node.value.whole)}. For a formula, write let."
        raise Mistake(node.value.span, message)
    value = finite(node.value, "A param's value")
    if node.range is None:
        return Param(value)
    first, last = node.range
    low, high = (finite(end, "Each end of a param's range") for end in node.range)
    if low > high:
        message = "This range is reversed. Put the lower end first."
        raise Mistake(first.span.to(last.span), message, f"{last.text}, {first.text}")
    if not low <= value <= high:
        message = f"{as_text(value)} lies outside this param's range. Change one or the other."
        raise Mistake(node.value.span, message, as_text(min(max(value, low), high)))
    return Param(value, (low, high))


class _Order:
    """Binds the lets from the top down, and explains one that looks further down."""

    def __init__(self, lets: dict[str, tuple[Statement, LetNode]], scope: Scope) -> None:
        self._lets, self._scope = lets, scope
        self._by_fold = {fold(name): name for name in lets}
        self._circle: list[str] = []
        needs = {name: [each for each, _ in self._named(lets[name][1].formula)] for name in lets}
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            self._circle = error.args[1][:0:-1]  # each needs the next

    def _named(self, formula: Term) -> list[tuple[str, Term]]:
        leaves = (leaf for leaf in formula.leaves if number_in(leaf) is None)
        return [(name, leaf) for leaf in leaves if (name := self._by_fold.get(fold(leaf.text)))]

    def formula(self, name: str, term: Term) -> Formula:
        for needed, leaf in self._named(term):
            if needed not in self._scope.lets and not self._scope.is_hyphenated(term):
                raise Mistake(leaf.span, self._why_not(name, needed))
        formula = self._scope.formula(term)
        if isinstance(formula, float) and math.isinf(formula):
            raise Mistake(term.span, "A let must be finite. Write a large number instead.")
        return formula

    def _why_not(self, name: str, needed: str) -> str:
        if name == needed:
            return f"{shown(name)} cannot be worked out from itself. Name sensors or earlier lets."
        if name in self._circle:
            start = self._circle.index(name)
            circle = [*self._circle[start:], *self._circle[:start]]
            if len(circle) > _LONGEST_CIRCLE_SHOWN:
                circle[_LONGEST_CIRCLE_SHOWN:] = ["..."]
            path = " needs ".join([*circle, name])
            return f"These lets go round in a circle: {path}. Write one without the others."
        line = self._lets[needed][0].line
        return (
            f"A let can name only earlier lets. Move {shown(needed)} (line {line}) above this one."
        )
