import ast
import csv
import io
import json
import math
import random
import sys
from dataclasses import fields, is_dataclass, replace

import pytest

from saga.engine import FileError, export_plan, load_plan, read_plan
from saga.engine.export.english import Firing
from saga.engine.export.sentences import sentence
from saga.engine.play.frozen import score
from saga.engine.rules.plan import SPECIFICITIES, Action, Condition, Plan, Rule, Variable
from saga.engine.rules.schema import Linear, List, Schema
from saga.resources import examples
from support.bench import CALM, THESIS, plan_of
from support.random_formulas import with_formulas
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Scripted


def policy_of(plan, schema):
    module = {}
    exec(export_plan(plan, schema, "python"), module)
    return module["Policy"]()


def moves_of(policy, observations):
    policy.reset()
    return [
        policy.act(seen, lambda name, value, seen=seen: name not in seen.get("impossible", ()))
        for seen in observations
    ]


def reloaded(plan, world, format, folder):
    path = folder / f"plan.{format}"
    path.write_text(export_plan(plan, world.schema, format), "utf-8")
    return load_plan(path, world)[0]


ODD = ['"""', "a'b\\", "=1+1", "'=2", "-x", "@y", "007", "x\ny", "größe", "a, b) (c", "# no", "IF"]
ODDER = [*ODD, "inf", "-inf", "nan", "1e5", "3", "TRUE", "True", "x", "X", " x", "x_", "x - 1", "é"]
ODDER += ["internal", "a;b", "a\tb", "a\rb", "a//b", "\u2028", "\u201cq\u201d", "{x}", "s", "math"]


def awkward(rng, plan, schema):
    """Give a game odd names and long decimals, and its plan every setting and annotation."""
    names = dict(zip([*schema.sensor, *schema.action], rng.sample(ODDER, 20), strict=False))
    names |= zip(
        [f"{kind}{n}" for kind in "vn" for n in range(8)], rng.sample(ODDER, 16), strict=True
    )

    def renamed(value):
        if isinstance(value, dict):
            return {renamed(key): renamed(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(renamed, value))
        if isinstance(value, Variable):
            return Variable(names[value.sensor], value.offset * rng.choice([1, 0.1, 1e-20]))
        if is_dataclass(value):
            own = {field.name: renamed(getattr(value, field.name)) for field in fields(value)}
            return replace(value, **own)
        return names.get(value, value) if isinstance(value, str) else value

    plan, labels = renamed(plan), rng.sample(ODDER, len(plan.rules))
    rules = tuple(
        replace(rule, label=label, group=rng.choice(ODDER), comments=(f"# {ODD[n % 7]}",))
        for n, (rule, label) in enumerate(zip(plan.rules, labels, strict=True))
    )
    tags = {name: r.message for name, r in zip(ODD, rules, strict=False) if r.message}
    resolve, specificity = rng.choice(["highest", "total"]), rng.choice(SPECIFICITIES)
    plan = replace(plan, rules=rules, tags=tags, resolve=resolve, specificity=specificity)
    return plan, renamed(schema)


@pytest.mark.parametrize("batch", range(4))
def test_every_format_that_runs_makes_the_engines_moves(batch, tmp_path):
    actions = 0
    for seed in range(100 * batch, 100 * batch + 100):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = random_plan(rng, schema)
        if batch % 2:
            plan, schema = awkward(rng, plan, schema)
        if batch > 1:
            plan = with_formulas(rng, plan, schema)
        world = Scripted(schema, [random_observation(rng, schema) for _ in range(20)])
        score(plan, world, episodes=1)
        expected, policy = world.played, policy_of(plan, schema)
        actions += sum(map(len, expected))
        for episode in range(2):
            assert moves_of(policy, world.observations) == expected, (seed, episode)
        for format in "rules", "json", "csv":
            score(again := reloaded(plan, world, format, tmp_path), world, episodes=1)
            assert world.played == expected, (seed, format)
            assert [rule.label for rule in again.rules] == [rule.label for rule in plan.rules]
        english = export_plan(plan, schema, "english")
        has_ending, has_names = "default move" in english, plan.lets or plan.params or plan.guards
        assert english.count("\n\n") == len(plan.rules) + has_ending + bool(has_names)
        assert has_ending or all(expected), seed
    assert actions > 1000


@pytest.mark.parametrize("format", ["json", "csv"])
@pytest.mark.parametrize("name", examples())
def test_an_example_comes_back_with_its_labels_and_annotations(name, format, tmp_path):
    plan, world = read_plan(examples()[name])
    (path := tmp_path / f"plan.{format}").write_text(export_plan(plan, world.schema, format))
    again = load_plan(path)[0]

    def bare(plan):
        rules = tuple(replace(rule, comments=(), remark=None) for rule in plan.rules)
        return replace(plan, rules=rules, header=(), footer=())

    assert bare(again) == bare(plan)


@pytest.mark.parametrize("odd", ODD)
def test_an_odd_name_stays_text(odd, tmp_path):
    sensors = [Linear(odd, 0, 9, meaning=odd), List("kind", [odd, "plain"])]
    world = Scripted(Schema(sensors, [List(f"{odd}!", [odd, "b"])]))
    tests = Condition(odd, (2.0, Variable(odd, 1.0))), Condition("kind", (odd,))
    plan = Plan((Rule(tests, (Action(f"{odd}!", odd),), label=odd, group=odd),), world=odd)

    policy = policy_of(plan, world.schema)
    assert (policy.act({odd: 3, "kind": odd}), policy.fired) == ({f"{odd}!": odd}, [odd])
    assert policy.act({odd: 1, "kind": odd}) == {}
    for format in "json", "csv":
        assert reloaded(plan, world, format, tmp_path).rules == plan.rules
    for row in csv.reader(io.StringIO(export_plan(plan, world.schema, "csv"))):
        assert not any(cell.startswith(("=", "+", "-", "@", "0")) for cell in row)


def test_the_python_module_needs_only_the_standard_library():
    tree = ast.parse(
        export_plan(plan_of("IF (wind, 1, speed) THEN (new_speed, fuel)"), THESIS, "python")
    )
    imports = [n.module for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)]
    imports += [n.names[0].name for n in ast.walk(tree) if isinstance(n, ast.Import)]
    assert {name.partition(".")[0] for name in imports} <= sys.stdlib_module_names


def test_a_policy_takes_nan_as_missing_wraps_angles_and_misses_no_misspelt_sensor():
    policy = policy_of(plan_of("IF NOT (echo, 1, 2) (wind, 350, 10) THEN (wait, TRUE)"), THESIS)
    assert policy.act({"echo": 5, "wind": -5}) == {"wait": True}
    assert policy.act({"echo": math.nan, "wind": 0}) == policy.act({"wind": 0}) == {}
    with pytest.raises(KeyError, match="wind"):
        policy.act({"echo": 5, "wnid": 0})
    assert policy.act(CALM) == {}


def test_a_policy_reads_a_truth_in_text_and_refuses_a_misspelt_value():
    policy = policy_of(plan_of("IF (engine, TRUE) NOT (weather, wet) THEN (wait, TRUE)"), THESIS)
    assert policy.act({"engine": "False", "weather": "sun"}) == {}
    assert policy.act({"engine": "TRUE", "weather": "sun"}) == {"wait": True}
    with pytest.raises(ValueError, match="'Rain' is not one of"):
        policy.act({"engine": True, "weather": "Rain"})


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("IF THEN", "In any case, choose no action."),
        (
            "IF (fuel, -inf, 9) THEN (fire, TRUE)",
            "If fuel is at most 9, then, if possible, do fire.",
        ),
        (
            "IF NOT (fuel, 9, 100) THEN (alarm, FALSE)",
            "If fuel is below 9, then set alarm to false.",
        ),
        ("IF NOT (speed, range - 1, range) THEN", "If speed is not from range minus 1 to range,"),
        ("IF (bearing, 300, 90) NOT (engine, TRUE) THEN", "300 round to 90 and engine is false,"),
        ("IF (weather, wet) THEN (call, MkI)", "is wet (rain or snow), then set call to MkI."),
        ("IF NOT (tank_type, MkI, MkII) THEN", "If tank_type is not MkI or MkII,"),
        ("IF (radio, 0#01) NOT (Internal, 0001) THEN", "radio fits 0#01 and no message is 0001,"),
        ("IF THEN (wait, TRUE) (0010)", "In any case, do wait and post the message 0010."),
    ],
)
def test_a_rule_in_english(rule, words):
    assert words in sentence(plan_of(rule).rules[0], Plan(), THESIS)


def test_english_lists_by_bid_and_keeps_each_count_with_its_rule():
    plan = plan_of(
        "wide: IF (fuel, 0, 90) THEN (wait, TRUE)\nnarrow: IF (fuel, 1, 2) THEN (fire, TRUE)"
    )
    text = export_plan(plan, THESIS, "english", count=lambda: Firing([30, 0], 4, 40, 10))
    first, second = text.split("\n\n")[1:3]
    assert first.startswith("1. narrow:")
    assert first.endswith("It never fired.")
    assert second.endswith("It fired on 30 of 40 moves (75%).")
    assert "fired" not in export_plan(plan, THESIS, "english")


@pytest.mark.parametrize(
    ("last", "ending"),
    [
        ("IF fuel > 5 THEN wait", "If no rule applies, the world makes its default move: rest."),
        ("ELSE", "If no action is chosen, the world makes its default move: rest."),
        ("ELSE wait [off]", "If no rule applies, the world makes its default move: rest."),
        ("ELSE wait", None),
    ],
)
def test_english_ends_on_the_default_move_only_if_it_can_happen(last, ending):
    plan = plan_of(f"select first\nIF fuel < 2 THEN wait\n{last}")
    text = export_plan(plan, THESIS, "english", count=lambda: Firing(default_move="rest"))
    assert text.endswith(f"\n\n{ending}\n") if ending else "default move" not in text


def test_english_explains_a_wildcard_that_is_posted():
    plan = plan_of("select bid messages=1\nIF (Internal, 1###) THEN (0###)")
    text = " ".join(export_plan(plan, THESIS, "english", count=lambda: Firing([1], 1)).split())
    for words in "from the first rule followed", "keeps that bit", "playing 1 episode.":
        assert words in text


def in_json(**rule):
    return json.dumps({"world": "clp1", "rules": [{}, rule]})


HEAD = "label,if,then,strength,settings\n,,,,world clp1\n"


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("json", '{"rules": [,]}', ":1:12: error: This is not JSON"),
        ("json", '{"comments": ["\\ud800"], "rules": []}', "no character"),
        ("json", "[]", "A plan must be an object"),
        ("json", "[" * 100_000, "too deep"),
        ("json", '{"rules": [], "rules": []}', '"rules" twice'),
        ("json", '{"format": "saga-plan-3", "rules": []}', "Its format is"),
        ("json", in_json(strenght=1), 'Rule 2: A rule takes no "strenght". Did you mean "stre'),
        ("json", in_json(strength=True), '"strength" must be a number'),
        ("json", in_json(strength=math.nan), "Rule 2: A strength must be a finite number"),
        ("json", in_json(then=[{"action": "fier", "value": True}]), "Rule 2: clp1 has no action"),
        ("json", in_json(then=[{"action": "fire"}]), 'An action needs "value"'),
        ("json", in_json(message="0001) (0010"), "Rule 2: .* is no pattern"),
        ("csv", "a,b\n1,2\n", 'no row has the headings "if" and "then"'),
        ("csv", "if,then,strenght\n", 'Did you mean "strength"'),
        ("csv", HEAD + '\n,,"(fier, TRUE)",1\n', ':4:1: error: clp1 has no action "fier"'),
        ("csv", HEAD + "a,(dist_to_target, 1, 2),(fire, TRUE),1\n", ":3:1: .* more cells"),
        ("csv", HEAD + 'a,"(dist', ":3:1: error: Cannot read this row"),
        ("csv", HEAD + "Total,,,30\n", ":3:1: error: This row has no if and no then"),
        ("csv", HEAD + 'a,,(0001),"1,250"\n', ":3:1: error: A strength must be a finite number"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_placed_in_the_file_as_it_was_written(suffix, text, message, tmp_path):
    (path := tmp_path / f"plan.{suffix}").write_text(text)
    with pytest.raises(FileError, match=message):
        load_plan(path)


def test_a_sheet_loads_as_a_european_spreadsheet_saves_it(tmp_path):
    text = "\ufeffMy plan\r\n\r\nThen;If;Strength;Settings;Why;Label\r\n"
    text += "(fire, TRUE);;12,5;world clp1;x;go\u00a0on\r\n;;;;\r\n"
    (path := tmp_path / "plan.csv").write_bytes(text.encode())
    assert load_plan(path)[0].rules == (Rule((), (Action("fire", True),), None, "go on", 12.5),)


def test_a_comment_in_a_cell_ends_with_the_cell(tmp_path):
    (path := tmp_path / "plan.csv").write_text(HEAD + 'a,# always,"(fire, TRUE) # now",3\n')
    (rule,) = load_plan(path)[0].rules
    assert (rule.actions, rule.strength) == ((Action("fire", True),), 3)
