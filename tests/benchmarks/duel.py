"""Co-evolution in tanks-duel: its speed, and saga-plus's champions against all that saga evolves.

    python tests/benchmarks/duel.py [--seeds 10] [--first-seed 1] [--episodes 20000] [-w KEY=VALUE]

saga's plans are every trial's best and every plan at the end, of both sides. The game has no
chance in it, so one game settles a pair. Times are CPU seconds, with the history kept in memory.
"""

import argparse
import time
from collections import Counter
from statistics import median

from saga.engine import make_world
from saga.engine.history.log import CHAMPION_PLAN
from saga.engine.play.frozen import score
from saga.engine.runs.sessions import describe_run, learn_in_memory


def timed_runs(learner, seeds, **settings):
    def learned(seed, **settings):
        began = time.process_time()
        run = learn_in_memory(*describe_run("tanks-duel", learner=learner, seed=seed, **settings))
        return run, time.process_time() - began

    learned(1, episodes=10)  # compiles
    runs, seconds = zip(*(learned(seed, **settings) for seed in seeds), strict=True)
    speed = sum(run.status.moves for run in runs) / sum(seconds)
    print(
        f"{learner}: median {median(seconds):.2f} s a run, {speed / 1e6:.1f} million moves a second"
    )
    return runs


def evolved(run):
    states = [run.plan_at(CHAMPION_PLAN, episode) for episode in run.champions["episode"]]
    states += [run.plan_at(plan, run.status.episodes) for plan in range(run.plans)]
    return [state.plan for state in states]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--episodes", type=int, default=20_000)
    parser.add_argument("-w", dest="options", action="append", default=[])
    given = parser.parse_args()
    options = dict(each.split("=") for each in given.options)
    world = make_world("tanks-duel", options)
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    theirs = timed_runs("saga", seeds, options=options, episodes=given.episodes)
    ours = timed_runs("saga-plus", seeds, options=options)
    print("endings:", dict(Counter(run.status.ending for run in ours)), end="; ")
    print("eras:", [len(run.status.eras) for run in ours])
    for side, other in ("ab", "ba"):
        rivals = [plan for run in theirs for plan in evolved(run.of_side(other))]
        champions = [run.of_side(side).best_plan() for run in ours]
        for first in sorted(set(map(champions.index, champions))):
            champion, results = champions[first], Counter()
            for rival in rivals:
                played = score(champion, world.for_side(side), 1, opponent=rival)
                # A champion that wrecks itself earns nothing, and that counts as a loss too.
                results[
                    "won" if played.win_rate else "drawn" if played.mean_payoff else "lost"
                ] += 1
            own = [n for n, each in zip(seeds, champions, strict=True) if each == champion]
            figures = ", ".join(f"{results[end]} {end}" for end in ("won", "drawn", "lost"))
            print(f"{side.upper()} of seeds {own}, {len(champion.rules)} rules: {figures}")


if __name__ == "__main__":
    main()
