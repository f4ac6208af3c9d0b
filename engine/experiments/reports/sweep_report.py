"""A sweep's `results.csv` and `report.html`."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element

from saga.engine.common.errors import FileError
from saga.engine.common.files import without_folders, write_text
from saga.engine.common.plurals import counted
from saga.engine.common.settings import as_text
from saga.engine.common.spreadsheets import write_csv
from saga.engine.experiments.comparing import (
    Comparison,
    comparisons,
    estimate_text,
    findings,
    meaning_of,
    title_of,
)
from saga.engine.experiments.measures import OWN_FIGURE, STRENGTH
from saga.engine.experiments.reports.charts import COLOURS, Series, interval_bars, line_chart
from saga.engine.experiments.reports.markup import REPORT, Part, note, page, table, tag
from saga.engine.experiments.results import Cell, Results
from saga.engine.experiments.statistics import Estimate, mean_of, median_of
from saga.engine.learners import LEARNERS

TABLE = "results.csv"
CURVE_TITLES = {
    "payoff_curve": "Mean payoff while learning",
    "win_curve": "Share of episodes won",
    "b_payoff_curve": "Side B's mean payoff",
    "b_win_curve": "Share of episodes that side B won",
}
MOST_DRAWN, MOST_OVERLAID, MOST_FAILURES = 61, 20, 50

_METHOD = (
    "Brackets hold 95% intervals. A cell is held against the first on the same random seeds, by "
    "Wilcoxon's signed-rank test. Each p is raised by Holm's method, so the chance that this page "
    "calls any difference real when it is not is at most 5%."
)


def write_sweep_files(results: Results) -> None:
    write_text(results.folder / REPORT, page(results.title, _sections(results)))
    write_table(results.folder / TABLE, result_rows(results))


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    try:
        with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
            write_csv(rows, file)
    except OSError as error:
        raise FileError(f"{path}: error: Cannot write this file: {error.strerror}.") from None


def result_rows(results: Results) -> Iterator[Sequence[object]]:
    """Give the names of the columns, and then a row for each run that has ended."""
    names = list({name: None for cell in results.cells for name in cell.figure_names()})
    keys = [f"given_{key}" if key in (*names, "seed", "cell") else key for key in results.keys]
    yield ["seed", *keys, *names, "cell", "error"]
    for number, cell in enumerate(results.cells, 1):
        labels = [as_cell(cell.labels.get(key, "")) for key in results.keys]
        for seed, figures, error in cell.rows():
            values = (figures.get(name) for name in names)
            yield [seed, *labels, *(None if v == math.inf else v for v in values), number, error]


def as_cell(label: str) -> object:
    """Let a label be a number only if nothing is lost: 0010 stays text."""
    try:
        number = float(label)
    except ValueError:
        return label
    if not math.isfinite(number) or as_text(number) != label:
        return label
    return int(number) if label.lstrip("-").isdecimal() else number


def settings_text(cell: Cell) -> str:
    """Say what a cell's runs were given, beyond the defaults."""
    if "setup" not in cell.description:  # a job that is no learner's run words its own
        return str(cell.description["settings"])
    setup, learner = cell.description["setup"], LEARNERS.get(cell.description["setup"]["learner"])
    defaults = {each.name: each.default for each in learner.parameters} if learner else {}
    own = {key: value for key, value in setup["parameters"].items() if value != defaults.get(key)}
    parts = [
        " ".join([name, *(f"{key}={as_text(value)}" for key, value in values.items())])
        for name, values in ((setup["world"], setup["options"]), (setup["learner"], own))
    ]
    parts += [counted(len(setup["seeds"]), "seed plan")] * bool(setup["seeds"])
    parts += ["both sides learn"] * bool(setup["b"])
    parts += ["a fixed opponent"] * bool(setup["opponent"])
    goals = {unit: cell.description[unit] for unit in ("episodes", "seconds")}
    parts += [f"{goal:,} {unit}" for unit, goal in goals.items() if goal]
    return without_folders("; ".join(parts))


def _sections(results: Results) -> Iterator[Part]:
    cells, seeds, found = results.cells, results.seeds, comparisons(results)
    runs, done = len(cells) * len(seeds), results.done()
    failed = sum(1 for _ in results.failures())
    yield tag(
        "p",
        f"{counted(runs, 'run')}: {counted(len(cells), 'cell')}",
        f" on random seeds {seeds[0]} to {seeds[-1]}. ",
        tag("span", f"Stopped after {done:,}. ", class_="bad") if done < runs else None,
        tag("a", f"{failed:,} failed.", href="#failed", class_="bad") if failed else None,
    )
    if found:
        yield tag("div", *(tag("p", sentence) for sentence in findings(found)), class_="findings")
    yield from curves_and_figures(results, found)
    yield from _strengths(cells)
    yield tag("h2", "Cells")
    if "setup" in cells[0].description:
        yield note("To open a run: ", tag("code", f"saga rerun FOLDER CELL --seed {seeds[0]}"))
    rows = ((str(n), cell.name, settings_text(cell)) for n, cell in enumerate(cells, 1))
    yield table(["Cell", "Name", "Settings"], rows)
    if failed:
        yield tag("h2", "Failed runs", id="failed")
        yield note(
            f"They count in no figure. {TABLE} lists all, and the same command retries them."
        )
        listed = islice(results.failures(), MOST_FAILURES)
        yield table(
            ["Cell", "Random seed", "Error"], ((c.name, str(r.seed), r.error) for c, r in listed)
        )


def curve_names(cells: Sequence[Cell]) -> list[str]:
    return list({name: None for cell in cells[:MOST_DRAWN] for name in cell.curve_names()})


def x_title(cell: Cell) -> str:
    return str(cell.description.get("x_title", "Episode"))


def curves_and_figures(results: Results, found: Sequence[Comparison]) -> Iterator[Part]:
    cells = results.cells
    yield tag("h2", "Curves")
    yield note("A line is the median over repeats, and its band holds the middle half of the runs.")
    for name in curve_names(cells):
        if not name.startswith(STRENGTH):
            yield from _charts(CURVE_TITLES.get(name, name), name, cells)
    if len(cells) > MOST_DRAWN:
        yield note(f"Only the first {MOST_DRAWN} cells are drawn.")
    yield from (tag("h2", "Figures"), note(_METHOD))
    for figure in results.compared:
        yield from _figure(figure, cells, [each for each in found if each.figure == figure])
    # Nobody has said which way is better in these, so they get no verdict.
    for figure in {name: None for cell in cells for name in cell.figure_names()}:
        if figure.startswith(OWN_FIGURE):
            yield from _figure(figure, cells, [])


def _charts(title: str, curve: str, cells: Sequence[Cell]) -> Iterator[Element]:
    """Draw as many charts as the colours need, each with the first cell in it."""
    series = [Series(cell.name, band) for cell in cells[:MOST_DRAWN] if (band := cell.band(curve))]
    each = len(COLOURS) - 1
    for start in range(1, max(len(series), 2), each) if series else ():
        yield line_chart(title, [series[0], *series[start : start + each]], x_title(cells[0]))


def _figure(figure: str, cells: Sequence[Cell], found: Sequence[Comparison]) -> Iterator[Part]:
    summaries = [
        (median_of(values), mean_of(values)) for values in (c.values(figure) for c in cells)
    ]
    medians = [median for median, _ in summaries]
    if all(math.isnan(median.value) for median in medians):
        return
    if len(cells) > 1 and found and not any(each.higher + each.lower for each in found):
        yield note(
            f"The same in every cell, repeat for repeat: {title_of(figure)}, ",
            _unbroken(medians[0]),
        )
        return
    title = title_of(figure)
    yield tag("h3", title[:1].upper() + title[1:])
    yield note(meaning_of(figure))
    verdicts = {each.cell.job: _verdict(each) for each in found}
    rows = [
        (cell.name, _unbroken(median), bar, _unbroken(mean), verdicts.get(cell.job))
        for cell, (median, mean), bar in zip(cells, summaries, interval_bars(medians), strict=True)
    ]
    yield table(["Cell", "Median", "", "Mean", f"Against {cells[0].name}" * bool(found)], rows)


def _unbroken(estimate: Estimate) -> Element:
    return tag("nobr", estimate_text(estimate))


def _verdict(found: Comparison) -> Element:
    kind = ("good" if found.is_better else "bad") * found.is_real
    evidence = f": {found.evidence}" * bool(found.higher + found.lower)
    return tag(
        "span", tag("span", found.verdict, class_=kind), tag("span", evidence, class_="note")
    )


def _strengths(cells: Sequence[Cell]) -> Iterator[Part]:
    names = [name for name in curve_names(cells) if name.startswith(STRENGTH)]
    if names:
        yield tag("h2", "The seed's rules")
        yield note(
            "The strength of a rule's strongest copy in any plan, or 0 once none is left. The "
            f"faint lines are single runs, up to {MOST_OVERLAID} of each of the first cells."
        )
    for place, name in enumerate(names):
        drawn = ((cell, band) for cell in cells if (band := cell.band(name)))
        series = [
            Series(cell.name, band, list(cell.curves(name, MOST_OVERLAID).values()))
            for cell, band in islice(drawn, 3)
        ]
        chart = line_chart(name[:1].upper() + name[1:], series, "Episode")
        yield chart if place < 6 else tag("details", tag("summary", name), chart)
