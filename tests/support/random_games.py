"""Random schemas, plans and observations. Numbers are halves, so that sums and ties are exact."""

import math

from saga.engine.rules.plan import Action, Condition, Plan, Rule, Variable
from saga.engine.rules.schema import (
    Boolean,
    Cyclic,
    Linear,
    List,
    Numeric,
    Order,
    Pattern,
    Schema,
    Tree,
)
from saga.engine.rules.wiring import least_bits, obstacle


def _identifier(rng, name, **flags):
    kind, whole = rng.randrange(7), rng.random() < 0.5
    if kind < 2:
        ends = rng.choice([(-2, 5), (0, 3), (0, math.inf), (-math.inf, math.inf)])
        return Linear(name, *ends, whole, **flags)
    if kind == 2:
        return Cyclic(name, *rng.choice([(0, 8), (-3, 3)]), whole, **flags)
    if kind == 3:
        children = {}
        for node in range(1, rng.randint(2, 8)):
            children.setdefault(f"n{rng.randrange(node)}", []).append(f"n{node}")
        return Tree(name, children, **flags)
    if kind == 4:
        return List(name, [f"v{n}" for n in range(rng.choice([2, 3, 5, 70]))], **flags)
    return Boolean(name, **flags) if kind == 5 else Pattern(name, rng.choice([1, 3, 64]), **flags)


def _schema_of_bits(rng):
    def identifier(name, bits, **flags):
        is_boolean = bits == 1 and rng.random() < 0.8
        return Boolean(name, **flags) if is_boolean else Pattern(name, bits, **flags)

    widths = rng.choice([[1], [1, 1, 1], [3, 1, 2], [57], [40, 1, 19], [63, 1], [64]])
    sensors = [
        identifier(f"s{n}", bits, may_be_missing=rng.random() < 0.3)
        for n, bits in enumerate(widths)
    ]
    width = rng.choice([1, 1, 3, 16, 64])
    return Schema(sensors, [identifier("a", width, may_be_impossible=rng.random() < 0.5)])


def random_schema(rng):
    if rng.random() < 0.25:
        return _schema_of_bits(rng)
    sensors = [
        _identifier(rng, f"s{n}", may_be_missing=rng.random() < 0.3)
        for n in range(rng.randint(1, 6))
    ]
    actions = [Order("go", may_be_impossible=True), Order("stop")]
    actions += [
        _identifier(rng, f"a{n}", may_be_impossible=n == 0) for n in range(rng.randrange(4))
    ]
    groups = [rng.sample([action.name for action in actions], 2) for _ in range(rng.randrange(4))]
    return Schema(sensors, actions, None if rng.random() < 0.3 else groups)


def _pattern(rng, bits, hashes):
    return "".join("#" if rng.random() < hashes else rng.choice("01") for _ in range(bits))


def random_value(rng, identifier, hashes=0.0):
    if isinstance(identifier, Numeric):
        low, high = (
            max(identifier.low, -4),
            min(identifier.high - isinstance(identifier, Cyclic), 6),
        )
        steps = 1 if identifier.whole else 2
        return rng.randint(low * steps, high * steps) / steps
    if isinstance(identifier, Pattern):
        return _pattern(rng, identifier.bits, hashes)
    if isinstance(identifier, Boolean):
        return isinstance(identifier, Order) or rng.random() < 0.5
    return rng.choice(identifier.values)


def _maybe_variable(rng, schema, identifier):
    numeric = [sensor.name for sensor in schema.sensors if isinstance(sensor, Numeric)]
    if isinstance(identifier, Numeric) and numeric and rng.random() < 0.3:
        return Variable(rng.choice(numeric), float(rng.randint(-9, 9) * rng.randrange(2)))
    return random_value(rng, identifier)


def random_condition(rng, schema, bits, wired):
    sensor = rng.choice([*schema.sensors, *[Pattern("Internal", bits)] * (8 if wired else 1)])
    if isinstance(sensor, Numeric):
        arguments = [_maybe_variable(rng, schema, sensor) for _ in range(2)]
        if isinstance(sensor, Linear) and not any(isinstance(a, Variable) for a in arguments):
            arguments = sorted([arguments[0], rng.choice([arguments[1], math.inf, -math.inf])])
    elif isinstance(sensor, List):
        arguments = rng.sample(sensor.values, rng.randint(1, len(sensor.values)))
    else:
        arguments = [random_value(rng, sensor, 1 - 1 / (1 + getattr(sensor, "bits", 0) / 2))]
        if sensor.name == "Internal" and not arguments[0].strip("#"):
            arguments = [arguments[0][1:] + "1"]
    return Condition(sensor.name, tuple(arguments), rng.random() < 0.25)


def _rule(rng, schema, bits, wired):
    actions = []
    count = rng.random() < 0.1 if wired else rng.choice([0, 1, 1, 1, 2])
    for action in rng.sample(schema.actions, min(count, len(schema.actions))):
        if not any(schema.conflict(action.name, other.name) for other in actions):
            actions.append(Action(action.name, _maybe_variable(rng, schema, action)))
    conditions = tuple(random_condition(rng, schema, bits, wired) for _ in range(rng.randrange(4)))
    message = rng.choice([None, _pattern(rng, bits, 0.3), _pattern(rng, bits, 0.3)])
    strength = rng.choice([10.0, 10.0, 5.0, rng.uniform(1, 20)])
    return Rule(conditions, tuple(actions), message, strength=strength, off=rng.random() < 0.05)


def random_plan(rng, schema, most_rules=13):
    bits, wired = rng.choice([1, 4, 4, 6, 61, 64]), not obstacle(schema) and rng.random() < 0.8
    bits = min(least_bits(schema) + rng.choice([0, 4]), 64) if wired else bits
    return Plan(
        tuple(_rule(rng, schema, bits, wired) for _ in range(rng.randint(0, most_rules))),
        select=rng.choice(["bid", "first"]),
        messages=rng.choice([1, 2, 5]),
        bits=bits,
        cycles=rng.choice([1, 1, 2, 4]),
        interface="messages" if wired else "tuples",
        seen={s.name: (1.0, 4.0) for s in schema.sensors if s.unbounded and rng.random() < 0.7},
    )


def random_observation(rng, schema):
    observation = {
        sensor.name: None
        if sensor.may_be_missing and rng.random() < 0.3
        else random_value(rng, sensor, 0.2)
        for sensor in schema.sensors
    }
    barred = [a.name for a in schema.actions if a.may_be_impossible and rng.random() < 0.3]
    return observation | {"impossible": barred}
