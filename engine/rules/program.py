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

ADD, START, MULTIPLY, SUBTRACT, DIVIDE, MINIMUM, MAXIMUM, ABSOLUTE = range(8)
# In place of a step's sensor: the top of the stack is combined with the value so far, and then
# each sensor's value of one move ago, counting downwards.
STACKED, FIRST_PREVIOUS = -2, -3
FIRST_FORMULA = -2  # in place of a bound's or an action's sensor. Later formulas count downwards

_OPERATORS = {"+": ADD, "-": SUBTRACT, "*": MULTIPLY, "/": DIVIDE, "min": MINIMUM, "max": MAXIMUM}


class Step(Record):
    """Its operand is `number`, plus `weight` times a reading if it has a `sensor`."""

    number: float
    weight: float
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


_Operand = tuple[float, float, int]  # number, weight, sensor
StepFields = tuple[float, float, int, int, bool]


def steps_of(
    formula: Formula, columns: Mapping[str, int], params: Mapping[str, float], derived: bool
) -> list[StepFields]:
    """Translate a formula, such that each step rounds just as its operation would.

    Only a `derived` sensor looks back a move. Other formulas find each `previous` in a column.
    """

    def constant(part: Formula) -> float | None:
        if isinstance(part, ParamName):
            return params[part.name]
        return None if isinstance(part, Variable | Operation) else float(part)

    def simple(part: Formula) -> _Operand | None:
        match part:
            case Variable(sensor, offset):
                return offset, 1.0, columns[sensor]
            case Operation("previous", (Variable(sensor),)):
                column = (
                    FIRST_PREVIOUS - columns[sensor] if derived else columns[formula_text(part)]
                )
                return 0.0, 1.0, column
            case Operation("*", (Variable(sensor, 0), factor) | (factor, Variable(sensor, 0))):
                weight = constant(factor)
                return None if weight is None else (0.0, weight, columns[sensor])
        return None if (number := constant(part)) is None else (number, 0.0, NOTHING)

    def translated(part: Formula) -> list[tuple[float, float, int, int]]:
        if operand := simple(part):
            return [(*operand, START)]
        assert isinstance(part, Operation)
        steps = translated(part.operands[0])
        if part.operator == "abs":
            return [*steps, (0.0, 0.0, NOTHING, ABSOLUTE)]
        if part.operator == "-" and len(part.operands) == 1:
            return [*steps, (-1.0, 0.0, NOTHING, MULTIPLY)]
        operator = _OPERATORS[part.operator]
        for right in part.operands[1:]:
            if not (operand := simple(right)):
                steps += [*translated(right), (0.0, 0.0, STACKED, operator)]
            elif operator == SUBTRACT:
                steps.append((-operand[0], -operand[1], operand[2], ADD))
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
    step, at, depth = steps[np.uint64(first)], first + 1, np.uint64(0)
    value = _operand(step, readings, previous)
    while not step.last:
        step, at = steps[np.uint64(at)], at + 1
        if step.sensor == STACKED:
            depth -= np.uint64(1)
            value, operand = stack[depth], value
        else:
            operand = _operand(step, readings, previous)
        if step.operator == ADD:
            value += operand
        elif step.operator == START:
            stack[depth], depth, value = value, depth + np.uint64(1), operand
        else:
            value = _combined(step.operator, value, operand)
    return value, at


@inlined
def _operand(step: Step, readings: Records[Reading], previous: Array) -> float:
    if step.sensor >= 0:
        return step.number + step.weight * readings[np.uint64(step.sensor)].value
    if step.sensor == NOTHING:
        return step.number
    return float(step.weight * previous[np.uint64(FIRST_PREVIOUS - step.sensor)])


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
