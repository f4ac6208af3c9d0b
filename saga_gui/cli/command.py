"""What a command is, and the arguments that several share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import NamedTuple

from saga.engine.common.sides import SIDE

_MOST_DIGITS = 30


class Command(NamedTuple):
    add_arguments: Callable[[ArgumentParser], None]
    carry_out: Callable[[Namespace], int]  # gives the exit code
    examples: tuple[str, ...]


def whole_number(text: str) -> int:
    """Read 50000, 50_000 or 5e4."""
    try:
        number = Decimal(text)
        if number.adjusted() < _MOST_DIGITS and number.is_finite() and number == int(number):
            return int(number)
    except InvalidOperation:
        pass
    raise ArgumentTypeError(f'give a whole number such as 5000, not "{text}"')


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key.strip() and equals):
        raise ArgumentTypeError(f'write KEY=VALUE with no space round the =, not "{text}"')
    return key, value


def add_settings(parser: ArgumentParser, flag: str, name: str, meaning: str) -> None:
    """Add a repeatable KEY=VALUE flag, which collects a list of pairs."""
    parser.add_argument(
        flag,
        dest=name,
        type=_setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"{meaning}; repeatable",
    )


def add_world_options(parser: ArgumentParser) -> None:
    add_settings(parser, "-w", "options", "a world option (`saga worlds NAME` lists them)")
    parser.add_argument(
        "--side",
        dest="options",
        type=lambda side: (SIDE.name, side),
        action="append",
        metavar="a|b",
        help="in a world of two players, which one is meant",
    )


def add_opponent(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--opponent",
        metavar="PLAN.rules",
        help=f"the other player, in a world of two: a file, built-in, or a strategy of the world "
        f"(default: {default})",
    )


def add_run_side(parser: ArgumentParser) -> None:
    parser.add_argument("--side", metavar="a|b", help="of a run in which both sides learn")


def add_trust(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--trust",
        action="store_true",
        help="run any code that the file names, and take a run's saved state as it is",
    )


def add_world_override(parser: ArgumentParser) -> None:
    parser.add_argument("--world", metavar="NAME", help="use this world, not the file's own")
    add_world_options(parser)
    add_trust(parser)


def add_episodes(parser: ArgumentParser, meaning: str, default: int | None = None) -> None:
    parser.add_argument("--episodes", type=whole_number, default=default, metavar="N", help=meaning)


def add_seed(parser: ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--seed", type=whole_number, default=1, metavar="N", help=f"{meaning} (default: 1)"
    )


def add_run_file(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        metavar="RUN.saga",
        help="the run file to write (default: a new name in this folder)",
    )
    parser.add_argument("--force", action="store_true", help="replace that file if it exists")


def add_plan(parser: ArgumentParser) -> None:
    parser.add_argument(
        "plan", type=Path, metavar="PLAN.rules", help="a rule file, or a run for its best plan"
    )


def add_out(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--out",
        type=lambda name: None if name == "-" else Path(name),
        metavar="FILE",
        help="write here, not to standard output",
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
