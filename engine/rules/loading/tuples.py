"""Giving a tuple its meaning: the schema's type for its first term decides how the rest read."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from saga.engine.common.names import fold, nearest
from saga.engine.common.settings import as_text
from saga.engine.rules.formulas import Formula, formula_text, sensors_in, shifted
from saga.engine.rules.loading.mistakes import Mistake, Names, Report
from saga.engine.rules.loading.scope import Scope, number_in
from saga.engine.rules.plan import Action, Argument, Condition, Variable
from saga.engine.rules.schema import (
    INTERNAL,
    STATE,
    Boolean,
    Cyclic,
    Identifier,
    Linear,
    List,
    Numeric,
    Order,
    Pattern,
    Schema,
    Tree,
    by_any_name,
    values_by_any_name,
)
from saga.grammar.limits import MOST_DEFINITIONS
from saga.grammar.spelling import as_number, shown, spell_name, spell_word
from saga.grammar.tree import PlainNode, Simple, Term, TupleNode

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

    def __init__(
        self, schema: Schema, owner: str, scope: Scope, tags: Mapping[str, str], report: Report
    ) -> None:
        self.schema, self.scope, self._tags, self._internal = schema, scope, tags, scope.internal
        self._action = by_any_name(schema.actions)
        self._actions = Names(self._action, f"{owner} has no action", report.noting("action"))
        self.tag_names = Names(tags, "This file has no tag", report.noting("tag"))
        self._tested: set[str] = set()  # the formulas that conditions test
        listed = [n for n in (*schema.sensors, *schema.actions) if isinstance(n, Tree | List)]
        self._meant = {id(named): values_by_any_name(named) for named in listed}
        self._values = {id(n): Names(self._meant[id(n)], f"{n.name} has no value") for n in listed}

    def has_action(self, typed: str) -> bool:
        return typed in self._actions

    def has_tag(self, typed: str) -> bool:
        return typed in self.tag_names

    def has_value(self, owner: Identifier, typed: str) -> bool:
        return typed in self._values[id(owner)]

    def sensor(self, term: Term) -> Identifier | None:
        """Find a sensor, a let or the message list. None is a param."""
        if term.whole not in self.scope.names and term.whole in self._actions:
            message = f"{shown(term.whole)} is an action, not a sensor. Put it after THEN."
            if fold(term.whole) != STATE:
                raise Mistake(term.span, message)
        return self.scope.sensor(term)

    def subject(self, term: Term) -> Identifier | Formula:
        """Find what a tuple tests. A whole term that is a name is that, hyphens and all."""
        is_name = not term.operator or (term.depth == 1 and term.whole in self.scope.names)
        if is_name and (term.whole in self.scope.names or number_in(term) is None):
            return self.sensor(term) or self.scope.formula(term)
        formula = self.scope.formula(term)
        is_sensor = isinstance(formula, Variable) and not formula.offset
        return self.scope.sensors[sensors_in(formula)[0]] if is_sensor else formula

    def interval(self, term: Term, tested: Formula, low: Formula, high: Formula) -> Condition:
        """Test a linear sensor or a formula, which was written as `term`."""
        condition = Condition.on(tested, low, high)
        if condition.formula is not None and condition.sensor not in self._tested:
            if condition.sensor in self.scope.sensors:
                message = f"{shown(condition.sensor)} is also the name of a sensor."
                raise Mistake(term.span, f"{message} Quote that, or name the formula with let.")
            if isinstance(tested, float) and math.isinf(tested):
                raise Mistake(term.span, "Only a bound can be infinite. Test a sensor here.")
            if len(self._tested) == MOST_DEFINITIONS:
                raise Mistake(term.span, f"A file may test {MOST_DEFINITIONS:,} formulas at most.")
            self._tested.add(condition.sensor)
        return condition

    def condition(self, node: TupleNode) -> Condition | None:
        """Bind a condition. None stands for one that tests nothing."""
        sensor, terms = self.subject(node.terms[0]), node.terms[1:]
        if not isinstance(sensor, Identifier):
            bounds = self._bounds(Linear(formula_text(sensor)), node)
            return replace(self.interval(node.terms[0], sensor, *bounds), negated=node.negated)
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

    def is_message(self, node: Simple) -> bool:
        """Tell `(hiding)` and `state = hiding` from an action."""
        name = node.terms[0].whole
        if len(node.terms) > 1:
            names_state = fold(name) in (STATE, fold(INTERNAL)) and name not in self._actions
            return names_state and (isinstance(node, PlainNode) or fold(name) == STATE)
        is_message = bool(PATTERN.fullmatch(name)) or name in self.tag_names
        if isinstance(node, PlainNode):
            return is_message and name not in self._actions
        if is_message or name in self._actions:
            return is_message
        meant = nearest(name[:80], [*self._tags, *self._action])  # it is mistyped, but as which?
        return name[:1] in "01#" or (meant in self._tags if meant else bool(self._tags))

    def action_named(self, name: Term) -> Identifier:
        if name.whole not in self._actions and name.whole in self.scope.names:
            advice = "Put it before THEN."
            if fold(name.whole) == fold(INTERNAL):
                advice = "To post a message, write it alone, as in (0101), or write state = 0101."
            raise Mistake(name.span, f"{shown(name.whole)} is a sensor, not an action. {advice}")
        return self._action[self._actions.find(name.whole, name.span)]

    def action(self, node: Simple) -> Action | None:
        """Bind an action. None stands for an order that is not given."""
        action = self.action_named(node.terms[0])
        if len(node.terms) == 1 and isinstance(action, Boolean):
            return Action(action.name, True)
        if len(node.terms) == 1 and isinstance(node, PlainNode):
            example = f"{spell_word(action.name)} = ..., with {action.domain[:80]}"
            raise Mistake(node.span, f"{action.name} needs a value. Write {example}.")
        _require_terms(node, action, "value")
        term = node.terms[1]
        if isinstance(action, Numeric):
            return Action(action.name, self._amount(action, term, isinstance(node, TupleNode)))
        value = self._value(action, term)
        if isinstance(action, Pattern) and "#" in str(value):
            raise Mistake(term.span, f"An action cannot hold #. Give {action.name} only 0 and 1.")
        return None if isinstance(action, Order) and not value else Action(action.name, value)

    def message(self, node: Simple) -> str | None:
        """Bind a message. None stands for all 0."""
        if len(node.terms) > 2:
            raise Mistake(node.span, "A rule posts one message. Keep only one.")
        pattern = self._pattern(self._internal, node.terms[-1])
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
            if pattern not in self.tag_names and (not self._tags or pattern[:1] in "01#"):
                advice = f'Write {owner.bits} of 0, 1 and #, or add a line "tag NAME".'
                raise Mistake(term.span, f"{shown(pattern)} is no pattern and no tag. {advice}")
            pattern = self._tags[self.tag_names.find(pattern, term.span)]
        if len(pattern) != owner.bits:
            whose = "A message" if owner is self._internal else owner.name
            message = f"{whose} has {owner.bits} bits, but {shown(term.whole)} has {len(pattern)}."
            raise Mistake(term.span, f"{message} Write exactly {owner.bits}.")
        return pattern

    def _quantity(self, term: Term) -> Formula:
        """In a tuple, a sensor's name counts before an offset even if it reads as a number."""
        sensor_first = term.depth == 1 and number_in(term) is None and term.text in self.scope.names
        offset = as_number(term.offset or "0") if sensor_first else None
        if offset is not None and math.isfinite(offset):
            span = term.operands[0].span if term.offset else term.span
            return shifted(self.scope.formula(Term(term.text, span, quoted=True)), offset)
        return self.scope.formula(term)

    def _bounds(self, sensor: Numeric, node: TupleNode) -> tuple[Formula, Formula]:
        _require_terms(node, sensor, "low", "high")
        _, low_term, high_term = node.terms
        low, high = self._quantity(low_term), self._quantity(high_term)
        width = high - low if isinstance(low, float) and isinstance(high, float) else 0
        if isinstance(sensor, Cyclic):
            if width >= sensor.high - sensor.low:
                return float(sensor.low), float(sensor.high)
            return self.on_circle(sensor, low, low_term), self.on_circle(sensor, high, high_term)
        if width < 0:
            swapped = f"({spell_name(sensor.name)}, {high_term.text}, {low_term.text})"
            message = f"These bounds are reversed, so nothing can match. Did you mean {swapped}?"
            instead = f"{high_term.text}, {low_term.text}"
            raise Mistake(low_term.span.to(high_term.span), message, instead)
        return low, high

    def on_circle(self, owner: Cyclic, value: Formula, term: Term) -> Formula:
        if not isinstance(value, float) or owner.low <= value < owner.high:
            return value
        if math.isinf(value):
            finite(term, f"A value of {owner.name}, which is cyclic,")
        return owner.reduced(value)

    def _amount(self, action: Numeric, term: Term, in_tuple: bool) -> Formula:
        value = self._quantity(term) if in_tuple else self.scope.formula(term)
        if isinstance(action, Cyclic):
            value = self.on_circle(action, value, term)
        if not isinstance(value, float):
            return value
        fits = math.isfinite(value) and action.low <= value <= action.high
        if not fits or (action.whole and not value.is_integer()):
            kind = "whole" if action.whole else "finite"
            wanted = f"a {kind} number from {as_text(action.low)} to {as_text(action.high)}"
            raise Mistake(term.span, f"{action.name} takes {wanted}, not {shown(term.whole)}.")
        return value


def _require_terms(node: Simple, owner: Identifier, *parts: str) -> None:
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
