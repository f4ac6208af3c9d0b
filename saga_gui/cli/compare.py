"""`saga compare`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from saga.engine import Comparison, compare
from saga.engine.analysis.comparison import comparison_lines, comparison_rows
from saga.engine.api import DEFAULT_EPISODES
from saga_gui.cli.command import (
    Command,
    add_episodes,
    add_json,
    add_opponent,
    add_seed,
    add_world_override,
)
from saga_gui.cli.progress import playing
from saga_gui.cli.terminal import print_columns, print_json


def _arguments(parser: ArgumentParser) -> None:
    form = "a rule file, or a run for its best plan"
    parser.add_argument("first", type=Path, metavar="PLAN", help=form)
    parser.add_argument(
        "others", type=Path, nargs="+", metavar="PLAN", help="those to measure against the first"
    )
    add_world_override(parser)
    add_episodes(
        parser, f"how many each plays (default: {DEFAULT_EPISODES}, or each row of a table once)"
    )
    add_seed(parser, "the same seed gives the same episodes")
    add_opponent(parser, "the first run's own, or else built-in")
    add_json(parser)


def _as_json(result: Comparison, place: int) -> dict[str, Any]:
    own = {"plan": result.names[place], "rules": len(result.plans[place].rules)}
    own |= asdict(result.played[place].score)
    if not place:
        return own
    found = result.differences[place - 1]
    return own | {
        "difference": found.payoff.mean,
        "interval": found.payoff.interval,
        "better": found.better,
        "worse": found.worse,
        "figure_differences": {name: asdict(each) for name, each in found.figures.items()},
        "cases": [gap._asdict() | {"difference": gap.other - gap.first} for gap in found.cases],
    }


def _compare(given: Namespace) -> int:
    with playing() as bar:
        result = compare(
            [given.first, *given.others],
            given.world,
            options=dict(given.options),
            episodes=given.episodes,
            seed=given.seed,
            opponent=given.opponent,
            trust=given.trust,
            on_progress=lambda share: bar.show(share, "comparing"),
        )
    if given.json:
        print_json({"plans": [_as_json(result, place) for place in range(len(result.plans))]})
    else:
        print_columns(comparison_rows(result))
        print("", *comparison_lines(result), sep="\n")
    return 0


COMPARE = Command(
    _arguments,
    _compare,
    (
        "saga compare plan.rules first.saga",
        "saga compare old.rules new.rules --episodes 200 --json",
    ),
)
