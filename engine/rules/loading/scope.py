"""What the names in a file's conditions and formulas stand for: sensors, lets and params."""

import math
from collections.abc import Iterable

from saga.engine.common.names import fold
from saga.engine.rules.derived import derived_sensor
from saga.engine.rules.formulas import Formula, ParamName, Variable, operation
from saga.engine.rules.loading.mistakes import Mistake, Names, Report
from saga.engine.rules.plan import Param
from saga.engine.rules.schema import (
    INTERNAL,
    STATE,
    Identifier,
    Numeric,
    Pattern,
    Schema,
    by_any_name,
)
from saga.grammar.spelling import as_constant, as_number, shown, spell_word
from saga.grammar.tree import Term


def number_in(term: Term) -> float | None:
    """Read a term that is just a date, or a number with or without a sign. It may be infinite."""
    if term.quoted or term.offset or (term.operands and term.operands[0].quoted):
        return None
    return as_constant(term.text)


class Scope:
    """Each method raises Mistake. A let can be named once it has been given its formula."""

    def __init__(
        self, schema: Schema, owner: str, bits: int, defined: Iterable[str], report: Report
    ) -> None:
        self.internal = Pattern(INTERNAL, bits)
        self.sensors = by_any_name(schema.sensors) | {INTERNAL: self.internal}
        self.lets: dict[str, Formula] = {}
        self.params: dict[str, Param] = {}
        self.names = Names(
            [*self.sensors, *defined], f"{owner} has no sensor", report.noting("name")
        )

    def define(self, name: str, formula: Formula) -> None:
        self.lets[name] = formula
        self.sensors[name] = derived_sensor(name, formula, self.sensors, self.params)

    def knows(self, typed: str) -> bool:
        return typed in self.names or fold(typed) == STATE

    def sensor(self, term: Term) -> Identifier | None:
        """Find the sensor, let or message list that a whole term names. None is a param."""
        if term.whole not in self.names and fold(term.whole) == STATE:
            return self.internal
        return self.sensors.get(self.names.find(term.whole, term.span))

    def formula(self, term: Term) -> Formula:
        """Bind a formula. Only one that is just a number may be infinite."""
        number = number_in(term)
        return self._part(term) if number is None else number

    def _part(self, term: Term) -> Formula:
        if not term.operator or self.is_hyphenated(term):
            return self._leaf(term)
        if term.operator == "previous":
            return self._previous(term)
        operands = [self._part(operand) for operand in term.operands]
        if term.operator == "abs" and len(operands) > 1:
            raise Mistake(term.span, "abs takes one number. A decimal takes a point: abs(x - 1.5).")
        if term.operator in ("min", "max") and len(operands) < 2:
            example = f"{term.operator}(x, 0)"
            raise Mistake(term.span, f"{term.operator} takes two numbers or more, as in {example}.")
        if term.operator in ("(", "+") and len(operands) == 1:
            return operands[0]
        return operation(term.operator, *operands)

    def is_hyphenated(self, term: Term) -> bool:
        """Say whether a term such as `petal-length` is one name, and cannot be a subtraction."""
        if term.operator != "-" or term.whole not in self.names:
            return False
        return not all(
            each.text in self.names or number_in(each) is not None for each in term.leaves
        )

    def _leaf(self, term: Term) -> Formula:
        if (number := number_in(term)) is not None:
            if math.isinf(number):
                raise Mistake(term.span, f"A formula takes finite numbers, not {shown(term.text)}.")
            return number
        if not self.knows(term.whole):
            self._refuse_mistyped(term)
        sensor = self.sensor(term)
        if sensor is None:
            return ParamName(self.names.find(term.whole, term.span))
        if not isinstance(sensor, Numeric):
            message = f"{sensor.name} is a {sensor.kind} sensor, so it cannot stand for a number."
            raise Mistake(term.span, f"{message} Name a linear or cyclic one.")
        return Variable(sensor.name)

    def _refuse_mistyped(self, term: Term) -> None:
        text = term.whole
        name = text.lstrip("0123456789. ")
        factor = text.removesuffix(name).strip()
        if name in self.names and as_number(factor) is not None:
            advice = "To multiply, write *. Between two conditions, write AND."
            instead = f"{factor} * {spell_word(name)}"
            raise Mistake(term.span, f"{shown(text)} lacks a sign. {advice}", instead)
        if text[:1].isdigit() and "#" in text:
            advice = "If # starts a comment, put a space before it."
            raise Mistake(term.span, f"{shown(text)} is not a number. {advice}")
        if text[:1] in "+-.0123456789" or text.casefold() in ("nan", "inf"):
            advice = "Write one like 12, -0.5, 1e3 or inf, without quotes, or name a sensor."
            raise Mistake(term.span, f"{shown(text)} is not a number. {advice}")

    def _previous(self, term: Term) -> Formula:
        read = self._part(term.operands[0])
        if len(term.operands) > 1 or not isinstance(read, Variable) or read.offset:
            advice = "For a formula's last value, give the formula a name with let."
            raise Mistake(term.span, f"previous takes one sensor, as in previous(x). {advice}")
        return operation("previous", read)
