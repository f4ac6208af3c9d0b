import random
from itertools import product

import pytest

from saga.engine import read_plan, replay
from saga.engine.analysis import hiding
from saga.engine.analysis.assist import completions, hover
from saga.engine.analysis.review import review
from saga.engine.analysis.smells import smells
from saga.engine.rules.schema import Boolean, Cyclic, Linear, List, Order, Pattern, Schema, Tree
from saga.grammar.edits import apply_edits
from saga.resources import examples
from support.worlds import Patrol, Scripted

FIRST = "world clp1\nselect first\n"
SMALL = Schema(
    [
        Linear("gap", 0, 3, whole=True, may_be_missing=True),
        Cyclic("way", 0, 4, whole=True),
        Boolean("lit"),
        Tree("sky", {"any": ["wet", "dry"], "wet": ["rain"]}),
        List("kind", ["a", "b"]),
    ],
    [Order("go"), Order("stay")],
)
STATES = [
    dict(zip(SMALL.sensor, values, strict=True))
    for values in product(
        [None, 0, 1, 2, 3], range(4), [True, False], SMALL.sensors[3].values, "ab"
    )
]


def warnings(text, world=None):
    return {problem.line: problem.message for problem in review(text, world).problems}


def random_rule(rng):
    low, high = sorted(rng.choices(range(-1, 5), k=2))
    tuples = [
        f"(gap, {low}, {high})",
        f"(way, {rng.randrange(4)}, {rng.randrange(4)})",
        f"(lit, {rng.choice(['TRUE', 'FALSE'])})",
        f"(sky, {rng.choice(SMALL.sensors[3].values)})",
        f"(kind, {rng.choice(['a', 'b', 'a, b'])})",
    ]
    tests = [
        rng.choice(["", "", "NOT "]) + each for each in rng.choices(tuples, k=rng.randint(1, 3))
    ]
    return f"IF {' '.join(tests)} THEN ({rng.choice(['go', 'stay'])}, TRUE)\n"


@pytest.mark.parametrize("seed", range(8))
def test_exactly_the_rules_that_fire_in_no_state_are_warned_of(seed):
    rng, world = random.Random(seed), Scripted(SMALL, STATES)
    plan, _ = read_plan("select first\n" + "".join(random_rule(rng) for _ in range(14)), world)
    moves = replay(plan, world).moves
    where = [
        {n for n, move in enumerate(moves) if rule in dict(move.matching)} for rule in range(14)
    ]
    found = list(smells(plan, SMALL))
    assert {s.rule for s in found} == set(range(14)) - {r for move in moves for r in move.acting}
    for smell in found:
        assert (smell.kind == "never") == (not where[smell.rule])
        assert where[smell.rule] <= set().union(*(where[other] for other in smell.others))


@pytest.mark.parametrize("name", [name for name in examples() if name != "ttp1-duplicates"])
def test_a_sound_plan_gets_no_warning(name):
    assert not warnings(examples()[name])


def test_each_kind_of_warning_names_its_cause():
    found = warnings(
        f"{FIRST}near: IF (dist_to_target, 11, 13) THEN (wait, TRUE)\n"
        "far: IF (dist_to_target, 14, 16) THEN (forward, TRUE)\n"
        "both: IF (dist_to_target, 13, 14) THEN (fire, TRUE)\n"
        "again: IF (dist_to_target, 14, 16) THEN (forward, TRUE)\n"
        "IF (Internal, 01##) THEN (wait, TRUE)\n"
        "IF (dist_to_target, 12.2, 12.8) THEN (wait, TRUE)\n"
        "IF (dist_to_target, 1, 2) THEN (0100) [off]\n"
    )
    assert list(found) == [5, 6, 7, 8]
    assert 'one of "near" (line 3) and "far" (line 4)' in found[5]
    assert 'duplicate of "far"' in found[6]
    assert "no rule posts a message that fits (Internal, 01##)" in found[7]
    assert "no value of dist_to_target" in found[8]


@pytest.mark.parametrize(
    "rules",
    [
        "select first\nIF THEN (fire, TRUE)\nIF THEN (hide, TRUE)",  # fire can be impossible
        "select first\nIF THEN (0001)\nIF THEN (hide, TRUE)",
        "select first\nIF THEN (dive, 1)\nIF THEN (head, 90)",  # they do not conflict
        "select first\nIF THEN (dive, shells)\nIF THEN (dive, 1)",  # shells may be missing
        # dive can block hide, and so let head through.
        "select first\nIF (alarm, TRUE) THEN (dive, 1)\nIF THEN (hide, TRUE)\nIF THEN (head, 9)",
        "select first\nIF (depth, -inf, 0) THEN (dive, 1)\nIF (depth, 1e-9, inf) THEN (dive, 2)\n"
        "IF THEN (dive, 3)",
        "select bid\nIF THEN (hide, TRUE)\nIF (alarm, TRUE) THEN (dive, 1)",
        "select bid\nIF THEN (0001)\nIF THEN (0010)\nIF (Internal, 0001) (Internal, 0010) THEN",
        "IF THEN (##00)\nIF (Internal, 1100) THEN (hide, TRUE)",
    ],
)
def test_a_rule_that_can_have_an_effect_is_not_warned_of(rules):
    assert not warnings(rules, Patrol())


def test_an_action_that_can_be_impossible_hides_only_the_same_action():
    rules = "select first\nIF THEN (fire, TRUE)\nIF (alarm, TRUE) THEN (fire, TRUE) (0001)"
    assert "can never fire" in warnings(rules, Patrol())[3]


def test_a_search_that_runs_out_of_steps_says_so_once(monkeypatch):
    tuples = product(*([f"(d{n}, TRUE)", f"(d{n}, FALSE)"] for n in range(4)))
    text = "world mux-6\nselect first\n"
    text += "".join(f"IF {' '.join(each)} THEN (answer, TRUE)\n" for each in tuples)
    text += "IF THEN (answer, FALSE)\n"
    assert "and 13 more" in warnings(text)[19]
    monkeypatch.setattr(hiding, "STEPS_A_RULE", 10)
    assert list(warnings(text)) == [19]
    assert "gave up" in warnings(text)[19]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("IF (dist_to_taget, 11, 12) THEN", "IF (dist_to_target, 11, 12) THEN"),
        ("IF (dist_to_target, 13, 11) THEN", "IF (dist_to_target, 11, 13) THEN"),
        ("IF NOT (dist_to_target, 13) THEN", "IF NOT (dist_to_target, 13, 13) THEN"),
        ("IF THEN (fire, TRUE, 1)  # now", "IF THEN (fire, TRUE)  # now"),
        ("IF THEN (fire, ture)", "IF THEN (fire, TRUE)"),
        ("IF TEHN (fire, TRUE)", "IF THEN (fire, TRUE)"),
        ("IF THEN [lockd]", "IF THEN [locked]"),
        (
            "IF THEN (wait, TRUE)\nb: IF (dist_to_target, 13, 13)\n  THEN (fire, TRUE)",
            "b: IF (dist_to_target, 13, 13)\n  THEN (fire, TRUE)\nIF THEN (wait, TRUE)\n",
        ),
    ],
)
def test_the_first_quick_fix_mends_the_text(wrong, right):
    (problem,) = review(FIRST + wrong).problems
    assert apply_edits(FIRST + wrong, problem.fixes[0].edits) == FIRST + right
    assert not warnings(FIRST + right)


def at_bar(ask, marked):
    lines = marked[: marked.index("|")].split("\n")
    return ask(marked.replace("|", ""), len(lines), len(lines[-1]) + 1, Patrol.schema)


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("se|", ["select", "seen", "ELSE"]),
        ("world collision|", ["collision-1", "collision-2", "collision-3"]),
        ("world clp1 critic=s|", ["subgoals", "simple"]),
        ("select |", ["first", "bid"]),
        ("IF (tank|", ["tank_type"]),
        ("IF (tank_type, MkII, |", ["MkI", "MkIII", "MkIV"]),
        ("a: IF (fuel, 1, 2)\n  (alarm, |) THEN", ["TRUE", "FALSE"]),
        ("IF (alarm, TRUE) TH|", ["THEN", "depth", "weather"]),
        ("IF THEN (fire, |", ["TRUE"]),
        ("tag go = 0001\nIF (Internal, |", ["go"]),
        ("IF THEN [group=aim]\nIF THEN [group=|", ["aim"]),
        ("IF THEN [locked, p|]", ["pinned", "group="]),
        ("IF THEN  # (|", []),
        ("IF tank_type is Mk|", ["MkI", "MkII", "MkIII", "MkIV"]),
        ("IF shells is |", ["not", "missing"]),
        ("IF weather in (rain, sn|", ["snow"]),
        ("tag go\nIF state is g|", ["go"]),
        ("tag go\nIF THEN fire AND state = |", ["go"]),
        ("let gap = 1\nparam gain = 2\nIF depth <= 2 * ga|", ["gap", "gain"]),
        ("let gap = 1\nlet more = ga|\nlet gate = 2", ["gap"]),
        ("let gap = 1\nIF (ga|", ["gap"]),
        ("let gap = 1\nIF THEN dive = max(ga|", ["gap"]),
        ("never fi|", ["fire"]),
        ("never fire IF ala|", ["alarm"]),
        ("ELSE call = MkIV|", ["MkIV"]),
        ("IF prev|", ["previous"]),
        ("IF (, (|", []),
    ],
)
def test_completion_offers_what_fits(marked, words):
    assert [each.word for each in at_bar(completions, marked)] == words


def test_a_completion_replaces_the_whole_word():
    (only,) = at_bar(completions, "IF (bea|rng, 1, 2) THEN")
    assert apply_edits("IF (bearng, 1, 2) THEN", [only.edit]) == "IF (bearing, 1, 2) THEN"


@pytest.mark.parametrize(
    ("marked", "completed"),
    [
        ("IF dep|", "IF depth"),
        ("IF alarm THEN div|", "IF alarm THEN dive = "),
        ("IF (alarm, TRUE) THEN div|", "IF (alarm, TRUE) THEN (dive, "),
    ],
)
def test_a_completion_is_spelled_as_the_file_is(marked, completed):
    assert apply_edits(marked[:-1], [at_bar(completions, marked)[0].edit]) == completed


def test_hover_gives_the_line_that_defines_a_name():
    text = "param low = 2 [0, 3]\nlet gap = depth  - low\nIF gap <= low AND weather is wet THEN"
    for before, words in [
        ("IF g", "gap: let gap = depth - low"),
        ("let g", "gap: let gap = depth - low"),
        ("<= l", "low: param low = 2 [0, 3]"),
        ("= d", "depth: linear"),
        ("is w", "wet: A value of weather."),
    ]:
        assert at_bar(hover, text.replace(before, f"{before}|")).startswith(words)


def test_hover_gives_the_domain_on_a_name_and_on_its_values():
    assert at_bar(hover, "IF (fu|el, 1, 2) THEN") == "fuel: linear; whole, 0 to 3."
    assert at_bar(hover, "IF (fuel, 1, |2) THEN") == "fuel: linear; whole, 0 to 3."
    assert "ahead" in at_bar(hover, "IF THEN [pin|ned]")
    assert at_bar(hover, "IF (nothing|, 1) THEN") is None


def test_no_cursor_breaks_completion_or_hover():
    _plan, world = read_plan(text := examples()["clp1-winner"])
    rng = random.Random(1)
    for _ in range(400):
        broken = "".join(c if rng.random() > 0.03 else rng.choice('()[]=,"#\n') for c in text)
        lines = broken.split("\n")
        line = rng.randrange(len(lines))
        place = line + 1, rng.randint(1, len(lines[line]) + 1)
        hover(broken, *place, world.schema)
        assert all(each.edit.line == line + 1 for each in completions(broken, *place, world.schema))


def test_a_reading_that_holds_a_wildcard_is_allowed_for():
    schema = Schema([Pattern("spot", 2)], SMALL.actions)
    states = [{"spot": "".join(symbols)} for symbols in product("01#", repeat=2)]
    tests = ["NOT (spot, 1#)", "(spot, 0#) (spot, 1#)", "(spot, 0#)", "(spot, 1#)", "(spot, #1)"]
    text = "select first\n" + "".join(f"IF {test} THEN (go, TRUE)\n" for test in tests)
    # Both halves fit "#0". After that rule "0#" has nothing left, and the last never had.
    assert set(warnings(text, Scripted(schema, states))) == {4, 6}
    absent = "IF (piece_5, 0#######) (piece_5, 1#######) THEN"
    assert warnings(f"world draughts\n{absent}") == {}


def test_only_the_first_rules_of_a_long_plan_are_searched_for_hiders(monkeypatch):
    monkeypatch.setattr(hiding, "MOST_HIDERS", 1)
    tests = ["(way, 0, 1)", "(lit, TRUE)", "(lit, TRUE) (kind, a)", "(way, 1, 1) (kind, a)"]
    text = "select first\n" + "".join(f"IF {test} THEN (go, TRUE)\n" for test in tests)
    assert set(warnings(text, Scripted(SMALL, STATES))) == {5}


def test_a_guard_on_the_default_move_gets_a_warning():
    (problem,) = review("world clp1\nnever backward\nnever wait IF dist_to_target > 13").problems
    assert (problem.line, problem.severity) == (3, "warning")
    assert "no rule acts" in problem.message
