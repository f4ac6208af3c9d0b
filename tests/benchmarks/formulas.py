"""What lets, guards and the plain spelling cost, side by side with tuples, in CPU time.

python tests/benchmarks/formulas.py
"""

import argparse
import random
import time

from saga.engine.play.frozen import score
from saga.engine.rules.loading import check_text, read_plan
from saga.grammar import format_text, highlight

PLAN = """\
world collision-1
select first
IF (dist_to_forest, 1, 1) THEN (turn_right, TRUE)
IF (direction, 90, 90) (dist_to_mine, 1, 4) THEN (turn_left, TRUE)
IF (direction, 0, 0) (dist_to_mine, 1, 2) THEN (turn_left, TRUE)
IF THEN (forward, TRUE)
"""
SUM = "dist_to_mine + {} * dist_to_forest"
LONG = "abs(dist_to_mine - {0}) / max(dist_to_forest, {0}) + previous(direction)"
ADDED = {
    "nothing": "",
    "ten lets, each a sum of two": "".join(f"let a{n} = {SUM.format(n)}\n" for n in range(10)),
    "ten lets of five operations": "".join(f"let a{n} = {LONG.format(n)}\n" for n in range(1, 11)),
    "a guard": "never forward IF dist_to_mine = 0\n",
}
EPISODES, REPEATS, RULES = 50_000, 9, 10_000


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def playing():
    plans = {name: read_plan(PLAN + lines) for name, lines in ADDED.items()}
    times = {name: [] for name in plans}
    for name, (plan, world) in [*plans.items()] * REPEATS:
        world.cases = None  # or its one case would be played only once
        moves = score(plan, world, 1).moves * EPISODES
        times[name].append(seconds(lambda p=plan, w=world: score(p, w, EPISODES)) / moves * 1e9)
    for name, each in times.items():
        print(f"{name}: {min(each):.0f} ns a move, {min(each) - min(times['nothing']):+.0f}")


def rule_file(plain, seed):
    rng, lines = random.Random(seed), ["world collision-3"]
    for number in range(RULES):
        mine, forest, order = (
            rng.randint(1, 9),
            rng.randint(1, 9),
            rng.choice(["forward", "turn_left"]),
        )
        tuples = (
            f"(dist_to_mine, {mine}, inf) NOT (dist_to_forest, {forest}, inf) THEN ({order}, TRUE)"
        )
        words = f"dist_to_mine >= {mine} AND dist_to_forest < {forest} THEN {order}"
        lines.append(f"IF {words if plain else tuples} [strength={seed * RULES + number}]")
    return "\n".join(lines)


def reading():
    for plain, name in enumerate(("tuples", "plain")):
        text = rule_file(plain, 1)
        first = seconds(lambda t=text: check_text(t))
        again = seconds(lambda t=text: check_text(t.replace("=10000]", "=7]")))
        layout = seconds(lambda t=text: format_text(t))
        colours = seconds(lambda t=text: list(map(highlight, t.split("\n"))))
        print(
            f"{RULES:,} rules in {name}: check {first:.2f} s, after an edit {again:.2f} s, "
            f"fmt {layout:.2f} s, colours {colours:.2f} s"
        )


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    playing()
    reading()
