"""Formulas as plain values: what they name, how they read, and what they come to."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

import numpy as np

from saga.engine.common.settings import as_text
from saga.grammar.spelling import spell_word


@dataclass(frozen=True)
class Variable:
    """The present value of a numeric sensor or a `let`, plus an offset."""

    sensor: str
    offset: float = 0.0


@dataclass(frozen=True)
class ParamName:
    """The value of one of the plan's params."""

    name: str


@dataclass(frozen=True)
class Operation:
    """`+ - * /` of two operands, `min` or `max` of several, or `-`, `abs` or `previous` of one.

    The operand of `previous` is a Variable with no offset.
    """

    operator: str
    operands: tuple["Formula", ...]


Formula: TypeAlias = float | Variable | ParamName | Operation
Computed: TypeAlias = Variable | ParamName | Operation  # every formula but a bare number

_SUM, _PRODUCT, _SIGNED, _ATOM = range(4)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda above, below: np.divide(above, np.where(below == 0, np.nan, below)),
    "min": np.minimum,
    "max": np.maximum,
}


def operation(operator: str, *operands: Formula) -> Formula:
    """Build an operation in the form that its text loads as: `x + 1` is a Variable."""
    match operator, operands:
        case "-", (float(number) | int(number),):
            return 0.0 - number
        case "+" | "-", (Variable(sensor, 0), float(number) | int(number)):
            return Variable(sensor, float(number) if operator == "+" else 0.0 - number)
    return Operation(operator, operands)


def shifted(formula: Formula, offset: float) -> Formula:
    return operation("+" if offset > 0 else "-", formula, abs(offset)) if offset else formula


def weighted_sum(weights: Mapping[str, float], constant: float = 0.0) -> Formula:
    """Add up sensors as a person would write it: `x + 7 * vx`, or `45 - position`."""
    terms: list[tuple[float, Formula]] = [
        (weight, Variable(name)) for name, weight in weights.items() if weight
    ]
    terms += [(math.copysign(1.0, constant), abs(float(constant)))] if constant else []
    if not terms:
        return 0.0
    terms.insert(0, terms.pop(next((n for n, (w, _) in enumerate(terms) if w > 0), 0)))

    def times(weight: float, term: Formula) -> Formula:
        if abs(weight) == 1:
            return term if weight > 0 else operation("-", term)
        return operation("*", float(weight), term)

    total = times(*terms[0])
    for weight, term in terms[1:]:
        total = operation("+" if weight > 0 else "-", total, times(abs(weight), term))
    return total


def parts(formula: object) -> Iterator[object]:
    """Yield a formula and then all those inside it, from left to right."""
    yield formula
    if isinstance(formula, Operation):
        for operand in formula.operands:
            yield from parts(operand)


def sensors_in(formula: object) -> list[str]:
    """List the sensors and lets that a formula names, as often as it names them."""
    return [part.sensor for part in parts(formula) if isinstance(part, Variable)]


def params_in(formula: object) -> list[str]:
    return [part.name for part in parts(formula) if isinstance(part, ParamName)]


def mapped(formula: Formula, leaf: Callable[[Formula], Formula]) -> Formula:
    """Put `leaf(part)` in the place of each number, Variable and ParamName."""
    if not isinstance(formula, Operation):
        return leaf(formula)
    return Operation(formula.operator, tuple(mapped(each, leaf) for each in formula.operands))


def evaluate(
    formula: Formula,
    readings: Mapping[str, Any],
    params: Mapping[str, float],
    previous: Mapping[str, Any] | None = None,
) -> Any:
    """Work a formula out exactly as play does, over numbers or over whole columns of them.

    `readings` include any lets that it names, and `previous` are those of one move ago. NaN is
    a missing value, in them and in the result.
    """
    if isinstance(formula, Variable):
        return readings[formula.sensor] + formula.offset
    if not isinstance(formula, Operation):
        return params[formula.name] if isinstance(formula, ParamName) else float(formula)
    if formula.operator == "previous":
        return (previous or {}).get(sensors_in(formula)[0], math.nan)
    values = [evaluate(each, readings, params, previous) for each in formula.operands]
    if len(values) == 1 and formula.operator in ("-", "abs"):
        return abs(values[0]) if formula.operator == "abs" else -values[0]
    with np.errstate(all="ignore"):
        return reduce(_ARITHMETIC[formula.operator], values)


def formula_text(formula: Formula, spell: Callable[[str], str] = spell_word) -> str:
    """Write a formula with just the brackets that keep its order of working."""
    return _written(formula, spell)[0]


def _written(formula: Formula, spell: Callable[[str], str]) -> tuple[str, int]:
    """Give a formula's text, and how tightly that binds."""

    def inside(operand: Formula, least: int) -> str:
        text, binding = _written(operand, spell)
        return text if binding >= least else f"({text})"

    match formula:
        case ParamName(name) | Variable(name, 0):
            return spell(name), _ATOM
        case Variable(name, offset):
            return f"{spell(name)} {'+' if offset > 0 else '-'} {as_text(abs(offset))}", _SUM
        case Operation("-", (operand,)):
            return f"-{inside(operand, _SIGNED)}", _SIGNED
        case Operation(sign, (left, right)) if sign in _BINDING:
            binding = _BINDING[sign]
            return f"{inside(left, binding)} {sign} {inside(right, binding + 1)}", binding
        case Operation(function, operands):
            return f"{function}({', '.join(inside(each, _SUM) for each in operands)})", _ATOM
        case _:
            return as_text(float(formula)), _SIGNED if formula < 0 else _ATOM
