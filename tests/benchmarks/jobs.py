"""saga-plus in a world whose step takes a millisecond: its own share of the time, and two jobs.

python tests/benchmarks/jobs.py [--moves 30000]
"""

import argparse
import runpy
import tempfile
import time
from pathlib import Path

from saga.engine import learn

STEP_SECONDS = 0.001
Counters = runpy.run_path(str(Path(__file__).with_name("worlds") / "counters.py"))["Counters"]


class Slow(Counters):
    def step(self, actions):
        until = time.process_time() + STEP_SECONDS
        while time.process_time() < until:
            pass
        return super().step(actions)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--moves", type=int, default=30_000)
    moves, took = parser.parse_args().moves, {}
    with tempfile.TemporaryDirectory() as folder:
        for jobs in 1, 2:
            status = learn(Slow, moves=moves, jobs=jobs, out=Path(folder, f"{jobs}.saga")).status
            took[jobs] = status.learn_seconds
    print(f"Our own work adds {took[1] / (status.moves * STEP_SECONDS) - 1:.0%}.")
    print(f"Two jobs are {took[1] / took[2]:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
