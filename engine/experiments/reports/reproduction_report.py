"""The report of `saga reproduce`, and its summary as Markdown."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from saga.engine.common.files import write_text
from saga.engine.common.plurals import counted
from saga.engine.experiments.agreement import Cells, Verdict
from saga.engine.experiments.experiment import Plot, Reproduction, Trend
from saga.engine.experiments.reports.charts import COLOURS, Series, interval_bars, line_chart
from saga.engine.experiments.reports.markup import REPORT, Part, note, page, table, tag
from saga.engine.experiments.results import Band

SUMMARY = "summary.md"
AGREES = {True: "agrees", False: "differs", None: ""}

_INTRODUCTION = (
    "The sources are A. Fairley, Information Systems for Tactical Decision Making (PhD thesis, "
    "Liverpool, 1994), and A. Sanchis, J. M. Molina, P. Isasi and J. Segovia, Evolution of Tags in "
    "Classifier Systems. Brackets hold 95% intervals. In a row's picture ours is blue and the "
    "published value orange. In a plot a line is the median over repeats, and its band holds the "
    "middle half of the runs. Each claim is judged alone, so chance alone will make some differ."
)


def write_reproduction_files(found: Sequence[Reproduction], folder: Path) -> None:
    write_text(folder / REPORT, page("The published experiments, run again", _sections(found)))
    write_text(folder / SUMMARY, summary(found))


def tally_text(verdicts: Sequence[Verdict]) -> str:
    judged = [verdict.agrees for verdict in verdicts if verdict.agrees is not None]
    return f"{sum(judged)} of {len(judged)}" if judged else "-"


def summary(found: Sequence[Reproduction]) -> str:
    """Give a row for each experiment, and then a table of its claims and its note."""
    overview = [
        [f"[`{e.name}`](#{e.name})", e.source, e.title, tally_text(verdicts)]
        for e, _, verdicts, _ in found
    ]
    blocks = [_markdown(["Experiment", "Source", "Subject", "Claims that agree"], overview)]
    for experiment, _, verdicts, fault in found:
        rows = [
            [claim.what, claim.published, verdict.ours, AGREES[verdict.agrees]]
            for claim, verdict in zip(experiment.claims, verdicts, strict=True)
        ]
        blocks += [f"### {experiment.name}", experiment.method, fault]
        blocks += [_markdown(["Figure", "Published", "Ours", "Verdict"], rows), experiment.note]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _markdown(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [
        "| " + " | ".join(c.replace("|", r"\|") for c in row) + " |" for row in (headings, *rows)
    ]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def _sections(found: Sequence[Reproduction]) -> Iterator[Part]:
    agreed = tally_text([verdict for each in found for verdict in each.verdicts])
    overall = f"{counted(len(found), 'experiment')}. Claims that agree: {agreed}."
    yield from (tag("div", tag("p", overall), class_="findings"), note(_INTRODUCTION))
    rows = [
        (
            tag("a", e.title, href=f"#{e.name}"),
            e.source,
            "unfinished" if fault else tally_text(said),
        )
        for e, _, said, fault in found
    ]
    yield table(["Experiment", "Source", "Claims that agree"], rows)
    for each in found:
        yield from _experiment(each)


def _experiment(found: Reproduction) -> Iterator[Part]:
    experiment, cells, verdicts, fault = found
    seeds = counted(max(len(cell.seeds) for cell in cells.values()), "random seed")
    yield tag("h2", experiment.title, id=experiment.name)
    yield note(f"{experiment.source}; {seeds}; ", tag("code", f"saga reproduce {experiment.name}"))
    yield tag("p", experiment.method)
    if fault:
        yield tag("p", fault, class_="bad")
        return
    rules = list(dict.fromkeys(filter(None, (c.agreement.stated for c in experiment.claims))))
    rows = []
    for (what, published, (stated, _)), verdict in zip(experiment.claims, verdicts, strict=True):
        word = tag("span", AGREES[verdict.agrees], class_="good" if verdict.agrees else "bad")
        rule = tag("sup", f" {rules.index(stated) + 1}") if stated else None
        is_drawn = not (math.isnan(verdict.mark) or math.isnan(verdict.estimate.value))
        bar = interval_bars([verdict.estimate], verdict.mark)[0] if is_drawn else None
        rows.append((what, published, verdict.ours, bar, tag("nobr", word, rule, title=stated)))
    yield table(["Figure", "Published", "Ours", "", "Verdict"], rows)
    yield tag("ol", *(tag("li", stated) for stated in rules), class_="note")
    yield from (tag("p", text) for text in experiment.note.split("\n\n") if text)
    for plot in experiment.plots:
        series = list(_series(plot, cells))
        for start in range(0, len(series), len(COLOURS)):
            yield line_chart(plot.title, series[start:][: len(COLOURS)], plot.x_title, plot.mark)


def _series(plot: Plot | Trend, cells: Cells) -> Iterator[Series]:
    if isinstance(plot, Plot):
        bands = {name: cells[cell].band(curve) for name, (cell, curve) in plot.lines.items()}
    else:
        bands = {name: _trend(plot, cells, figure) for name, figure in plot.lines.items()}
    return (Series(name, band) for name, band in bands.items() if band)


def _trend(plot: Trend, cells: Cells, figure: str) -> Band | None:
    samples = {x: cells[name].values(figure) for x, name in sorted(plot.cells.items())}
    quartiles = {x: np.quantile(v, [0.25, 0.5, 0.75]) for x, v in samples.items() if len(v)}
    return Band(np.array([*quartiles]), *np.transpose([*quartiles.values()])) if quartiles else None
