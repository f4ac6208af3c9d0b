"""`saga examples`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import UsageError
from saga.engine.common.files import write_bytes
from saga.engine.common.names import spellings, suggestion
from saga.resources import example_files, examples, first_sentence
from saga_gui.cli.command import Command
from saga_gui.cli.terminal import print_columns


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the example to copy here")


def _examples(given: Namespace) -> int:
    shipped = example_files()
    if given.name is None:
        plans = {name: first_sentence(text) for name, text in examples().items()}
        print_columns([(name, plans.get(name, "A table to learn from.")) for name in shipped])
        return 0
    found = spellings(Path(given.name).stem, shipped)
    if not found:
        raise UsageError(f'There is no example "{given.name}". {suggestion(given.name, shipped)}')
    source = shipped[found[0]]
    if Path(source.name).exists():
        raise UsageError(f"{source.name} exists. Rename it, or work in another folder.")
    write_bytes(source.name, source.read_bytes())
    print(f"Wrote {source.name}.")
    return 0


EXAMPLES = Command(
    _arguments,
    _examples,
    ("saga examples", "saga examples ttp1-subsuming"),
)
