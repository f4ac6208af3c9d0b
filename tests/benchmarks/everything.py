"""Time every feature through Python, the command line and the window, at three sizes.

    QT_QPA_PLATFORM=offscreen python tests/benchmarks/everything.py [FEATURE...] [--all]

It prints a Markdown table of seconds, with the engine compiled. Beside the window's time is its
longest stall. `--all` then runs each other script in this folder, which takes over an hour.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from window import QUIET_SECONDS, Rig

import saga.engine as saga
from saga.engine.api.checking import check_file
from saga.engine.experiments import sweep, tune
from saga.engine.runs.tables import table
from saga.grammar import format_text
from saga_gui.models.compare import experiment_form

RULES, EPISODES, ROWS = (10, 1000, 10_000), (10_000, 100_000, 1_000_000), (1000, 20_000, 200_000)


def rule_file(size):
    rng, path = random.Random(size), Path(f"{size}.rules")
    rules = (
        f"IF (dist_to_mine, {rng.randint(1, 9)}, 13) (direction, {rng.randrange(360)}, 90)"
        f" THEN ({rng.choice(['forward', 'turn_left'])}, TRUE) [strength={1 + number}]\n"
        for number in range(size)
    )
    path.write_text("world collision-3\n" + "".join(rules))
    return path


def run_file(size):
    path = Path(f"{size}.saga")
    if not path.exists():
        saga.learn("collision-3", learner="saga", episodes=size, out=path)
    return path


def table_file(size):
    rng, path = random.Random(size), Path(f"{size}.csv")
    rows = ([rng.randrange(100) for _ in range(8)] for _ in range(size))
    lines = (",".join(map(str, [*row, "yes" if row[0] > 40 > row[3] else "no"])) for row in rows)
    path.write_text("a,b,c,d,e,f,g,h,answer\n" + "\n".join(lines))
    Path("table.rules").write_text(f"world table:{path}\nIF (a, 41, 99) THEN (answer, yes)\n")
    return path


class Feature(NamedTuple):
    """`make(size)` gives the input. `window(rig, input)` may first get the window ready."""

    unit: str
    sizes: tuple[int, ...]
    make: Callable
    python: Callable
    command: str
    window: Callable | None = None


def learning(learner, world, sizes=EPISODES):
    def in_window(rig, episodes):
        rig.bench.opener.world(world)
        rig.bench.launch.choose(from_editor=False)
        rig.bench.launch.choose(learner=learner, length=str(episodes), unit="episodes")
        return rig.bench.learning.start

    return Feature(
        f"episodes of {world}",
        sizes,
        int,
        lambda size: saga.learn(world, learner=learner, episodes=size, out="r.saga", force=True),
        f"run {world} --learner {learner} --episodes {{}} --out r.saga --force",
        in_window,
    )


def opening(panel):
    def in_window(rig, path):
        rig.bench.show(panel)
        return lambda: rig.bench.opener.open(path)

    return in_window


def on_open(do, path=None):
    def in_window(rig, made):
        rig.bench.opener.open(path or made)
        return lambda: do(rig, made)

    return in_window


def learning_a_table(rig, path):
    rig.bench.opener.world(f"table:{path}")
    rig.bench.launch.choose(learner="saga-plus", length="", unit="episodes")
    return rig.bench.learning.start


def experiment(kind, learner, length):
    def in_window(rig, size):
        learning(learner, "clp1").window(rig, 1000)
        rig.bench.show("Experiments")
        rig.bench.experiments.form.set_value(
            experiment_form.REPEATS, experiment_form.REPEATS.default
        )  # a tuning has them too
        rig.bench.experiments.form.set_value(length, size)
        return lambda: rig.bench.experiments.start(rig.bench.learning.experiment(kind))

    return in_window


def of_rules(python, command, window=None, sizes=RULES):
    return Feature("rules", sizes, rule_file, python, command, window)


def viewing(view, panel):
    def python(path):
        return list(table(saga.Run(path), view))

    return Feature("episodes", EPISODES, run_file, python, f"inspect {{}} {view}", opening(panel))


FEATURES = {
    "check": of_rules(check_file, "check {}", opening("Problems")),
    "fmt": of_rules(lambda path: format_text(path.read_text()), "fmt {}"),
    "export": of_rules(
        lambda path: saga.export_from(path, "python"),
        "export {} --format python",
        on_open(
            lambda rig, _: rig.bench.exports.write(
                rig.bench.exports.outgoing(), "python", Path("policy.py").absolute()
            )
        ),
    ),
    "eval": of_rules(saga.evaluate, "eval {}", opening("Timeline")),
    "groups": of_rules(saga.groups_of, "groups {}", opening("Groups")),
    "simplify": of_rules(saga.simplify, "simplify {}", opening("Simplify"), (10, 100, 1000)),
    "saga": learning("saga", "collision-3"),
    "saga-plus": learning("saga-plus", "hide-and-seek"),
    "co-evolution": learning("saga", "tanks-duel"),
    "scs-ea": learning("scs-ea", "clp1"),
    "tcs": learning("tcs", "draughts", (1000, 10_000, 100_000)),
    "hdcs": learning("hdcs", "hawk-dove", (1000, 10_000, 100_000)),
    "progress": viewing("progress", "Progress"),
    "strengths": viewing("strengths", "Strengths"),
    "events": viewing("events", "Events and repairs"),
    "table": Feature(
        "rows",
        ROWS,
        table_file,
        lambda path: saga.learn(f"table:{path}", out="r.saga", force=True),
        "run table:{} --out r.saga --force",
        learning_a_table,
    ),
    "predict": Feature(
        "rows",
        ROWS,
        table_file,
        lambda path: saga.predict("table.rules", path, out="labelled.csv"),
        "predict table.rules {}",
        on_open(
            lambda rig, path: rig.bench.exports.label_table(
                path.absolute(), Path("l.csv").absolute()
            ),
            Path("table.rules"),
        ),
    ),
    "sweep": Feature(
        "runs of 1,000 episodes",
        (10, 100, 1000),
        int,
        lambda n: sweep("clp1", learner="saga", episodes=1000, repeats=n, out="s", force=True),
        "sweep clp1 --learner saga --episodes 1000 --seeds {} --out s --force",
        experiment("sweep", "saga", experiment_form.REPEATS),
    ),
    "tune": Feature(
        "evaluations of 1,000 episodes",
        (20, 100, 1000),
        int,
        lambda n: tune("clp1", learner="scs-ea", episodes=1000, evaluations=n, out="t", force=True),
        "tune clp1 --learner scs-ea --episodes 1000 --evaluations {} --out t --force",
        experiment("tuning", "scs-ea", experiment_form.LENGTH),
    ),
}


def seconds(do):
    began = time.perf_counter()
    do()
    return time.perf_counter() - began


def time_command(line):
    command = [sys.executable, "-m", "saga_gui", *line.split()]
    return seconds(lambda: subprocess.run(command, capture_output=True, check=True))


def time_window(rig, feature, made):
    rig.bench.show("Progress")
    do = feature.window(rig, made)
    rig.longest_stall()
    began, at_once = time.perf_counter(), seconds(do)
    stall = max(at_once, rig.longest_stall()[0])
    return f"{time.perf_counter() - began - QUIET_SECONDS:.2f} ({stall:.2f})"


def cells(rig, feature, size):
    made = feature.make(size)
    yield f"{seconds(lambda: feature.python(made)):.2f}"
    yield f"{time_command(feature.command.format(made)):.2f}"
    yield time_window(rig, feature, made) if feature.window else ""


def main(names):
    rig = Rig(Path.cwd())
    rig.bench.failed.connect(sys.exit)  # or a refusal would pass for speed
    print("| Feature | Input | Python | Command | Window (stall) |\n|---|---|---|---|---|")
    for line in ("--help", "worlds") * (not names):
        print(f"| `{line}` | | | {time_command(line):.2f} | |")
    for name in names or FEATURES:
        feature = FEATURES[name]
        list(cells(rig, feature, feature.sizes[0] + 1))  # compiles, or loads what is compiled
        columns = zip(*(list(cells(rig, feature, size)) for size in feature.sizes), strict=True)
        sizes = " / ".join(f"{size:,}" for size in feature.sizes)
        times = " | ".join(" / ".join(filter(None, column)) for column in columns)
        print(f"| {name} | {sizes} {feature.unit} | {times} |", flush=True)
    rig.bench.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=", ".join(FEATURES))
    parser.add_argument("--all", action="store_true")
    given, here = parser.parse_args(), Path(__file__).resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main(given.features)
    for script in sorted(set(here.parent.glob("*.py")) - {here}) * given.all:
        print(f"\n# {script.name}", flush=True)
        subprocess.run([sys.executable, script], check=True)
