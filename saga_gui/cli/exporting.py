"""`saga export`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import Run, UsageError, export_plan, load_plan
from saga.engine.export import FORMATS
from saga.engine.files import write_text
from saga.engine.runs.file import is_run_file
from saga_gui.cli.command import Command, add_trust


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
    add_trust(parser)


def _export(given: Namespace) -> int:
    source, out = given.source, given.out
    if is_run_file(source):
        run = Run(source)
        plan, schema = run.best_plan(), run.schema
    else:
        plan, world = load_plan(source, trust=given.trust)
        schema = world.schema
    text = export_plan(plan, schema, given.format, folder=out.parent if out else Path())
    if out is None:
        sys.stdout.write(text)
    elif is_run_file(out):
        raise UsageError(f"{out} names a run file. Export to another name, such as plan.rules.")
    elif out.is_file() and out.samefile(source):
        raise UsageError(f"{out} is the file being exported. Export to another name.")
    else:
        write_text(out, text)
    return 0


EXPORT = Command(
    "export",
    "write out a run's best plan, or a rule file's plan",
    _arguments,
    _export,
    ("saga export first.saga", "saga export first.saga -o best.rules"),
)
