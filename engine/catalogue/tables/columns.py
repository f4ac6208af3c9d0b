"""Deciding what a column holds, and reading its numbers, dates or truths."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from saga.engine.catalogue.tables import cells
from saga.engine.catalogue.tables.dates import ORDERS, days
from saga.engine.catalogue.tables.sheet import Sheet
from saga.engine.common.errors import FileError
from saga.engine.common.settings import as_text
from saga.engine.records import Array
from saga.engine.rules.schema import Boolean, Identifier, Linear
from saga.grammar.spelling import spell_value

Kind = Literal["numbers", "truths", "text"]  # dates are numbers

_SURVEYED_TEXTS = 10_000
_FEW_CODES = 10  # more different numbers than this, beside some text, are measurements
_UNITS = re.compile(r"[\s%$£€¥()]|(?<=\d)[^\W\d]{1,3}$")


class Style(NamedTuple):
    """How a file is written. "auto" leaves it to the cells."""

    decimal: str
    dates: str
    spelling: str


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
    if column.numbers and not column.is_text:
        return "numbers"
    if holds_truths(sheet, name):
        return "truths"
    if column.is_text:
        return "text"
    if column.dates:
        return "numbers"
    texts, places = column.distinct
    counts = np.bincount(places) * [not cells.is_missing(text) for text in texts]
    fix = f"{option('text', name)} or {option('ignore', name)}"
    if _is_mostly_dates(sheet, name):
        raise _not_a_date(sheet, name, "auto", f"Write a date or nothing, or give {fix}.")
    bare = [_UNITS.sub("", text) for text in texts[:_SURVEYED_TEXTS]]
    for mark in cells.MARKS.values():
        read = np.array([cells.number(text, mark) for text in bare], float)
        found = read[np.isfinite(read)]
        mostly = counts[: len(read)] @ np.isfinite(read) >= counts[: len(read)].sum() / 2
        if mostly and (len(found) > _FEW_CODES or (found % 1).any()):
            raise _not_a_number(sheet, name, f"Write a plain number or nothing, or give {fix}.")
    return "text"


def _is_mostly_dates(sheet: Sheet, name: str) -> bool:
    texts = sheet.columns[name].distinct[0][:_SURVEYED_TEXTS]
    dated = sum(any(days(text, order) is not None for order in ORDERS) for text in texts)
    return dated > len(texts) / 2


def _not_a_date(sheet: Sheet, name: str, order: str, advice: str) -> FileError:
    """Point at the first cell that the column's likelier order cannot read."""
    texts, places = sheet.columns[name].distinct
    faults = [
        [n for n, text in enumerate(texts) if not cells.is_missing(text) and days(text, o) is None]
        for o in ((order,) if order in ORDERS else ORDERS)
    ]
    fault = min(faults, key=len)[0]
    row = int(np.argmax(places == fault))
    if any(days(texts[fault], each) is not None for each in ORDERS):
        other = "".join(f", or give -w dates={each}" for each in ORDERS if each != order in ORDERS)
        problem = f"has its day and month the other way round. Write them one way{other}."
        return sheet.error(name, row, problem)
    return sheet.error(name, row, f"is not a date. {advice}")


def _not_a_number(sheet: Sheet, name: str, advice: str) -> FileError:
    """Point at the first cell that the column's likelier decimal mark cannot read."""
    column = sheet.columns[name]
    texts = list(map(column.bare, column.texts()))
    faults = [
        [row for row, text in enumerate(texts) if cells.number(text, mark) is None]
        for mark in cells.MARKS.values()
    ]
    row = min(faults, key=len)[0]
    if column.unit and cells.number(cells.without_unit(column.texts()[row])[0], ".") is not None:
        problem = f"is not in {column.unit}, as other cells are. Use one unit in the whole column."
        return sheet.error(name, row, problem)
    if min(faults, key=len) == [0]:
        advice += " If this row names the columns, remove the title above it."
    if any(row not in rows for rows in faults):
        advice = "Use one decimal mark in the whole column."
        return sheet.error(name, row, f"is not written like its other numbers. {advice}")
    return sheet.error(name, row, f"is not a number. {advice}")


def file_mark(sheet: Sheet) -> str | None:
    """Give the decimal mark, if there are columns that only one can read, and they agree."""
    marks = {
        next(iter(column.numbers))
        for column in sheet.columns.values()
        if len(column.numbers) == 1 and column.has_marks
    }
    return marks.pop() if len(marks) == 1 else None


def file_order(sheet: Sheet, names: Iterable[str]) -> str | None:
    """Likewise give the order of day and month."""
    dated = (sheet.columns[name].dates for name in names if not sheet.columns[name].numbers)
    orders = {next(iter(dates)) for dates in dated if len(dates) == 1}
    return orders.pop() if len(orders) == 1 else None


def _likely_mark(sheet: Sheet, name: str) -> str:
    """Settle a column such as 1,234, which both marks can read."""
    column = sheet.columns[name]
    if not (sheet.delimiter or column.has_commas):
        return "."
    if mark := file_mark(sheet):
        return mark
    if sheet.delimiter != ";" and (column.unit in ("$", "£") or not column.has_commas):
        return "."
    by_point, by_comma = column.numbers.values()
    row = int(np.argmax(abs(by_point - by_comma) > 0))
    choice = f"{as_text(by_point[row])} or {as_text(by_comma[row])}"
    raise sheet.error(name, row, f"may be {choice}. Give -w decimal=point or -w decimal=comma.")


def read_numbers(sheet: Sheet, name: str, style: Style) -> Array:
    column = sheet.columns[name]
    if not column.numbers:
        raise _not_a_number(sheet, name, "Write a plain number there, or nothing.")
    if style.decimal in cells.MARKS and column.has_marks and (sheet.delimiter or column.has_commas):
        mark = cells.MARKS[style.decimal]
        if mark not in column.numbers:
            row = [cells.number(column.bare(text), mark) for text in column.texts()].index(None)
            (other,) = set(cells.MARKS) - {style.decimal}
            raise sheet.error(
                name, row, f"has no decimal {style.decimal}. Give -w decimal={other}."
            )
        return column.numbers[mark]
    only = len(column.numbers) == 1
    return column.numbers[next(iter(column.numbers)) if only else _likely_mark(sheet, name)]


def _read_dates(sheet: Sheet, name: str, style: Style) -> Array:
    dates = sheet.columns[name].dates
    if not dates or style.dates in set(ORDERS) - set(dates):
        raise _not_a_date(sheet, name, style.dates, "Write a date there, or nothing.")
    first, last = next(iter(dates.values())), next(reversed(dates.values()))
    doubts = np.flatnonzero(abs(first - last) > 0)
    if not len(doubts):
        return first
    if order := style.dates if style.dates in ORDERS else file_order(sheet, sheet.columns):
        return dates[order]
    problem = "may start with the day or the month. Give -w dates=dmy or -w dates=mdy."
    raise sheet.error(name, int(doubts[0]), problem)


def as_numbers(sheet: Sheet, name: str, style: Style, wants_dates: bool) -> Column:
    """The domain has no ends, so that rules also hold beyond the values of this file."""
    column = sheet.columns[name]
    if column.numbers:
        are_dates = wants_dates and not column.is_empty
    else:
        are_dates = wants_dates or bool(column.dates) or _is_mostly_dates(sheet, name)
    values = _read_dates(sheet, name, style) if are_dates else read_numbers(sheet, name, style)
    known = values[~np.isnan(values)]
    sensor = Linear(
        name,
        whole=bool((known == np.floor(known)).all()),
        dates=are_dates or wants_dates,
        meaning=f"In {column.unit}." * bool(column.unit),
        may_be_missing=len(known) < len(values),
    )
    return Column(sensor, values)


def as_truths(sheet: Sheet, name: str) -> Column:
    texts, places = sheet.columns[name].distinct
    truths = list(map(cells.truth, texts))
    if None in truths:
        row = int(np.argmax(places == truths.index(None)))
        raise sheet.error(name, row, "is neither TRUE nor FALSE. Write one of them, or nothing.")
    values = np.array(truths)[places]
    return Column(Boolean(name, may_be_missing=bool(np.isnan(values).any())), values)
