"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TextIO

# What a spreadsheet would run as a formula, or turn into a number or a date. To it, (1) is -1.
_MISREAD = re.compile(r"'*(\s*[=+\-@]|[\t\r]|[\d\s.,:/%eE+-]*\d[\s.%]*\Z|\(\d+\)\Z)")


def write_csv(rows: Iterable[Sequence[object]], out: TextIO) -> None:
    """Write rows. An apostrophe goes before any text that a spreadsheet would not keep as text."""

    @cache
    def guarded(text: str) -> str:
        return f"'{text}" if _MISREAD.match(text) else text

    csv.writer(out, lineterminator="\n").writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )


def unguarded(cell: str) -> str:
    """Take off the apostrophe that `write_csv` put on."""
    return cell.removeprefix("'") if _MISREAD.match(cell) else cell
