"""saga-plus in Gymnasium's classic-control and toy-text environments, with default settings.

    python tests/benchmarks/gymnasium_targets.py [ROW ...] [--seeds 10] [--seconds 40]

Each run has at most those seconds, and its plan is then scored on fresh episodes. The row
`race` is CartPole against xcsf.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

from saga.engine import evaluate, learn

CARTPOLE = "CartPole-v1"


class Target(NamedTuple):
    mark: float
    episodes: int  # to score a plan on


# The mark is the registered threshold or, where there is none, a little below the optimum.
TARGETS = {
    CARTPOLE: Target(475, 200),
    "CartPole-v0": Target(195, 200),
    "MountainCar-v0": Target(-110, 500),
    "MountainCarContinuous-v0": Target(90, 200),
    "Acrobot-v1": Target(-100, 200),
    "Pendulum-v1": Target(-175, 500),
    "FrozenLake-v1": Target(0.7, 5000),
    "FrozenLake8x8-v1": Target(0.85, 3000),
    "CliffWalking-v1": Target(-13, 10),
    "CliffWalkingSlippery-v1": Target(-68, 2000),
    "Taxi-v4": Target(8, 5000),
    "Blackjack-v1": Target(-0.055, 100_000),
}


def attempt(name, seed, seconds):
    """Give a run's score, rules, seconds and steps."""
    with tempfile.TemporaryDirectory() as folder:
        run = learn(
            f"gym:{name}", seed=seed, seconds=seconds, out=Path(folder, "run.saga"), traced=False
        )
        plan = run.best_plan()
    score = evaluate(plan, episodes=TARGETS[name].episodes, seed=seed).mean_payoff
    return score, len(plan.rules), run.status.learn_seconds, run.status.moves


def print_row(title, name, seeds, limit):
    results = [attempt(name, seed, limit) for seed in seeds]
    scores, rules, seconds, steps = zip(*results, strict=True)
    mark = TARGETS[name].mark
    cells = (
        title,
        f"{mark:g}",
        f"{median(scores):.4g}",
        f"{min(scores):.4g}",
        f"{sum(score >= mark for score in scores)} of {len(seeds)}",
        f"{min(rules)} to {max(rules)}",
        f"{median(seconds):.2f}",
        f"{median(steps):,.0f}",
    )
    print(f"| {' | '.join(cells)} |", flush=True)


def race(seeds):
    """Stop at half the median time that xcsf takes to reach CartPole's threshold."""
    from peer import cartpole

    seconds, steps = map(median, zip(*map(cartpole, seeds), strict=True))
    title = f"{CARTPOLE}, in half of xcsf's {seconds:.2f} s ({steps:,.0f} steps)"
    print_row(title, CARTPOLE, seeds, seconds / 2)


def main():
    parser, rows = argparse.ArgumentParser(description=__doc__.splitlines()[0]), ["race", *TARGETS]
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(rows)}")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=40)
    given = parser.parse_args()
    if unknown := set(given.rows) - set(rows):
        parser.error(f"there is no row {', '.join(unknown)}")
    seeds = range(given.first_seed, given.first_seed + given.seeds)

    print("| Environment | Mark | Median | Worst | Met | Rules | Median s | Median steps |")
    print("|---|---|---|---|---|---|---|---|")
    for name in given.rows or rows:
        if name == "race":
            race(seeds)
        else:
            print_row(name, name, seeds, given.seconds)


if __name__ == "__main__":
    main()
