"""The patrol example at a millisecond a step, from its half-right plan and from nothing.

    python tests/benchmarks/slow_world.py [--seeds 10] [--seconds 60] [--jobs 5] [--plot FILE.png]

Runs mostly sleep, so several can share a core. Each run's best plan so far is scored at several
points, on fresh episodes at full speed.
"""

import argparse
import multiprocessing
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np

from saga.engine import evaluate, learn
from saga.engine.runs.log import CHAMPION_PLAN
from saga.resources.worlds import patrol

SEED_PLAN = Path(patrol.__file__).with_suffix(".rules")
STEPS_A_SECOND, POINTS, EPISODES = 1000, 25, 2000
ARMS = {"seeded": ([SEED_PLAN], "#0072b2"), "unseeded": ([], "#d55e00")}


class SlowPatrol(patrol.Patrol):
    def step(self, actions):
        time.sleep(1 / STEPS_A_SECOND)
        return super().step(actions)


def attempt(arm, seed, seconds):
    """Give the steps, mean payoff and win rate at even points of a run."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run.saga")
        run = learn(SlowPatrol, seeds=ARMS[arm][0], seed=seed, seconds=seconds, out=out)
    progress, points = run.streams.progress, []
    played = np.r_[0, progress["moves"].cumsum()]  # without the audits, which are evenly spread
    for share in np.linspace(0, 1, POINTS):
        steps = share * run.status.moves
        episode = np.interp(share * played[-1], played, np.r_[0, progress["episode"]])
        plan = run.plan_at(CHAMPION_PLAN, int(episode)).plan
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
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--jobs", type=int, default=5)
    parser.add_argument("--plot", metavar="FILE.png")
    given = parser.parse_args()
    arms = given.rows or list(ARMS)

    attempt("unseeded", 1, 0.01)  # so that the kernels are compiled once, not in every process
    jobs = product(arms, range(1, given.seeds + 1), [given.seconds])
    with multiprocessing.get_context("spawn").Pool(given.jobs) as pool:
        results = np.array(pool.starmap(attempt, jobs, chunksize=1))
    curves = dict(zip(arms, np.split(results, len(arms)), strict=True))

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
