"""The `hdcs` learner's moves a CPU second, with its run recorded.

python tests/benchmarks/hdcs_speed.py
"""

import argparse
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from saga.engine import learn


def moves_a_second(episodes, seed):
    with TemporaryDirectory() as folder:
        began, out = time.process_time(), Path(folder, "run.saga")
        run = learn("hawk-dove", learner="hdcs", episodes=episodes, seed=seed, out=out)
        return run.status.moves / (time.process_time() - began)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    moves_a_second(1, 1)  # compiles
    for episodes in (1000, 100_000):
        speed = median(moves_a_second(episodes, seed) for seed in range(1, 6))
        print(f"{episodes:,} episodes: {speed:,.0f} moves a CPU second")
