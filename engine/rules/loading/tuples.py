"""Giving a tuple its meaning: the schema's type for its first term decides how the rest read."""

import math
import re
from collections.abc import Mapping

from saga.engine.common.names import nearest
from saga.engine.common.settings import as_text
from saga.engine.rules.loading.mistakes import Mistake, Names
from saga.engine.rules.plan import Action, Argument, Condition, Variable
from saga.engine.rules.schema import (
    INTERNAL,
    Boolean,
    Cyclic,
    Identifier,
    List,
    Numeric,
    Order,
    Pattern,
    Schema,
    Tree,
    by_any_name,
    values_by_any_name,
)
from saga.grammar.spelling import as_number, shown, spell_name
from saga.grammar.tree import Term, TupleNode

PATTERN = re.compile("[01#]+")
_TRUTHS = {"true": True, "false": False}


def finite(term: Term, what: str) -> float:
    """Read a term that must be a finite number."""
    number = as_number(term.whole)
    if number is None or math.isinf(number):
        raise Mistake(term.span, f"{what} must be a finite number, not {shown(term.whole)}.")
    return number


class TupleBinder:
    """Binds the tuples of one file to one schema. Each method raises Mistake."""

    def __init__(self, schema: Schema, owner: str, bits: int, tags: Mapping[str, str]) -> None:
        self.schema, self._tags = schema, tags
        self._internal = Pattern(INTERNAL, bits)
        self._sensor = by_any_name(schema.sensors)
        self._action = by_any_name(schema.actions)
        self._sensors = Names([*self._sensor, INTERNAL], f"{owner} has no sensor")
        self._actions = Names(self._action, f"{owner} has no action")
        self._tag_names = Names(tags, "This file has no tag")
        listed = [n for n in (*schema.sensors, *schema.actions) if isinstance(n, Tree | List)]
        self._meant = {id(named): values_by_any_name(named) for named in listed}
        self._values = {id(n): Names(self._meant[id(n)], f"{n.name} has no value") for n in listed}

    def sensor(self, term: Term) -> Identifier:
        """Find a sensor, or the message list."""
        if term.whole not in self._sensors and term.whole in self._actions:
            message = f"{shown(term.whole)} is an action, not a sensor. Put it after THEN."
            raise Mistake(term.span, message)
        return self._sensor.get(self._sensors.find(term.whole, term.span), self._internal)

    def condition(self, node: TupleNode) -> Condition | None:
        """Bind a condition. None stands for one that tests nothing."""
        sensor, terms = self.sensor(node.terms[0]), node.terms[1:]
        arguments: tuple[Argument, ...]
        if isinstance(sensor, Numeric):
            arguments = self._bounds(sensor, node)
        elif isinstance(sensor, List) and terms:
            arguments = tuple(dict.fromkeys(self._value(sensor, term) for term in terms))
        else:
            _require_terms(node, sensor, "value")
            arguments = (self._value(sensor, terms[0]),)
        if sensor is self._internal and not node.negated and set(str(arguments[0])) == {"#"}:
            return None
        return Condition(sensor.name, arguments, node.negated)

    def action(self, node: TupleNode) -> Action | None:
        """Bind an action. None stands for an order that is not given."""
        name = node.terms[0]
        if name.whole not in self._actions and name.whole in self._sensors:
            advice = "Put it before THEN."
            if self.sensor(name) is self._internal:
                advice = f"To post a message, write it alone: ({spell_name(node.terms[-1].whole)})"
            raise Mistake(name.span, f"{shown(name.whole)} is a sensor, not an action. {advice}")
        action = self._action[self._actions.find(name.whole, name.span)]
        _require_terms(node, action, "value")
        term = node.terms[1]
        if isinstance(action, Numeric):
            return Action(action.name, self._amount(action, term))
        value = self._value(action, term)
        if isinstance(action, Pattern) and "#" in str(value):
            raise Mistake(term.span, f"An action cannot hold #. Give {action.name} only 0 and 1.")
        return None if isinstance(action, Order) and not value else Action(action.name, value)

    def message(self, node: TupleNode) -> str | None:
        """Bind a message. None stands for all 0."""
        term = node.terms[0]
        is_message = PATTERN.fullmatch(term.whole) or term.whole in self._tag_names
        if not is_message and term.whole in self._actions:
            self.action(node)  # says that its value is missing
        pattern = self._pattern(self._internal, term)
        return pattern if pattern.strip("0") else None

    def _value(self, owner: Identifier, term: Term) -> Argument:
        if isinstance(owner, Pattern):
            return self._pattern(owner, term)
        if not isinstance(owner, Boolean):
            return self._meant[id(owner)][self._values[id(owner)].find(term.whole, term.span)]
        if (truth := _TRUTHS.get(term.whole.casefold())) is None:
            message = f"{owner.name} takes TRUE or FALSE, not {shown(term.whole)}."
            raise Mistake(term.span, message, nearest(term.whole[:8], ("TRUE", "FALSE")))
        return truth

    def _pattern(self, owner: Pattern, term: Term) -> str:
        pattern = term.whole
        if not PATTERN.fullmatch(pattern):
            if pattern not in self._tag_names and (not self._tags or pattern[:1] in "01#"):
                advice = f'Write {owner.bits} of 0, 1 and #, or add a line "tag NAME = PATTERN".'
                raise Mistake(term.span, f"{shown(pattern)} is no pattern and no tag. {advice}")
            pattern = self._tags[self._tag_names.find(pattern, term.span)]
        if len(pattern) != owner.bits:
            whose = "A message" if owner is self._internal else owner.name
            message = f"{whose} has {owner.bits} bits, but {shown(term.whole)} has {len(pattern)}."
            raise Mistake(term.span, f"{message} Write exactly {owner.bits}.")
        return pattern

    def _quantity(self, term: Term) -> float | Variable:
        if not (term.quoted or term.offset) and (number := as_number(term.text)) is not None:
            return number
        if term.text not in self._sensors and _resembles_a_number(term.text):
            advice = "Write one like 12, -0.5, 1e3 or inf, without quotes, or name a sensor."
            raise Mistake(term.span, f"{shown(term.whole)} is not a number. {advice}")
        sensor = self._sensor.get(self._sensors.find(term.text, term.span), self._internal)
        if not isinstance(sensor, Numeric):
            message = f"{sensor.name} is a {sensor.kind} sensor, so it cannot stand for a number."
            raise Mistake(term.span, f"{message} Name a linear or cyclic one.")
        return Variable(sensor.name, finite(Term(term.offset or "0", term.span), "An offset"))

    def _bounds(self, sensor: Numeric, node: TupleNode) -> tuple[Argument, Argument]:
        _require_terms(node, sensor, "low", "high")
        _, low_term, high_term = node.terms
        low, high = self._quantity(low_term), self._quantity(high_term)
        width = high - low if isinstance(low, float) and isinstance(high, float) else 0
        if isinstance(sensor, Cyclic):
            if width >= sensor.high - sensor.low:
                return float(sensor.low), float(sensor.high)
            return _on_circle(sensor, low, low_term), _on_circle(sensor, high, high_term)
        if width < 0:
            swapped = f"({spell_name(sensor.name)}, {high_term.text}, {low_term.text})"
            message = f"These bounds are reversed, so nothing can match. Did you mean {swapped}?"
            instead = f"{high_term.text}, {low_term.text}"
            raise Mistake(low_term.span.to(high_term.span), message, instead)
        return low, high

    def _amount(self, action: Numeric, term: Term) -> float | Variable:
        value = self._quantity(term)
        if isinstance(action, Cyclic):
            value = _on_circle(action, value, term)
        if isinstance(value, Variable):
            return value
        fits = math.isfinite(value) and action.low <= value <= action.high
        if not fits or (action.whole and not value.is_integer()):
            kind = "whole" if action.whole else "finite"
            wanted = f"a {kind} number from {as_text(action.low)} to {as_text(action.high)}"
            raise Mistake(term.span, f"{action.name} takes {wanted}, not {shown(term.whole)}.")
        return value


def _resembles_a_number(text: str) -> bool:
    return text[:1] in "+-.0123456789" or text.casefold() in ("nan", "inf")


def _on_circle(owner: Cyclic, value: float | Variable, term: Term) -> float | Variable:
    if isinstance(value, Variable) or owner.low <= value < owner.high:
        return value
    return owner.reduced(finite(term, f"A value of {owner.name}, which is cyclic,"))


def _require_terms(node: TupleNode, owner: Identifier, *parts: str) -> None:
    given = node.terms[1:]
    if len(given) == len(parts):
        return
    if isinstance(owner, Boolean):
        parts = ("TRUE",)
    form = ", ".join((spell_name(owner.name), *parts))
    message = f"This tuple has too {'many' if len(given) > len(parts) else 'few'} parts."
    message += f" Write ({form})."
    if isinstance(owner, Numeric) and len(given) > len(parts):
        message += " A decimal number takes a point, not a comma: 12.5."
    instead = "NOT " * node.negated + f"({form})" if isinstance(owner, Boolean) else None
    if isinstance(owner, Numeric) and len(parts) == 2 and len(given) == 1:
        only = given[0].whole
        instead = "NOT " * node.negated + f"({spell_name(owner.name)}, {only}, {only})"
    raise Mistake(node.span, message, instead)
