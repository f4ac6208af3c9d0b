"""Conditions in the plain spelling, as the tuples that they stand for."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from saga.engine.common.settings import as_text
from saga.engine.rules.formulas import Formula, Variable, formula_text, sensors_in
from saga.engine.rules.loading.mistakes import Mistake
from saga.engine.rules.loading.scope import number_in
from saga.engine.rules.loading.tuples import TupleBinder
from saga.engine.rules.plan import Condition
from saga.engine.rules.schema import Boolean, Cyclic, Identifier, List, Numeric, Pattern, Tree
from saga.grammar.limits import MOST_TUPLES
from saga.grammar.spelling import shown, spell_name, spell_plain_value, spell_word
from saga.grammar.tree import PlainNode, Span, Term, Test, TupleNode

_RECENT_TESTS = 4096
_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class Written(NamedTuple):
    """A condition, and how it was spelled."""

    condition: Condition
    as_tuple: bool = False
    chained: bool = False  # it is the second half of `2 < x < 5`


Alternatives = list[list[Written]]  # any one must hold: all of its conditions


def all_of(parts: Sequence[Alternatives], span: Span) -> Alternatives:
    """Multiply out: (a OR b) AND c is a AND c, or else b AND c."""
    count = math.prod(map(len, parts))
    if count == 1:
        return [[each for part in parts for each in part[0]]]
    _check_size(max(count, sum(sum(map(len, part)) * count // len(part) for part in parts)), span)
    return [[each for own in choice for each in own] for choice in product(*parts)]


def _any_of(parts: Sequence[Alternatives], span: Span) -> Alternatives:
    listed = [alternative for part in parts for alternative in part]
    _check_size(sum(max(len(each), 1) for each in listed), span)
    return listed


def _check_size(conditions: int, span: Span) -> None:
    if conditions > MOST_TUPLES:
        message = f"Written out as rules, this has over {MOST_TUPLES:,} conditions. Split it."
        raise Mistake(span, message)


class ConditionBinder:
    """Binds conditions of either spelling. Each method raises Mistake."""

    def __init__(self, tuples: TupleBinder, remembers: bool) -> None:
        """Rules look alike, so it saves time to remember, unless each name is to be looked up."""
        self._tuples, self._scope = tuples, tuples.scope
        self.alternatives = lru_cache(_RECENT_TESTS * remembers)(self._alternatives)

    def _alternatives(self, test: Test) -> Alternatives:
        if isinstance(test, TupleNode):
            condition = self._tuples.condition(test)
            return [[Written(condition, as_tuple=True)] if condition else []]
        if isinstance(test, PlainNode):
            return self._plain(test)
        parts = [self.alternatives(_negated(part, test.negated)) for part in test.parts]
        return (_any_of if test.either != test.negated else all_of)(parts, test.span)

    def _plain(self, node: PlainNode) -> Alternatives:
        subject, signs = _unbracketed(node.terms[0]), node.signs
        if not signs:
            return [[Written(self._bare(node, subject))]]
        if signs in (("is",), ("in",)):
            return self._values(node, self._sensor(subject), node.terms[1:], node.negated)
        sensor = self._named_sensor(subject) if signs in (("=",), ("!=",)) else None
        if sensor and not isinstance(sensor, Numeric):
            return self._values(node, sensor, node.terms[1:], node.negated != (signs == ("!=",)))
        return self._chain(node) if len(signs) > 1 else [[Written(self._comparison(node))]]

    def _named_sensor(self, term: Term) -> Identifier | None:
        is_name = not term.operator or self._scope.is_hyphenated(term)
        return self._tuples.sensor(term) if is_name and self._is_known(term) else None

    def _is_known(self, term: Term) -> bool:
        """An action's name counts, so that it is explained as such."""
        is_name = self._scope.knows(term.whole) or self._tuples.has_action(term.whole)
        return is_name and number_in(term) is None

    def _sensor(self, term: Term) -> Identifier | None:
        """Find what a condition is about. None is a formula or a param."""
        is_formula = term.operator and not self._scope.is_hyphenated(term)
        return None if is_formula or number_in(term) is not None else self._tuples.sensor(term)

    def _bare(self, node: PlainNode, term: Term) -> Condition:
        if not self._is_known(term):
            self._refuse_value(term)
        sensor = self._sensor(term)
        if isinstance(sensor, Boolean):
            return Condition(sensor.name, (True,), node.negated)
        name = spell_word(sensor.name) if sensor else term.whole[:40]
        example = f"{name} > 0"
        if isinstance(sensor, Tree | List):
            example = f"{name} is {spell_word(sensor.values[-1])}"
        elif isinstance(sensor, Pattern):
            example = f"{name} is {'1' * sensor.bits}"
        elif isinstance(sensor, Cyclic):
            example = f"({spell_name(sensor.name)}, low, high)"
        advice = f"Only a boolean can stand alone. Test it, as in {example}."
        raise Mistake(node.span, f"This says too little. {advice}")

    def _refuse_value(self, term: Term) -> None:
        """Explain `IF TRUE`, and the `rough` of `sea is calm OR rough`."""
        if term.whole.casefold() == "true":
            raise Mistake(term.span, "A rule that always matches needs no condition. Write ELSE.")
        for sensor in self._tuples.schema.sensors:
            if isinstance(sensor, Tree | List) and self._tuples.has_value(sensor, term.whole):
                test = f"{spell_word(sensor.name)} is {spell_plain_value(term.whole)}"
                raise Mistake(term.span, f"{shown(term.whole)} is a value. Write {test}.", test)

    def _values(
        self, node: PlainNode, sensor: Identifier | None, terms: Sequence[Term], negated: bool
    ) -> Alternatives:
        if node.signs == ("is",) and self._means_missing(sensor, terms[0]):
            return [[Written(self._missing(node, sensor))]]
        if sensor is None or isinstance(sensor, Numeric):
            if node.signs == ("is",):
                return [[Written(self._comparison(node._replace(signs=("=",))))]]
            advice = "Write 2 <= x <= 5 for a range, or x = 2 OR x = 5 for a choice."
            raise Mistake(node.span, f'"in" takes names, and this is a number. {advice}')
        subject = _unbracketed(node.terms[0])
        choices = [terms] if isinstance(sensor, List) else [[term] for term in terms]
        tuples = (TupleNode((subject, *choice), node.span, negated) for choice in choices)
        bound = map(self._tuples.condition, tuples)
        parts: list[Alternatives] = [[[Written(each)] if each else []] for each in bound]
        return (all_of if negated else _any_of)(parts, node.span)

    def _means_missing(self, sensor: Identifier | None, term: Term) -> bool:
        """A value called `missing` is meant only by a sensor that always has some value."""
        if term.quoted or term.whole.casefold() != "missing":
            return False
        if isinstance(sensor, Tree | List) and not sensor.may_be_missing:
            return not self._tuples.has_value(sensor, term.whole)
        return sensor is not self._scope.internal or not self._tuples.has_tag(term.whole)

    def _missing(self, node: PlainNode, sensor: Identifier | None) -> Condition:
        if sensor is self._scope.internal:
            raise Mistake(node.span, "There is always a message. Test it against a tag instead.")
        if sensor:
            return Condition(sensor.name, (), node.negated)
        tested = self._tuples.interval(node.terms[0], self._scope.formula(node.terms[0]), 0.0, 0.0)
        return replace(tested, arguments=(), negated=node.negated)

    def _formula(self, term: Term) -> Formula:
        if not term.operator and self._is_known(term):
            self._tuples.sensor(term)
        return self._scope.formula(term)

    def _comparison(self, node: PlainNode) -> Condition:
        (sign,), (subject, other) = node.signs, node.terms
        tested, limit = self._formula(subject), self._formula(other)
        if sensors_in(limit) and not sensors_in(tested):
            subject, other, tested, limit, sign = other, subject, limit, tested, _FLIPPED[sign]
        if cyclic := self._cyclic(tested):
            if cyclic.whole and sign in ("=", "!="):
                value = self._tuples.on_circle(cyclic, limit, other)
                return Condition(cyclic.name, (value, value), node.negated != (sign == "!="))
            ends = {"<": (cyclic.low, limit), ">": (limit, cyclic.high)}.get(
                sign[0], (limit, limit)
            )
            raise _no_order(node, cyclic, *ends, negated=node.negated != (sign == "!="))
        return self._half(subject, tested, sign, limit, node.negated)

    def _half(
        self, subject: Term, tested: Formula, sign: str, limit: Formula, negated: bool
    ) -> Condition:
        """`x < 5` is NOT (x, 5, inf), which is exact and, like it, fails on a missing value."""
        low = -math.inf if sign in ("<=", ">") else limit
        high = math.inf if sign in (">=", "<") else limit
        condition = self._tuples.interval(subject, tested, low, high)
        return (
            replace(condition, negated=True) if negated != (sign in ("<", ">", "!=")) else condition
        )

    def _chain(self, node: PlainNode) -> Alternatives:
        terms, signs = node.terms, node.signs
        if all(sign[0] == ">" for sign in signs):
            terms, signs = terms[::-1], tuple(_FLIPPED[sign] for sign in reversed(signs))
        if any(sign[0] != "<" for sign in signs):
            advice = "Write a range as 2 <= x < 5, and put AND between two conditions."
            raise Mistake(node.span, f"These two signs do not make a range. {advice}")
        low, tested, high = map(self._formula, terms)
        if cyclic := self._cyclic(tested):
            raise _no_order(node, cyclic, low, high, negated=node.negated)
        if isinstance(low, float) and isinstance(high, float) and low > high:
            swapped = f"{as_text(high)} {signs[0]} {formula_text(tested)} {signs[1]} {as_text(low)}"
            message = f"These bounds are reversed, so nothing can match. Did you mean {swapped}?"
            raise Mistake(node.span, message, "NOT " * node.negated + swapped)
        if signs == ("<=", "<="):
            condition = self._tuples.interval(terms[1], tested, low, high)
            return [[Written(replace(condition, negated=node.negated))]]
        above = self._half(terms[1], tested, _FLIPPED[signs[0]], low, node.negated)
        below = self._half(terms[1], tested, signs[1], high, node.negated)
        if node.negated:
            return [[Written(above)], [Written(below)]]
        return [[Written(above), Written(below, chained=True)]]

    def _cyclic(self, tested: Formula) -> Cyclic | None:
        is_sensor = isinstance(tested, Variable) and not tested.offset
        sensor = self._scope.sensors[sensors_in(tested)[0]] if is_sensor else None
        return sensor if isinstance(sensor, Cyclic) else None


def _no_order(node: PlainNode, sensor: Cyclic, *ends: Formula, negated: bool) -> Mistake:
    arc = "NOT " * negated + f"({', '.join([spell_name(sensor.name), *map(formula_text, ends)])})"
    what = "no value of it is above or below another"
    if node.signs[0] in ("=", "!="):
        what = "= suits it only if it is whole"
    advice = f"Write an arc, which rises from its first bound to its second: {arc}"
    return Mistake(node.span, f"{sensor.name} is cyclic, so {what}. {advice}", arc)


def _negated(test: Test, negates: bool) -> Test:
    return test._replace(negated=not test.negated) if negates else test


def _unbracketed(term: Term) -> Term:
    while term.operator == "(":
        term = term.operands[0]
    return term
