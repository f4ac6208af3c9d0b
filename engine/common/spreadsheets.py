"""CSV in which text stays text when a spreadsheet opens it."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from types import NoneType
from typing import TextIO

# What a spreadsheet would run as a formula, or turn into a number or a date. To it, (1) is -1.
_MISREAD = re.compile(r"'*(\s*[=+\-@]|[\t\r]|[\d\s.,:/%eE+-]*\d[\s.%]*\Z|\(\d+\)\Z)")
_ROWS_AT_ONCE = 5000


class Numeral(str):
    """A number as somebody spelled it, which a spreadsheet should read as one."""

    __slots__ = ()


def write_csv(rows: Iterable[Sequence[object]], out: TextIO) -> None:
    """Write rows. An apostrophe goes before any text that a spreadsheet would not keep as text."""
    # Not csv.writer: a history repeats its long cells, and that would scan each one every time.
    rows = iter(rows)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        for _, alike in groupby(batch, len):
            columns = map(_spelled_column, zip(*alike, strict=True))
            out.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")


def _spelled_column(cells: Sequence[object]) -> Iterable[str]:
    kinds = set(map(type, cells))
    if kinds <= {int, float}:
        return map(repr, cells)
    if kinds <= {str, NoneType}:
        return map({cell: _spelled(cell) for cell in set(cells)}.__getitem__, cells)
    return map(_spelled, cells)


def _spelled(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if isinstance(cell, str) and not isinstance(cell, Numeral) and _MISREAD.match(text):
        text = f"'{text}"
    needs_quotes = "," in text or '"' in text or "\n" in text or "\r" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def unguarded(cell: str) -> str:
    """Take off the apostrophe that `write_csv` put on."""
    return cell[1:] if cell.startswith("'") and _MISREAD.match(cell) else cell
