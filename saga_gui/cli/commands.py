"""The table of commands, and the reading of a command line."""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn, cast

from saga.engine import SagaError, UsageError
from saga.engine.names import suggestion
from saga_gui.cli import window
from saga_gui.cli.command import Command
from saga_gui.cli.terminal import say

# Where each is, so that a command loads only its own code.
COMMANDS = {
    "demo": "demo:DEMO",
    "worlds": "catalogue:WORLDS_COMMAND",
    "learners": "catalogue:LEARNERS_COMMAND",
    "examples": "examples:EXAMPLES",
    "new-world": "new_world:NEW_WORLD",
    "check": "editing:CHECK",
    "fmt": "editing:FMT",
    "run": "learning:RUN",
    "resume": "learning:RESUME",
    "eval": "scoring:EVAL",
    "predict": "predicting:PREDICT",
    "simplify": "simplifying:SIMPLIFY",
    "export": "exporting:EXPORT",
    "inspect": "inspecting:INSPECT",
    "eras": "eras:ERAS",
    "explain": "explain:EXPLAIN",
    "groups": "groups:GROUPS",
    "diff": "comparing:DIFF",
    "edit": "comparing:EDIT",
    "sweep": "sweeping:SWEEP",
    "rerun": "sweeping:RERUN",
    "tune": "tuning:TUNE",
    "reproduce": "reproducing:REPRODUCE",
    "knapsack": "knapsack:KNAPSACK",
}


def find_command(name: str) -> Command:
    return cast(Command, resolve_name(f"saga_gui.cli.{COMMANDS[name]}"))


class _Parser(ArgumentParser):
    def __init__(self, name: str, description: str, examples: Sequence[str]) -> None:
        super().__init__(
            name,
            description=description,
            epilog="\n  ".join(["examples:", *examples]),
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,  # a new flag must not break a script that shortened an old one
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See `{self.prog} --help`.")


def carry_out(arguments: Sequence[str]) -> int:
    """Run the command that the first argument names, or else open the window."""
    try:
        if arguments and arguments[0] in COMMANDS:
            command = find_command(arguments[0])
            return command.carry_out(_parser(command).parse_intermixed_args(arguments[1:]))
        return _without_command(arguments)
    except UsageError as error:
        say(f"saga: error: {error}")
        return error.exit_code
    except SagaError as error:
        sys.stdout.flush()
        say(error)
        return error.exit_code


def _parser(command: Command) -> ArgumentParser:
    description = f"{command.summary[0].upper()}{command.summary[1:]}."
    parser = _Parser(f"saga {command.name}", description, command.examples)
    command.add_arguments(parser)
    return parser


def _without_command(arguments: Sequence[str]) -> int:
    if arguments and arguments[0].isalpha() and not Path(arguments[0]).is_file():
        typed = arguments[0]
        hint = "See `saga --help`." if typed == "help" else suggestion(typed, COMMANDS)
        raise UsageError(f'There is no command "{typed}". {hint}')
    given = _main_parser().parse_args(arguments)
    if given.version:
        from importlib.metadata import version

        print(f"SAGA Workbench {version('saga-workbench')}")
        return 0
    return window.show(given.file)


def _main_parser() -> ArgumentParser:
    width = max(map(len, COMMANDS))
    description = [
        "Write tactics as IF-THEN rules, evolve them, see why they work, and export them as text.",
        "With no command, the window opens. `saga COMMAND --help` explains a command.",
        "",
        "commands:",
        *(f"  {name:{width}}  {find_command(name).summary}" for name in COMMANDS),
    ]
    examples = [
        "saga demo",
        "saga run collision-3 --out first.saga",
        "saga export first.saga -o plan.rules",
        "saga plan.rules",
    ]
    parser = _Parser("saga", "\n".join(description), examples)
    parser.usage = "saga [FILE]\n       saga COMMAND ..."
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a .rules or .saga file to open"
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    return parser
