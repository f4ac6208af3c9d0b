"""One column's cells, and what they come to as numbers, truths or names."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np

from saga.engine.common.spreadsheets import unguarded
from saga.engine.records import Array

END = "\0"  # between two cells
_CELL = re.compile(f"([^{END}]*){END}")
MARKS = {"point": ".", "comma": ","}

# Among numbers or truths these mean "no value". Among names, NA may well be one.
_MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"}
_TRUTHS = {"true": 1.0, "yes": 1.0, "1": 1.0, "false": 0.0, "no": 0.0, "0": 0.0}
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


def truth(cell: str) -> float | None:
    return _TRUTHS.get(cell.lower(), math.nan if is_missing(cell) else None)


def name(cell: str) -> str:
    return unicodedata.normalize("NFC", unguarded(cell))


class Cells:
    """The cells are kept as one string, in an eighth of the memory that a list would take."""

    def __init__(self, joined: str) -> None:
        self._joined = joined
        self.is_empty = not joined.strip(END)
        self.has_commas = "," in joined
        self.has_marks = self.has_commas or "." in joined

    def texts(self) -> list[str]:
        return self._joined.split(END)

    def each(self) -> Iterator[str]:
        """Yield the cells without holding them all."""
        return (cell[1] for cell in _CELL.finditer(self._joined + END))

    @cached_property
    def distinct(self) -> tuple[list[str], Array]:
        """The different cells as they first appear, and each row's place among them."""
        places: dict[str, int] = {}
        rows = [places.setdefault(cell, len(places)) for cell in self.texts()]
        return list(places), np.array(rows, np.int32)

    @cached_property
    def numbers(self) -> dict[str, Array]:
        """The numbers under each decimal mark that reads every cell."""
        texts = self.texts()
        read = {mark: self._read(texts, mark) for mark in (".," if self.has_marks else ".")}
        return {mark: values for mark, values in read.items() if values is not None}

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
