"""Kill runs at random moments, resume each, and compare it with the unbroken run.

python tests/soak/kills.py [RUNS]
"""

import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from processes import differences, saga_process, started

from saga.engine import Run, resume

JOBS = [
    "collision-3 --learner saga --episodes 60000",
    "hide-and-seek --episodes 60000",
    "mux-70 --episodes 300000",
    "tanks-duel --learner saga --episodes 40000",
    "draughts --learner tcs --episodes 15000",
]


def kill_and_resume(job, path, seconds):
    """Give the episodes at which the run was killed, and the resumed run."""
    with started("run", *job.split(), "--out", path) as process:
        while not path.exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.005)
        time.sleep(seconds)
    return Run(path).status.episodes, resume(path)


def main(runs):
    rng, wrong, midway = random.Random(), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        unbroken = {}
        for number, job in enumerate(JOBS):
            saga_process("run", *job.split(), "--out", path := Path(folder, f"{number}.saga"))
            unbroken[job] = Run(path)
        for number in range(runs):
            job, path = JOBS[number % len(JOBS)], Path(folder, f"killed {number}.saga")
            whole = unbroken[job].status
            moment = rng.uniform(0, 0.5 + whole.learn_seconds)  # loading the kernels comes first
            killed_at, resumed = kill_and_resume(job, path, moment)
            midway += 0 < killed_at < whole.episodes
            if found := differences(resumed, unbroken[job]):
                wrong += 1
                print(f"{job}, killed at {killed_at:,}: {found}")
            path.unlink()
    print(f"{runs} runs killed, {midway} of them between two saves: {wrong} differ.")
    return wrong


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100))
