"""`resolve=total` and the thesis's specificity (3.3.3)."""

import random
from dataclasses import replace

import pytest

from saga.engine import evaluate, export_plan, learn, read_plan, simplify
from saga.engine.analysis.why import why
from saga.engine.catalogue import make_world
from saga.engine.export.ranking import bids_of
from saga.engine.tracing.replay import replay
from support import reference
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Scripted

TTP1 = make_world("ttp1", {"coding": "bits"})
VOTERS = """
strong: IF THEN (action, 001) [strength=15]
one:    IF THEN (action, 011) (0011) [strength=9]
other:  IF THEN (action, 011) (0011) [strength=9]
"""


@pytest.mark.parametrize(
    ("conditions", "as_printed"),
    [
        ("", "00####"),
        ("(enemy, 0010)", "000010"),
        ("NOT (Internal, 1111)", "01####"),
        ("(Internal, #0##)", "01#0##"),
        ("(enemy, #0##) (Internal, #011)", "00#0##01#011"),
    ],
)
def test_specificity_is_the_share_of_fixed_bits_in_the_thesis_notation(conditions, as_printed):
    fixed = len(as_printed) - as_printed.count("#")
    for way, share in ("tested", fixed / len(as_printed)), ("whole", None):
        text = f"select bid specificity={way}\nIF {conditions} THEN [strength=1]"
        share = share or (fixed + 2 * (len(as_printed) == 6)) / 12
        assert bids_of(read_plan(text, TTP1)[0], TTP1.schema) == [pytest.approx(share)]


@pytest.mark.parametrize(
    ("select", "action"),
    [("resolve=highest", "001"), ("resolve=total", "011"), ("resolve=total messages=2", "001")],
)
def test_two_rules_outvote_a_stronger_one_if_the_list_holds_both(select, action):
    move = replay(read_plan(f"select bid {select}{VOTERS}", TTP1)[0], TTP1).moves[0]
    assert move.actions == {"action": action}


def test_why_gives_the_totals():
    plan = read_plan(f"select bid resolve=total specificity=tested{VOTERS}", TTP1)[0]
    verdict = why(replay(plan, TTP1).moves[0], 0, TTP1.schema)
    assert verdict.text.endswith("one outvoted it: the bids for their actions came to 6 and 5.")


def test_play_and_the_python_export_equal_the_reference():
    for seed in range(60):
        rng = random.Random(seed)
        schema, way = random_schema(rng), rng.choice(["sum", "tested", "whole"])
        plan = replace(random_plan(rng, schema), select="bid", resolve="total", specificity=way)
        world = Scripted(schema, [random_observation(rng, schema) for _ in range(8)])
        expected, _ = reference.play(plan, schema, world.observations)
        replay(plan, world)
        assert world.played == expected, seed

        module = {}
        exec(export_plan(plan, schema, "python"), module)
        policy = module["Policy"]()
        exported = [
            policy.act(seen, lambda name, _, seen=seen: name not in seen["impossible"])
            for seen in world.observations
        ]
        assert exported == expected, seed


def test_saga_plus_and_simplify_start_from_a_plan_that_wins_only_by_its_totals(tmp_path):
    plan, _ = read_plan("""world mux-6
    select bid resolve=total specificity=tested
    IF (a0, FALSE) THEN (answer, FALSE) [strength=15]
    IF (a0, TRUE) THEN (answer, FALSE) [strength=15]
    IF (a0, FALSE) (a1, FALSE) (d0, TRUE) THEN (answer, TRUE) [strength=9]
    IF (a0, FALSE) (a1, TRUE) (d1, TRUE) THEN (answer, TRUE) [strength=9]
    IF (a0, TRUE) (a1, FALSE) (d2, TRUE) THEN (answer, TRUE) [strength=9]
    IF (a0, TRUE) (a1, TRUE) (d3, TRUE) THEN (answer, TRUE) [strength=9]
    IF (a1, FALSE) THEN (answer, TRUE) [strength=9]
    IF (a1, TRUE) THEN (answer, TRUE) [strength=9]
    """)
    assert evaluate(plan).win_rate == 1 > evaluate(replace(plan, resolve="highest")).win_rate
    assert simplify(plan).after.win_rate == 1
    run = learn("mux-6", seeds=[plan], out=tmp_path / "run.saga", traced=False)
    assert evaluate(read_plan(export_plan(run.best_plan(), run.schema))[0]).win_rate == 1
