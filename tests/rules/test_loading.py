import math
import pickle

import pytest

from saga.engine.catalogue import make_world
from saga.engine.rules.loading import RuleErrors, check_text, load_plan, read_plan, stated_world
from saga.engine.rules.plan import Action, Condition, Rule, Variable
from saga.engine.rules.schema import Boolean, Cyclic, Linear, List, Order, Pattern, Schema, Tree
from saga.engine.worlds.world import DescribedWorld
from saga.grammar.limits import MOST_PROBLEMS

WEATHER = Tree("weather", {"any": ["wet", "dry"], "wet": ["rain", "snow"]})
FIELD = DescribedWorld(
    name="field",
    options={},
    schema=Schema(
        sensors=[
            Linear("speed", 0, 50),
            Linear("fuel_left"),
            Cyclic("bearing"),
            WEATHER,
            List("tank", ["MkI", "MkII", "half-track", "ab", "AB"]),
            Boolean("seen_enemy"),
            Pattern("radio", 6),
        ],
        actions=[
            Linear("gear", 1, 5, whole=True),
            Cyclic("head", -180, 180),
            WEATHER,
            Order("fire"),
            Order("hide"),
            Boolean("answer"),
            Pattern("signal", 4),
        ],
        groups=[["fire", "hide"]],
    ),
)


def rule(text):
    return read_plan(text, FIELD)[0].rules[0]


@pytest.mark.parametrize(
    ("written", "sensor", "arguments"),
    [
        ("(Speed, 10, 2e1)", "speed", (10, 20)),
        ("(speed, -inf, +.5)", "speed", (-math.inf, 0.5)),
        ("(speed, fuel left-1, speed)", "speed", (Variable("fuel_left", -1), Variable("speed"))),
        ("(bearing, 300, 90)", "bearing", (300, 90)),
        ("(bearing, -60, 20)", "bearing", (300, 20)),
        ("(bearing, 270, 360)", "bearing", (270, 0)),
        ("(bearing, -1e-30, 5)", "bearing", (0, 5)),
        ("(bearing, 10, 370)", "bearing", (0, 360)),
        ("(bearing, -inf, inf)", "bearing", (0, 360)),
        ("(weather, WET)", "weather", ("wet",)),
        ("(tank, mk ii, half-track, MkII, AB)", "tank", ("MkII", "half-track", "AB")),
        ("(SeenEnemy, false)", "seen_enemy", (False,)),
        ("(radio, 00##10)", "radio", ("00##10",)),
        ("(internal, Go On)", "Internal", ("0#01",)),
    ],
)
def test_conditions_are_normalised(written, sensor, arguments):
    conditions = rule(f"IF {written} NOT {written} THEN\ntag go_on = 0#01").conditions
    assert conditions == (Condition(sensor, arguments), Condition(sensor, arguments, negated=True))


def test_actions_are_normalised():
    found = rule(
        "IF THEN (gear, 2.0) (head, 270) (weather, Rain) (hide, FALSE) (fire, TRUE) (fire, true)"
        " (answer, FALSE) (signal, 0101) (1#00)"
    )
    values = {"gear": 2, "head": -90, "weather": "rain", "fire": True, "answer": False}
    assert found.actions == tuple(Action(*pair) for pair in (values | {"signal": "0101"}).items())
    assert found.message == "1#00"


def test_what_says_nothing_is_dropped():
    assert rule("IF (Internal, ####) THEN (fire, FALSE) (0000)") == Rule()
    assert rule("IF NOT (Internal, ####) THEN").conditions != ()


def test_annotations_may_be_parted_in_any_way():
    wanted = Rule(strength=2.5, locked=True, pinned=True, off=True, group="far side")
    assert rule('IF THEN [Locked pinned, strength = 2.5] [OFF group="far side"]') == wanted


def test_a_group_keeps_its_first_spelling():
    plan, _ = read_plan("IF THEN [group=Far_side]\nIF THEN [group=farside]", FIELD)
    assert {each.group for each in plan.rules} == {"Far_side"}


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("IF (sped, 1, 2) THEN", "sped", 'Did you mean "speed"?'),
        ("IF (fire, TRUE) THEN", "fire", "after THEN"),
        ("IF THEN (speed, 1)", "speed", "before THEN"),
        ("IF THEN (Internal, 0101)", "Internal", "(0101)"),
        ("IF (speed, 9, 3) THEN", "9, 3", "(speed, 3, 9)"),
        ("IF (speed, 1,5, 3) THEN", "(speed, 1,5, 3)", "not a comma"),
        ("IF (speed, 1) THEN", "(speed, 1)", "(speed, low, high)"),
        ("IF (speed, nan, 3) THEN", "nan", "not a number"),
        ("IF (speed, 1 000, 3000) THEN", "1 000", "not a number"),
        ("IF (speed, tank, 3) THEN", "tank", "linear or cyclic"),
        ("IF (speed, speed + inf, 3) THEN", "inf", "finite"),
        ("IF (bearing, speed, inf) THEN", "inf", "finite"),
        ("IF (tank, Ab) THEN", "Ab", "Spell it exactly"),
        ("IF (tank) THEN", "(tank)", "tank is AB"),
        ("IF (weather, snw) THEN", "snw", '"snow"'),
        ("IF (seen_enemy, maybe) THEN", "maybe", "TRUE or FALSE"),
        ("IF (radio, 0101) THEN", "0101", "6 bits"),
        ("IF THEN (0102)", "0102", "no pattern"),
        ("tag start = 1111\nIF THEN (strat)", "strat", '"start"'),
        ("IF THEN (gear, 6)", "6", "from 1 to 5"),
        ("IF THEN (gear, 1.5)", "1.5", "whole"),
        ("IF THEN (signal, 01#1)", "01#1", "only 0 and 1"),
        ("IF THEN (gear)", "(gear)", "(gear, value)"),
        ("IF THEN (fire, TRUE) (hide, TRUE)", "(hide, TRUE)", "same move"),
        ("IF THEN (gear, 1) (gear, 2)", "(gear, 2)", "two values"),
        ("IF THEN (0001) (0010)", "(0001)", "one message"),
        ("IF THEN [pined]", "pined", '"pinned"'),
        ("IF THEN [strength=0]", "0", "above 0"),
        ("IF THEN [strength=inf]", "inf", "finite"),
        ("IF THEN [strength=1,5]", "5", "point"),
        ("IF THEN [group]", "group", "needs a value"),
        ("IF THEN [off=false]", "false", "no value"),
        ("IF THEN [off, off]", "off", "already"),
        ("aim: IF THEN\naim: IF THEN", "aim", "line 1"),
        ("select frist", "frist", '"first"'),
        ("select bid bits=65", "bits=65", "1 to 64"),
        ("select bid bits=4 Bits=4", "Bits", "twice"),
        ("select bid\nselect first", "first", "only one"),
        ("tag a = 011\nIF THEN (a)", "011", "4 bits"),
        ("tag a = 0110\ntag a = 0111", "a", "twice"),
        ("tag 01 = 0110", "01", "reads as a pattern"),
        ("seen (bearing, 0, 1)", "bearing", "linear"),
        ("seen (fuel_left, 0, inf)", "inf", "finite"),
        ("seen (fuel_left, 2, 1)", "(fuel_left, 2, 1)", "low <= high"),
    ],
)
def test_an_error_says_where_and_what_to_do(text, place, advice):
    checked = check_text(text, FIELD)
    (problem,) = checked.problems
    line = text.split("\n")[problem.line - 1]
    assert line[problem.column - 1 : problem.end_column - 1] == place
    assert advice in problem.message
    assert checked.plan is None


def test_one_pass_finds_every_error_in_order():
    text = (
        "world collision-1 mud=1,1 critic=kind\n"
        "IF (directon, 0, 0) THEN (forwards, TRUE)\n"
        "IF (direction, 0, 0 THEN (forward, TRUE)\n"
        "IF THEN (forward, TRUE)\n"
        "IF (Internal, 1) THEN [of]\n"
    )
    with pytest.raises(RuleErrors) as raised:
        read_plan(text, name="a.rules")
    places = [line.split(": error: ")[0] for line in str(raised.value).split("\n")]
    assert places == [
        f"a.rules:{p}" for p in ("1:19", "1:27", "2:5", "2:27", "3:4", "5:15", "5:24")
    ]
    assert pickle.loads(pickle.dumps(raised.value)).problems == raised.value.problems


@pytest.mark.parametrize("wrong", ["what\n", "IF (what, 1) THEN\n"])
def test_checking_gives_up_on_endless_errors(wrong):
    problems = check_text(wrong * 3 * MOST_PROBLEMS, FIELD).problems
    assert len(problems) == MOST_PROBLEMS + 1
    assert "stops here" in problems[-1].message


def test_directives_fill_the_plan():
    text = "world CLP1 Sense Range=yes critic=subgoals\nselect First messages=2 bits=64\n"
    plan, world = read_plan(f"{text}seen (range, -1, 2.5)\nIF THEN ({'1' * 64})")
    assert (plan.world, plan.options, world.name) == ("clp1", {"sense_range": True}, "clp1")
    assert (plan.select, plan.messages, plan.bits) == ("first", 2, 64)
    assert plan.seen == {"range": (-1, 2.5)}


@pytest.mark.parametrize(
    ("text", "advice"),
    [("IF THEN", '"world clp1"'), ("world clp", 'mean "clp1"'), ("world", "ends too soon")],
)
def test_a_missing_world_is_one_error(text, advice):
    (problem,) = check_text(text).problems
    assert advice in problem.message


def test_a_given_world_overrides_the_line():
    text = "world nowhere depth=3\nIF THEN"
    plan, _ = read_plan(text, make_world("collision-2", {"critic": "win"}))
    assert (plan.world, plan.options) == ("collision-2", {"critic": "win"})
    assert stated_world(text) == ("nowhere", {"depth": "3"})
    assert stated_world("IF THEN") == (None, {})


def test_every_comment_finds_a_home():
    text = "# a\nworld clp1 # b\n# c\n\n# d\nIF # e\nTHEN # f\n# g\n\nIF THEN\n// h"
    plan, _ = read_plan(text)
    assert (plan.header, plan.footer) == (("# a", "# b", "# c"), ("// h",))
    assert [(r.comments, r.remark, r.line) for r in plan.rules] == [
        (("# d", "# e"), "# f", 6),
        (("# g",), None, 10),
    ]


CLEAN = """\
world collision-1
select first
go on: IF (dist_to_mine, -2, 10) (Internal, 1111) THEN (turn_left, TRUE) (0011) [group="é b"]
"""


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
        CLEAN.replace("\n", " \t\r"),
        CLEAN.replace(" (", "\u00a0\u200b(").replace("-", "\u2212").replace("fi", "\ufb01"),
        CLEAN.replace("-", "\u2013").replace('="', "=\u201c").replace('"]', "\u201d]"),
        "World Collision-1\nSELECT FIRST\ngo  on :\tif(Dist To Mine,-2.0,1E1)And(INTERNAL,1111)\n"
        '\tThen ( TurnLeft , True )( 0011 )[Group = "é b"]',
    ],
    ids=["windows", "old mac", "from a pdf", "from a word processor", "typed loosely"],
)
def test_a_file_means_the_same_however_it_was_saved(text, tmp_path):
    path = tmp_path / "plan.rules"
    path.write_bytes(text.encode())
    assert load_plan(path)[0] == read_plan(text)[0] == read_plan(CLEAN)[0]
