"""What a plan's formulas come to on a traced move."""

import math
from typing import Any

from saga.engine.rules.derived import derived_formulas
from saga.engine.rules.formulas import Formula, Operation, evaluate, parts, sensors_in
from saga.engine.rules.plan import Argument, Plan
from saga.engine.tracing.traces import Sensors


def as_numbers(sensors: Sensors) -> dict[str, Any]:
    return {name: math.nan if value is None else value for name, value in sensors.items()}


def value_of(formula: Formula, plan: Plan, sensors: Sensors, previous: Sensors) -> float | None:
    value = float(evaluate(formula, as_numbers(sensors), plan.param_values, as_numbers(previous)))
    return None if math.isnan(value) else value


class Deriver:
    """Works out one plan's derived sensors, just as play does."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.formulas = plan, derived_formulas(plan)

    def completed(
        self, sensors: Sensors, previous: Sensors, fixed: Sensors | None = None
    ) -> dict[str, Argument | None]:
        """Add them to the world's sensors. Any that is `fixed` takes that value instead."""
        values, fixed = {**sensors, **(fixed or {})}, fixed or {}
        for name, formula in self.formulas.items():
            if name not in fixed:
                values[name] = value_of(formula, self.plan, values, previous)
        return values

    def remembered(self, sensors: Sensors) -> dict[str, Argument | None]:
        """Keep those of a move's sensors that the next will read by `previous`."""
        inner = (part for formula in self.formulas.values() for part in parts(formula))
        uses = (
            part for part in inner if isinstance(part, Operation) and part.operator == "previous"
        )
        return {name: sensors.get(name) for use in uses for name in sensors_in(use)}
