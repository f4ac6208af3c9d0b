"""saga-plus on simulators of the kind that users bring, with default settings.

    python tests/benchmarks/own_worlds.py [WORLD ...] [--moves 100000] [--to-the-end] [--plans]

A WORLD is a Python file or a gym:ID; the default is those in `worlds/`, whose WRITTEN is a tactic
made in minutes. Each run has a fixed budget of moves and is then scored once, on fresh episodes.
`-p value_model=0` and the like give the ablations.
"""

import argparse
import runpy
import tempfile
import time
from pathlib import Path
from statistics import median

from saga.engine import evaluate, export_from, learn, make_world, read_plan, resume
from saga.engine.rules.derived import terms

NO_END = 10**12


def built(name, given):
    world = make_world(name)
    if given.end_only:
        world.gives_rewards = False
    return world


def row(name, budget, runs, written):
    scores, plans, moves, seconds = zip(*runs, strict=True)
    cells = (
        Path(name).name,
        budget,
        written,
        f"{median(scores):.1f}",
        ", ".join(f"{score:.1f}" for score in scores),
        f"{median(len(plan.rules) for plan in plans):g}, {max(len(plan.rules) for plan in plans)}",
        f"{median(map(terms, plans)):g}, {max(map(terms, plans))}",
        f"{median(moves):,.0f}",
        f"{median(seconds):.1f}",
    )
    return f"| {' | '.join(cells)} |"


def measure(name, given, path):
    world, results = built(name, given), {}
    text = runpy.run_path(name).get("WRITTEN") if name.endswith(".py") else None

    def score(plan, seed):
        return evaluate(plan, world, episodes=given.episodes, seed=seed).mean_payoff

    for seed in range(given.first_seed, given.first_seed + given.seeds):
        for number, moves in enumerate([*given.moves, *[NO_END] * given.to_the_end]):
            how = {"moves": moves, "traced": False}
            if number:
                run = resume(path, world=world, teacher=given.teacher, **how)
            else:
                how |= {"parameters": dict(given.p), "seeds": given.start, "teacher": given.teacher}
                how["only_params"] = given.only_params
                run = learn(world, seed=seed, out=path, force=True, **how)
            plan, status = run.best_plan(), run.status
            result = score(plan, seed), plan, status.moves, status.learn_seconds
            results.setdefault("its own stop" if moves == NO_END else f"{moves:,}", []).append(
                result
            )
            if given.plans:
                print(f"# {result[0]:.1f} after {status.moves:,} moves, random seed {seed}")
                print(export_from(run, style="plain"), flush=True)
    written = f"{score(read_plan(text, world)[0], 1):.1f}" if text else ""
    for budget, runs in results.items():
        print(row(name, budget, runs, written), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("worlds", nargs="*", metavar="WORLD")
    parser.add_argument("--moves", type=int, nargs="+", default=[100_000])
    parser.add_argument("--to-the-end", action="store_true", help="then go on until it stops")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=101)
    parser.add_argument("--episodes", type=int, default=2000, help="to score a plan on")
    parser.add_argument("--from", dest="start", action="append", default=[])
    parser.add_argument("--teacher")
    parser.add_argument("--only-params", action="store_true")
    parser.add_argument("--end-only", action="store_true", help="hide the rewards along the way")
    parser.add_argument("--plans", action="store_true", help="print each plan")
    parser.add_argument("-p", type=lambda text: text.split("="), action="append", default=[])
    given = parser.parse_args()

    time.perf_counter = time.process_time  # so that other work on the machine changes nothing
    print("| World | Budget | Written | Median | Each seed | Rules | Terms | Moves | CPU s |")
    print("|---" * 9 + "|")
    ours = sorted(map(str, Path(__file__).with_name("worlds").glob("*.py")))
    with tempfile.TemporaryDirectory() as folder:
        for name in given.worlds or ours:
            measure(name, given, Path(folder, "run.saga"))


if __name__ == "__main__":
    main()
