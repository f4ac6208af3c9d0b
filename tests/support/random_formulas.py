"""Random lets, params, formulas, guards and `is missing`, added to a random plan."""

import math
from dataclasses import replace

from saga.engine.rules.formulas import ParamName, Variable, operation, sensors_in
from saga.engine.rules.plan import Condition, Guard, Param
from saga.engine.rules.schema import Numeric, Order
from support.random_games import random_condition, random_value


def random_formula(rng, sensors, params, depth=3):
    if not depth or rng.random() < 0.25:
        kind = rng.random()
        if sensors and kind < 0.6:
            read = Variable(rng.choice(sensors))
            return operation("previous", read) if kind < 0.08 else read
        return ParamName(rng.choice(params)) if params and kind < 0.8 else rng.randint(-4, 6) / 2
    operator, count = rng.choice(
        [*zip("++--**/", [2] * 7, strict=True), ("-", 1), ("abs", 1), ("min", 2), ("max", 3)]
    )
    operands = (random_formula(rng, sensors, params, depth - 1) for _ in range(count))
    return operation(operator, *operands)


def with_formulas(rng, plan, schema):
    params = {
        f"p{n}": Param(rng.randint(-2, 6) / 2, rng.choice([None, (-1.0, 3.0)]))
        for n in range(rng.randrange(3))
    }
    numeric, lets = [s.name for s in schema.sensors if isinstance(s, Numeric)], {}
    for n in range(rng.randrange(4)):
        lets[f"l{n}"] = random_formula(rng, [*numeric, *lets], list(params))

    def formula(depth=2):
        return random_formula(rng, [*numeric, *lets], list(params), depth)

    def condition(old):
        kind = rng.random()
        if kind < 0.1:
            name = rng.choice([*schema.sensor, *lets])
            return Condition(name, (), rng.random() < 0.5)
        tested, bound = formula(rng.choice([0, 0, 2])), formula(rng.choice([0, 1, 2]))
        is_cyclic = (
            getattr(schema.sensor.get(getattr(tested, "sensor", "")), "kind", "") == "cyclic"
        )
        if kind < 0.5 or not sensors_in(tested) or is_cyclic:
            return old
        ends = rng.choice([(bound, math.inf), (-math.inf, bound), (bound, bound)])
        return Condition.on(tested, *ends, rng.random() < 0.3)

    def value(action, old):
        new = formula()
        is_formula = isinstance(action, Numeric) and not isinstance(new, float)
        return new if is_formula and rng.random() < 0.5 else old

    def guard():
        action = rng.choice(schema.actions)
        every = isinstance(action, Order) or rng.random() < 0.4
        tests = (random_condition(rng, schema, plan.bits, False) for _ in range(rng.randrange(3)))
        banned = None if every else value(action, random_value(rng, action))
        return Guard(action.name, banned, tuple(map(condition, tests)))

    rules = tuple(
        replace(
            rule,
            conditions=tuple(map(condition, rule.conditions)),
            actions=tuple(
                replace(each, value=value(schema.action[each.name], each.value))
                for each in rule.actions
            ),
        )
        for rule in plan.rules
    )
    guards = tuple(guard() for _ in range(rng.randrange(3)))
    return replace(plan, rules=rules, lets=lets, params=params, guards=guards)
