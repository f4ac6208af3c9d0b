"""saga-plus in Gymnasium's classic-control and toy-text environments, with default settings.

    python tests/benchmarks/gymnasium_targets.py [ROW ...] [--seeds 10] [--first-seed 1]

Seconds are CPU time. A run has a fixed budget of moves, and is then scored once: on fresh episodes,
or exactly in toy-text. The row `race` is CartPole against xcsf.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from saga.engine import evaluate, learn

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.toy_text import exact_mean

CARTPOLE = "CartPole-v1"


class Target(NamedTuple):
    mark: float
    moves: int
    episodes: int  # to score a plan on
    exact: bool = False  # unless the plan has a memory


# The mark is the registered threshold or, where there is none, a little below the optimum.
# Taxi's threshold of 8 is above its optimum of 7.93.
TARGETS = {
    CARTPOLE: Target(475, 10_000, 200),
    "CartPole-v0": Target(195, 100_000, 200),
    "MountainCar-v0": Target(-110, 500_000, 300),
    "MountainCarContinuous-v0": Target(90, 350_000, 100),
    "Acrobot-v1": Target(-100, 50_000, 100),
    "Pendulum-v1": Target(-175, 500_000, 300),
    "FrozenLake-v1": Target(0.7, 200_000, 5000, True),
    "FrozenLake8x8-v1": Target(0.85, 400_000, 3000, True),
    "CliffWalking-v1": Target(-13, 200_000, 10, True),
    "CliffWalkingSlippery-v1": Target(-68, 500_000, 2000, True),
    "Taxi-v4": Target(7.92, 400_000, 50_000, True),
    "Blackjack-v1": Target(-0.055, 120_000, 100_000, True),
}


class Result(NamedTuple):
    score: float
    rules: int
    seconds: float
    steps: int


def score(name, plan, seed):
    target = TARGETS[name]
    remembers = any(test.sensor == "Internal" for rule in plan.rules for test in rule.conditions)
    if target.exact and not remembers:
        return exact_mean(name, plan)
    return evaluate(plan, episodes=target.episodes, seed=seed).mean_payoff


def attempt(name, seed, path, budget):
    run = learn(f"gym:{name}", seed=seed, out=path, force=True, traced=False, **budget)
    plan, status = run.best_plan(), run.status
    return Result(score(name, plan, seed), len(plan.rules), status.learn_seconds, status.moves)


def print_row(title, name, seeds, **budget):
    with tempfile.TemporaryDirectory() as folder:
        results = [attempt(name, seed, Path(folder, "run.saga"), budget) for seed in seeds]
    scores, rules, seconds, steps = zip(*results, strict=True)
    mark = TARGETS[name].mark
    cells = (
        title,
        f"{mark:g}",
        f"{sum(r.score >= mark for r in results)} of {len(seeds)}",
        ", ".join(f"{score:.4g}" for score in scores),
        f"{min(rules)} to {max(rules)}",
        f"{median(seconds):.2f}, {max(seconds):.2f}",
        f"{median(steps):,.0f}",
    )
    print(f"| {' | '.join(cells)} |", flush=True)


def race(seeds):
    """Stop within half the median time that xcsf takes to reach CartPole's threshold."""
    from peer import cartpole

    seconds, steps = map(median, zip(*map(cartpole, seeds), strict=True))
    title = f"{CARTPOLE}, in half of xcsf's {seconds:.2f} s ({steps:,.0f} steps)"
    print_row(title, CARTPOLE, seeds, seconds=seconds / 2)


def main():
    parser, rows = argparse.ArgumentParser(description=__doc__.splitlines()[0]), ["race", *TARGETS]
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    given = parser.parse_args()
    if unknown := set(given.rows) - set(rows):
        parser.error(f"there is no row {', '.join(unknown)}")
    seeds = range(given.first_seed, given.first_seed + given.seeds)

    time.perf_counter = time.process_time  # so that other work on the machine changes nothing
    print("| Environment | Mark | Met | Each seed | Rules | Median, most s | Median steps |")
    print("|---|---|---|---|---|---|---|")
    for name in given.rows or rows:
        if name == "race":
            race(seeds)
        else:
            print_row(name, name, seeds, moves=TARGETS[name].moves)


if __name__ == "__main__":
    main()
