"""The debugger on plans with lets, params, formulas and guards."""

import random
from dataclasses import replace

from saga.engine import replay
from saga.engine.analysis.smells import smells
from saga.engine.analysis.survey import survey
from saga.engine.analysis.why import what_if, why
from support.random_formulas import with_formulas
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Scripted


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
