"""The `saga` learner's moves a second beside xcsf's steps, its memory, and the first compile.

    python tests/benchmarks/learning_speed.py [commands | sizes] [--seeds N]

`commands` times whole `saga run` processes on collision-3. `sizes` sets plans of 20 to 2,000 rules
beside xcsf's populations, in CPU time. Recording is always on. Each takes about two minutes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from peer import steps_a_second
from quadrants import Quadrants, boxes

from saga.engine import learn, make_world, read_plan
from saga.engine.runs.recorder import Watcher

# Left to itself, `saga` soon deletes all but a few rules, however much room it has.
KEPT_FULL = {"delete": False, "elite_plan": False, "plan_crossover": False}
SIZES = [
    *(("saga", "collision-3", rules, {}) for rules in (20, 200, 2000)),
    *(
        ("saga", world, rules, KEPT_FULL)
        for world in ("collision-3", "quadrants")
        for rules in (20, 200, 2000)
    ),
    *(
        (name, "draughts", rules, parameters)
        for name in ("cs", "tcs")
        for parameters in ({}, {"cycles": 1})  # one matching a move, as xcsf has one a step
        for rules in (200, 2000)
    ),
]
BITS = {"cs": 57, "tcs": 61}
SECONDS = 3


def saga_run(folder, *arguments):
    """Give a run's JSON figures, its wall time, its peak memory in MB and its file's size in MB."""
    out = Path(folder, "run.saga")
    command = [sys.executable, "-m", "saga_gui", "run", "--json", "--force", "--out", str(out)]
    environment = os.environ | {"SAGA_CACHE": str(Path(folder, "cache"))}
    began = time.perf_counter()
    process = subprocess.Popen(
        [*command, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
    )
    figures = json.load(process.stdout)
    _, _, usage = os.wait4(process.pid, 0)
    memory = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return figures, time.perf_counter() - began, memory, out.stat().st_size / 1e6


class Stopwatch(Watcher):
    """Counts CPU time from the first batch of learning to the last save."""

    began = ended = None

    def breakpoints(self):
        self.began = self.began or time.process_time()
        return ()

    def wants_stop(self):
        return time.process_time() - self.began > SECONDS

    def saved(self, status):
        self.ended = time.process_time()


def beside_xcsf(learner, world, rules, parameters, seed):
    """Give our moves a second, xcsf's steps, their ratio, and the size of our plans at the end."""
    watch, seeds = Stopwatch(), []
    if world == "quadrants":
        world = make_world(Quadrants)
        seeds = [read_plan(boxes(rules, seed), world)[0]]
    with tempfile.TemporaryDirectory() as folder:
        how = {"out": Path(folder, "run.saga"), "watcher": watch, "traced": False, "seed": seed}
        values = parameters | {"max_rules": rules}
        run = learn(world, learner=learner, parameters=values, seeds=seeds, episodes=10**9, **how)
    ours = run.status.moves / (watch.ended - watch.began)
    theirs = steps_a_second(rules, 1, seed, BITS.get(learner, 0))
    return ours, theirs, ours / theirs, run.snapshots["count"][-run.plans :].mean()


def sizes(seeds):
    print("| Learner | World | Room | Rules held | Moves a second | xcsf's steps | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for learner, world, rules, parameters in SIZES:
        rows = [beside_xcsf(learner, world, rules, parameters, seed) for seed in seeds]
        ours, theirs, ratio, held = map(median, zip(*rows, strict=True))
        how = (", one cycle" if learner in BITS else ", kept full") * bool(parameters)
        cells = f"{rules:,} | {held:,.0f} | {round(ours, -3):,.0f} | {round(theirs, -2):,.0f}"
        print(f"| `{learner}`{how} | {world} | {cells} | {ratio:.1f} |", flush=True)


def commands(seeds):
    with tempfile.TemporaryDirectory() as folder:
        print("| First run of | With the compile, s | Peak MB | Again, s | Peak MB |")
        print("|---|---|---|---|---|")
        for world, learner in [
            ("collision-3", "saga"),
            ("collision-3", "saga-plus"),
            ("mux-20", "saga-plus"),
        ]:
            runs = [saga_run(folder, world, "--learner", learner) for _ in range(2)]
            cells = " | ".join(f"{wall:.1f} | {memory:.0f}" for _, wall, memory, _ in runs)
            print(f"| `{learner}` on {world} | {cells} |", flush=True)

        print("\n| Episodes | Moves a second | xcsf's steps | Ratio | Peak MB | File MB |")
        print("|---|---|---|---|---|---|")
        for episodes in (10_000, 100_000, 1_000_000):
            rows = []
            for seed in seeds:
                how = "--learner", "saga", "--seed", seed, "--episodes", episodes
                figures, _, memory, size = saga_run(folder, "collision-3", *how)
                ours, theirs = (
                    figures["moves"] / figures["learn_seconds"],
                    steps_a_second(seconds=1),
                )
                rows.append((ours, theirs, ours / theirs, memory, size))
            ours, theirs, ratio, memory, size = map(median, zip(*rows, strict=True))
            cells = f"{ours:,.0f} | {theirs:,.0f} | {ratio:.1f} | {memory:.0f} | {size:.1f}"
            print(f"| {episodes:,} | {cells} |", flush=True)


if __name__ == "__main__":
    parts = {"commands": commands, "sizes": sizes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--seeds", type=int, default=5)
    given = parser.parse_args()
    for name in [given.part] if given.part else parts:
        parts[name](range(1, given.seeds + 1))
