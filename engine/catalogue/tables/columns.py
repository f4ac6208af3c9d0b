"""Deciding what a column holds, and reading it as a sensor or as the answer."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

import numpy as np

from saga.engine.catalogue.tables import cells
from saga.engine.catalogue.tables.sheet import Sheet
from saga.engine.common.errors import FileError
from saga.engine.common.names import fold, spellings
from saga.engine.common.settings import as_text
from saga.engine.records import Array
from saga.engine.rules.schema import Boolean, Identifier, Linear, List
from saga.grammar.spelling import as_number, shown, spell_value

Kind = Literal["numbers", "truths", "text"]

MOST_NAMES = 1000
FEW = 20  # so many different values may be categories, however few the rows
_FEW_CODES = 10  # more different numbers than this, beside some text, are measurements
_CALLED_ID = re.compile(r"(?i:^|[\W_])(?i:id)$|[a-z]I[dD]$")
_UNITS = re.compile(r"[\s%$£€¥()]|(?<=\d)[^\W\d]{1,3}$")
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*\s+[^\W\d]{1,3}")


class Column(NamedTuple):
    """`values[row]` is as a reading holds it: a name is its place, and NaN is missing."""

    identifier: Identifier
    values: Array


def option(key: str, name: str) -> str:
    return f"-w {key}={spell_value(name)}"


def holds_truths(sheet: Sheet, name: str) -> bool:
    texts, _ = sheet.columns[name].distinct
    return all(text.lower() in ("true", "false") or cells.is_missing(text) for text in texts)


def guess_kind(sheet: Sheet, name: str) -> Kind:
    """Tell a column's kind from its cells. One of numbers with some other text is an error."""
    column = sheet.columns[name]
    if column.numbers:
        return "numbers"
    if holds_truths(sheet, name):
        return "truths"
    texts, places = column.distinct
    counts = np.bincount(places) * [not cells.is_missing(text) for text in texts]
    bare = [_UNITS.sub("", text) for text in texts[: 10 * MOST_NAMES]]
    for mark in cells.MARKS.values():
        read = np.array([cells.number(text, mark) for text in bare], float)
        found = read[np.isfinite(read)]
        mostly = counts[: len(read)] @ np.isfinite(read) >= counts[: len(read)].sum() / 2
        if mostly and (len(found) > _FEW_CODES or (found % 1).any()):
            fix = f"{option('text', name)} or {option('ignore', name)}"
            raise _not_a_number(sheet, name, f"Write a plain number or nothing, or give {fix}.")
    return "text"


def _not_a_number(sheet: Sheet, name: str, advice: str) -> FileError:
    """Point at the first cell that the column's likelier decimal mark cannot read."""
    texts = sheet.columns[name].texts()
    faults = [
        [row for row, text in enumerate(texts) if cells.number(text, mark) is None]
        for mark in cells.MARKS.values()
    ]
    row = min(faults, key=len)[0]
    if min(faults, key=len) == [0]:
        advice += " If this row names the columns, remove the title above it."
    if any(row not in rows for rows in faults):
        advice = "Use one decimal mark in the whole column."
        return sheet.error(name, row, f"is not written like its other numbers. {advice}")
    return sheet.error(name, row, f"is not a number. {advice}")


def _file_mark(sheet: Sheet, name: str) -> str:
    """Settle a column such as 1,234 by the columns that only one decimal mark can read."""
    marks = {
        next(iter(column.numbers))
        for column in sheet.columns.values()
        if len(column.numbers) == 1 and column.has_marks
    }
    if len(marks) == 1:
        return marks.pop()
    column = sheet.columns[name]
    if sheet.delimiter != ";" and not column.has_commas:
        return "."
    by_point, by_comma = column.numbers.values()
    row = int(np.argmax(abs(by_point - by_comma) > 0))
    choice = f"{as_text(by_point[row])} or {as_text(by_comma[row])}"
    raise sheet.error(name, row, f"may be {choice}. Give -w decimal=point or -w decimal=comma.")


def read_numbers(sheet: Sheet, name: str, decimal: str) -> Array:
    column = sheet.columns[name]
    if not column.numbers:
        raise _not_a_number(sheet, name, "Write a plain number there, or nothing.")
    if decimal in cells.MARKS and column.has_marks:
        mark = cells.MARKS[decimal]
        if mark not in column.numbers:
            row = [cells.number(text, mark) for text in column.texts()].index(None)
            raise sheet.error(name, row, f"has no decimal {decimal}. Leave out -w decimal.")
        return column.numbers[mark]
    only = len(column.numbers) == 1
    return column.numbers[next(iter(column.numbers)) if only else _file_mark(sheet, name)]


def as_numbers(sheet: Sheet, name: str, decimal: str) -> Column:
    """The domain has no ends, so that rules also hold beyond the values of this file."""
    values = read_numbers(sheet, name, decimal)
    known = values[~np.isnan(values)]
    span = f"{as_text(known.min())} to {as_text(known.max())} here." if len(known) else ""
    whole, gaps = bool((known == np.floor(known)).all()), len(known) < len(values)
    return Column(Linear(name, whole=whole, meaning=span, may_be_missing=gaps), values)


def as_truths(sheet: Sheet, name: str) -> Column:
    texts, places = sheet.columns[name].distinct
    truths = list(map(cells.truth, texts))
    if None in truths:
        row = int(np.argmax(places == truths.index(None)))
        raise sheet.error(name, row, "is neither TRUE nor FALSE. Write one of them, or nothing.")
    values = np.array(truths)[places]
    return Column(Boolean(name, may_be_missing=bool(np.isnan(values).any())), values)


def _in_order(name: str) -> tuple[float, str]:
    number = as_number(name)
    return math.inf if number is None else number, name


def as_names(sheet: Sheet, name: str, decimal: str, wanted: Collection[str]) -> Column:
    """Read categories, and add the `wanted` ones that the file lacks. 1.0 and 1 are one."""
    column = sheet.columns[name]
    texts, places = column.distinct
    names = list(map(cells.name, texts))
    if column.numbers and column.has_marks:
        numbers = read_numbers(sheet, name, decimal)[np.unique(places, return_index=True)[1]]
        names = [
            text if text in wanted else "" if math.isnan(number) else as_text(number)
            for text, number in zip(names, numbers.tolist(), strict=True)
        ]
    elif column.numbers:
        names = [text * (text in wanted or not cells.is_missing(text)) for text in names]
    present = set(names) - {""}
    absent = {value for value in wanted if not spellings(value, present)}
    domain = sorted(present | absent, key=_in_order)
    if not domain:
        advice = "Fill it in, or choose the column to predict with -w target=COLUMN."
        raise FileError(f"{sheet.path}: error: The column {shown(name)} is empty. {advice}")
    codes = {value: code for code, value in enumerate(domain)}
    values = np.array([codes.get(text, math.nan) for text in names])[places]
    return Column(List(name, tuple(domain), may_be_missing="" in names), values)


def lookalikes(sheet: Sheet, column: Column) -> Iterator[str]:
    """Point out two categories that may be one. They are not merged, as Aa and AA may differ."""
    first: dict[str, int] = {}
    names = column.identifier.values if isinstance(column.identifier, List) else ()
    for code, name in enumerate(names):
        other = first.setdefault(fold(unicodedata.normalize("NFKC", name)).rstrip("."), code)
        rows = [np.flatnonzero(column.values == each) for each in (code, other) if code != other]
        if rows and len(rarer := min(rows, key=len)):
            yield (
                f"{shown(column.identifier.name)} has both {shown(names[other])} and {shown(name)} "
                f"(see line {sheet.lines[rarer[0]]}), which count as different values."
            )
            return


def with_units(sheet: Sheet, name: str) -> Iterator[str]:
    """Point out text such as 0.5 l. It is not refused, since sizes may well be categories."""
    texts = [text for text in sheet.columns[name].distinct[0] if not cells.is_missing(text)]
    if texts and all(map(_WITH_UNIT.fullmatch, texts)):
        yield (
            f"{shown(name)} is read as text, such as {shown(texts[0])}. For rules that test "
            "ranges of it, write plain numbers."
        )


def why_useless(sheet: Sheet, name: str, kind: Kind, decimal: str) -> str | None:
    """Recognise a column that names its rows: rules that test it would only learn them by heart."""
    if kind == "text":
        texts, places = sheet.columns[name].distinct
        is_filled = np.array(list(map(bool, texts)))
        count, rows = is_filled.sum(), is_filled[places].sum()
        is_many = count > min(MOST_NAMES, max(FEW, rows / 2))
        return f"{count:,} different texts" if is_many else None
    if kind == "numbers":
        values = read_numbers(sheet, name, decimal)
        known = values[~np.isnan(values)]
        if not len(known):
            return "empty"
        counts_rows = len(known) > FEW and np.ptp(known) == len(known) - 1
        is_like_id = (counts_rows or _CALLED_ID.search(name)) and (known == np.floor(known)).all()
        if is_like_id and len(set(known)) == len(known):
            return "it numbers the rows"
    return None
