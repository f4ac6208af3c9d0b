import random
from dataclasses import replace

import pytest

from saga.engine import export_plan, read_plan
from saga.engine.analysis.pruning import pruned
from saga.engine.play.frozen import score
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Patrol, Scripted


def test_a_pruned_plan_makes_the_same_moves_in_any_state():
    before = after = 0
    for seed in range(300):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = random_plan(rng, schema)
        if seed % 2:  # so that neighbours often do the same
            rules = (replace(rule, message=plan.rules[0].message) for rule in plan.rules)
            plan = replace(plan, rules=tuple(rules))
        world = Scripted(schema, [random_observation(rng, schema) for _ in range(60)])
        score(plan, world, episodes=1)
        expected, simpler = world.played, pruned(plan, schema)
        score(simpler, world, episodes=1)
        assert world.played == expected, seed
        before, after = before + len(plan.rules), after + len(simpler.rules)
    assert after < 0.8 * before


@pytest.mark.parametrize(
    ("wordy", "brief"),
    [
        (  # neighbours that do the same, and between them cover a sensor
            "select first; IF (fuel, 0, 1) THEN (fire, TRUE); IF (fuel, 2, 3) THEN (fire, TRUE)",
            "select first; IF THEN (fire, TRUE)",
        ),
        (  # a condition that an earlier rule has settled
            "select first; IF (alarm, TRUE) THEN (dive, 1); IF (alarm, FALSE) THEN (dive, 2)",
            "select first; IF (alarm, TRUE) THEN (dive, 1); IF THEN (dive, 2)",
        ),
        (  # bids that are only an order, and messages that nobody hears
            "IF THEN (dive, 1) (0001); IF (alarm, TRUE) THEN (dive, 2); IF THEN (0010)",
            "select first; IF (alarm, TRUE) THEN (dive, 2); IF THEN (dive, 1)",
        ),
        (  # all post the same, so it does not matter how many do
            "IF (Internal, 1###) (alarm, TRUE) THEN (dive, 1); IF (Internal, 1###) THEN (dive, 1)",
            "select first; IF (Internal, 1###) THEN (dive, 1)",
        ),
        (
            "select first; IF THEN (dive, 1); IF (alarm, TRUE) THEN (dive, 2) (0001) [locked]",
            "select first; IF THEN (dive, 1); IF (alarm, TRUE) THEN (dive, 2) (0001) [locked]",
        ),
    ],
)
def test_what_is_proved_needless_goes(wordy, brief):
    plan, world = read_plan(wordy.replace("; ", "\n"), Patrol())
    _world_line, *lines = export_plan(pruned(plan, world.schema), world.schema).split("\n")
    assert "; ".join(filter(None, lines)) == brief
