"""saga-plus against its targets, with default settings and recording on.

    python tests/benchmarks/plus_targets.py [ROW ...] [--seeds 10] [--first-seed 1] [--no-peer]

Times are the median `learn_seconds`, in CPU time, of runs that stopped by themselves. Every plan is
then scored on fresh episodes. With mux-135 and xcsf it takes some minutes.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from saga.engine import evaluate, learn, read_plan

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.puzzles import random_mud

WIN = {"critic": "win"}
STRAIGHT_AWAY = "world hide-and-seek\nIF THEN (head_from_searcher, 180)"


class Target(NamedTuple):
    world: str
    options: dict
    share: float  # of the games won or, in hide-and-seek, of the payoff of heading straight away
    rules: int
    seconds: float | None = None
    times_peer: float | None = None
    episodes: int = 200_000


TARGETS = {
    "clp1": Target("clp1", WIN, 1, 6, seconds=1),
    "collision-3": Target("collision-3", WIN, 1, 8, seconds=1, episodes=1),
    "random-mud": Target("collision-3", WIN, 1, 12, seconds=1, episodes=1),
    "hide-and-seek": Target("hide-and-seek", {}, 0.99, 3, seconds=10, episodes=500_000),
    "draughts-symbolic": Target("draughts-symbolic", {}, 0.9, 12, seconds=20, episodes=5000),
    "mux-20": Target("mux-20", {}, 1, 17, times_peer=30),
    "mux-37": Target("mux-37", {}, 1, 33, times_peer=50),
    "mux-70": Target("mux-70", {}, 1, 65, seconds=30),
    "mux-135": Target("mux-135", {}, 1, 129, seconds=600),
}


def attempt(name, seed, path):
    """Give a run's seconds, its plan's size, and the share of the mark that the plan reaches."""
    target = TARGETS[name]
    options = target.options | ({"mud": random_mud(seed)} if name == "random-mud" else {})
    run = learn(target.world, options=options, seed=seed, seconds=600, out=path, force=True)
    plan = run.best_plan()
    score = evaluate(plan, episodes=target.episodes, seed=seed)
    share = score.win_rate
    if share is None:
        away = evaluate(read_plan(STRAIGHT_AWAY)[0], episodes=target.episodes, seed=seed)
        share = score.mean_payoff / away.mean_payoff
    return run.status.learn_seconds, len(plan.rules), share


def peer_seconds(world, seeds):
    """Give xcsf's median time in whichever mode was faster on the first seed."""
    from peer import multiplexer_seconds

    inputs, cap, first = int(world.removeprefix("mux-")), 120.0, {}
    for mode in ("rl", "batch"):
        first[mode] = cap = multiplexer_seconds(inputs, mode, seeds[0], cap) or cap
    mode = min(first, key=first.get)
    rest = (multiplexer_seconds(inputs, mode, seed) or 120.0 for seed in seeds[1:])
    return median([first[mode], *rest]), mode


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(TARGETS)}")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--peer-seeds", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true")
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.seeds)

    time.perf_counter = time.process_time  # so that other work on the machine changes nothing
    print("| World | Worst score | Rules (target) | Median s | Slowest s | Time target | Met |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in given.rows or TARGETS:
            target = TARGETS[name]
            results = [attempt(name, seed, Path(folder, "run.saga")) for seed in seeds]
            seconds, rules, shares = zip(*results, strict=True)
            good = sum(n <= target.rules and share >= target.share for _, n, share in results)
            limit, goal = target.seconds, f"{target.seconds} s"
            if target.times_peer and given.no_peer:
                limit, goal = float("inf"), "not measured"
            elif target.times_peer:
                peer, mode = peer_seconds(target.world, seeds[: given.peer_seeds])
                limit = peer / target.times_peer
                ratio = f"{peer / median(seconds):.0f} times xcsf's {peer:.1f} s ({mode})"
                goal = f"{target.times_peer} times; {ratio}"
            met = (
                f"{good} of {len(seeds)} plans, {'in' if median(seconds) <= limit else 'over'} time"
            )
            sizes = f"{min(rules)} to {max(rules)} ({target.rules})"
            times = f"{median(seconds):.3f} | {max(seconds):.2f}"
            print(
                f"| {name} | {min(shares):.4f} | {sizes} | {times} | {goal} | {met} |", flush=True
            )


if __name__ == "__main__":
    main()
