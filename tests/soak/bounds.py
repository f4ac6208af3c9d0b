"""Every learner on every world, with numba's bounds checks on, and then on random schemas.

    python tests/soak/bounds.py [SECONDS [LEARNER...]]

After the defaults, parameters and options are drawn from the ends of their ranges. Seeds are
random, and some have lets, params and guards. A learner may refuse a job with a message; anything
else that it raises is a finding.
"""

import os
import random
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import count, product
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"
sys.path.append(str(Path(__file__).parents[1]))

from findings import noting

from saga.engine import SagaError, evaluate, export_plan, learn, make_world, read_plan
from saga.engine.catalogue import WORLDS
from saga.engine.learners import LEARNERS
from saga.engine.runs.tables import VIEWS, table
from support.random_formulas import with_formulas
from support.random_games import random_observation, random_plan, random_schema
from support.simulators import Auction, Kiln, Tank
from support.worlds import Scripted

MOST_SIZE = 300  # in place of a bound that only memory or patience would test
MOST_SECONDS = 5  # for one job: a few of those sizes at once would take an hour
SIMULATORS = Tank, Auction, Kiln  # these reward each move


class Hodgepodge(Scripted):
    """Random observations of a random schema, and a payoff that depends on what was done."""

    def __init__(self, rng):
        schema = random_schema(rng)
        self.pool = [random_observation(rng, schema) for _ in range(12)]
        self.length, self.scale = rng.choice([1, 1, 3, 9]), rng.choice([0, 1, -1, 1e12])
        self.one_move = self.length == 1
        super().__init__(schema)

    def reset(self, case, rng):
        self.played, self.observations = [], rng.choices(self.pool, k=self.length)

    def step(self, seat, actions):
        self.won = ("go" in actions) == (self.sense(seat) in self.pool[:6])
        self.payoff = self.scale * (self.won + len(actions))
        return super().step(seat, actions)


def extremes(settings, rng):
    """Set a few settings each to an end of its range, or to any of its choices."""
    chosen = {}
    for setting in rng.sample(settings, min(len(settings), rng.choice([1, 3, 8]))):
        if isinstance(setting.default, bool):
            chosen[setting.name] = not setting.default
        elif isinstance(setting.default, str):
            chosen[setting.name] = rng.choice(setting.choices or [setting.default])
        else:
            high = (
                min(setting.high, MOST_SIZE) if isinstance(setting.default, int) else setting.high
            )
            chosen[setting.name] = rng.choice([setting.low, high])
    return chosen


def try_job(world, **job):
    run = learn(world, out="bounds.saga", force=True, seconds=MOST_SECONDS, **job)
    for view in VIEWS:
        next(table(run, view))
    plan, world = read_plan(export_plan(run.best_plan(), run.schema), played_in(run, world))
    evaluate(plan, world, episodes=5)


def played_in(run, world):
    return make_world(world, run.setup.options) if isinstance(world, str) else world


def drawn_job(learners, seed):
    rng = random.Random(seed)
    learner = LEARNERS[rng.choice(learners)]
    job = {"learner": learner.name, "parameters": extremes(learner.parameters, rng), "seed": seed}
    if rng.random() < 0.3:
        name = rng.choice(list(WORLDS))
        options = extremes(WORLDS[name].option_table, rng)
        return name, job | {"options": options, "episodes": 3000}
    world = make_world(rng.choice(SIMULATORS)) if rng.random() < 0.3 else Hodgepodge(rng)
    most = rng.choice([12, MOST_SIZE])  # large plans compete by other code
    seeds = [random_plan(rng, world.schema, most_rules=most) for _ in range(rng.randrange(3))]
    if rng.random() < 0.5:
        seeds = [with_formulas(rng, plan, world.schema) for plan in seeds[:1]]
    return world, job | {"seeds": seeds, "episodes": 1500}


def main(seconds="600", *learners):
    learners, outcomes = list(learners or LEARNERS), Counter()

    def note(world, job, name):
        outcomes["tried"] += 1
        with noting(f"{name}: {world} {job}".encode(), ".txt"), suppress(SagaError):
            try_job(world, **job)
            outcomes["ran"] += 1

    for learner, world in product(learners, WORLDS):
        note(world, {"learner": learner, "episodes": 3000}, "defaults")
    end = time.process_time() + float(seconds)
    for seed in count(1):
        if time.process_time() > end:
            break
        note(*drawn_job(learners, seed), f"seed {seed}")
    print(outcomes)


if __name__ == "__main__":
    main(*sys.argv[1:])
