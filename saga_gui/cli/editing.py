"""`saga check` and `saga fmt`. A bad file does not keep either from the files after it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import FileError
from saga.engine.files import read_styled, write_text
from saga.engine.rules.loading import RuleErrors
from saga.engine.sources import check_file
from saga.grammar import FormatError, format_text
from saga_gui.cli.command import Command, add_world_override
from saga_gui.cli.terminal import counted, say


def _add_files(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a rule file")


def _check_arguments(parser: ArgumentParser) -> None:
    _add_files(parser)
    add_world_override(parser)


def _check(given: Namespace) -> int:
    failed = False
    for path in given.files:
        try:
            checked = check_file(path, given.world, dict(given.options))
        except FileError as error:
            print(error, flush=True)
            failed = True
            continue
        for problem in checked.problems:
            print(problem.describe(str(path)), flush=True)
        if checked.plan is None:
            failed = True
        elif not checked.problems:
            say(f"{path}: {counted(len(checked.plan.rules), 'rule')}, no problems.")
    return int(failed)


def _fmt_arguments(parser: ArgumentParser) -> None:
    _add_files(parser)
    parser.add_argument(
        "--check", action="store_true", help="change nothing, and exit 1 if a file would change"
    )


def _fmt(given: Namespace) -> int:
    failed = False
    for path in given.files:
        try:
            _lay_out(path, given.check)
        except FileError as error:
            say(error)
            failed = True
    return int(failed)


def _lay_out(path: Path, only_check: bool) -> None:
    text, style = read_styled(path)
    try:
        tidy = format_text(text)
    except FormatError as error:
        raise RuleErrors(str(path), error.problems) from None
    if tidy == text:
        return
    if only_check:
        raise FileError(f"{path}: `saga fmt` would change its layout.")
    write_text(path, tidy, style)
    say(f"{path}: laid out afresh.")


CHECK = Command(
    "check",
    "report every problem in rule files, with its line and column",
    _check_arguments,
    _check,
    ("saga check plan.rules", "saga check plan.rules --world clp1 -w sense_range=true"),
)

FMT = Command(
    "fmt",
    "rewrite the layout of rule files, keeping comments and order",
    _fmt_arguments,
    _fmt,
    ("saga fmt plan.rules", "saga fmt --check plan.rules"),
)
