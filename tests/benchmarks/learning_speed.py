"""The `saga` learner's moves a second beside xcsf's steps, its memory, and the first compile.

    python tests/benchmarks/learning_speed.py

Each run is a `saga run` of its own on collision-3, with recording on. It takes about two minutes.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from peer import steps_a_second

SEEDS = range(1, 6)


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


def main():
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
            for seed in SEEDS:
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
    main()
