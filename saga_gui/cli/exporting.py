"""`saga export`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import export_from
from saga.engine.export import FORMATS
from saga_gui.cli.command import Command, add_world_override
from saga_gui.cli.interrupts import leave, on_interrupt
from saga_gui.cli.terminal import prints_aside, say_compiling


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="RUN.saga", help="a run, or a rule file")
    parser.add_argument(
        "--format",
        default="rules",
        metavar="|".join(FORMATS),
        help="what to write (default: %(default)s)",
    )
    parser.add_argument(
        "-o", "--out", type=Path, metavar="FILE", help="write here, not to standard output"
    )
    add_world_override(parser)


def _export(given: Namespace) -> int:
    with on_interrupt(leave), prints_aside():
        text = export_from(
            given.source,
            given.format,
            out=given.out,
            world=given.world,
            options=dict(given.options),
            trust=given.trust,
            on_compile=say_compiling,
        )
    if given.out is None:
        sys.stdout.write(text)
    return 0


EXPORT = Command(
    _arguments,
    _export,
    (
        "saga export first.saga",
        "saga export first.saga --format english",
        "saga export plan.rules --format python -o policy.py",
    ),
)
