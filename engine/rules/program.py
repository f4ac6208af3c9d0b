"""Formulas and guards as kernels see them: data for one small interpreter, never generated code.

A formula is a run of steps, each of which combines the value so far with one operand. So
`x + 7 * vx` takes two steps, and only a bracket on the right needs the stack.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from saga.engine.jit import by_reference, inlined
from saga.engine.records import Array, Grid, Int8, Int32, Record, Records
from saga.engine.rules.arrays import NOTHING, Reading, Rules
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.formulas import Formula, Operation, ParamName, Variable, formula_text, parts

ADD, START, MULTIPLY, SUBTRACT, DIVIDE, MINIMUM, MAXIMUM, ABSOLUTE, PREVIOUS = range(9)
STACKED = -2  # in place of a step's sensor: the top of the stack is combined with the value so far
FIRST_FORMULA = -2  # in place of a bound's or an action's sensor. Later formulas count downwards

_OPERATORS = {"+": ADD, "-": SUBTRACT, "*": MULTIPLY, "/": DIVIDE, "min": MINIMUM, "max": MAXIMUM}


class Step(Record):
    """Its operand is `number`, times a reading if it has a `sensor`."""

    number: float
    sensor: Int32
    operator: Int8
    last: bool  # of its formula


class Extent(Record):
    """How much of a Program one seat uses."""

    derived: int
    guards: int
    remembers: bool  # a formula has `previous`


@by_reference
class Program(NamedTuple):
    """What each seat's plans have besides rules. The steps of the derived sensors come first."""

    extents: Records[Extent]  # [seat]
    steps: Grid[Step]  # [seat, step]
    starts: Array  # int64[seat, formula]: the first step of each bound's or action's formula
    # Each seat has an equal share of these slots. A guard's first action names what it bans, and
    # its head counts that action only if just one value is banned.
    guards: Rules


class Room(NamedTuple):
    """How large a Program is, for each seat."""

    derived: int = 0
    formulas: int = 0
    steps: int = 0
    guards: int = 0
    guard_conditions: int = 0

    def holding(self, *others: Definitions) -> "Room":
        """Give the least room that is as large as this, and fits each of some definitions."""
        return Room(*map(max, zip(self, *map(_needed, others), strict=True)))


NO_ROOM = Room()


def _needed(definitions: Definitions) -> Room:
    formulas, guards = (*definitions.derived.values(), *definitions.formulas), definitions.guards
    steps = 2 * sum(1 for formula in formulas for _ in parts(formula))  # no part takes more
    widest = max((len(guard.conditions) for guard in guards), default=0)
    return Room(len(definitions.derived), len(definitions.formulas), steps, len(guards), widest)


StepFields = tuple[float, int, int, bool]


def steps_of(
    formula: Formula, columns: Mapping[str, int], params: Mapping[str, float], derived: bool
) -> list[StepFields]:
    """Translate a formula, such that each step rounds just as its operation would.

    Only a `derived` sensor looks back a move. Other formulas find each `previous` in a column.
    """

    def simple(part: Formula) -> tuple[float, int] | None:
        match part:
            case Variable(sensor, offset):
                return None if offset else (1.0, columns[sensor])
            case ParamName(name):
                return params[name], NOTHING
            case Operation("*", (float() | ParamName() as factor, Variable(sensor, 0))):
                weight = params[factor.name] if isinstance(factor, ParamName) else factor
                return weight, columns[sensor]
            case Operation("previous") if not derived:
                return 1.0, columns[formula_text(part)]
            case Operation():
                return None
            case _:
                return float(part), NOTHING

    def translated(part: Formula) -> list[tuple[float, int, int]]:
        if operand := simple(part):
            return [(*operand, START)]
        match part:
            case Variable(sensor, offset):
                return [(1.0, columns[sensor], START), (offset, NOTHING, ADD)]
            case Operation("previous", (Variable(sensor),)):
                return [(1.0, columns[sensor], PREVIOUS)]
            case Operation("-", (only,)):
                return [*translated(only), (-1.0, NOTHING, MULTIPLY)]
            case Operation("abs", (only,)):
                return [*translated(only), (0.0, NOTHING, ABSOLUTE)]
        assert isinstance(part, Operation)
        steps, operator = translated(part.operands[0]), _OPERATORS[part.operator]
        for right in part.operands[1:]:
            if not (operand := simple(right)):
                steps += [*translated(right), (0.0, STACKED, operator)]
            elif operator == SUBTRACT:
                steps.append((-operand[0], operand[1], ADD))
            else:
                steps.append((*operand, operator))
        return steps

    *steps, last = translated(formula)
    return [*((*step, False) for step in steps), (*last, True)]


@inlined
def run_steps(
    steps: Records[Step], first: int, readings: Records[Reading], previous: Array, stack: Array
) -> tuple[float, int]:
    """Work out the formula that starts at a step. Give its value, and the step after its last."""
    step, at, depth = steps[np.uint64(first)], first + 1, 0
    value = step.number
    if step.operator == PREVIOUS:
        value = previous[np.uint64(step.sensor)]
    elif step.sensor >= 0:
        value *= readings[np.uint64(step.sensor)].value
    while not step.last:
        step, at = steps[np.uint64(at)], at + 1
        operator, operand = step.operator, step.number
        if step.sensor >= 0:
            operand *= readings[np.uint64(step.sensor)].value
        elif step.sensor == STACKED:
            depth -= 1
            value, operand = stack[depth], value
        if operator == ADD:
            value += operand
        elif operator in (START, PREVIOUS):
            stack[depth], depth = value, depth + 1
            value = operand if operator == START else previous[np.uint64(step.sensor)]
        else:
            value = _combined(operator, value, operand)
    return value, at


@inlined
def _combined(operator: int, value: float, operand: float) -> float:
    if operator == MULTIPLY:
        return value * operand
    if operator == SUBTRACT:
        return value - operand
    if operator == DIVIDE:
        return value / operand if operand else math.nan
    if operator == ABSOLUTE:
        return abs(value)
    goes_further = operand < value if operator == MINIMUM else operand > value
    return operand if goes_further or math.isnan(operand) else value
