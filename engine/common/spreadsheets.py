"""CSV in which text stays text when a spreadsheet opens it."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, islice
from types import NoneType
from typing import TextIO

# What a spreadsheet would run as a formula, or turn into a number or a date. To it, (1) is -1.
_MISREAD = re.compile(r"'*(\s*[=+\-@]|[\t\r]|[\d\s.,:/%eE+-]*\d[\s.%]*\Z|\(\d+\)\Z)")
_ROWS_AT_ONCE = 5000
_NOTHING = re.compile("(?!)")


def write_csv(
    rows: Iterable[Sequence[object]], out: TextIO, numerals: re.Pattern[str] = _NOTHING
) -> None:
    """Write rows. An apostrophe goes before any text that a spreadsheet would not keep as text.

    `numerals` are numbers as somebody spelled them, which it should read as such.
    """
    # Not csv.writer: a history repeats its long cells, and that would scan each one every time.
    rows = iter(rows)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        for _, alike in groupby(batch, len):
            columns = (_spelled_column(each, numerals) for each in zip(*alike, strict=True))
            out.write("\n".join(map(",".join, zip(*columns, strict=True))) + "\n")


def _spelled_column(cells: Sequence[object], numerals: re.Pattern[str]) -> Iterable[str]:
    kinds = set(map(type, cells))
    if kinds <= {int, float}:
        return map(repr, cells)
    if kinds <= {str, NoneType}:
        return map({cell: _spelled(cell, numerals) for cell in set(cells)}.__getitem__, cells)
    return (_spelled(cell, numerals) for cell in cells)


def _spelled(cell: object, numerals: re.Pattern[str]) -> str:
    text = "" if cell is None else str(cell)
    if isinstance(cell, str) and not numerals.fullmatch(text) and _MISREAD.match(text):
        text = f"'{text}"
    needs_quotes = "," in text or '"' in text or "\n" in text or "\r" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def unguarded(cell: str) -> str:
    """Take off the apostrophe that `write_csv` put on."""
    return cell[1:] if cell.startswith("'") and _MISREAD.match(cell) else cell
