"""The patrol example at a millisecond a step, from its half-right plan and from nothing.

    python tests/benchmarks/slow_world.py [--seeds 10] [--first-seed 1] [--plot FILE.png]

A run never depends on the clock, so nothing sleeps here: it stops within the steps of a minute,
less a twelfth for all else. Its best plan so far is scored at several points, on fresh episodes.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from saga.engine import evaluate, learn
from saga.engine.history.log import CHAMPION_PLAN
from saga.resources.worlds import patrol

SEED_PLAN = Path(patrol.__file__).with_suffix(".rules")
STEPS, POINTS, EPISODES = 55_000, 23, 2000
ARMS = {"seeded": ([SEED_PLAN], "#0072b2"), "unseeded": ([], "#d55e00")}


def attempt(arm, seed):
    """Give the steps, mean payoff and win rate at even points of a run."""
    points, plan = [], None
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run.saga")
        run = learn(patrol.Patrol, seeds=ARMS[arm][0], seed=seed, episodes=STEPS // 3, out=out)
    progress = run.streams.progress
    # Progress leaves out the audits, which are evenly spread.
    played = np.r_[0, progress["moves"].cumsum()] * run.status.moves / progress["moves"].sum()
    for steps in np.linspace(0, STEPS, POINTS):
        episode = np.interp(steps, played, np.r_[0, progress["episode"]])
        plan, last = run.plan_at(CHAMPION_PLAN, int(episode)).plan, plan
        if not last or [r.says for r in plan.rules] != [r.says for r in last.rules]:
            score = evaluate(plan, patrol.Patrol, episodes=EPISODES, seed=seed)
        points.append((steps, score.mean_payoff, score.win_rate))
    return points


def draw(curves, path):
    import pyqtgraph as pg

    pg.setConfigOptions(background="w", foreground="k", antialias=True)
    pg.mkQApp()
    plot = pg.PlotWidget(labels={"bottom": "Simulator steps", "left": "Mean payoff"})
    plot.addLegend(offset=(-10, -10))
    for arm, runs in curves.items():
        colour = ARMS[arm][1]
        for run in runs:
            plot.plot(run[:, :2], pen=f"{colour}40")
        middle, pen = np.median(runs, axis=0), pg.mkPen(colour, width=3)
        plot.plot(middle[:, :2], pen=pen, name=f"{arm}: the median of {len(runs)} runs")
    plot.setYRange(0, 100)
    plot.resize(720, 400)
    plot.grab().save(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help="seeded or unseeded")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--plot", metavar="FILE.png")
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    curves = {arm: np.array([attempt(arm, seed) for seed in seeds]) for arm in given.rows or ARMS}

    print("| Start | Payoff at first | Median at the end | Worst | Best | Median wins | Steps |")
    print("|---|---|---|---|---|---|---|")
    for arm, runs in curves.items():
        steps, payoffs, wins = runs[:, -1].T
        figures = np.median(runs[:, 0, 1]), np.median(payoffs), payoffs.min(), payoffs.max()
        cells = [arm, *(f"{figure:.1f}" for figure in figures), f"{np.median(wins):.0%}"]
        print(f"| {' | '.join(cells)} | {np.median(steps):,.0f} |")
    if given.plot:
        draw(curves, given.plot)


if __name__ == "__main__":
    main()
