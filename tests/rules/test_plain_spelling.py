import math
import random
from dataclasses import replace

import pytest

from saga.engine.common.errors import UsageError
from saga.engine.export import export
from saga.engine.export.ranking import bids_of
from saga.engine.export.rules import STYLES, respelled
from saga.engine.rules.formulas import formula_text
from saga.engine.rules.loading import check_text, read_plan
from saga.engine.rules.loading.rewriting import reference_at, renaming, restyled
from saga.engine.rules.plan import Condition, Guard, Param, Variable
from saga.engine.rules.schema import Boolean, Cyclic, Linear, List, Order, Pattern, Schema, Tree
from saga.engine.worlds.world import DescribedWorld
from saga.grammar import format_text
from saga.grammar.edits import apply_edits
from saga.grammar.limits import MOST_BRACKETS, MOST_DEPTH
from support import reference
from support.random_formulas import with_formulas
from support.random_games import random_observation, random_plan, random_schema

SKY = Tree("sky", {"any": ["wet", "dry"], "wet": ["rain", "snow"]})
SHIP = DescribedWorld(
    "ship",
    {},
    Schema(
        [
            Linear("x", 0, 50),
            Linear("y", may_be_missing=True),
            Linear("sea-depth"),
            Cyclic("wind", whole=True),
            Cyclic("tide"),
            SKY,
            List("sea", ["calm", "rough", "low", "missing", "or"]),
            Boolean("alarm"),
            Pattern("lamps", 4),
        ],
        [
            Order("fire"),
            Linear("speed", 0, 9, True),
            List("load", ["fuel", "7"]),
            Boolean("answer"),
        ],
        groups=[],
    ),
)
NAMES = "param low = 2 [0, 9]\nlet gap = x - y\ntag aiming = 0001\n"


def plan_of(text):
    return read_plan(text, SHIP)[0]


@pytest.mark.parametrize(
    ("plain", "tuples"),
    [
        ("x <= 5", ["(x, -inf, 5)"]),
        ("x<5", ["NOT (x, 5, inf)"]),
        ("5 < X", ["NOT (x, -inf, 5)"]),
        ("NOT x > -5", ["(x, -inf, -5)"]),
        ("x == 5 AND y != x", ["(x, 5, 5) NOT (y, x, x)"]),
        ("5 >= x >= 2", ["(x, 2, 5)"]),
        ("2 < x <= y + 1", ["NOT (x, -inf, 2) (x, -inf, y + 1)"]),
        ("NOT 2 <= x < 5", ["NOT (x, 2, inf)", "(x, 5, inf)"]),
        ("gap >= 2 * low", ["(gap, 2 * low, inf)"]),
        ("(x + 1) * 2 <= max(y, 0)", ["((x + 1) * 2, -inf, max(y, 0))"]),
        ("sea-depth >= 3", ['("sea-depth", 3, inf)']),
        ("wind = -90", ["(wind, 270, 270)"]),
        ("sky is wet", ["(sky, wet)"]),
        ("sky is not wet", ["NOT (sky, wet)"]),
        ("sky in (rain, dry)", ["(sky, rain)", "(sky, dry)"]),
        ("sky not in (rain, dry)", ["NOT (sky, rain) NOT (sky, dry)"]),
        ("sea in (calm, or)", ["(sea, calm, or)"]),
        ("sea != low", ["NOT (sea, low)"]),
        ("sea is missing", ["(sea, missing)"]),
        ("lamps is 1##0", ["(lamps, 1##0)"]),
        ("alarm (x, 1, 2) AND NOT (alarm)", ["(alarm, TRUE) (x, 1, 2) NOT (alarm, TRUE)"]),
        ("state is aiming", ["(Internal, 0001)"]),
        ("alarm OR x = 1 AND\n y = 2", ["(alarm, TRUE)", "(x, 1, 1) (y, 2, 2)"]),
        ("(alarm or x = 1) and y = 2", ["(alarm, TRUE) (y, 2, 2)", "(x, 1, 1) (y, 2, 2)"]),
        ("NOT (alarm OR x = 1)", ["NOT (alarm, TRUE) NOT (x, 1, 1)"]),
    ],
)
def test_a_plain_condition_is_another_spelling_of_tuples(plain, tuples):
    rules = "\n".join(f"IF {each} THEN (fire, TRUE)" for each in tuples)
    assert plan_of(f"{NAMES}IF {plain} THEN fire") == plan_of(NAMES + rules)


@pytest.mark.parametrize(
    ("plain", "tuples"),
    [
        ("(fire)", "(fire, TRUE)"),
        ("\n  fire AND speed = 3", "(fire, TRUE) (speed, 3)"),
        ("load = 7 AND answer", "(load, 7) (answer, TRUE)"),
        ("speed = low - gap", "(speed, low - gap)"),
        ("state = aiming AND fire", "(fire, TRUE) (0001)"),
        ("fire (aiming)", "(fire, TRUE) (0001)"),
        ("state = 1###", "(1###)"),
    ],
)
def test_a_plain_action_is_too(plain, tuples):
    assert plan_of(f"{NAMES}ELSE {plain}") == plan_of(f"{NAMES}IF THEN {tuples}")


def test_definitions_fill_the_plan():
    plan = plan_of(
        "never speed = 3 IF y is missing OR z > k\nnever (fire, TRUE)\n"
        "let z = -x * (y -\n 1) / abs(previous(wind)) - -2\nparam k = -1.5\nparam j = 0 [-1, 1e1]"
    )
    assert formula_text(plan.lets["z"]) == "-x * (y - 1) / abs(previous(wind)) - -2"
    assert plan.params == {"k": Param(-1.5), "j": Param(0, (-1, 10))}
    assert plan.guards[0] == Guard("speed", 3, (Condition("y", ()),))
    assert [guard.value for guard in plan.guards] == [3, 3, None]


def test_a_tag_wins_over_an_order_in_parentheses():
    assert plan_of("tag fire = 0110\nELSE (fire)").rules[0].message == "0110"
    assert plan_of("tag fire = 0110\nELSE fire").rules[0].message is None


def test_a_tag_without_bits_gets_a_message_that_nothing_else_means():
    tags = plan_of("tag a\ntag b = 0001\ntag c\nIF (Internal, 001#) THEN (0100)").tags
    assert tags == {"a": "0101", "b": "0001", "c": "0110"}
    many = "".join(f"tag t{n}\n" for n in range(15))
    assert "bits=5" in check_text(many, SHIP).problems[0].message
    assert len({*plan_of(f"select first bits=5\n{many}").tags.values(), "11110", "00000"}) == 17


@pytest.mark.parametrize(
    ("text", "place", "advice", "mended"),
    [
        ("IF x => 3 THEN fire", "=>", ">=", "IF x >= 3 THEN fire"),
        ("IF x > 3 => fire", "=>", "THEN", "IF x > 3 THEN fire"),
        ("IF alarm&&x > 3 THEN", "&&", "AND", "IF alarm AND x > 3 THEN"),
        ("IF (alarm || x > 3) THEN", "||", "OR", "IF (alarm OR x > 3) THEN"),
        ("IF x \u2264 3 THEN", "\u2264", "<=", "IF x <= 3 THEN"),
        ("IF !alarm THEN", "!", "NOT", "IF NOT alarm THEN"),
        ("ELSE IF alarm THEN", "ELSE IF", "no ELSE IF", "IF alarm THEN"),
        ("IF alarm THEN fire ELSE", "ELSE", "start a line", "IF alarm THEN fire \nELSE"),
        ("IF alarm THEN fire, answer", ",", "AND", "IF alarm THEN fire AND answer"),
        ("ELSE speed == 3", "==", "by =", "ELSE speed = 3"),
        ("IF 300 <= wind <= 90 THEN", "300 <= wind <= 90", "arc", "IF (wind, 300, 90) THEN"),
        ("IF 90 > wind THEN", "90 > wind", "(wind, 0, 90)", "IF (wind, 0, 90) THEN"),
        ("IF tide = 3 THEN", "tide = 3", "whole", "IF (tide, 3, 3) THEN"),
        ("IF 5 <= x < 2 THEN", "5 <= x < 2", "reversed", "IF 2 <= x < 5 THEN"),
        ("IF 2 < x > 5 THEN", "2 < x > 5", "range", None),
        ("IF 7y > 2 THEN", "7y", "*", "IF 7 * y > 2 THEN"),
        ("IF sqrt(x) > 2 THEN", "sqrt", "abs, min, max", None),
        ("IF x ** 2 > 2 THEN", "**", "x * x", None),
        ("IF x > THEN", ">", "needs a value", None),
        ("IF x THEN", "x", "x > 0", None),
        ("IF sea > 1 THEN", "sea", "list sensor", None),
        ("IF x in (1, 2) THEN", "x in (1, 2)", "range", None),
        ("IF fire THEN", "fire", "after THEN", None),
        ("IF alram THEN", "alram", '"alarm"', "IF alarm THEN"),
        ("IF (alarm OR alarm) > 1 THEN", "(alarm OR alarm)", "cannot stand for a number", None),
        ("IF sea is calm OR rough THEN", "rough", "a value", "IF sea is calm OR sea is rough THEN"),
        ("tag hiding\nELSE (fier)", "fier", "no action", "tag hiding\nELSE (fire)"),
        ("ELSE speed = 1# why", "1# why", "a space", None),
        ("ELSE speed", "speed", "needs a value", None),
        ("ELSE speed = 2.5", "2.5", "whole", None),
        ("ELSE state = hiding", "hiding", "tag NAME", None),
        ("let a = b + 1\nlet b = a", "b", "circle: a needs b needs a", None),
        ("let a = a + 1", "a", "itself", None),
        ("let a = b\nlet b = x", "b", "line 2", None),
        ("let X = 1", "X", "sensor already", None),
        ("let a = 1\nparam A = 2", "A", "Line 1", None),
        ("let a = previous(x + 1)", "previous(x + 1)", "one sensor", None),
        ("let a = min(x)", "min(x)", "two numbers", None),
        ("let a = x * inf", "inf", "finite", None),
        ("a = x + 1", "a", "let", None),
        ("param a = 12 [0, 9]", "12", "outside", "param a = 9 [0, 9]"),
        ("param a = 1 [9, 0]", "9, 0", "reversed", "param a = 1 [0, 9]"),
        ("param a = x + 1", "x + 1", "write let", None),
        ("never speed > 3", ">", "every value", None),
        ("never fire = FALSE", "fire = FALSE", "pinned", None),
        ("never fire IF alarm THEN", "THEN", "no THEN", None),
    ],
)
def test_an_error_says_where_and_shows_the_fix(text, place, advice, mended):
    (problem,) = check_text(text, SHIP).problems
    line = text.split("\n")[problem.line - 1]
    assert line[problem.column - 1 : problem.end_column - 1] == place
    assert advice in problem.message
    if mended:
        assert apply_edits(text, problem.fixes[0].edits) == mended
        assert plan_of(mended) is not None


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        (lambda n: "(" * n + "x" + ")" * n, MOST_BRACKETS),
        (lambda n: "x" + " + x" * n, MOST_DEPTH),
        (lambda n: "- " * n + "x", MOST_DEPTH),
    ],
)
def test_a_formula_may_be_so_deep_and_no_deeper(formula, limit):
    assert plan_of(export(plan_of(f"let a = {formula(limit)}"), SHIP.schema)).lets
    for depth in (limit + 1, 20_000):
        (problem,) = check_text(f"let a = {formula(depth)}", SHIP).problems
        assert f"{limit}" in problem.message


def test_alternatives_that_multiply_are_refused():
    (problem,) = check_text(f"IF {' AND '.join(['(alarm OR x = 1)'] * 60)} THEN", SHIP).problems
    assert "1,000" in problem.message


WRITTEN = """\
# A ship.
world ship
select first
tag aiming = 0001
param low = 20 [0, 100]  # tuned
# How far there is to go.
let gap = x - y
never speed = 3 IF x > 40 OR sea is low

rush:  IF alarm AND gap <= 2 * low THEN speed = 2 * low - gap AND state = aiming
usual: IF 1 < gap <= low OR (wind, 350, 10) AND y is not missing THEN fire [locked]  # why
IF (x, 0, 5) (sea, calm, rough) THEN (fire, TRUE)
ELSE speed = 0
"""


def test_what_was_written_keeps_its_spelling():
    assert export(plan_of(WRITTEN), SHIP.schema) == WRITTEN == format_text(WRITTEN)


def test_a_file_is_restyled_with_its_comments():
    in_tuples = restyled(WRITTEN, SHIP, "tuples")
    assert in_tuples.split("\n")[6:] == [
        "let gap = x - y",
        "never (speed, 3) IF NOT (x, -inf, 40)",
        "never (speed, 3) IF (sea, low)",
        "",
        "rush:    IF (alarm, TRUE) (gap, -inf, 2 * low) THEN (speed, 2 * low - gap) (aiming)",
        "usual:   IF NOT (gap, -inf, 1) (gap, -inf, low) THEN (fire, TRUE) [locked]  # why",
        "usual 2: IF (wind, 350, 10) AND y is not missing THEN (fire, TRUE) [locked]",
        "IF (x, 0, 5) (sea, calm, rough) THEN (fire, TRUE)",
        "IF THEN (speed, 0)",
        "",
    ]
    plain = restyled(in_tuples, SHIP, "plain")
    assert plain.endswith("IF x <= 5 AND sea in (calm, rough) THEN fire\nELSE speed = 0\n")
    assert restyled(plain, SHIP, "plain") == plain


def test_every_style_of_random_plans_loads_back_to_the_same_bids_and_moves():
    for seed in range(150):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = with_formulas(rng, replace(random_plan(rng, schema, 6), world="random"), schema)
        world = DescribedWorld("random", {}, schema)
        observations = [random_observation(rng, schema) for _ in range(8)]
        expected = reference.play(plan, schema, observations)
        for style in STYLES:
            text = export(respelled(plan, style), schema)
            back = read_plan(text, world)[0]
            assert reference.play(back, schema, observations) == expected, (seed, text)
            assert bids_of(back, schema) == bids_of(plan, schema), (seed, text)
            assert text == format_text(text), seed


def test_a_name_is_renamed_throughout_and_a_value_of_that_name_is_not():
    old = reference_at(WRITTEN, 5, 8, SHIP)
    text = apply_edits(WRITTEN, renaming(WRITTEN, old, "reorder point", SHIP))
    assert text == WRITTEN.replace("low", "reorder point").replace("is reorder point", "is low")
    with pytest.raises(UsageError, match="already"):
        renaming(WRITTEN, old, "Gap", SHIP)
    tag = reference_at(WRITTEN, 10, 76, SHIP)
    assert apply_edits(WRITTEN, renaming(WRITTEN, tag, "or", SHIP)).count('"or"') == 2


def test_a_tag_cannot_be_renamed_into_an_order_that_a_rule_gives():
    text = "tag a\nELSE (fire)"
    with pytest.raises(UsageError):
        renaming(text, reference_at(text, 1, 5, SHIP), "fire", SHIP)


def test_an_offset_is_still_a_variable():
    (rule,) = plan_of("IF x >= y - 1 THEN").rules
    assert rule.conditions == (Condition("x", (Variable("y", -1), math.inf)),)


def test_respelling_loses_no_condition_and_exporting_none_on_a_param():
    text = "param careful = 1\nIF careful = 1 AND x >= 0 THEN fire"
    assert restyled(text, SHIP, "tuples").endswith(
        "(careful, 1, 1) (x, 0, inf) THEN (fire, TRUE)\n"
    )
    assert export(plan_of(text), SHIP.schema).endswith("IF careful = 1 THEN fire\n")
