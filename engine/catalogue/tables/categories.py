"""Reading a column as categories, and noticing one that only names its rows."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from saga.engine.catalogue.tables import cells
from saga.engine.catalogue.tables.columns import Column, Kind, Style, read_numbers
from saga.engine.catalogue.tables.sheet import Sheet
from saga.engine.common.errors import FileError
from saga.engine.common.names import fold
from saga.engine.common.settings import as_text
from saga.engine.records import Array
from saga.engine.rules.schema import List
from saga.grammar.spelling import as_number, shown

MOST_NAMES = 1000
FEW = 20  # so many different values may be categories, however few the rows
NO_CLASS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?")

_CALLED_ID = re.compile(r"(?i:^|[\W_])(?i:id)$|[a-z]I[dD]$")
_CALLED_INDEX = re.compile(
    r"(?i)unnamed: ?\d+(\.\d+)?|\.\.\.1|_*(index|level_\d|index_level_\d)_*|idx|#|n[or]\.?"
    r"|(row|line|record|case|serial|sr|s)[ ._]*(id|no|nr|num|number|names?|#)\.?|row"
)
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]*\s+[^\W\d]{1,3}")
_DENSE, _DENSE_IF_SORTED = 3, 20  # the most numbers that an index spans for each of its rows


def _in_order(name: str) -> tuple[float, str]:
    number = as_number(name)
    return math.inf if number is None else number, name


def _loosely(names: Sequence[str], wanted: Collection[str], keeps_wanted: bool) -> list[str]:
    """Give one spelling to the names that a plan's value stands for."""
    present, spelled = set(names), dict.fromkeys(map(fold, wanted), "")
    for name in (*(value for value in wanted if keeps_wanted or value in present), *names):
        if spelled.get(fold(name)) == "":
            spelled[fold(name)] = name
    return [name if name in wanted else spelled.get(fold(name), name) for name in names]


def _canonical(sheet: Sheet, name: str, style: Style, wanted: Collection[str]) -> list[str]:
    """Name a column's different cells. 1.0 and 1 are one."""
    column = sheet.columns[name]
    texts, places = column.distinct
    names = list(map(cells.name, texts))
    if column.numbers and column.has_marks and not column.unit:
        numbers = read_numbers(sheet, name, style)[np.unique(places, return_index=True)[1]]
        return [
            text if text in wanted or math.isnan(number) else as_text(number)
            for text, number in zip(names, numbers.tolist(), strict=True)
        ]
    whole = [re.sub(r"(?<=\d)\.0+$", "", text) for text in names]  # whatever the other cells are
    pairs = zip(names, whole, strict=True)
    return [short if short in wanted and text not in wanted else text for text, short in pairs]


def as_names(
    sheet: Sheet,
    name: str,
    style: Style,
    wanted: Collection[str],
    missing: Collection[str] = (),
    keeps_wanted: bool = False,
) -> Column:
    """Read categories, and add the `wanted` ones that the file lacks.

    With `keeps_wanted`, those stay as they are spelled even if the file has one much like them.
    """
    names = _canonical(sheet, name, style, wanted)
    names = ["" if text in missing and text not in wanted else text for text in names]
    if style.spelling != "exact":
        names = _loosely(names, wanted, keeps_wanted)
    present = set(names) - {""}
    folded = set() if keeps_wanted else set(map(fold, present))
    domain = sorted(
        present | {value for value in wanted if fold(value) not in folded}, key=_in_order
    )
    if not domain:
        advice = "Fill it in, or choose the column to predict with -w target=COLUMN."
        raise FileError(f"{sheet.path}: error: The column {shown(name)} is empty. {advice}")
    codes = {value: code for code, value in enumerate(domain)}
    values = np.array([codes.get(text, math.nan) for text in names])[
        sheet.columns[name].distinct[1]
    ]
    return Column(List(name, tuple(domain), may_be_missing="" in names), values)


def has_twins(sheet: Sheet, name: str) -> bool:
    """Say whether a rule would take two of a column's values for one."""
    names = set(map(cells.name, sheet.columns[name].distinct[0]))
    return len(set(map(fold, names))) < len(names)


def lookalikes(sheet: Sheet, column: Column) -> Iterator[str]:
    """Point out two categories that may be one. They are not merged, as Aa and AA may differ.

    Like every note it quotes no cell, since a run keeps it.
    """
    first: dict[str, int] = {}
    names = column.identifier.values if isinstance(column.identifier, List) else ()
    for code, name in enumerate(names):
        other = first.setdefault(fold(unicodedata.normalize("NFKC", name)).rstrip("."), code)
        rows = [np.flatnonzero(column.values == each) for each in (code, other) if code != other]
        if rows and all(map(len, rows)):
            one, two = sorted(sheet.lines[each[0]] for each in rows)
            yield (
                f"{shown(column.identifier.name)} is spelled almost alike on line {one} and line "
                f"{two}. Those count as different values."
            )
            return


def with_units(sheet: Sheet, name: str) -> Iterator[str]:
    """Point out text such as 0.5 l. It is not refused, since sizes may well be categories."""
    texts = [text for text in sheet.columns[name].distinct[0] if not cells.is_missing(text)]
    if texts and all(map(_WITH_UNIT.fullmatch, texts)):
        yield (
            f"{shown(name)} is read as text, since its numbers have units. For rules that test "
            "ranges of it, write plain numbers."
        )


def _numbers_the_rows(sheet: Sheet, name: str, known: Array) -> bool:
    """Measurements that lay as close together as row numbers do would not all differ."""
    column, steps = sheet.columns[name], np.diff(known)
    if column.unit or (known != np.floor(known)).any():
        return False
    is_first = name == next(iter(sheet.columns))
    if column.is_unnamed and is_first:
        return True
    gaps = np.diff(np.sort(known))
    if _CALLED_INDEX.fullmatch(name) and len(known) > 1:
        return bool(gaps.all() or np.mean(steps == 1) > 0.5)  # joined files each count from 0
    if not gaps.all():
        return False
    is_sorted = (steps > 0).all() or (steps < 0).all()
    spans = _DENSE_IF_SORTED if is_sorted else _DENSE
    is_dense = len(known) > FEW and gaps.min() == 1 and np.ptp(known) < spans * len(known)
    return bool(is_dense or _CALLED_ID.search(name))


def why_useless(sheet: Sheet, name: str, kind: Kind, style: Style) -> str | None:
    """Recognise a column that names its rows: rules that test it would only learn them by heart."""
    if kind == "text":
        texts, places = sheet.columns[name].distinct
        is_filled = np.array(list(map(bool, texts)))
        count, rows = is_filled.sum(), is_filled[places].sum()
        is_many = count > min(MOST_NAMES, max(FEW, rows / 2))
        return f"{count:,} different texts" if is_many else None if count else "empty"
    if kind == "numbers" and sheet.columns[name].numbers:
        values = read_numbers(sheet, name, style)
        known = values[~np.isnan(values)]
        if not len(known):
            return "empty"
        if _numbers_the_rows(sheet, name, known):
            return "it numbers the rows"
    return None
