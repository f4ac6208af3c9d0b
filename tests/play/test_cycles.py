import random
from dataclasses import replace

import pytest

from saga.engine import FileError, evaluate, export_plan, read_plan, replay, simplify
from saga.engine.analysis.review import review
from saga.engine.analysis.survey import survey
from saga.engine.analysis.why import what_if, why
from saga.engine.rules.schema import Pattern, Schema
from support import reference
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Scripted

BITS = Schema([Pattern("left", 2), Pattern("right", 2)], [Pattern("out", 3)])
CHAIN = """select bid bits=8 interface=messages cycles={}
sense: IF (Internal, 11111###) THEN (0001####)
relay: IF (Internal, 0001###1) THEN (001000##)
answer: IF (Internal, 0010####) THEN (001101#0)
"""
SENSE, RELAY, ANSWER = range(3)


def chain(cycles, *observations):
    world = Scripted(BITS, [{"left": seen[:2], "right": seen[2:]} for seen in observations])
    return read_plan(CHAIN.format(cycles), world)


@pytest.mark.parametrize(("cycles", "out"), [(1, "111"), (2, "011"), (3, "110"), (9, "110")])
def test_the_action_ends_the_top_message_of_the_last_cycle(cycles, out):
    assert replay(*chain(cycles, "1111")).moves[0].actions == {"out": out}


def test_a_trace_holds_each_cycle_and_who_posted_what_it_heard():
    _, move = replay(*chain(5, "0000", "1#01")).moves
    assert [(c.messages, c.posters, c.acting) for c in move.cycles] == [
        (("11111#01",), (None,), (SENSE,)),
        (("00011#01",), ((1, SENSE),), (RELAY,)),
        (("00100001",), ((1, RELAY),), (ANSWER,)),
        (("00110100",), ((1, ANSWER),), ()),
    ]
    assert (move.fired, move.deciding.acting) == ((SENSE, RELAY, ANSWER), (ANSWER,))


def test_only_a_move_whose_first_cycle_matches_nothing_is_uncovered():
    plan, world = chain(3, "0111", "1#10", "1011")
    trial = survey(plan, world, episodes=1)
    assert world.played == [{}, {"out": "010"}, {"out": "110"}]
    assert (trial.score.uncovered_moves, trial.fires.tolist()) == (1, [2, 1, 1])
    assert trial.gaps[0].situation.messages == ("11110111",)


def test_why_names_the_cycle():
    whole, broken = replay(*chain(3, "1011", "1010")).moves
    assert why(whole, RELAY, BITS).text.endswith("That was in cycle 2 of 3.")
    assert [why(broken, rule, BITS).outcome for rule in range(3)] == ["fired", "failed", "failed"]
    assert what_if(broken, BITS, {"right": "11"}).fired == whole.fired


def test_why_says_when_a_rule_had_no_place_on_the_message_list():
    text = "select bid messages=1\nIF THEN (0001) [strength=20]\nIF THEN (0010)"
    (move,) = replay(*read_plan(text, chain(1, "0000")[1])).moves
    assert ["others took the 1 place" in why(move, n, BITS).text for n in (0, 1)] == [False, True]


def test_traces_and_what_ifs_agree_with_the_reference():
    chained = 0
    for seed in range(120):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = random_plan(rng, schema)
        world = Scripted(schema, [random_observation(rng, schema) for _ in range(3)])
        moves = replay(plan, world).moves
        assert [m.actions for m in moves] == reference.play(plan, schema, world.observations)[0]
        for move in moves:
            again = what_if(move, schema)
            assert again.actions == move.actions, seed
            assert [c.acting for c in again.cycles] == [c.acting for c in move.cycles], seed
            chained += move.deciding is not move
        for rule in range(min(len(plan.rules), 3)):
            assert (why(move, rule, schema).outcome == "fired") == (rule in move.fired), seed
    assert chained > 50


def test_a_rule_that_waits_for_a_message_which_the_input_replaces_is_warned_of():
    world = Scripted(BITS)
    assert not review(CHAIN.format(3), world).problems
    assert [problem.line for problem in review(CHAIN.format(1), world).problems] == [3, 4]


@pytest.mark.parametrize(
    ("world", "reason"),
    [("clp1", "dist_to_target is of the linear type"), ("mux-6", "needs messages of 6 bits")],
)
def test_a_world_that_does_not_fit_into_a_message_says_why(world, reason):
    with pytest.raises(FileError, match=f"2:12: error: {world} cannot use .*{reason}"):
        read_plan(f"world {world}\nselect bid interface=messages")


def test_booleans_are_bits_so_four_messages_answer_the_multiplexer():
    tests = "001###", "01#1##", "10##1#", "11###1"
    rules = "".join(f"IF (Internal, {test}) THEN (000001)\n" for test in tests)
    plan, _ = read_plan(f"world mux-6\nselect first bits=6 interface=messages\n{rules}IF THEN")
    assert evaluate(plan, episodes=200).win_rate == 1
    assert evaluate(replace(plan, rules=plan.rules[1:]), episodes=200).win_rate < 1
    assert simplify(plan, episodes=200).after.win_rate == 1


def test_english_says_how_the_messages_meet_the_world():
    text = " ".join(export_plan(chain(3)[0], BITS, "english").split())
    assert "up to 3 times a move" in text
    assert "made of the tag 1111, left and right" in text
    assert "out is what the top message asks for in its last 3 bits" in text
