"""A plan as JSON, for other programs."""

import json
import math
from typing import Any

from saga.engine.common.settings import as_text, changed
from saga.engine.export.tidying import telling_actions, telling_conditions, with_unique_labels
from saga.engine.rules.derived import formulas_of, with_derived
from saga.engine.rules.formulas import Operation, ParamName, Variable
from saga.engine.rules.plan import PLAY_SETTINGS, Argument, Condition, Guard, Param, Plan, Rule
from saga.engine.rules.schema import List, Numeric, Schema
from saga.grammar.tree import FLAGS

# A program written for the first must not take a plan for one that has no guards or formulas.
TUPLES_FORMAT, FORMULAS_FORMAT = JSON_FORMATS = "saga-plan-1", "saga-plan-2"


def json_text(plan: Plan, schema: Schema) -> str:
    """Write one rule, or guard, a line."""
    schema = with_derived(schema, plan)
    head = {
        "format": TUPLES_FORMAT if _is_just_tuples(plan) else FORMULAS_FORMAT,
        "comments": [*plan.header, *plan.footer],
        **{key: getattr(plan, key) for key in ("world", "select", "messages", "bits")},
        **changed(PLAY_SETTINGS, plan.settings),
        **{key: dict(getattr(plan, key)) for key in ("options", "tags", "seen")},
    }
    head["options"] = {
        k: as_text(v) if v in (math.inf, -math.inf) else v for k, v in plan.options.items()
    }
    if plan.params:
        head["params"] = {name: _param(param) for name, param in plan.params.items()}
    if plan.lets:
        head["lets"] = {name: _value(formula) for name, formula in plan.lets.items()}
    lines = [f"  {_dumps(key)}: {_dumps(value)}" for key, value in head.items()]
    if plan.guards:
        lines.append(_one_a_line("guards", [_guard(guard, schema) for guard in plan.guards]))
    lines.append(_one_a_line("rules", [_rule(r, schema) for r in with_unique_labels(plan.rules)]))
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _is_just_tuples(plan: Plan) -> bool:
    return not (plan.lets or plan.params or plan.guards) and all(
        all(each.arguments and each.formula is None for each in rule.conditions)
        and all(isinstance(each, Variable) for each in formulas_of(rule))
        for rule in plan.rules
    )


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _one_a_line(key: str, items: list[dict[str, Any]]) -> str:
    lines = ",".join(f"\n    {_dumps(item)}" for item in items)
    return f'  "{key}": [{lines}\n  ]'


def _param(param: Param) -> dict[str, Any]:
    numbers = param.value, *(param.range or ())
    return dict(zip(("value", "low", "high"), map(_value, numbers), strict=False))


def _guard(guard: Guard, schema: Schema) -> dict[str, Any]:
    value = {} if guard.value is None else {"value": _value(guard.value)}
    tests = [_condition(each, schema) for each in telling_conditions(guard, schema)]
    return {"action": guard.action, **value, "if": tests}


def _rule(rule: Rule, schema: Schema) -> dict[str, Any]:
    actions = telling_actions(rule, schema)
    extras = {key: getattr(rule, key) for key in ("message", *FLAGS, "group")}
    extras["comments"] = list(filter(None, [*rule.comments, rule.remark]))
    return {
        "label": rule.label,
        "if": [_condition(each, schema) for each in telling_conditions(rule, schema)],
        "then": [{"action": action.name, "value": _value(action.value)} for action in actions],
        "strength": _value(rule.strength),
    } | {key: value for key, value in extras.items() if value or value == ""}


def _condition(condition: Condition, schema: Schema) -> dict[str, Any]:
    sensor, values = schema.sensor.get(condition.sensor), list(map(_value, condition.arguments))
    found: dict[str, Any] = {"sensor": condition.sensor}
    if condition.formula is not None:
        found = {"formula": _value(condition.formula)}
    if condition.negated:
        found["not"] = True
    if not values:
        return found | {"missing": True}
    if isinstance(sensor, Numeric):
        low, high = values
        return found | {
            "low": None if low == "-inf" else low,
            "high": None if high == "inf" else high,
        }
    return found | ({"values": values} if isinstance(sensor, List) else {"value": values[0]})


def _value(argument: Argument) -> object:
    if isinstance(argument, Variable):
        return {"sensor": argument.sensor, "offset": _value(argument.offset)}
    if isinstance(argument, ParamName):
        return {"param": argument.name}
    if isinstance(argument, Operation):
        return {"op": argument.operator, "of": list(map(_value, argument.operands))}
    if not isinstance(argument, float):
        return argument
    return as_text(argument) if math.isinf(argument) else json.loads(as_text(argument))
