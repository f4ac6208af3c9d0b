"""`saga predict`, and what other commands say of tables."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from saga.engine import Confusion, predict
from saga.grammar.spelling import spell_value
from saga_gui.cli.command import Command, add_out, add_plan, add_world_options
from saga_gui.cli.progress import playing
from saga_gui.cli.terminal import print_columns, say

_WIDEST_MATRIX = 12


def print_confusion(confusion: Confusion) -> None:
    """Print the matrix or, for many classes, each one's commonest mistake."""
    names = [*map(spell_value, confusion.classes), "(none)"]
    if len(confusion.classes) <= _WIDEST_MATRIX:
        width = len(names) - (not any(row[-1] for row in confusion.counts))
        rows = [["true \\ answered", *names[:width]]]
        for name, counts in zip(names, confusion.counts, strict=False):
            rows.append([name, *(f"{count:,}" for count in counts[:width])])
    else:
        rows = [["true", "rows", "right", "most often taken for"]]
        for place, counts in enumerate(confusion.counts):
            count, other = max(
                (n, name) for n, name in zip(counts, names, strict=True) if name != names[place]
            )
            mistake = f"{other} ({count:,})" if count else ""
            rows.append([names[place], f"{sum(counts):,}", f"{counts[place]:,}", mistake])
    print()
    print_columns(rows, "  ")


def _arguments(parser: ArgumentParser) -> None:
    add_plan(parser)
    parser.add_argument("table", type=Path, metavar="TABLE", help="the rows to label")
    parser.add_argument(
        "--explain", action="store_true", help="add the rule that answered, and its probability"
    )
    add_out(parser)
    add_world_options(parser)


def _predict(given: Namespace) -> int:
    with playing():
        prediction = predict(
            given.plan,
            given.table,
            options=dict(given.options),
            out=given.out,
            explain=given.explain,
        )
    if given.out is None:
        sys.stdout.write(prediction.as_csv())
    if prediction.warning:
        say(prediction.warning)
    return 0


PREDICT = Command(
    _arguments,
    _predict,
    (
        "saga predict plan.rules new.csv -o labelled.csv",
        "saga predict ferry.saga new.xlsx --explain",
    ),
)
