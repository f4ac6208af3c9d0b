"""`saga demo`: learn an example from nothing, and show the result."""

from argparse import ArgumentParser, Namespace

from saga.engine import evaluate, export_plan, learn
from saga.engine.api import WORLDS
from saga_gui.cli import window
from saga_gui.cli.command import Command, add_run_file
from saga_gui.cli.progress import following, playing
from saga_gui.cli.scoring import print_score
from saga_gui.cli.terminal import INTERRUPTED, say, typed
from saga_gui.display import why_no_window

WORLD = "collision-3"


def _arguments(parser: ArgumentParser) -> None:
    add_run_file(parser)
    parser.add_argument("--no-window", action="store_true", help="stop after printing the plan")


def _demo(given: Namespace) -> int:
    say(f"Learning {WORLD} from nothing. {WORLDS[WORLD].summary}")
    with following() as watcher:
        run = learn(WORLD, out=given.out, force=given.force, watcher=watcher)
    if watcher.stopped:
        return INTERRUPTED
    plan = run.best_plan()
    print(export_plan(plan, run.schema), flush=True)
    with playing():
        score = evaluate(plan, episodes=run.setup.cases)
    print_score(score, run.setup.cases)
    path = run.path.resolve()
    print(f"\nThe run file is {path}", flush=True)
    if given.no_window:
        return 0
    if reason := why_no_window():
        say(f"{reason}\nTo browse the run later: saga {typed(path)}")
        return 0
    return window.show(path)


DEMO = Command(
    _arguments,
    _demo,
    ("saga demo", "saga demo --no-window --out demo.saga"),
)
