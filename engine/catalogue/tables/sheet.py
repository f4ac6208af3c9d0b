"""A table as named columns of cells, and finding those among rows of text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from saga.engine.catalogue.tables.cells import END, MARKS, Cells, number
from saga.engine.common.errors import FileError
from saga.engine.common.plurals import counted
from saga.engine.common.spreadsheets import unguarded
from saga.engine.records import Array
from saga.engine.rules.schema import INTERNAL
from saga.grammar.spelling import as_number, shown

MOST_BYTES, MOST_COLUMNS = 1 << 30, 5000
_SURVEYED_ROWS, _ROWS_AT_ONCE = 100, 500
_MOST_TITLES = 10


class Row(NamedTuple):
    line: int
    cells: list[str]  # none for a blank line


@dataclass(frozen=True)
class Sheet:
    """`lines[row]` is where a row starts in the file, and `digest` is a hash of the content."""

    path: str
    digest: str
    delimiter: str  # empty if the format knows numbers from text
    columns: dict[str, Cells]
    lines: Array
    blank_rows: int = 0  # those whose every cell is empty

    def error(self, name: str, row: int, problem: str) -> FileError:
        """Point at a cell."""
        cell = shown(self.columns[name].texts()[row])
        return error_at(self.path, self.lines[row], f"{cell} in column {shown(name)} {problem}")


def error_at(path: str, line: int, problem: str) -> FileError:
    return FileError(f"{path}:{line}: error: {problem}")


def check_size(path: str, size: int) -> None:
    if size > MOST_BYTES:
        raise FileError(f"{path}: error: A table may have {MOST_BYTES:,} bytes. Take a sample.")


def check_width(path: str, line: int, width: int) -> None:
    if width > MOST_COLUMNS:
        raise error_at(path, line, f"A table may have {MOST_COLUMNS:,} columns. Remove some.")


def unnamed(place: int) -> str:
    """Name a column that has no name, by its place from 1."""
    return f"column {place}"


def named(path: str, header: Row, columns: Sequence[Cells]) -> dict[str, Cells]:
    found: dict[str, Cells] = {}
    for place, (cell, cells) in enumerate(zip(header.cells, columns, strict=True), 1):
        name = unguarded(" ".join(cell.split())) or unnamed(place)
        if name in found or name == INTERNAL:
            problem = f"The name {shown(name)} is taken. Rename that column."
            raise error_at(path, header.line, problem)
        cells.is_unnamed = not cell.strip()
        if cell.strip() or not cells.is_empty:
            found[name] = cells
    return found


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _fits(row: Row, header: Row) -> bool:
    """A row and the header may differ only by empty cells at the end."""
    short, long = sorted((row.cells, header.cells), key=len)
    return not any(map(str.strip, long[len(short) :]))


def _is_number(cell: str) -> bool:
    return any(number(cell.strip(), mark) is not None for mark in MARKS.values())


def _heads_numbers(row: Row, below: Sequence[Row]) -> bool:
    """Say whether a row has words over every column of numbers, as only the names do."""
    columns = zip(row.cells, *(each.cells for each in below), strict=False)
    tops = [top for top, *cells in columns if any(cells) and all(map(_is_number, cells))]
    return bool(tops) and not any(map(_is_number, tops)) and all(_fits(r, row) for r in below)


def _lacks_one_name(row: Row) -> bool:
    """pandas gives its index no name."""
    return len(row.cells) == 2 and not row.cells[0].strip()


def _header_place(path: str, first: Sequence[Row], lines: int) -> int:
    """Skip titles. They fill no more than half of the columns, or else do not fit the names."""
    usual = Counter(map(_filled, reversed(first))).most_common(1)[0][0] if first else 0
    full = (n for n, row in enumerate(first) if _filled(row) > usual // 2 or _lacks_one_name(row))
    place = next(full, len(first))
    if place == len(first) or lines == 1:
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
        advice = "Put column names above it, or give -w header=false."
        raise error_at(path, header.line, f"This row looks like data. {advice}")
    _check_names_fit(path, header, below)
    return place


def _check_names_fit(path: str, header: Row, below: Sequence[Row]) -> None:
    """Blame the names, and not the first row, where the rows agree with each other."""
    widths = {len(row.cells) for row in below}
    if len(below) < 2 or len(widths) > 1 or all(_fits(row, header) for row in below):
        return
    (width,), names = widths, len(header.cells)
    advice = "If it is a title, remove it. Otherwise give each column one name."
    if width == names + 1:
        advice += " R writes none for its row names: add one in front, or save with write.csv."
    problem = f"This line has {counted(names, 'name')}, but the rows below have {width} cells."
    raise error_at(path, header.line, f"{problem} {advice}")


def _fitted(path: str, row: Row, header: Row) -> list[str]:
    width = len(header.cells)
    if not _fits(row, header):
        raise error_at(
            path,
            row.line,
            f"Line {header.line} has {width} columns, but this row, which starts "
            f"{shown(row.cells[0])}, has {len(row.cells)}. Mend or remove it.",
        )
    return (row.cells + [""] * width)[:width]


def _body(rows: Iterator[Row], header: Row) -> Iterator[Row]:
    """Yield the rows of data. In a table of one column, a blank line between two is one too."""
    width, blank = len(header.cells), list[Row]()
    for row in rows:
        if not row.cells or (len(row.cells) < width and not _filled(row)):
            blank += [Row(row.line, [""])] * (width == 1)
        elif width == 1 or row.cells != header.cells:  # files that were joined repeat their header
            if blank:
                yield from blank
                blank.clear()
            yield row


def from_rows(
    path: str, digest: str, delimiter: str, rows: Iterator[Row], has_header: bool
) -> Sheet:
    start, first = [], list[Row]()
    for row in rows:
        check_width(path, row.line, len(row.cells))
        start.append(row)
        first += [row] * bool(_filled(row))
        if len(first) == _SURVEYED_ROWS:
            break
    if has_header or not first:
        header = first[_header_place(path, first, len(start))]
        start = start[start.index(header) + 1 :]
    else:
        header = Row(first[0].line, [unnamed(n + 1) for n in range(len(first[0].cells))])

    body, width = _body(chain(start, rows), header), len(header.cells)
    pieces: list[list[str]] = [[] for _ in range(width)]
    lines, blank_rows = list[int](), 0
    while batch := list(islice(body, _ROWS_AT_ONCE)):
        lines += [row.line for row in batch]
        blank_rows += sum(not any(map(str.strip, row.cells)) for row in batch)
        even = (r.cells if len(r.cells) == width else _fitted(path, r, header) for r in batch)
        for piece, cells in zip(pieces, zip(*even, strict=True), strict=True):
            piece.append(END.join(map(str.strip, cells)))
    if not lines:
        raise error_at(path, header.line, "There are no rows below these names.")
    columns = [Cells(END.join(pieces.pop(0))) for _ in range(width)]
    return Sheet(path, digest, delimiter, named(path, header, columns), np.array(lines), blank_rows)
