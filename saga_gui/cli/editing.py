"""`saga check` and `saga fmt`. A bad file does not keep either from the files after it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import FileError, check_world
from saga.engine.api import (
    RuleErrors,
    check_file,
    is_run_file,
    names_a_world,
    read_plans,
    restyled,
    worlds_named,
)
from saga.engine.common.files import read_styled, write_text
from saga.engine.common.plurals import counted
from saga.grammar import FormatError, format_text
from saga_gui.cli.command import Command, add_world_override, whole_number
from saga_gui.cli.exporting import add_style
from saga_gui.cli.terminal import say, typed


def _check_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a plan, or a world such as FILE.py or table:FILE"
    )
    add_world_override(parser)
    parser.add_argument(
        "--trial",
        type=whole_number,
        metavar="N",
        help="also play N episodes, and warn of rules that never fire and states that none covers",
    )


def _check(given: Namespace) -> int:
    failed = False
    for name in given.files:
        try:
            sound = (_check_worlds if names_a_world(name) else _check_plan)(name, given)
        except FileError as error:
            print(error, flush=True)
            sound = False
        failed |= not sound
    return int(failed)


def _refuse_run(path: Path) -> None:
    if is_run_file(path):
        export = f"saga export {typed(path)} -o plan.rules"
        raise FileError(f"{path}: error: This is a run. To get its best plan as text: {export}")


def _check_plan(name: str, given: Namespace) -> bool:
    _refuse_run(Path(name))
    checked = check_file(Path(name), given.world, dict(given.options), given.trust, given.trial)
    for problem in checked.problems:
        print(problem.describe(name), flush=True)
    if checked.plan is not None and not checked.problems:
        say(f"{name}: {counted(len(checked.plan.rules), 'rule')}, no problems.")
    return checked.plan is not None


def _check_worlds(name: str, given: Namespace) -> bool:
    sound = True
    for world in worlds_named(name):
        findings = check_world(world, dict(given.options))
        for problem in (problems := findings.errors + findings.warnings):
            print(problem, flush=True)
        if not problems:
            played = f"{counted(findings.episodes, 'episode')}, {counted(findings.moves, 'move')}"
            say(f"{world}: {played}, no problems.")
        for hint in findings.hints:
            say(hint)
        sound &= not findings.errors
    return sound


def _fmt_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a rule file")
    parser.add_argument(
        "--check", action="store_true", help="change nothing, and exit 1 if a file would change"
    )
    add_style(parser)
    add_world_override(parser)


def _fmt(given: Namespace) -> int:
    failed = False
    for path in given.files:
        try:
            _lay_out(path, given)
        except FileError as error:
            say(error)
            failed = True
    return int(failed)


def _lay_out(path: Path, given: Namespace) -> None:
    _refuse_run(path)
    text, style = read_styled(path)
    try:
        tidy = format_text(text)
    except FormatError as error:
        raise RuleErrors(str(path), error.problems) from None
    if given.style:  # only the world can tell how a tuple reads plainly
        world = read_plans([path], given.world, dict(given.options), given.trust)[1]
        tidy = restyled(text, world, given.style, str(path))
    if tidy == text:
        return
    if given.check:
        raise FileError(f"{path}: `saga fmt` would change its layout.")
    write_text(path, tidy, style)
    say(f"{path}: laid out afresh.")


CHECK = Command(
    _check_arguments,
    _check,
    (
        "saga check plan.rules",
        "saga check my_world.py",
        "saga check plan.rules --world clp1 -w sense_range=true",
    ),
)

FMT = Command(
    _fmt_arguments,
    _fmt,
    ("saga fmt plan.rules", "saga fmt plan.rules --style plain", "saga fmt --check plan.rules"),
)
