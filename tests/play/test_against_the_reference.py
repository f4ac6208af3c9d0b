import random

import pytest

from saga.engine import evaluate
from saga.engine.play.frozen import score
from support import reference
from support.random_games import random_observation, random_plan, random_schema
from support.worlds import Scripted


@pytest.mark.parametrize("batch", range(4))
def test_compiled_play_equals_the_reference_before_and_after_export(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        rng = random.Random(seed)
        schema = random_schema(rng)
        plan = random_plan(rng, schema)
        world = Scripted(schema, [random_observation(rng, schema) for _ in range(15)])
        expected = reference.play(plan, schema, world.observations)
        for play in (score, evaluate):  # evaluate goes through the plan's text
            uncovered = play(plan, world, episodes=1).uncovered_moves
            assert (world.played, uncovered) == expected, f"seed {seed}, {play.__name__}"
