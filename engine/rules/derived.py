"""The sensors that a plan works out for itself, and the values that each can take."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from saga.engine.rules.formulas import (
    Computed,
    Formula,
    Operation,
    ParamName,
    Variable,
    formula_text,
    parts,
    sensors_in,
)
from saga.engine.rules.plan import Condition, Guard, Param, Plan, Rule
from saga.engine.rules.schema import INTERNAL, Identifier, Linear, Numeric, Schema


@dataclass(frozen=True)
class Derived(Linear):
    """A `let`, or a formula that a condition tests, which is named by its own text."""

    formula: Formula = 0.0

    @property
    def kind(self) -> str:
        return "linear"

    @property
    def is_inline(self) -> bool:
        return self.name == formula_text(self.formula)


@dataclass(frozen=True)
class PlanSchema(Schema):
    """A world's schema with a plan's derived sensors after the world's own."""

    def __post_init__(self) -> None:
        """The world's part has been checked, and loading checks the plan's."""

    @cached_property
    def folded_names(self) -> set[str]:
        return Schema(own_sensors(self), self.actions).folded_names


def formulas_of(part: Rule | Guard) -> Iterator[Computed]:
    """Yield the bounds and action values of a rule or guard that are more than a number."""
    values = [part.value] if isinstance(part, Guard) else [each.value for each in part.actions]
    bounds = [bound for condition in part.conditions for bound in condition.arguments]
    return (each for each in (*bounds, *values) if isinstance(each, Computed))


def derived_formulas(plan: Plan) -> dict[str, Formula]:
    """Give what is worked out once a move, in order.

    After the lets come the formulas that conditions test, and each `previous` of a bound or an
    action. So one move's readings are all that its rules need.
    """
    formulas = dict(plan.lets)
    owners: tuple[Rule | Guard, ...] = (*plan.guards, *plan.rules)
    for owner in owners:
        formulas |= {c.sensor: c.formula for c in owner.conditions if c.formula is not None}
        for formula in formulas_of(owner):
            for part in parts(formula):
                if isinstance(part, Operation) and part.operator == "previous":
                    formulas[formula_text(part)] = part
    return formulas


def own_sensors(schema: Schema) -> list[Identifier]:
    """List the sensors that the world itself reads."""
    return [sensor for sensor in schema.sensors if not isinstance(sensor, Derived)]


def with_derived(schema: Schema, plan: Plan) -> Schema:
    """Give a schema as a plan's rules see it. It may have been another plan's."""
    return _joined(_Pair(schema, plan))


@dataclass(frozen=True, eq=False)
class _Pair:
    """Views ask again for each rule that they word, and a plan is slow to search or compare."""

    schema: Schema
    plan: Plan

    def __hash__(self) -> int:
        return id(self.plan)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Pair) and self.plan is other.plan and self.schema is other.schema


@lru_cache(maxsize=4)
def _joined(pair: _Pair) -> Schema:
    return with_sensors(pair.schema, derived_formulas(pair.plan), pair.plan.params)


def with_sensors(
    schema: Schema, formulas: Mapping[str, Formula], params: Mapping[str, Param]
) -> Schema:
    if not formulas and not isinstance(schema, PlanSchema):
        return schema
    sensors = {sensor.name: sensor for sensor in own_sensors(schema)}
    for name, formula in formulas.items():
        sensors[name] = derived_sensor(name, formula, sensors, params)
    return PlanSchema(list(sensors.values()), schema.actions, schema.groups, schema.spaces)


def derived_sensor(
    name: str, formula: Formula, sensors: Mapping[str, Identifier], params: Mapping[str, Param]
) -> Derived:
    """Describe a formula as a sensor, whatever values within their ranges its params take."""
    low, high, whole, gaps = _reach(formula, sensors, params)
    meaning = formula_text(formula)
    return Derived(name, low, high, whole, formula, meaning=meaning, may_be_missing=gaps)


def terms(plan: Plan) -> int:
    """Count the times that a plan's rules and lets name a sensor or a let."""

    def tested(condition: Condition) -> int:
        if condition.formula is None:
            return condition.sensor != INTERNAL
        return len(sensors_in(condition.formula))

    in_rules = (formula for rule in plan.rules for formula in formulas_of(rule))
    named = sum(len(sensors_in(formula)) for formula in (*plan.lets.values(), *in_rules))
    return named + sum(tested(condition) for rule in plan.rules for condition in rule.conditions)


_CORNERS: dict[str, Callable[[float, float], float]] = {
    "+": float.__add__,
    "-": float.__sub__,
    "*": lambda one, other: one * other if one and other else 0.0,
    "/": float.__truediv__,
    "min": min,
    "max": max,
}


class _Reach(NamedTuple):
    low: float
    high: float
    whole: bool
    may_be_missing: bool = False


def _reach(
    formula: Formula, sensors: Mapping[str, Identifier], params: Mapping[str, Param]
) -> _Reach:
    """Bound a formula by interval arithmetic."""
    if isinstance(formula, Variable):
        sensor, offset = sensors[formula.sensor], float(formula.offset)
        assert isinstance(sensor, Numeric)
        whole = sensor.whole and offset.is_integer()
        return _Reach(sensor.low + offset, sensor.high + offset, whole, sensor.may_be_missing)
    if isinstance(formula, ParamName):
        param = params[formula.name]
        return _Reach(*param.range, False) if param.range else _reach(param.value, sensors, params)
    if not isinstance(formula, Operation):
        return _Reach(formula, formula, float(formula).is_integer())
    first, *others = (_reach(each, sensors, params) for each in formula.operands)
    if formula.operator == "previous":
        return first._replace(may_be_missing=True)
    if formula.operator == "abs":
        low, high = max(first.low, -first.high, 0.0), max(first.high, -first.low)
        return first._replace(low=low, high=high)
    if formula.operator == "-" and not others:
        return first._replace(low=0.0 - first.high, high=0.0 - first.low)
    return reduce(lambda left, right: _combined(formula.operator, left, right), others, first)


def _combined(operator: str, left: _Reach, right: _Reach) -> _Reach:
    gaps = left.may_be_missing or right.may_be_missing
    if operator == "/" and right.low <= 0 <= right.high:
        return _Reach(-math.inf, math.inf, False, True)
    combine = _CORNERS[operator]
    corners = [combine(float(one), float(other)) + 0.0 for one in left[:2] for other in right[:2]]
    # Two infinities that cancel lie between the other corners.
    ends = [corner for corner in corners if not math.isnan(corner)] or [-math.inf, math.inf]
    return _Reach(min(ends), max(ends), left.whole and right.whole and operator != "/", gaps)
