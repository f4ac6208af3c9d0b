"""Knapsack problems, and the files of Beasley's OR-Library that hold them."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.files import read_text
from saga.engine.common.names import spellings, suggestion
from saga.engine.common.plurals import counted
from saga.engine.records import Array

MOST_PROBLEMS, MOST_ITEMS, MOST_CONSTRAINTS, LARGEST_NUMBER = 10_000, 10_000, 1_000, 10**12

_COMMENT = re.compile(r"(//|#).*|^\s*\++\s*$")
_HEADING = re.compile(r"\s*problem\s+(\S+)\s*", re.IGNORECASE)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)

Line = tuple[int, str]  # its number, and its text without comments


@dataclass(frozen=True, eq=False)
class Problem:
    """Pack the most value. `weights[j][i]` is what item i uses of `capacities[j]`."""

    values: Array
    weights: Array
    capacities: Array
    optimum: float | None = None
    name: str = "1"

    def __post_init__(self) -> None:
        for name in "values", "weights", "capacities":
            try:
                numbers = np.array(getattr(self, name), float)
            except (TypeError, ValueError):
                raise UsageError(f"{name} must be numbers, in rows of one length.") from None
            if not np.all((numbers >= 0) & (numbers <= LARGEST_NUMBER)):
                raise UsageError(f"{name} must lie from 0 to {LARGEST_NUMBER:,}.")
            object.__setattr__(self, name, numbers)
        shape = self.weights.shape
        if len(shape) != 2 or (self.capacities.shape, self.values.shape) != (shape[:1], shape[1:]):
            raise UsageError("weights needs a row for each capacity, with a number for each value.")
        if not (1 <= shape[0] <= MOST_CONSTRAINTS and 1 <= shape[1] <= MOST_ITEMS):
            raise UsageError(
                f"A problem has 1 to {MOST_ITEMS:,} items and 1 to {MOST_CONSTRAINTS:,} capacities."
            )

    @property
    def digest(self) -> str:
        numbers = np.hstack([self.weights.shape, self.values, *self.weights, self.capacities])
        return hashlib.sha256(numbers.tobytes()).hexdigest()


@cache
def petersen() -> tuple[Problem, ...]:
    """Give the five problems of the thesis's Appendix 1."""
    return tuple(read_problems(Path(__file__).with_name("petersen.txt")))


def chosen(problems: Sequence[Problem], names: Sequence[str]) -> list[Problem]:
    """Pick problems by name, or by number from 1. With no name, take all."""
    by_name = {problem.name: problem for problem in problems}
    known = {str(number): problem for number, problem in enumerate(problems, 1)} | by_name
    for name in names:
        if not spellings(name, known):
            raise UsageError(f'There is no problem "{name}". {suggestion(name, by_name)}')
    return [known[spellings(name, known)[0]] for name in names] or list(problems)


def read_problems(path: str | Path) -> list[Problem]:
    """Read a file in the layout of mknap1 and mknapcb, or in that of mknap2."""
    texts = (_COMMENT.sub("", line) for line in read_text(path, "knapsack file").split("\n"))
    lines = [(number, text) for number, text in enumerate(texts, 1) if text.strip()]
    if not lines:
        raise FileError(f"{path}:1: error: This file holds no problem.")
    starts = [place for place, (_, text) in enumerate(lines) if _HEADING.fullmatch(text)]
    if not starts:
        return _Numbers(path, lines).problems()
    # What comes before the first heading is mknap2's description of itself.
    return [
        _Numbers(path, lines[start + 1 : end], lines[start][0]).only(lines[start][1].split()[1])
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]


class _Numbers:
    """Some lines as one stream, since the files break their rows anywhere."""

    def __init__(self, path: str | Path, lines: Sequence[Line], heading: int = 1) -> None:
        self._path, self._line = path, heading
        self._width = len(lines[0][1].split()) if lines else 0
        self._words: Iterator[Line] = ((n, word) for n, text in lines for word in text.split())

    def problems(self) -> list[Problem]:
        """The first line has three numbers in a problem of mknap1, and two in one of mknap2."""
        if self._width in (2, 3):
            return [self.only("1")]
        count = self._count("the number of problems", MOST_PROBLEMS)
        problems = [self._mknap1(str(number)) for number in range(1, count + 1)]
        self._finish(f"the {counted(count, 'problem')} that the file announces")
        return problems

    def only(self, name: str) -> Problem:
        problem = self._mknap2(name) if self._width == 2 else self._mknap1(name)
        constraints, items = problem.weights.shape
        self._finish(f"{counted(items, 'item')} and {counted(constraints, 'constraint')}")
        return problem

    def _mknap1(self, name: str) -> Problem:
        items = self._count(f"the number of items of problem {name}", MOST_ITEMS)
        constraints = self._count(f"the number of constraints of problem {name}", MOST_CONSTRAINTS)
        optimum = self._optimum(name)
        values = self._row("value", items, name)
        weights = self._weights(constraints, items, name)
        return Problem(values, weights, self._row("capacity", constraints, name), optimum, name)

    def _mknap2(self, name: str) -> Problem:
        constraints = self._count(f"the number of constraints of problem {name}", MOST_CONSTRAINTS)
        items = self._count(f"the number of items of problem {name}", MOST_ITEMS)
        values = self._row("value", items, name)
        capacities = self._row("capacity", constraints, name)
        weights = self._weights(constraints, items, name)
        return Problem(values, weights, capacities, self._optimum(name), name)

    def _weights(self, constraints: int, items: int, name: str) -> Array:
        rows = (f"{name}, constraint {row}" for row in range(1, constraints + 1))
        return np.array([self._row("weight", items, row) for row in rows])

    def _row(self, noun: str, count: int, name: str) -> Array:
        places = (f"{noun} {place} of {count} in problem {name}" for place in range(1, count + 1))
        return np.array([self._next(place) for place in places])

    def _optimum(self, name: str) -> float | None:
        return self._next(f"the optimum of problem {name} (0 if it is unknown)") or None

    def _count(self, what: str, most: int) -> int:
        number = self._next(what)
        if not (number.is_integer() and 1 <= number <= most):
            raise self._error(f"Give 1 to {most:,} as {what}, not {number:g}.")
        return int(number)

    def _next(self, what: str) -> float:
        self._line, word = next(self._words, (self._line, ""))
        if not word:
            raise self._error(f"The numbers end before {what}.")
        if not _NUMBER.fullmatch(word):
            hint = "Start a comment with //."
            if word[0].isdecimal():
                hint = "Put spaces between numbers, and only a decimal point within one."
            raise self._error(f'"{word[:40]}" is not a number, and should be {what}. {hint}')
        if not 0 <= float(word) <= LARGEST_NUMBER:
            raise self._error(f"Give 0 to {LARGEST_NUMBER:,} as {what}, not {word[:40]}.")
        return float(word)

    def _finish(self, expected: str) -> None:
        """A title may follow the numbers, as in the files that mknap2 was made from."""
        title = 0
        for self._line, word in self._words:  # noqa: B020 - errors name the line last read
            if not _NUMBER.fullmatch(word):
                title = self._line
            elif self._line != title:
                raise self._error(f"From {word} on, there are too many numbers for {expected}.")

    def _error(self, message: str) -> FileError:
        return FileError(f"{self._path}:{self._line}: error: {message}")
