"""`saga inspect`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import Run
from saga.engine.api import GROUPINGS, VIEWS, table
from saga.engine.common.spreadsheets import write_csv
from saga.grammar.parser import collector_paused
from saga_gui.cli.command import Command, add_run_side
from saga_gui.cli.terminal import say


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN.saga", help="a run, finished or live")
    parser.add_argument("view", metavar="|".join(VIEWS), help="which part of its history")
    parser.add_argument(
        "--plan", metavar="N|best", help="only this plan, counted from 1, or each new best plan"
    )
    parser.add_argument(
        "--rule", metavar="NAME", help="only this rule, by label or number (strengths, events)"
    )
    parser.add_argument("--operator", metavar="NAME", help="only such events, as in REPAIR")
    parser.add_argument(
        "--by",
        metavar="|".join(GROUPINGS),
        help="what makes a group (groups, strengths; default: tag)",
    )
    add_run_side(parser)


@collector_paused()
def _inspect(given: Namespace) -> int:
    run = Run(given.run, given.side)
    rows = table(
        run, given.view, plan=given.plan, rule=given.rule, operator=given.operator, by=given.by
    )
    status = run.status
    if not status.finished:
        say(f"{run.path} has not finished. This is its history up to episode {status.episodes:,}.")
    if status.episodes > status.whole_until:
        say(
            f"History is thinned after episode {status.whole_until:,} of {status.episodes:,}: "
            f"{VIEWS[given.view].thinned}"
        )
    write_csv(rows, sys.stdout)
    return 0


INSPECT = Command(
    _arguments,
    _inspect,
    (
        "saga inspect first.saga progress",
        "saga inspect first.saga strengths --plan best",
        "saga inspect first.saga events --operator REPAIR",
        "saga inspect first.saga groups --by action --plan 1",
    ),
)
