"""Hold the `saga` learner's results against those of thesis 6.4 and 6.5.5, over many seeds.

Run it as `python tests/benchmarks/thesis_results.py`. It prints a Markdown table.
"""

import argparse
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import numpy as np

from saga.engine import learn

# World, options, parameters, episodes of learning, and what the thesis found in its one run.
EXPERIMENTS = [
    ("clp1", {"critic": "simple"}, {}, 10_000, "0 wins"),
    ("clp1", {}, {}, 10_000, "27 wins"),
    ("clp1", {}, {"p_ep": 0}, 10_000, "10 wins"),
    ("clp1", {}, {"p_pc": 0}, 10_000, "0 wins"),
    ("clp1", {"sense_range": "true"}, {}, 10_000, "2 wins"),
    ("clp1", {"win_bonus": 0}, {}, 10_000, "3 wins"),
    ("clp1", {"win_bonus": -8}, {}, 10_000, "0 wins"),
    ("collision-1", {}, {}, 5_000, "first win before 1,000"),
    ("collision-2", {}, {}, 5_000, "first win after 3,000"),
    ("collision-3", {}, {}, 5_000, "0 wins"),
    ("collision-1", {}, {}, 50_000, ""),
    ("collision-2", {}, {}, 50_000, ""),
    ("collision-3", {}, {}, 50_000, ""),
    # How much hangs on readings that the thesis leaves open.
    *(
        (world, {}, parameters, episodes, "")
        for parameters in ({"threshold": 10, "plan_period": 1}, {"p_na": 0.5}, {"repair": "false"})
        for world, episodes in (("clp1", 10_000), ("collision-1", 5_000), ("collision-2", 5_000))
    ),
]
NO_TRIALS = {"trial_gap": 10**9}  # the thesis has none, so every episode is one of learning
COLUMNS = [
    "World and settings",
    "Episodes",
    "Thesis",
    "Wins: median",
    "mean",
    "most",
    "Seeds that won",
    "Their first win: earliest",
    "median",
]


def wins_and_first(world, options, parameters, episodes, seed):
    with TemporaryDirectory() as folder:
        run = learn(
            world,
            options=options,
            learner="saga",
            parameters=parameters | NO_TRIALS,
            episodes=episodes,
            seed=seed,
            out=Path(folder, "run.saga"),
        )
    won_at = run.progress["episode"][np.flatnonzero(run.progress["wins"])]
    return run.status.wins, int(won_at[0]) if len(won_at) else None


def row(world, options, parameters, episodes, published, seeds):
    results = [wins_and_first(world, options, parameters, episodes, seed) for seed in seeds]
    wins, firsts = [each for each, _ in results], [first for _, first in results if first]
    settings = "".join(f" {key}={value}" for key, value in (options | parameters).items())
    return [
        f"`{world}{settings}`",
        f"{episodes:,}",
        published,
        *(f"{figure:,.1f}".removesuffix(".0") for figure in (median(wins), mean(wins), max(wins))),
        f"{len(firsts)} of {len(seeds)}",
        *(f"{pick(firsts):,.0f}" if firsts else "" for pick in (min, median)),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20, help="run seeds 1 to this (default 20)")
    seeds = range(1, parser.parse_args().seeds + 1)
    print("|", " | ".join(COLUMNS), "|")
    print("|---" * len(COLUMNS) + "|")
    for experiment in EXPERIMENTS:
        print("|", " | ".join(row(*experiment, seeds)), "|", flush=True)


if __name__ == "__main__":
    main()
