"""An experiment's results, summed up by a worker: a large one takes seconds to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saga.engine.api import Array
from saga.engine.experiments.comparing import comparisons, findings
from saga.engine.experiments.knapsack.sweeping import PACKED
from saga.engine.experiments.measures import STRENGTH
from saga.engine.experiments.reports.charts import Scale
from saga.engine.experiments.reports.markup import REPORT
from saga.engine.experiments.reports.sweep_report import (
    CURVE_TITLES,
    curve_names,
    settings_text,
    x_title,
)
from saga.engine.experiments.reports.tuning_report import SETTINGS
from saga.engine.experiments.results import Cell, Results
from saga.engine.experiments.statistics import Estimate, mean_of, median_of
from saga.engine.experiments.store import design_in
from saga.engine.experiments.tuning.tuner import CONFIRMATION
from saga_gui.models.charts import MOST_CURVES, Chart, Curve
from saga_gui.models.work.worker import Line

MOST_OVERLAID = 50


class Summary(NamedTuple):
    """One figure of one cell, and how it stands against the first cell."""

    median: Estimate
    mean: Estimate
    verdict: str = ""
    evidence: str = ""
    is_real: bool = False


@dataclass(frozen=True)
class Overview:
    """It has no cells until there are runs to compare, which in a tuning come last."""

    title: str = ""
    is_tuning: bool = False
    cells: Sequence[Cell] = ()
    succeeded: Sequence[int] = ()  # runs, by cell
    failed: Sequence[int] = ()
    first_failure: str = ""
    figures: Mapping[str, Sequence[Summary]] = field(default_factory=dict)
    findings: Sequence[str] = ()
    curves: Sequence[str] = ()
    report: Path | None = None
    settings: Path | None = None  # the file that a tuning wrote

    @property
    def runs(self) -> int:
        return sum(len(cell.seeds) for cell in self.cells)


class Detail(NamedTuple):
    """One figure of each run of a cell. Runs go by their seed's place."""

    settings: str
    seeds: range
    ended: Array
    figure: str
    values: Array
    errors: Mapping[int, str]
    packed: Mapping[int, str]  # the best items, where the runs are of one knapsack problem


def world_of(cell: Cell) -> str:
    """Name the world of a cell's runs. Those of the knapsack EA have none."""
    setup = cell.description.get("setup")
    return str(setup.get("world", "")) if isinstance(setup, dict) else ""


def _present(path: Path) -> Path | None:
    return path if path.is_file() else None


def overview(folder: Path, revision: int, line: Line) -> Overview:
    is_tuning = design_in(folder).get("command") == "tune"
    place = folder / CONFIRMATION if is_tuning else folder
    if not design_in(place):
        return Overview("Tuning" * is_tuning, is_tuning)
    results = Results(place)
    found = comparisons(results)
    verdicts = {(c.cell.job, c.figure): (c.verdict, c.evidence, c.is_real) for c in found}
    figures = {}
    for figure in results.compared:
        samples = [cell.values(figure) for cell in results.cells]
        if any(map(len, samples)):
            figures[figure] = [
                Summary(median_of(values), mean_of(values), *verdicts.get((cell.job, figure), ()))
                for cell, values in zip(results.cells, samples, strict=True)
            ]
    errors = [[bool(row.error) for row in cell.rows()] for cell in results.cells]
    causes = (
        f"{cell.name} on random seed {row.seed}: {row.error}" for cell, row in results.failures()
    )
    return Overview(
        results.title,
        is_tuning,
        results.cells,
        [each.count(False) for each in errors],
        [each.count(True) for each in errors],
        next(causes, ""),
        figures,
        findings(found),
        curve_names(results.cells),
        _present(folder / REPORT),
        _present(folder / SETTINGS) if is_tuning else None,
    )


def detail(cell: Cell, figure: str, revision: int, line: Line) -> Detail:
    ended = {
        row.seed - cell.seeds.start: (row.error, row.figures.get(PACKED)) for row in cell.rows()
    }
    errors = {place: error for place, (error, _) in ended.items() if error}
    packed = {place: items for place, (_, items) in ended.items() if items}
    places, values = np.array(list(ended), int), cell.column(figure)
    return Detail(settings_text(cell), cell.seeds, places, figure, values, errors, packed)


def curve_title(name: str) -> str:
    return CURVE_TITLES.get(name, name[:1].upper() + name[1:])


def drawn_cells(count: int, chosen: int) -> list[int]:
    """Give the cells that get a colour: all or, of too many, the first and the chosen."""
    return list(range(count)) if count <= MOST_CURVES else sorted({0, chosen})


def _chart(name: str, curves: Sequence[Curve], cell: Cell) -> Chart:
    last = max((int(curve.x[-1]) for curve in curves), default=1)
    title = "Strength" if name.startswith(STRENGTH) else curve_title(name)
    heights = [y for curve in curves for y in (curve.y, *(curve.band or ()))]
    span = Scale.fitting(np.concatenate([[], *heights]), 0, 1)
    return Chart(title, curves, last, None, y_range=(span.low, span.high), x_label=x_title(cell))


def medians_chart(cells: Mapping[int, Cell], name: str, revision: int, line: Line) -> Chart:
    """Draw each cell's median between its quartiles. A curve's key is its cell's place."""
    curves = [
        Curve(cell.name, band.x, band.median, colour, place, band=(band.low, band.high))
        for colour, (place, cell) in enumerate(cells.items())
        if (band := cell.band(name))
    ]
    return _chart(name, curves, cells[0])


def runs_chart(cell: Cell, name: str, seed: int, revision: int, line: Line) -> Chart:
    """Lay a cell's runs over each other. A curve's key is its seed's place."""
    first, own = cell.seeds.start, cell.curves(name, MOST_OVERLAID)
    curves = [
        Curve("", *curve, None, each - first, title=f"random seed {each}")
        for each, curve in own.items()
    ]
    if band := cell.band(name):
        curves.append(Curve("median", band.x, band.median, 0))
    if chosen := replace(cell, seeds=range(seed, seed + 1)).curves(name).get(seed):
        curves.append(Curve(f"random seed {seed}", *chosen, 1, seed - first))
    return _chart(name, curves, cell)
