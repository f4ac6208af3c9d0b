"""One column's cells, and what they come to as numbers, truths or names."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, takewhile
from operator import itemgetter

import numpy as np

from saga.engine.catalogue.tables.dates import ORDERS, days
from saga.engine.common.settings import as_text
from saga.engine.common.spreadsheets import unguarded
from saga.engine.records import Array

END = "\0"  # between two cells
_CELL = re.compile(f"([^{END}]*){END}")
_GLANCE = 100  # cells
MARKS = {"point": ".", "comma": ","}

# Among numbers or truths these mean "no value". Among names, NA may well be one.
_MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
_TRUTHS = {"true": 1.0, "yes": 1.0, "1": 1.0, "false": 0.0, "no": 0.0, "0": 0.0}
_MONEY = "[A-Z]{0,2}[$]|[£€¥₹₩₽₺]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|kr|zł"
_UNIT = re.compile(rf"\s?({_MONEY}|%)\s?")
_WITH_UNIT = re.compile(rf"[-+\u2212(]?({_MONEY})\s?[-+\u2212(.,\d].*|.*\d\)?\s?({_MONEY}|%)\)?")
_GROUPING = " \u00a0\u202f'\u2019"


def _style(mark: str, other: str) -> tuple[re.Pattern[str], dict[int, str | None]]:
    digits = rf"[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+|\d*"
    pattern = rf"[-+\u2212]?(?:(?=[{mark}]?\d)(?:{digits})(?:[{mark}]\d*)?(?:e[-+]?\d+)?|inf)"
    plain = dict.fromkeys(other + _GROUPING) | {mark: ".", "\u2212": "-"}
    return re.compile(pattern, re.IGNORECASE), str.maketrans(plain)


_STYLES = {".": _style(".", ","), ",": _style(",", ".")}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def number(cell: str, mark: str) -> float | None:
    """Read a cell with a decimal mark. A missing value is NaN, and other text is None."""
    pattern, plain = _STYLES[mark]
    if pattern.fullmatch(cell):
        return float(cell.translate(plain))
    return math.nan if is_missing(cell) else None


def without_unit(cell: str) -> tuple[str, str]:
    """Part a percentage or a sum of money from its sign. Accountants write -$5 as ($5)."""
    if not (found := _WITH_UNIT.fullmatch(cell)):
        return cell, ""
    bare = _UNIT.sub("", cell, 1)
    return f"-{bare[1:-1]}" if bare[:1] + bare[-1:] == "()" else bare, found[1] or found[2]


def truth(cell: str) -> float | None:
    return _TRUTHS.get(cell.lower(), math.nan if is_missing(cell) else None)


def name(cell: str) -> str:
    return unicodedata.normalize("NFC", unguarded(cell))


class Cells:
    """The cells are kept as one string, in an eighth of the memory that a list would take."""

    is_unnamed = False
    is_text = False  # its format says that it holds categories

    def __init__(self, joined: str) -> None:
        self._joined = joined
        self.is_empty = not joined.strip(END)
        self.has_commas, self._has_points = "," in joined, "." in joined
        self.has_marks = self.has_commas or self._has_points

    def __len__(self) -> int:
        return self._joined.count(END) + 1

    def texts(self) -> list[str]:
        return self._joined.split(END)

    def each(self) -> Iterator[str]:
        """Yield the cells without holding them all."""
        return map(itemgetter(1), _CELL.finditer(self._joined + END))

    def as_meant(self) -> Iterator[str]:
        """Yield the cells without any apostrophe that only guards them from a spreadsheet."""
        return map(unguarded, self.each()) if "'" in self._joined else self.each()

    @cached_property
    def distinct(self) -> tuple[list[str], Array]:
        """The different cells as they first appear, and each row's place among them."""
        places: dict[str, int] = {}
        rows = [places.setdefault(cell, len(places)) for cell in self.texts()]
        return list(places), np.array(rows, np.int32)

    @cached_property
    def unit(self) -> str:
        """The sign of per cent or of money that the first cells have, if any has one."""
        filled = (cell for cell in self.each() if not is_missing(cell))
        return next(filter(None, (without_unit(cell)[1] for cell in islice(filled, _GLANCE))), "")

    def bare(self, cell: str) -> str:
        """Take off the column's unit. Beside percentages a plain 0.5 could mean two things."""
        bare, unit = without_unit(cell)
        if self.unit == "%" and not unit and cell.strip("0.,") and not is_missing(cell):
            return "%"
        return bare if unit == self.unit else cell

    @cached_property
    def numbers(self) -> dict[str, Array]:
        """The numbers under each decimal mark that reads every cell."""
        texts = self.texts()
        if self.unit:
            texts = list(map(self.bare, texts))
        read = {mark: self._read(texts, mark) for mark in (".," if self.has_marks else ".")}
        return {mark: values for mark, values in read.items() if values is not None}

    @cached_property
    def dates(self) -> dict[str, Array]:
        """The days under each order of day and month that reads every cell."""
        (texts, places), read = self.distinct, {}
        for order in ORDERS:
            each = (math.nan if is_missing(text) else days(text, order) for text in texts)
            values = list(takewhile(lambda value: value is not None, each))
            if len(values) == len(texts):
                read[order] = np.array(values)[places]
        return read

    def groups_digits(self, mark: str | None) -> bool:
        """Say whether these are numbers with a decimal mark, and the other mark in thousands."""
        return mark in self.numbers and (self.has_commas if mark == "." else self._has_points)

    def _read(self, texts: list[str], mark: str) -> Array | None:
        if mark == "." and "_" not in self._joined:  # the usual case, ten times as fast
            with suppress(ValueError):
                return np.array([float(cell or "nan") for cell in texts])
        values = np.empty(len(texts))
        for row, cell in enumerate(texts):
            if (value := number(cell, mark)) is None:
                return None
            values[row] = value
        return values


class Numbers(Cells):
    """Cells that came as numbers. They are spelled only if that is asked for."""

    def __init__(self, values: Array) -> None:
        self._values = values
        self.numbers, self.unit = {".": values.astype(float)}, ""
        self.is_empty = bool(np.isnan(self.numbers["."]).all())
        self.has_commas = self._has_points = self.has_marks = False

    def __len__(self) -> int:
        return len(self._values)

    def texts(self) -> list[str]:
        return ["" if value != value else as_text(value) for value in self._values.tolist()]

    def each(self) -> Iterator[str]:
        return iter(self.texts())

    as_meant = each
