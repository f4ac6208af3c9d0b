import pytest

from saga.engine import evaluate, read_plan
from saga.engine.jit import interpreted
from saga.engine.runs.sessions import describe_run, set_up
from saga.resources import examples

GUARDED = """world clp1 sense_range=true
param near = 13 [11, 15]
let short = dist_to_target - range
never fire IF short != 0
IF dist_to_target > near THEN forward
IF short > 0 THEN inc_elev
IF short < 0 THEN backward
IF dist_to_target != 14 THEN fire
"""
SEEDS = {name: text for name, text in examples().items() if name.startswith(("clp1", "tanks"))}


@pytest.mark.parametrize("name", [*SEEDS, "guarded"])
def test_a_seed_in_symbols_scores_the_same_in_bits(name):
    seed, world = read_plan(SEEDS.get(name, GUARDED))
    setup, _, coded = describe_run(world, learner="scs-ea", seeds=[seed])
    assert coded.options["coding"] == "bits"
    assert evaluate(*read_plan(setup.seeds[0]), episodes=100) == evaluate(seed, world, episodes=100)
    with interpreted():
        set_up(setup, coded)
