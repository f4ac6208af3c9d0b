"""Time `saga check` on large plans, and questions to a long run.

Usage: python tests/benchmarks/debugger.py [EPISODES]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from saga.engine import Run, learn, load_plan, make_world, replay
from saga.engine.analysis import family, operators
from saga.engine.analysis.assist import completions
from saga.engine.analysis.diff import plan_diff
from saga.engine.analysis.reliving import relive
from saga.engine.runs.groups import group_history, groups
from saga.engine.runs.stored_traces import stored_traces

RULES = 10_000
rng = random.Random(1)


def show(what, work):
    began = time.perf_counter()
    result = work()
    print(f"{what:46}{1000 * (time.perf_counter() - began):9.1f} ms", flush=True)
    return result


def saga(*arguments):
    command = [sys.executable, "-m", "saga_gui", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def grid_rule():
    way, forest, mine = rng.randrange(360), rng.randint(1, 90), rng.randint(1, 11)
    tests = f"(direction, {way}, {(way + 30) % 360}) (dist_to_forest, {forest}, {forest + 10})"
    return f"IF {tests} (dist_to_mine, {mine}, {mine + 2}) THEN (forward, TRUE)"


def bearing_rule():
    low = rng.uniform(0, 359)
    return f"IF (searcher_bearing, {low}, {low + rng.random() / 10}) THEN (head, 90)"


def bits_rule():
    tests = (f"(d{n}, {rng.choice(['TRUE', 'FALSE'])})" for n in rng.sample(range(32), 8))
    return f"IF {' '.join(tests)} THEN (answer, TRUE)"


def time_checks(folder):
    kinds = {"collision-3": grid_rule, "hide-and-seek": bearing_rule, "mux-37": bits_rule}
    for world, rule in kinds.items():
        text = "\n".join([f"world {world}", "select first", *(rule() for _ in range(RULES)), "IF"])
        path, schema = folder / "large.rules", make_world(world).schema
        path.write_text(f"{text} THEN")
        out = show(f"saga check, {RULES:,} rules of {world}", lambda p=path: saga("check", p))
        print(f"    {out.count('warning'):,} warnings; gave up: {'gave up' in out}")
        show("    completion", lambda t=text, s=schema: completions(f"{t} (", RULES + 3, 5, s))
        large = load_plan(path)
        replay(*large, most_moves=1)  # so that numba is loaded, as in the window's worker
        show("    replay of one episode", lambda large=large: replay(*large))


def time_questions(folder, episodes):
    short = learn("collision-3", learner="saga", out=folder / "short.saga").path
    for view in ("strengths", "events"):
        show(f"saga inspect {view}, 10,000 episodes", lambda v=view: saga("inspect", short, v))
    path = learn("collision-3", learner="saga", episodes=episodes, out=folder / "long.saga").path
    run = show(
        f"open {episodes:,} episodes ({path.stat().st_size / 1e6:.1f} MB)", lambda: Run(path)
    )
    best = show("best plan", run.best)
    last = show("a plan at an episode", lambda: run.plan_at(3, episodes))
    rule = max(last.rules, key=lambda held: len(family.lineage(run, held.version)))
    show("a strength curve", lambda: run.strength_history(rule.identity))
    steps = show("a family tree", lambda: family.family_tree(run, rule.version))
    print(f"    {len(steps):,} steps")
    show("its strength curve", lambda: family.line_strengths(run, rule.version))
    show("groups over time", lambda: group_history(run, groups(run)))
    show("seeds' fates", lambda: family.seed_fates(run))
    show("operators' records", lambda: operators.operator_records(run))
    show("the exploit notice", lambda: operators.exploit(run))
    show("a diff", lambda: plan_diff(best.plan, last.plan, run.schema))
    show("stored traces", lambda: stored_traces(run))
    show("relive episode 5,000", lambda: relive(run, 5000))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("episodes", nargs="?", type=int, default=10_000_000)
    episodes = parser.parse_args().episodes
    with tempfile.TemporaryDirectory() as name:
        time_checks(Path(name))
        time_questions(Path(name), episodes)
