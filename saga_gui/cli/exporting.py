"""`saga export`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import export_from
from saga.engine.api import FORMATS, STYLES
from saga_gui.cli.command import Command, add_out, add_world_override, whole_number
from saga_gui.cli.progress import playing


def add_style(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--style",
        choices=STYLES,
        help="spell every rule so (default: each as it was written, and learned ones in tuples)",
    )


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="RUN.saga", help="a run, or a rule file")
    parser.add_argument(
        "--format",
        default="rules",
        metavar="|".join(FORMATS),
        help="what to write (default: %(default)s)",
    )
    add_style(parser)
    parser.add_argument(
        "--max-rules",
        type=whole_number,
        metavar="N",
        help="take the run's best plan that has at most this many rules",
    )
    add_out(parser)
    add_world_override(parser)


def _export(given: Namespace) -> int:
    with playing():
        text = export_from(
            given.source,
            given.format,
            style=given.style,
            max_rules=given.max_rules,
            out=given.out,
            world=given.world,
            options=dict(given.options),
            trust=given.trust,
        )
    if given.out is None:
        sys.stdout.write(text)
    return 0


EXPORT = Command(
    _arguments,
    _export,
    (
        "saga export first.saga",
        "saga export first.saga --style plain",
        "saga export first.saga --format english",
        "saga export plan.rules --format python -o policy.py",
    ),
)
