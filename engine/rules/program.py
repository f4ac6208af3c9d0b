"""Formulas and guards as kernels see them: data for one small interpreter, never generated code.

Formulas are runs of steps. A step fetches a sensor or combines two operands, and leaves the result
in a *cell* of its own. A step that two derived sensors have in common is taken once.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from saga.engine.jit import by_reference, inlined
from saga.engine.records import Array, Grid, Record, Records
from saga.engine.rules.arrays import Reading, Rules
from saga.engine.rules.definitions import Definitions
from saga.engine.rules.formulas import Formula, Operation, ParamName, Variable, formula_text, parts

ADD, MULTIPLY, DIVIDE, MINIMUM, MAXIMUM, ABSOLUTE, READ, RECALL = range(8)
FIRST_FORMULA = -2  # in place of a bound's or an action's sensor. Later formulas count downwards
ZERO = 0  # the cell that always holds 0. Step 0 fills the next

_OPERATORS = {"+": ADD, "-": ADD, "*": MULTIPLY, "/": DIVIDE, "min": MINIMUM, "max": MAXIMUM}


class Operand(Record):
    """`number`, plus `weight` times a cell. So `x + 7 * vx` is one step, once those are read."""

    number: float
    weight: float
    cell: int


class Step(Record):
    """READ and RECALL fetch, from this move and the last, the sensor that `left.cell` numbers."""

    operator: int
    left: Operand
    right: Operand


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
    results: Array  # int64[seat, derived sensor]: its cell
    starts: Array  # int64[seat, formula + 1]: where the bounds' and actions' formulas start and end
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


class _Operand(NamedTuple):
    number: float
    weight: float = 0.0
    cell: int = ZERO


_NOUGHT = _Operand(0.0)
_Step = tuple[int, _Operand, _Operand]


class Translation:
    """One seat's formulas as steps, each of which rounds just as its operation would."""

    def __init__(self, definitions: Definitions, columns: Mapping[str, int]) -> None:
        self.steps: list[_Step] = []
        self._columns, self._params = columns, definitions.param_values
        self._cells: dict[_Step, int] = {}
        self._derived: dict[str, int] = {}
        self._looks_back = True
        for name, formula in definitions.derived.items():
            self._derived[name] = self._cell_of(formula)
        self.results, self.starts = list(self._derived.values()), [len(self.steps)]

        # The other formulas are worked out alone, and find each `previous` among the readings.
        self._derived, self._looks_back = {}, False
        for formula in definitions.formulas:
            self._cells = {}
            self._cell_of(formula)
            self.starts.append(len(self.steps))

    @property
    def remembers(self) -> bool:
        return any(operator == RECALL for operator, _, _ in self.steps)

    def _cell_of(self, formula: Formula) -> int:
        value = self._operand(formula)
        return value.cell if value[:2] == (0, 1) else self._step(ADD, value).cell

    def _step(self, operator: int, left: _Operand, right: _Operand = _NOUGHT) -> _Operand:
        if (step := (operator, left, right)) not in self._cells:
            self.steps.append(step)
            self._cells[step] = len(self.steps)
        return _Operand(0.0, 1.0, self._cells[step])

    def _fetched(self, operator: int, sensor: str) -> _Operand:
        return self._step(operator, _Operand(0.0, 0.0, self._columns[sensor]))

    def _operand(self, formula: Formula) -> _Operand:
        match formula:
            case ParamName(name):
                return _Operand(self._params[name])
            case Variable(sensor, offset):
                cell = self._derived.get(sensor) or self._fetched(READ, sensor).cell
                return _Operand(offset, 1.0, cell)
            case Operation("previous", (Variable(sensor),)):
                if self._looks_back:
                    return self._fetched(RECALL, sensor)
                return self._fetched(READ, formula_text(formula))
            case Operation("abs", (inner,)):
                return self._step(ABSOLUTE, self._operand(inner))
            case Operation("-", (inner,)):
                return _negated(self._operand(inner))
            case Operation(operator, operands):
                value, *others = map(self._operand, operands)
                for other in map(_negated, others) if operator == "-" else others:
                    value = self._combined(_OPERATORS[operator], value, other)
                return value
        return _Operand(float(formula))

    def _combined(self, operator: int, left: _Operand, right: _Operand) -> _Operand:
        """A constant takes no step if the other operand has a free place for it."""
        for value, constant in (left, right), (right, left):
            if constant.cell == ZERO and value.cell != ZERO and not value.number:
                if operator == ADD:
                    return value._replace(number=constant.number)
                if operator == MULTIPLY and value.weight == 1:
                    return value._replace(weight=constant.number)
        return self._step(operator, left, right)


def _negated(operand: _Operand) -> _Operand:
    return _Operand(-operand.number, -operand.weight, operand.cell)


@inlined
def run_steps(
    steps: Records[Step], readings: Records[Reading], previous: Array, cells: Array, first: int
) -> None:
    """Take some steps, of which the first is number `first`."""
    cell = np.uint64(first)
    for step in steps:
        cell += np.uint64(1)
        if step.operator == READ:
            cells[cell] = readings[np.uint64(step.left.cell)].value
        elif step.operator == RECALL:
            cells[cell] = previous[np.uint64(step.left.cell)]
        else:
            cells[cell] = _result(
                step.operator, _value(step.left, cells), _value(step.right, cells)
            )


@inlined
def _value(operand: Operand, cells: Array) -> float:
    return float(operand.number + operand.weight * cells[np.uint64(operand.cell)])


@inlined
def _result(operator: int, left: float, right: float) -> float:
    if operator == ADD:
        return left + right
    if operator == MULTIPLY:
        return left * right
    if operator == DIVIDE:
        return left / right if right else math.nan
    if operator == ABSOLUTE:
        return abs(left)
    goes_further = right < left if operator == MINIMUM else right > left
    return right if goes_further or math.isnan(right) else left
