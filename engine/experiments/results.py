"""Reading an experiment's results, finished or live."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from saga.engine.common.errors import FileError, UsageError
from saga.engine.common.names import suggestion
from saga.engine.common.showing import Shown, from_notebook
from saga.engine.experiments.jobs import CURVE_POINTS, Curve
from saga.engine.experiments.store import STORE, curve_from, damaged, database_at, design_in
from saga.engine.records import Array

MOST_RUNS = 1_000_000
MOST_IN_A_BAND = 1000  # runs; more would not move a quartile visibly
_ROWS_AT_ONCE = 500


class Row(NamedTuple):
    seed: int
    figures: Mapping[str, Any]  # numbers and text; empty if the run failed
    error: str | None


class Band(NamedTuple):
    """The median of many curves, between their quartiles."""

    x: Array
    low: Array
    median: Array
    high: Array


@dataclass(frozen=True)
class Cell:
    """One job's runs. `labels` are the values that tell it from the others."""

    path: Path
    job: str
    seeds: range
    name: str
    labels: Mapping[str, str] = field(default_factory=dict)
    description: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def rows(self) -> Iterator[Row]:
        """Give the runs that have ended, by seed."""
        for seed, figures, error in self._select("seed, figures, error FROM runs", "1"):
            try:
                yield Row(seed, dict(json.loads(figures)), error)
            except (ValueError, TypeError) as fault:
                raise damaged(self.path, fault) from None

    def column(self, figure: str) -> Array:
        """Give a number for each of `seeds`, with NaN where a run has none."""
        numbers = np.full(len(self.seeds), math.nan)
        for row in self.rows():
            if isinstance(value := row.figures.get(figure), int | float):
                numbers[row.seed - self.seeds.start] = value
        return numbers

    def values(self, figure: str) -> Array:
        """Give a number from each run that has it."""
        numbers = self.column(figure)
        present: Array = numbers[~np.isnan(numbers)]
        return present

    def figure_names(self) -> list[str]:
        return list({name: None for row in self.rows() for name in row.figures})

    def curve_names(self) -> list[str]:
        with database_at(self.path) as database:
            query = "SELECT name FROM curves WHERE job = ? GROUP BY name ORDER BY min(rowid)"
            return [name for (name,) in database.execute(query, [self.job])]

    def curves(self, name: str, most: int = MOST_IN_A_BAND) -> dict[int, Curve]:
        """Give a curve of each of the first runs, by seed."""
        found = islice(self._select("seed, xy FROM curves", "name = ?", name), most)
        try:
            return {seed: curve_from(points) for seed, points in found}
        except (ValueError, TypeError) as fault:
            raise damaged(self.path, fault) from None

    def band(self, name: str) -> Band | None:
        """Sum up a curve of all runs. One that ended early keeps its last value."""
        curves = list(self.curves(name).values())
        if not curves:
            return None
        x = np.unique(np.concatenate([curve.x for curve in curves]))
        if len(x) > 2 * CURVE_POINTS:
            x = np.linspace(x[0], x[-1], CURVE_POINTS)
        heights = [np.interp(x, *curve) for curve in curves]
        return Band(x, *np.quantile(heights, [0.25, 0.5, 0.75], axis=0))

    def _select(self, what: str, which: str, *values: str) -> Iterator[tuple[Any, ...]]:
        """Read a few rows at a time, so that memory stays flat and no writer is kept waiting."""
        query = f"SELECT {what} WHERE job = ? AND {which} AND seed BETWEEN ? AND ? ORDER BY seed"
        for start in range(0, len(self.seeds), _ROWS_AT_ONCE):
            seeds = self.seeds[start : start + _ROWS_AT_ONCE]
            with database_at(self.path) as database:
                rows = database.execute(query, [self.job, *values, seeds[0], seeds[-1]]).fetchall()
            yield from rows


class Results(Shown):
    """The folder of a sweep. Every call reads what is there by then."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.path = self.folder / STORE
        design = design_in(self.folder)
        if design.get("command") != "sweep":
            raise FileError(f"{folder}: error: This holds no sweep. `saga sweep` makes those.")
        try:
            self.title, self.compared = str(design["title"]), list(map(str, design["compared"]))
            self.seeds = range(*design["seeds"])
            self.cells = [self._cell(**cell) for cell in design["cells"]]
            if not 1 <= len(self.cells) * len(self.seeds) <= MOST_RUNS:
                raise ValueError("they are of no runs, or of too many")
        except (LookupError, ValueError, TypeError, OverflowError) as fault:
            raise damaged(self.path, fault) from None

    def _cell(self, job: Any, name: Any, labels: Any = (), description: Any = ()) -> Cell:
        return Cell(self.path, str(job), self.seeds, str(name), dict(labels), dict(description))

    @property
    def keys(self) -> list[str]:
        """The names of what is varied."""
        return list({key: None for cell in self.cells for key in cell.labels})

    def cell(self, name: str) -> Cell:
        """Find a cell by its name, or by its number from 1."""
        by_name = {cell.name: cell for cell in self.cells}
        by_number = {str(number): cell for number, cell in enumerate(self.cells, 1)}
        if found := by_name.get(name) or by_number.get(name):
            return found
        raise UsageError(
            f'{self.folder} has no cell "{name}". Give a number from 1 to {len(self.cells)}, or a '
            f"name. {suggestion(name, by_name)}"
        )

    def frame(self) -> Any:
        """Give `results.csv`, a row a run, as a pandas data frame."""
        return from_notebook("handing_over:sweep_frame")(self)

    def failures(self) -> Iterator[tuple[Cell, Row]]:
        return ((cell, row) for cell in self.cells for row in cell.rows() if row.error)

    def done(self) -> int:
        """Count the runs that have ended, well or not."""
        return sum(1 for cell in self.cells for _ in cell.rows())
