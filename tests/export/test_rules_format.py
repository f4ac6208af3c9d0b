import math
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from saga.engine.common.errors import UsageError
from saga.engine.common.names import fold
from saga.engine.export import actions_text, conditions_text, export, rule_text
from saga.engine.export.ranking import bids_of
from saga.engine.rules.loading import read_plan, stated_world
from saga.engine.rules.plan import Action, Condition, Plan, Rule, Variable
from saga.engine.rules.schema import Boolean, Cyclic, Linear, List, Order, Pattern, Schema, Tree
from saga.engine.worlds.world import DescribedWorld
from saga.grammar import format_text

SENSORS = [
    Linear("speed", 0, 50),
    Linear("height", 0, math.inf),
    Linear("age", 0, 99, may_be_missing=True),
    Cyclic("bearing"),
    Tree("weather", {"any": ["wet", "dry"]}),
    List("tank", ["a", "b"]),
    Pattern("radio", 2),
]
SCHEMA = Schema(SENSORS, [Order("fire"), Boolean("answer")], groups=[])


def test_an_export_is_canonical():
    text = (
        "# top\nWORLD Clp1 sense range=on win_bonus=50\nselect bid bits=4 messages=2\n"
        "tag Go=0#01\n"
        "a: if (Dist to target,+12.0,range-.5) and (internal,0#01) then (FIRE,true)(0000) // why\n"
        "# next\nif not (range,1e1,10.10) then (go) [group=x strength=1e-7 pinned]\n# end"
    )
    plan, world = read_plan(text)
    assert export(plan, world.schema) == (
        "# top\nworld clp1 sense_range=true\nselect bid messages=2\ntag Go = 0#01\n\n"
        "a: IF (dist_to_target, 12, range - 0.5) (Internal, Go) THEN (fire, TRUE)  // why\n\n"
        "# next\nIF NOT (range, 10, 10.1) THEN (Go) [pinned, strength=1e-07, group=x]\n\n# end\n"
    )


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        (Condition("speed", (0.0, 50.0)), ""),
        (Condition("speed", (51.0, 60.0), negated=True), ""),
        (Condition("height", (-math.inf, math.inf)), ""),
        (Condition("bearing", (0.0, 360.0)), ""),
        (Condition("weather", ("any",)), ""),
        (Condition("tank", ("b", "a")), ""),
        (Condition("radio", ("##",)), ""),
        (Condition("Internal", ("####",)), ""),
        (Condition("speed", (0.0, 49.0)), "(speed, 0, 49)"),
        (Condition("speed", (0.0, 50.0), negated=True), "NOT (speed, 0, 50)"),
        (Condition("speed", (0.0, Variable("age"))), "(speed, 0, age)"),
        (Condition("height", (0.0, math.inf)), "(height, 0, inf)"),
        (Condition("age", (0.0, 99.0)), "(age, 0, 99)"),
    ],
)
def test_only_a_condition_that_cannot_fail_is_left_out(condition, text):
    assert conditions_text(Rule((condition,)), SCHEMA) == text


@pytest.mark.parametrize("sensor", [Linear("x", 0, 5, whole=True), Linear("x", 5, 5)])
def test_leaving_a_condition_out_changes_no_bid(sensor):
    world = DescribedWorld("line", {}, Schema([sensor], SCHEMA.actions))
    plan, _ = read_plan("IF NOT (x, 5.5, 9) THEN\nIF NOT (x, 6, 9) THEN", world)
    again, _ = read_plan(export(plan, world.schema), world)
    assert bids_of(again, world.schema) == bids_of(plan, world.schema)


def test_false_is_written_for_an_answer_but_not_for_an_order():
    rule = Rule((), (Action("fire", False), Action("answer", False)), "0000", label="if so")
    assert actions_text(rule, SCHEMA) == "(answer, FALSE)"
    assert rule_text(rule, SCHEMA) == '"if so": IF THEN (answer, FALSE)'


def test_repeated_labels_are_numbered():
    rules = tuple(Rule(label=label) for label in ("aim", "aim", "aim 2", None, None, "aim"))
    plan, _ = read_plan(export(Plan(rules, "clp1"), SCHEMA))
    assert [rule.label for rule in plan.rules] == ["aim", "aim 3", "aim 2", None, None, "aim 4"]


def test_an_unknown_format_gets_a_suggestion():
    with pytest.raises(UsageError, match='Did you mean "rules"'):
        export(Plan(), SCHEMA, "rule")


ODD = ["IF", "then", "tag", "inf", "NaN", "1e", "1e5", "-1", "0101", "TRUE", "internal", "x", "X"]
ODD += ["x-1", "x y", "x_y", "x  y", " x", "", "_", "a (cm)", '"', "\\", "#", "a//b", "a\nb", "a:"]
ODD += ["a:if", "é", "e\u0301", "\u201cq\u201d", "\u2212", "\u2028", "\U0001f600", "[a]=b,c"]
NAMES = st.sampled_from(ODD) | st.text(max_size=4)
FINITE = st.floats(allow_nan=False, allow_infinity=False)
COMMENTS = st.sampled_from(["#", "# a (b", '// "IF', "#0101"])


def names(least, most):
    return st.lists(NAMES, min_size=least, max_size=most, unique=True)


def bits(length, signs="01#"):
    return st.text(signs, min_size=length, max_size=length)


def some(strategy):
    return st.lists(strategy, max_size=3).map(tuple)


@st.composite
def identifiers(draw):
    """One of each type. All may be missing, so that export keeps every condition."""
    name = draw(names(6, 6))
    root, *nodes = draw(names(2, 4))
    made = [Linear(name[0]), Cyclic(name[1], -180, 180), Tree(name[2], {root: nodes})]
    made += [List(name[3], draw(names(1, 4))), Boolean(name[4]), Pattern(name[5], 5)]
    return [replace(each, may_be_missing=True) for each in made]


def values(owner, sensors, signs):
    variables = st.builds(Variable, st.sampled_from([s.name for s in sensors[:2]]), FINITE)
    match owner:
        case Linear():
            return FINITE | variables
        case Cyclic():
            return st.floats(-180, 179.9) | variables
        case Tree() | List():
            return st.sampled_from(owner.values)
        case Pattern():
            return bits(owner.bits, signs)
    return st.booleans()


@st.composite
def conditions(draw, sensors, length):
    sensor = draw(st.sampled_from([*sensors, None]))
    if sensor is None:
        return Condition("Internal", (draw(bits(length - 1)) + "1",), draw(st.booleans()))
    value = values(sensor, sensors, "01#")
    arguments = [draw(value) for _ in range(2 if isinstance(sensor, Linear | Cyclic | List) else 1)]
    if isinstance(sensor, List):
        arguments = dict.fromkeys(arguments)
    elif isinstance(sensor, Linear) and Variable not in map(type, arguments):
        arguments.sort()
    return Condition(sensor.name, tuple(arguments), draw(st.booleans()))


@st.composite
def plans(draw):
    schema = Schema(draw(identifiers()), draw(identifiers()), groups=[])
    length = draw(st.sampled_from([1, 5, 64]))
    groups = draw(st.lists(NAMES, max_size=2, unique_by=fold))
    rules = []
    for label in draw(names(0, 3)):
        chosen = draw(st.lists(st.sampled_from(schema.actions), max_size=3, unique_by=id))
        rule = Rule(
            draw(some(conditions(schema.sensors, length))),
            tuple(Action(a.name, draw(values(a, schema.sensors, "01"))) for a in chosen),
            draw(st.none() | bits(length).filter(lambda message: message.strip("0"))),
            draw(st.sampled_from([label, None])),
            draw(st.floats(0, exclude_min=True, allow_infinity=False)),
            *draw(st.tuples(st.booleans(), st.booleans(), st.booleans())),
            group=draw(st.sampled_from([None, *groups])),
            comments=draw(some(COMMENTS)),
            remark=draw(st.none() | COMMENTS),
        )
        rules.append(rule)
    tag_names = [name for name in draw(names(0, 3)) if not name or name.strip("01#")]
    messages = st.sampled_from([rule.message or "#" * length for rule in [*rules, Rule()]])
    plan = Plan(
        tuple(rules),
        world=draw(NAMES),
        options=draw(st.dictionaries(NAMES, NAMES, max_size=2)),
        select=draw(st.sampled_from(["bid", "first"])),
        messages=draw(st.integers(1, 6)),
        bits=length,
        tags={name: draw(messages) for name in tag_names},
        seen={schema.sensors[0].name: tuple(sorted(draw(st.tuples(FINITE, FINITE))))},
        header=draw(some(COMMENTS)),
        footer=draw(some(COMMENTS)),
    )
    return plan, schema


@settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=HealthCheck)
@given(plans())
def test_any_plan_reads_back_as_itself(drawn):
    plan, schema = drawn
    world = DescribedWorld(plan.world, plan.options, schema)
    text = export(plan, schema)
    assert read_plan(text, world)[0] == plan
    assert stated_world(text) == (plan.world, plan.options)
    assert format_text(text) == text
