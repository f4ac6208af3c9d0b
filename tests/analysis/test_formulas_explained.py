"""The debugger on plans with lets, params, formulas and guards."""

import random
from dataclasses import replace

import pytest

from saga.engine import export_plan, read_plan, replay
from saga.engine.analysis.diff import plan_diff
from saga.engine.analysis.marks import rule_marks
from saga.engine.analysis.move_words import action_text
from saga.engine.analysis.policy import policy_map
from saga.engine.analysis.review import review, trial_warnings
from saga.engine.analysis.samples import action_samples, condition_samples
from saga.engine.analysis.smells import smells
from saga.engine.analysis.survey import survey
from saga.engine.analysis.why import what_if, why
from saga.engine.analysis.worth import guard_worth
from saga.engine.api.exporting import export_from
from saga.engine.rules.schema import Linear, Schema
from saga.grammar.edits import apply_edits
from support.random_formulas import with_formulas
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Patrol, Scripted


def random_games(seeds, moves):
    for seed in seeds:
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = with_formulas(rng, random_plan(rng, schema), schema)
        yield seed, plan, Scripted(schema, [random_observation(rng, schema) for _ in range(moves)])


def test_a_trace_holds_the_values_that_play_used_and_explains_every_rule():
    outcomes = set()
    for seed, plan, world in random_games(range(40), 3):
        surveyed, episode = survey(plan, world, 1), replay(plan, world)
        for number, move in enumerate(episode.moves):
            assert move.sensors == surveyed.situation(number).sensors, seed
            again = what_if(move, world.schema)
            assert (again.actions, again.blocked) == (move.actions, move.blocked), seed
            for place in range(len(plan.rules) if number == 1 else 0):
                verdict = why(move, place, world.schema)
                outcomes.add(verdict.outcome)
                assert ": ." not in verdict.text
                if not move.later:
                    is_blocked = place in dict(move.blocked)
                    assert (verdict.outcome == "blocked") == is_blocked, (seed, verdict.text)
    assert outcomes >= {"fired", "failed", "impossible", "blocked"}


def test_a_rule_that_is_called_dead_never_fires():
    kinds = set()
    for seed, plan, world in random_games(range(300), 40):
        fires = survey(plan, world, 1).fires
        for smell in smells(plan, world.schema):
            kinds.add(smell.kind)
            if smell.kind in ("never", "banned"):
                assert not fires[smell.rule], (seed, smell)
            elif smell.kind == "hidden":
                played = world.played
                others = plan.rules[: smell.rule] + plan.rules[smell.rule + 1 :]
                survey(replace(plan, rules=others), world, 1)
                assert world.played == played, (seed, smell)
    assert kinds >= {"never", "banned", "hidden"}


SHOP = Schema(
    [Linear("stock", 0, 1000, whole=True), Linear("due", 0, 50, whole=True)],
    [Linear("order", 0, 100, whole=True)],
)
TACTIC = """select first
param low = 20 [0, 100]
let position = stock + due
never order IF due > 30
usual: IF position <= 2 * low THEN order = 50 - position
"""


def shop(text=TACTIC):
    days = [{"stock": 5, "due": 10}, {"stock": 45, "due": 0}, {"stock": 0, "due": 35}]
    return read_plan(text, Scripted(SHOP, days))


def test_why_gives_each_formulas_value_and_the_guard_that_blocked():
    moves = replay(*shop()).moves
    assert [why(move, 0, SHOP).text for move in moves] == [
        "usual fired: position is 15, 2 * low is 40 and 50 - position is 35.",
        "usual did not match: position <= 2 * low fails, as position is 45 and 2 * low is 40.",
        "usual was blocked: the guard on line 4 bans order = 50 - position, as due is 35.",
    ]
    assert action_text(moves[2], SHOP) == "no action (a guard blocked usual)"
    assert what_if(moves[1], SHOP, {"stock": 30}).actions == {"order": 20}
    assert what_if(moves[1], SHOP, {"position": 1}).actions == {"order": 49}


def test_a_map_works_lets_out_for_each_cell_or_takes_one_for_an_axis():
    plan, world = shop()
    found, held = survey(plan, world, 1), replay(plan, world).moves[0]
    for axis, last in ("stock", 30), ("position", 40):  # 10 are due
        mapped = policy_map(found, axis, held=held, ranges={axis: (0, 99)})
        assert mapped.rules[0].tolist() == [0] * (last + 1) + [-1] * (99 - last)


def test_a_map_shows_a_rule_that_is_narrower_than_a_cell():
    mapped = policy_map(survey(*shop("IF stock = 503 THEN order = 1"), 1), "stock")
    assert mapped.x.values[mapped.rules[0].tolist().index(0)] == 503


def test_a_guard_costs_the_payoff_that_the_plan_has_without_it():
    text = "world clp1\nselect first\n{}IF THEN inc_elev\n"
    text += "IF dist_to_target > 13 THEN forward\nELSE fire"
    guarded, free = (read_plan(text.format(guard)) for guard in ("never fire\n", ""))
    (found,) = guard_worth(*guarded, episodes=5)
    with_it, without = (
        sum(replay(*each, n).payoff for n in range(5)) / 5 for each in (guarded, free)
    )
    assert found.payoff.mean == with_it - without < 0
    assert found.fires == 5 * 9


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("let spare = due * 2", 'No rule or guard depends on "spare".'),
        ("param high = 3", 'No rule or guard depends on "high".'),
        ("never order IF stock > 1000", "This guard bans nothing"),
        ("IF due > 40 THEN order = 1", "the guard on line 4 bans its action whenever it matches"),
        ("IF position > 1050 THEN", "no value of position (whole, 0 to 1050) fits position > 1050"),
        ("IF due is missing THEN", "due is never missing"),
    ],
)
def test_what_can_have_no_effect_gets_a_warning_and_a_fix(line, message):
    world = shop()[1]
    assert not review(TACTIC, world).problems
    (warning,) = review(TACTIC + line, world).problems
    assert warning.line == 6
    assert message in warning.message
    assert not review(apply_edits(TACTIC + line, warning.fixes[-1].edits), world).problems


def test_one_dead_alternative_is_named_and_its_rule_is_not_offered_for_deletion():
    (warning,) = review("IF due > 50 OR stock < 3 THEN order = 1", shop()[1]).problems
    assert warning.message.startswith('The alternative "due > 50" can never match')
    assert not warning.fixes


def test_the_default_move_is_one_warning_and_an_impossible_action_is_named():
    (warning,) = trial_warnings(TACTIC, survey(*shop(), 2))
    assert "default was played on 4 moves in 2 episodes" in warning.message
    text = "world clp1\nIF dist_to_target > 13 THEN forward\n"
    text += "shoot: IF dist_to_target = 13 THEN fire"
    (warning,) = trial_warnings(text, survey(*read_plan(text), 5))
    assert warning.line == 3
    assert "dist_to_target=13, shoot would match, but fire is impossible there" in warning.message


def test_a_diff_has_params_lets_and_guards_and_no_mere_respelling():
    edited = TACTIC.replace("20 [", "25 [").replace("+ due", "- due").replace("> 30", "> 40")
    edited = edited.replace("position <= 2 * low", "(position, -inf, 2 * low)")
    found = plan_diff(shop()[0], shop(edited)[0], SHOP)
    assert list(map(str, found.settings)) == [
        "param low = 20 [0, 100] -> param low = 25 [0, 100]",
        "let position = stock + due -> let position = stock - due",
        "never order IF due > 30 -> never order IF due > 40",
    ]
    assert [rule.kind for rule in found.rules] == ["same"]


def test_english_and_the_marks_say_if_possible_and_what_can_never_fire():
    plan, world = read_plan(
        "world clp1\nselect first\nIF THEN inc_elev\nIF THEN wait\nIF THEN forward"
    )
    assert [mark.text for mark in rule_marks(plan, world.schema)] == [
        "if possible",
        "",
        "can never fire",
    ]
    english = export_from(plan, "english")
    assert "1. If possible, do inc_elev." in english
    assert "It can never fire: rule 2 matches whenever it does." in english
    assert export_plan(shop()[0], SHOP, "english").split("\n\n")[1:3] == [
        "low is 20, and may be tuned from 0 to 100.\nposition stands for stock + due.\n"
        "Never set order while due is above 30.",
        "1. usual: If position is at most 2 * low, then, if possible, set order to 50 - position.",
    ]


def test_each_sample_loads_and_means_the_same_in_both_spellings():
    for world in Patrol(), *(Scripted(random_schema(random.Random(seed))) for seed in range(30)):
        schema = world.schema
        samples = [("IF {} THEN", s) for each in schema.sensors for s in condition_samples(each)]
        samples += [("IF THEN {}", s) for each in schema.actions for s in action_samples(each)]
        for form, sample in samples:
            rules = {read_plan(form.format(text), world)[0].rules for text in sample if text}
            assert len(rules) == 1, sample


def test_a_large_plan_is_traced_in_compiled_code_to_the_same_moves(monkeypatch):
    for seed, plan, world in random_games(range(30), 4):
        plain = replay(plan, world)
        with monkeypatch.context() as patched:
            patched.setattr("saga.engine.tracing.replay.MOST_PLAIN_RULES", -1)
            assert replay(plan, world) == plain, seed


def test_why_never_rounds_a_value_onto_the_bound_that_it_misses():
    plan, world = shop("IF due / 100 + 0.2 <= 0.3 THEN order = 1")
    assert why(replay(plan, world).moves[0], 0, SHOP).text.endswith("is 0.30000000000000004.")
