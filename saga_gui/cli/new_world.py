"""`saga new-world`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import UsageError
from saga.resources import EXAMPLE_WORLDS
from saga_gui.cli.command import Command
from saga_gui.cli.terminal import print_columns, typed
from saga_gui.models.project.folders import write_world


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE.py",
        help="the file to write (default: the example's name)",
    )
    parser.add_argument(
        "--example",
        choices=EXAMPLE_WORLDS,
        default=EXAMPLE_WORLDS[0],
        help="the world to start from (default: %(default)s, the shortest)",
    )


def _new_world(given: Namespace) -> int:
    path: Path = given.file or Path(given.example)
    if path.name in ("", "..") or path.suffix.lower() not in ("", ".py"):
        raise UsageError(f"{path} is no name for a Python file. Give one such as my_world.py.")
    seed_path = write_world(path := path.with_suffix(".py"), given.example)
    print(f"Wrote the world {path}, and a first plan for it, {seed_path}.\n")
    print_columns(
        [
            ("Check it:", f"saga check {typed(path)}"),
            ("Score the plan:", f"saga eval {typed(seed_path)} --trust"),
            ("Improve it:", f"saga run {typed(path)} --from {typed(seed_path)}"),
        ]
    )
    return 0


NEW_WORLD = Command(
    _arguments,
    _new_world,
    ("saga new-world my_world.py", "saga new-world --example patrol"),
)
