"""Random rule files in the grammar of 0.3.0, each with what its rules say."""

from saga.engine.rules.plan import Action, Condition, Variable
from saga.engine.rules.schema import Boolean, Linear, List, Order, Pattern, Schema
from saga.engine.worlds.world import DescribedWorld

WORDS = [
    *("let", "never", "or", "else", "is", "state", "param", "in", "missing"),
    *("abs", "min", "max", "previous", "now or never", "let it be", "is in", "else if", "param 2"),
]
HYPHENATED = ["or-else", "min-max"]


def _world(rng):
    names, actions = rng.sample(WORDS + HYPHENATED, 5), rng.sample(WORDS, 3)
    sensors = [
        Linear(names[0], -4, 6),
        Linear(names[1], -4, 6, may_be_missing=True),
        List(names[2], rng.sample(WORDS + HYPHENATED, 4), may_be_missing=rng.random() < 0.5),
        Boolean(names[3]),
        Pattern(names[4], 4),
    ]
    doings = [Order(actions[0]), Linear(actions[1], -4, 6), List(actions[2], rng.sample(WORDS, 3))]
    return DescribedWorld("words", {}, Schema(sensors, doings, groups=[]))


def _number(rng, schema, fixed):
    """Give a bound's or an action's text, and its meaning."""
    name, offset = rng.choice(schema.sensors[:2]).name, rng.randint(-2, 2)
    if rng.random() < 0.6 or "-" in name:
        return str(fixed), fixed
    return f"{name} {offset:+}" if offset else name, Variable(name, offset)


def _condition(rng, schema, tags):
    sensor = rng.choice([*schema.sensors, Pattern("Internal", 4)])
    if isinstance(sensor, Linear):
        pairs = [_number(rng, schema, rng.randint(*ends)) for ends in ((-3, 0), (1, 5))]
    elif isinstance(sensor, List):
        pairs = [(value, value) for value in rng.sample(sensor.values, rng.randint(1, 3))]
    elif isinstance(sensor, Boolean):
        pairs = [rng.choice([("true", True), ("FALSE", False)])]
    else:
        pairs = [rng.choice([("#1#0", "#1#0"), *tags.items()])]
    terms, arguments = zip(*pairs, strict=True)
    return (sensor.name, *terms), Condition(sensor.name, arguments, rng.random() < 0.3)


def _action(rng, schema, action):
    if isinstance(action, Linear):
        text, value = _number(rng, schema, rng.randint(-4, 6))
    else:
        text = "TRUE" if isinstance(action, Order) else rng.choice(action.values)
        value = isinstance(action, Order) or text
    return (action.name, text), Action(action.name, value)


def _rule(rng, schema, tags, label):
    def gap(comment="// let a = 1"):
        return rng.choice(["", " ", " ", " ", "\n", "\n  ", f" {comment}\n"])

    def outside():
        return " " + gap(rng.choice(["# never IF", "// else"]))

    def written(terms):
        spelled = (rng.choice([term, term, term.upper()]) for term in terms)
        return f"({','.join(f'{gap()}{term}{gap()}' for term in spelled)})"

    def joined(tuples):
        return "".join(
            f"{rng.choice(['', 'AND']) * bool(n)}{outside()}{t}" for n, t in enumerate(tuples)
        )

    tests = [_condition(rng, schema, tags) for _ in range(rng.randrange(4))]
    deeds = [_action(rng, schema, each) for each in rng.sample(schema.actions, rng.randrange(3))]
    tag, group = rng.choice([None, *tags]), rng.choice([None, "never", "else", "let"])
    locked = rng.random() < 0.3
    text = f"{label}:{outside()}" if label else ""
    text += "IF" + joined("NOT " * c.negated + written(terms) for terms, c in tests)
    text += f"{outside()}THEN" + joined(
        written(t) for t in [*(t for t, _ in deeds), *[(tag,)] * bool(tag)]
    )
    text += f"{outside()}[{'locked ' * locked}{f'group={gap()}{group}' * bool(group)}{gap()}]"
    conditions, actions = (tuple(meant for _, meant in each) for each in (tests, deeds))
    return text, (label, conditions, actions, tags.get(tag), locked, group)


def earlier_file(rng):
    """Give a text, its world, and each rule's label, conditions, actions, message and notes."""
    world = _world(rng)
    tags = dict(zip(rng.sample(WORDS, 2), ("0001", "0110"), strict=True))
    labels = [
        rng.choice([None, word]) for word in rng.sample(WORDS + HYPHENATED, rng.randint(1, 4))
    ]
    texts, meanings = zip(*(_rule(rng, world.schema, tags, label) for label in labels), strict=True)
    lines = [f"select {rng.choice(['first', 'bid'])}", *(f"tag {n} = {p}" for n, p in tags.items())]
    return "\n".join([*lines, *texts]), world, list(meanings)
