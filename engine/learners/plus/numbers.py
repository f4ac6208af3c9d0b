"""A plan's numbers as one vector, in units in which a like step matters alike to each."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from saga.engine.learners.plus.distilling.cuts import roundest
from saga.engine.learners.plus.distilling.sums import Weights
from saga.engine.learners.plus.editing import Written, is_free, lets_used, linear_form
from saga.engine.learners.plus.situations import Situations
from saga.engine.records import Array
from saga.engine.rules.domains import finite_span
from saga.engine.rules.formulas import Formula, weighted_sum
from saga.engine.rules.plan import Action, Condition, Plan, Rule
from saga.engine.rules.schema import Cyclic, Linear, Numeric

LEAST_WHOLE_UNIT = 2.5  # so that a first step can reach the next whole number
PARAM_UNIT, ACTION_UNIT = 1.5, 0.35  # of its range
NEXT_TO_NOTHING = 1e-300  # a weight that stands for 0, but keeps its place in a sum

# Moves one number: its value, and the size of a unit step in it.
Move = Callable[[float, float], float]


class Numbers:
    """Params, constant bounds, numeric actions, and the weights of sums that were learned.

    A weight turns its sum about the readings' mean, so that nothing depends on where zero lies.
    """

    def __init__(
        self,
        plan: Plan,
        seen: Situations,
        written: Written,
        only_params: bool,
        keeps_ones: bool = False,
    ) -> None:
        self._ones = None if keeps_ones else 1  # how many of a sum's weights of 1 stay
        self.plan, self._schema = plan, seen.schema
        self._centre, self._spread = dict[str, float](), dict[str, float]()
        for name, column in seen.columns.items():
            known = column[np.isfinite(column)]
            self._centre[name] = float(known.mean()) if len(known) else 0.0
            self._spread[name] = float(known.std()) if len(known) else 0.0
            if isinstance(sensor := seen.schema.sensor.get(name), Numeric) and not sensor.unbounded:
                self._spread[name] = self._spread[name] or (sensor.high - sensor.low) / 10
        self._whole = {
            name
            for name, column in seen.columns.items()
            if not np.nansum(column % 1) and np.nansum(abs(column))
        }
        self._free = [
            not only_params and is_free(rule) and rule not in written.precautions
            for rule in plan.rules
        ]
        held = [rule for rule, free in zip(plan.rules, self._free, strict=True) if not free]
        fixed = lets_used(held, dict(plan.lets)) | set(written.lets)
        self._lets = [
            name for name in plan.lets if name not in fixed and linear_form(plan.lets[name])
        ]
        units: list[float] = []
        self._moved(lambda value, unit: units.append(unit) or value)  # type: ignore[func-returns-value]
        self.count = len(units)

    def at(self, steps: Array, slack: Array | None = None) -> Plan:
        """Give the plan moved by some steps and, with `slack`, rounded by no more than that."""
        each = zip(steps.tolist(), (0 * steps if slack is None else slack).tolist(), strict=True)

        def move(value: float, unit: float) -> float:
            step, give = next(each)
            moved, give = value + step * unit, give * unit
            return _round(value, moved, give) if give else moved

        return self._moved(move)

    def _moved(self, move: Move) -> Plan:
        plan, values = self.plan, {}
        for name, param in plan.params.items():
            if param.range and param.range[0] < param.range[1]:
                low, high = param.range
                unit = (
                    PARAM_UNIT * (high - low) if math.isfinite(high - low) else abs(param.value) + 1
                )
                values[name] = _reflected(move(param.value, unit), low, high)
        lets, shifts = dict(plan.lets), dict[str, float]()
        for name in self._lets:
            weights, constant = linear_form(plan.lets[name]) or ({}, 0.0)
            weights, shifts[name] = self._turned(weights, self._unit(name), move, leads=True)
            lets[name] = weighted_sum(weights, constant)
        rules = (
            self._rule(rule, shifts, move) if free else rule
            for rule, free in zip(plan.rules, self._free, strict=True)
        )
        return replace(plan.with_params(values), rules=tuple(rules), lets=lets)

    def _unit(self, name: str) -> float:
        spread = self._spread.get(name, 0.0) or 1.0
        return max(spread, LEAST_WHOLE_UNIT) if name in self._whole else spread

    def _turned(
        self, weights: Weights, unit: float, move: Move, leads: bool
    ) -> tuple[Weights, float]:
        """Move a sum's weights, but for a leading 1. Give them, and how far its mean has moved."""
        lead = [name for name, weight in weights.items() if leads and abs(weight) == 1][
            : self._ones
        ]
        moved = {name: weight * (weight != NEXT_TO_NOTHING) for name, weight in weights.items()}
        for name in (each for each in weights if each not in lead and self._spread[each]):
            moved[name] = move(moved[name], unit / self._spread[name])
        return moved, sum((moved[name] - weights[name]) * self._centre[name] for name in weights)

    def _rule(self, rule: Rule, shifts: dict[str, float], move: Move) -> Rule:
        conditions = tuple(self._condition(each, shifts, move) for each in rule.conditions)
        actions = tuple(self._action(each, shifts, move) for each in rule.actions)
        return replace(rule, conditions=conditions, actions=actions)

    def _condition(self, condition: Condition, shifts: dict[str, float], move: Move) -> Condition:
        name = condition.sensor
        sensor = self._schema.sensor.get(name) or Linear(name)
        if not isinstance(sensor, Numeric) or name not in self._spread or not condition.arguments:
            return condition
        bounds, is_whole = list(condition.arguments), name in self._whole and name not in shifts
        for end, bound in enumerate(bounds):
            form, open_end = linear_form(bound), (sensor.low, sensor.high)[end]
            if (
                not form
                or math.isinf(form[1])
                or (bound == open_end and isinstance(sensor, Linear))
            ):
                continue
            number = move(form[1] + shifts.get(name, 0.0), self._unit(name))
            number = float(round(number)) if is_whole else number
            if not form[0] and isinstance(sensor, Cyclic):
                number = float(f"{sensor.reduced(number):.12g}")
            bounds[end] = bound if number == form[1] else _with_constant(form[0], number)
        low, high = bounds
        if (
            isinstance(sensor, Linear)
            and isinstance(low, float)
            and isinstance(high, float)
            and low > high
        ):
            return condition
        return replace(condition, arguments=(low, high))

    def _action(self, action: Action, shifts: dict[str, float], move: Move) -> Action:
        owner, form = self._schema.action[action.name], linear_form(action.value)
        # The end of a range is a choice in itself, such as to order nothing.
        is_at_end = isinstance(owner, Linear) and action.value in (owner.low, owner.high)
        if not isinstance(owner, Numeric) or not form or is_at_end:
            return action
        (low, high), (weights, number) = finite_span(owner), form
        unit = max(ACTION_UNIT * (high - low), LEAST_WHOLE_UNIT * owner.whole)
        if isinstance(owner, Linear):
            weights, shift = self._turned(weights, unit, move, leads=False)
            number -= shift + sum(w * shifts.get(name, 0.0) for name, w in weights.items())
        number = move(number, unit)
        number = float(round(number)) if owner.whole else number
        if not any(weights.values()):
            number = (
                owner.reduced(number) if isinstance(owner, Cyclic) else min(max(number, low), high)
            )
        is_same = (weights, number) == form
        return action if is_same else Action(action.name, _with_constant(weights, float(number)))


def _reflected(value: float, low: float, high: float) -> float:
    """Bounce off the ends of a range. Stopping at them would leave a plain with no way down."""
    if low <= value <= high or math.isinf(high - low):
        return min(max(value, low), high)
    return float(f"{high - abs((value - low) % (2 * (high - low)) - (high - low)):.12g}")


def _with_constant(weights: dict[str, float], constant: float) -> Formula:
    return weighted_sum(weights, constant) if any(weights.values()) else constant


def _round(old: float, new: float, give: float) -> float:
    """Prefer 0, 1 and -1, then the number as it was, and then few digits."""
    for plain in (0.0, math.copysign(1.0, new), old):
        if abs(plain - new) <= give and float(f"{plain:.4g}") == plain:
            return plain
    return roundest(new - give, new + give)
