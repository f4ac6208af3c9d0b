from itertools import count

import pytest

from saga.engine import learn, make_world, read_plan


@pytest.fixture
def run_saga(tmp_path):
    """Learn from seeds given as text. Other keywords are the learner's parameters."""
    paths = (tmp_path / f"{number}.saga" for number in count())

    def run(world, *texts, episodes=3000, seed=1, opponent=None, **parameters):
        world = make_world(world) if isinstance(world, str) else world
        seeds = [read_plan(text, world)[0] for text in texts]
        return learn(
            world,
            learner="saga",
            seeds=seeds,
            opponent=opponent,
            parameters=parameters,
            episodes=episodes,
            seed=seed,
            out=next(paths),
        )

    return run
