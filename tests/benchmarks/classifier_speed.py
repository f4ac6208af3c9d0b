"""The moves a CPU second of scs1 and scs-ea, with their runs recorded.

python tests/benchmarks/classifier_speed.py
"""

import argparse
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from saga.engine import learn
from saga.engine.experiments.published import example

CASES = {
    "scs1, ttp1": ("ttp1", "scs1", [example("ttp1-subsuming")], {}),
    "scs-ea, clp1": ("clp1", "scs-ea", [], {}),
    "scs-ea, sp1": ("sp1", "scs-ea", [], {"config": "1110000111"}),
    "scs-ea, cp1": ("cp1", "scs-ea", [], {}),
    "scs-ea, clp1, 2,000 rules": ("clp1", "scs-ea", [], {"max_rules": 2000}),
}


def moves_a_second(case, episodes, seed):
    world, learner, seeds, parameters = CASES[case]
    how = {"learner": learner, "seeds": seeds, "parameters": parameters, "traced": False}
    with TemporaryDirectory() as folder:
        began, out = time.process_time(), Path(folder, "run.saga")
        run = learn(world, episodes=episodes, seed=seed, out=out, **how)
        return run.status.moves / (time.process_time() - began)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    for case, (*_, parameters) in CASES.items():
        moves_a_second(case, 1, 1)  # compiles
        for episodes in (10_000,) if "max_rules" in parameters else (10_000, 200_000):
            speed = median(moves_a_second(case, episodes, seed) for seed in range(1, 4))
            print(f"{case}, {episodes:,} episodes: {speed:,.0f} moves a CPU second")
