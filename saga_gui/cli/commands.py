"""The table of commands, and the reading of a command line."""

import re
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import NoReturn, cast

from saga.engine import SagaError, UsageError
from saga.engine.common.names import suggestion
from saga_gui.cli.command import Command
from saga_gui.cli.terminal import say

# Where each is and what it does, so that a command loads only its own code, and --help none.
COMMANDS = {
    "demo": (
        "demo:DEMO",
        "learn a built-in example, print the plan, and open the window on the run",
    ),
    "worlds": (
        "catalogue:WORLDS_COMMAND",
        "list the worlds, or one world's sensors, actions and options",
    ),
    "learners": ("catalogue:LEARNERS_COMMAND", "list the learners, or one learner's parameters"),
    "examples": ("examples:EXAMPLES", "list the example plans, or copy one into this folder"),
    "new-world": (
        "new_world:NEW_WORLD",
        "write a working world in one Python file, to make your own from",
    ),
    "check": (
        "editing:CHECK",
        "report every problem in plans and in worlds of your own, with its place",
    ),
    "fmt": ("editing:FMT", "rewrite the layout of rule files, keeping comments and order"),
    "run": ("learning:RUN", "learn a plan in a world, and record the run in a file"),
    "resume": (
        "learning:RESUME",
        "continue a stopped or killed run, to its own end or to a new total",
    ),
    "eval": ("scoring:EVAL", "score a plan in frozen play, in which it learns nothing"),
    "compare": ("compare:COMPARE", "play plans on the same cases, and say which is better"),
    "predict": ("predicting:PREDICT", "label the rows of a table with a plan's answers"),
    "simplify": (
        "simplifying:SIMPLIFY",
        "make any plan shorter without making it worse, and show what went",
    ),
    "export": ("exporting:EXPORT", "write out a run's best plan, or a rule file's plan"),
    "inspect": ("inspecting:INSPECT", "print a run's history as CSV"),
    "eras": (
        "eras:ERAS",
        "play each era's champion of a two-player run against every one of the other side",
    ),
    "explain": (
        "explain:EXPLAIN",
        "say what a plan does, why a rule fired or not, and where it came from",
    ),
    "groups": ("groups:GROUPS", "show a plan's groups and which activates which, or steer one"),
    "diff": ("comparing:DIFF", "show how two plans differ, rule by rule"),
    "edit": ("comparing:EDIT", "give a stopped run an edited plan to go on from"),
    "sweep": ("sweeping:SWEEP", "try settings many times, and say which differences are real"),
    "rerun": ("sweeping:RERUN", "make one run of a sweep again, as a run file to browse"),
    "tune": ("tuning:TUNE", "search a learner's parameters by the meta-EA, and confirm the winner"),
    "reproduce": (
        "reproducing:REPRODUCE",
        "rerun the published experiments, and say where ours agree",
    ),
    "knapsack": (
        "knapsack:KNAPSACK",
        "run the thesis's EA on knapsack problems, or compare its settings",
    ),
}
_LIKE_A_COMMAND = re.compile(r"\w[\w-]*")


def find_command(name: str) -> Command:
    return cast(Command, resolve_name(f"saga_gui.cli.{COMMANDS[name][0]}"))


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
    if arguments and arguments[0] == "help":
        arguments = [*arguments[1:2], "--help"]
    try:
        if arguments and arguments[0] in COMMANDS:
            given = command_parser(arguments[0]).parse_intermixed_args(arguments[1:])
            return find_command(arguments[0]).carry_out(given)
        return _without_command(arguments)
    except UsageError as error:
        say(f"saga: error: {error}")
        return error.exit_code
    except SagaError as error:
        sys.stdout.flush()
        say(error)
        return error.exit_code


def command_parser(name: str) -> ArgumentParser:
    command, (_, summary) = find_command(name), COMMANDS[name]
    parser = _Parser(f"saga {name}", f"{summary[0].upper()}{summary[1:]}.", command.examples)
    command.add_arguments(parser)
    return parser


def _without_command(arguments: Sequence[str]) -> int:
    if arguments and _LIKE_A_COMMAND.fullmatch(arguments[0]) and not Path(arguments[0]).is_file():
        hint = suggestion(arguments[0], COMMANDS)
        raise UsageError(f'There is no command "{arguments[0]}". {hint}')
    given = _main_parser().parse_args(arguments)
    if given.version:
        from importlib.metadata import version

        print(f"SAGA Workbench {version('saga-workbench')}")
        return 0
    from saga_gui.cli.window import show

    return show(given.file)


def _main_parser() -> ArgumentParser:
    width = max(map(len, COMMANDS))
    description = [
        "Write tactics as IF-THEN rules, evolve them, see why they work, and export them as text.",
        "With no command, the window opens. `saga COMMAND --help` explains a command.",
        "",
        "commands:",
        *(f"  {name:{width}}  {summary}" for name, (_, summary) in COMMANDS.items()),
    ]
    examples = [
        "saga demo",
        "saga run collision-3 --out first.saga",
        "saga export first.saga -o plan.rules",
        "saga plan.rules",
    ]
    parser = _Parser("saga", "\n".join(description), examples)
    parser.usage = "saga [FILE or FOLDER]\n       saga COMMAND ..."
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a folder, rule file, run, simulator or table to open",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    return parser
