"""Files in the grammar of 0.3.0, made of the words that have since gained a meaning."""

import random

from saga.engine.export import export
from saga.engine.export.rules import STYLES
from saga.engine.rules.loading import read_plan
from saga.engine.rules.loading.rewriting import restyled
from saga.grammar import format_text
from support import reference
from support.earlier_files import earlier_file
from support.random_games import random_observation


def said(plan):
    return [(r.label, r.conditions, r.actions, r.message, r.locked, r.group) for r in plan.rules]


def test_each_keeps_its_meaning_when_loaded_laid_out_and_exported():
    for seed in range(400):
        text, world, expected = earlier_file(random.Random(seed))
        plan = read_plan(text, world)[0]
        assert said(plan) == expected, text
        assert (plan.lets, plan.params, plan.guards) == ({}, {}, ()), text
        assert said(read_plan(format_text(text), world)[0]) == expected, text
        assert said(read_plan(export(plan, world.schema), world)[0]) == expected, text


def test_each_plays_the_same_in_either_style():
    for seed in range(200):
        rng = random.Random(seed)
        text, world, _ = earlier_file(rng)
        observations = [random_observation(rng, world.schema) for _ in range(6)]
        moves = reference.play(read_plan(text, world)[0], world.schema, observations)
        for style in reversed(STYLES):
            text = restyled(text, world, style)
            assert reference.play(read_plan(text, world)[0], world.schema, observations) == moves
