"""Reading a CSV file into named columns of text."""

import csv
import hashlib
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saga.engine.catalogue.tables.cells import END, MARKS, Cells, number
from saga.engine.common.errors import FileError
from saga.engine.common.plurals import counted
from saga.engine.common.settings import SettingError
from saga.engine.common.spreadsheets import unguarded
from saga.engine.records import Array
from saga.engine.rules.schema import INTERNAL
from saga.grammar.lexer import LINE_END
from saga.grammar.spelling import as_number, shown

MOST_BYTES, MOST_COLUMNS = 1 << 30, 5000
_BLOCK = 1 << 20
_DELIMITERS = ",;\t|"
_SNIFFED_CHARACTERS, _SURVEYED_ROWS, _ROWS_AT_ONCE = 20_000, 100, 500
_MOST_TITLES = 10


class _Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """`lines[row]` is where a row starts in the file, and `digest` is a hash of the file."""

    path: Path
    digest: str
    delimiter: str
    columns: dict[str, Cells]
    lines: Array

    def error(self, name: str, row: int, problem: str) -> FileError:
        """Point at a cell."""
        cell = shown(self.columns[name].texts()[row])
        return _error(self.path, self.lines[row], f"{cell} in column {shown(name)} {problem}")


_latest: dict[tuple[Path, str, str], Sheet] = {}  # an editor asks again at every keystroke


def read_sheet(path: Path, encoding: str) -> Sheet:
    try:
        b" ".decode(encoding, "ignore")
    except (LookupError, ValueError):
        message = f"There is no encoding {shown(encoding)}. Try utf-8, cp1252 or utf-16."
        raise SettingError("encoding", message) from None
    try:
        _check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            blocks = iter(lambda: file.read(_BLOCK), b"")  # it may be a pipe that never ends
            data = b"".join(islice(blocks, MOST_BYTES // _BLOCK + 1))
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise FileError(f"{path}: error: Cannot read this file: {cause}.") from None
    _check_size(path, len(data))
    digest = hashlib.sha256(data).hexdigest()[:16]
    try:
        sheet = _latest.get((path, digest, encoding)) or _parsed(path, digest, data, encoding)
    except UnicodeError as error:
        raise FileError(f"{path}: error: This is not {encoding} text: {error}.") from None
    _latest.clear()
    _latest[path, digest, encoding] = sheet
    return sheet


def _check_size(path: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise FileError(f"{path}: error: A table may have {MOST_BYTES:,} bytes. Take a sample.")


def _error(path: Path, line: int, problem: str) -> FileError:
    return FileError(f"{path}:{line}: error: {problem}")


def _check_text(path: Path, data: bytes, encoding: str) -> None:
    try:
        before, fault, _ = data.decode(encoding).partition(END)
        byte = 0 if fault else None
    except UnicodeDecodeError as error:
        before, byte = data[: error.start].decode(encoding, "replace"), data[error.start]
    if byte is not None:
        raise _error(
            path,
            len(LINE_END.findall(before)) + 1,
            f"This is not {encoding} text (byte 0x{byte:02X}). Save it as CSV in UTF-8, or name "
            "its encoding: -w encoding=cp1252 for Excel's CSV, utf-16 for its Unicode text.",
        )


def _delimiter(start: str) -> str:
    from clevercsv import Detector

    dialect = Detector().detect(start, list(_DELIMITERS)) if start.strip() else None
    return (dialect and dialect.delimiter) or ","


def _rows(path: Path, lines: Iterator[str], delimiter: str) -> Iterator[_Row]:
    """Yield the rows that are not blank."""
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        advice = 'Close each quoted cell, and write a quote inside one as "".'
        if "field limit" in str(error):
            advice = f"A cell may have {csv.field_size_limit():,} characters. {advice}"
        elif "expected after" in str(error):
            advice += " Part the cells with commas, semicolons or tabs, and not spaces."
        raise _error(path, line, f"This row cannot be read ({error}). {advice}") from None


def _not_too_wide(path: Path, row: _Row) -> _Row:
    if len(row.cells) > MOST_COLUMNS:
        raise _error(path, row.line, f"A table may have {MOST_COLUMNS:,} columns. Remove some.")
    return row


def _filled(row: _Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _fits(row: _Row, header: _Row) -> bool:
    """A row and the header may differ only by empty cells at the end."""
    short, long = sorted((row.cells, header.cells), key=len)
    return not any(map(str.strip, long[len(short) :]))


def _is_number(cell: str) -> bool:
    return any(number(cell.strip(), mark) is not None for mark in MARKS.values())


def _heads_numbers(row: _Row, below: Sequence[_Row]) -> bool:
    """Say whether a row has words over every column of numbers, as only the names do."""
    columns = zip(row.cells, *(each.cells for each in below), strict=False)
    tops = [top for top, *cells in columns if any(cells) and all(map(_is_number, cells))]
    return bool(tops) and not any(map(_is_number, tops)) and all(_fits(r, row) for r in below)


def _header_place(path: Path, first: Sequence[_Row]) -> int:
    """Skip titles. They fill no more than half of the columns, or else do not fit the names."""
    usual = Counter(map(_filled, reversed(first))).most_common(1)[0][0] if first else 0
    place = next((n for n, row in enumerate(first) if _filled(row) > usual // 2), len(first))
    if place + 1 >= len(first):
        raise FileError(f"{path}: error: A table needs a row of column names, and rows below it.")
    if not _fits(first[-1], first[place]):
        later = range(place + 1, min(place + _MOST_TITLES, len(first)))
        place = next((n for n in later if _heads_numbers(first[n], first[n + 1 :])), place)
    header, below = first[place], [row for row in first[place:] if row.cells != first[place].cells]
    numbers = [n for cell in header.cells if (n := as_number(cell.replace(",", "."))) is not None]
    counts_up = len(numbers) > 1 and all(b - a == 1 for a, b in pairwise(numbers))
    like_data = sum(
        (not counts_up and as_number(cell.replace(",", ".")) is not None)
        or any([cell] == row.cells[column : column + 1] for row in below)
        for column, cell in enumerate(header.cells)
        if cell.strip()
    )
    if like_data > _filled(header) / 2:
        raise _error(path, header.line, "This row looks like data. Put column names above it.")
    _check_names_fit(path, header, below)
    return place


def _check_names_fit(path: Path, header: _Row, below: Sequence[_Row]) -> None:
    """Blame the names, and not the first row, where the rows agree with each other."""
    widths = {len(row.cells) for row in below}
    if len(below) < 2 or len(widths) > 1 or all(_fits(row, header) for row in below):
        return
    (width,), names = widths, len(header.cells)
    advice = "If it is a title, remove it. Otherwise give each column one name."
    if width == names + 1:
        advice += " R writes none for its row names: add one in front, or save with write.csv."
    problem = f"This line has {counted(names, 'name')}, but the rows below have {width} cells."
    raise _error(path, header.line, f"{problem} {advice}")


def _fitted(path: Path, row: _Row, header: _Row) -> list[str]:
    width = len(header.cells)
    if not _fits(row, header):
        raise _error(
            path,
            row.line,
            f"The names on line {header.line} make {width} columns, but this row, which starts "
            f"{shown(row.cells[0])}, has {len(row.cells)}. Mend or remove it.",
        )
    return (row.cells + [""] * width)[:width]


def _named(path: Path, header: _Row, columns: Sequence[Cells]) -> dict[str, Cells]:
    named: dict[str, Cells] = {}
    for place, (cell, cells) in enumerate(zip(header.cells, columns, strict=True), 1):
        name = unguarded(" ".join(cell.split())) or f"column {place}"
        if name in named or name == INTERNAL:
            raise _error(path, header.line, f"The name {shown(name)} is taken. Rename that column.")
        if cell.strip() or not cells.is_empty:
            named[name] = cells
    return named


def _parsed(path: Path, digest: str, data: bytes, encoding: str) -> Sheet:
    _check_text(path, data, encoding)
    text = io.TextIOWrapper(io.BytesIO(data), encoding)
    start = text.readlines(_SNIFFED_CHARACTERS) or [""]
    start[0] = start[0].removeprefix("\ufeff")
    sniffed = start[:-1] if len(start[-1]) > _SNIFFED_CHARACTERS and start[1:] else start
    delimiter = _delimiter("".join(sniffed)[: 2 * _SNIFFED_CHARACTERS])  # a line can be huge
    rows = _rows(path, chain(start, text), delimiter)
    first = [_not_too_wide(path, row) for row in islice(rows, _SURVEYED_ROWS)]
    place = _header_place(path, first)
    header, width = first[place], len(first[place].cells)

    # Files that were joined repeat their header.
    body = (row for row in chain(first[place + 1 :], rows) if row.cells != header.cells)
    pieces: list[list[str]] = [[] for _ in range(width)]
    lines: list[int] = []
    while batch := list(islice(body, _ROWS_AT_ONCE)):
        lines += [row.line for row in batch]
        even = (r.cells if len(r.cells) == width else _fitted(path, r, header) for r in batch)
        for piece, cells in zip(pieces, zip(*even, strict=True), strict=True):
            piece.append(END.join(map(str.strip, cells)))
    if not lines:
        raise _error(path, header.line, "There are no rows below these names.")
    columns = [Cells(END.join(pieces.pop(0))) for _ in range(width)]
    return Sheet(path, digest, delimiter, _named(path, header, columns), np.array(lines))
