"""Kill runs at random moments, resume each, and compare it with the unbroken run.

    python tests/soak/kills.py [RUNS [WORD...]]

With words, it takes only the jobs that contain one of them.
"""

import random
import shlex
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from processes import differences, saga_process, started

from saga.engine import Run, resume

HERE = Path(__file__).resolve().parent
FISHERY = shlex.quote(str(HERE.parent / "benchmarks" / "worlds" / "fishery.py"))
FISHERY_SEED = shlex.quote(str(HERE / "fishery.rules"))
JOBS = [
    f"{FISHERY} --moves 20000",
    f"{FISHERY} --from {FISHERY_SEED} --moves 20000",
    "collision-3 --learner saga --episodes 150000",
    "hide-and-seek --episodes 300000",
    "mux-135",
    "tanks-duel --learner saga --episodes 200000",
    "draughts --learner tcs --episodes 25000",
    "clp1 --learner scs-ea --episodes 300000",
    "hawk-dove --learner hdcs --episodes 300000",
]


def kill_and_resume(job, path, seconds, after_a_save):
    """Give the episodes at which the run was killed, and the resumed run."""
    with started("run", *shlex.split(job), "--out", path) as process:
        while not (path.exists() and (Run(path).status.episodes or not after_a_save)):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.005)
        time.sleep(seconds)
    return Run(path).status.episodes, resume(path, trust=True)


def main(runs="100", *words):
    jobs = [job for job in JOBS if not words or any(word in job for word in words)]
    rng, wrong, midway = random.Random(), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        unbroken = {}
        for number, job in enumerate(jobs):
            path = Path(folder, f"{number}.saga")
            made = saga_process("run", *shlex.split(job), "--out", path)
            assert made.returncode == 0, made.stderr
            unbroken[job] = Run(path)
        for number in range(int(runs)):
            job, path = jobs[number % len(jobs)], Path(folder, f"killed {number}.saga")
            whole = unbroken[job].status
            moment = rng.uniform(0, whole.learn_seconds / 2)
            killed_at, resumed = kill_and_resume(job, path, moment, rng.random() < 0.85)
            midway += 0 < killed_at < whole.episodes
            if found := differences(resumed, unbroken[job]):
                wrong += 1
                print(f"{job}, killed at {killed_at:,}: {found}")
            path.unlink()
    print(f"{runs} runs killed, {midway} of them between two saves: {wrong} differ.")
    return wrong


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
