"""CSV in which text stays text when a spreadsheet opens it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import TextIO

# What a spreadsheet would run as a formula, or turn into a number or a date. To it, (1) is -1.
_MISREAD = re.compile(r"'*(\s*[=+\-@]|[\t\r]|[\d\s.,:/%eE+-]*\d[\s.%]*\Z|\(\d+\)\Z)")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_RECENT_CELLS, _ROWS_AT_ONCE = 1 << 14, 1000


class Numeral(str):
    """A number as somebody spelled it, which a spreadsheet should read as one."""

    __slots__ = ()


def write_csv(rows: Iterable[Sequence[object]], out: TextIO) -> None:
    """Write rows. An apostrophe goes before any text that a spreadsheet would not keep as text."""
    # Not csv.writer: a history repeats its long cells, and that would scan each one every time.
    spelled = lru_cache(_RECENT_CELLS, typed=True)(_spelled)
    lines = (",".join(map(spelled, row)) for row in rows)
    while batch := list(islice(lines, _ROWS_AT_ONCE)):
        out.write("\n".join(batch) + "\n")


def _spelled(cell: object) -> str:
    if type(cell) in (int, float):
        return str(cell)
    text = "" if cell is None else str(cell)
    if isinstance(cell, str) and not isinstance(cell, Numeral) and _MISREAD.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def unguarded(cell: str) -> str:
    """Take off the apostrophe that `write_csv` put on."""
    return cell[1:] if cell.startswith("'") and _MISREAD.match(cell) else cell
