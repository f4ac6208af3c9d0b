"""A run's curves, as charts that need no plotting library."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import numpy as np

from saga.engine.common.files import write_text
from saga.engine.experiments.jobs import Curve
from saga.engine.experiments.measures import mean_curve
from saga.engine.experiments.reports.charts import COLOURS, WIDTH, Series, line_chart
from saga.engine.experiments.reports.markup import page, tag
from saga.engine.experiments.results import Band
from saga.engine.runs.reader import Run

MOST_POINTS = 400


@dataclass(frozen=True, repr=False)
class Plot:
    title: str
    element: Element

    def __repr__(self) -> str:
        return f'<The curves of {self.title}: show them in Jupyter, or .save("curves.html")>'

    def _repr_html_(self) -> str:
        return tostring(self.element, encoding="unicode", method="html")

    def save(self, path: str | Path) -> None:
        """Write a page that needs no other file."""
        write_text(Path(path).with_suffix(".html"), page(self.title, [self.element]))


def plot(run: Run, strengths: bool = True) -> Plot:
    """Draw the payoff, and the strengths of the best plan's first rules."""
    drawn = {"Mean payoff": list(_payoffs(run))}
    if strengths:
        drawn["Strength"] = list(_strengths(run))
    charts = [line_chart(title, series, "Episode") for title, series in drawn.items() if series]
    for chart in charts:  # a notebook lacks the reports' style sheet
        chart.set("style", f"display:inline-block;width:{WIDTH}px;max-width:100%;font-size:12px")
        for name in chart.iterfind("figcaption/*"):
            name.set("style", "margin-right:1em;display:inline-block")
    return Plot(run.path.name, tag("div", *charts))


def _payoffs(run: Run) -> Iterator[Series]:
    for own in map(run.of_side, run.sides):
        side = f"{own.side.upper()}: " * (len(run.sides) > 1)
        if len(tried := own.champions[own.champions["cases"] > 0]):
            edges = np.append(tried["episode"], own.status.episodes).repeat(2)[1:-1]
            levels = (tried["payoff"] / tried["cases"]).repeat(2)
            yield _line(f"{side}best plan, in its trial", Curve(edges, levels))
        if curve := mean_curve(own, own.progress, "payoff"):
            yield _line(f"{side}while learning", curve)


def _strengths(run: Run) -> Iterator[Series]:
    for state in best.rules[: len(COLOURS)] if (best := run.best()) else ():
        episodes, strengths = run.strength_history(state.identity)
        if len(episodes):
            step = len(episodes) // MOST_POINTS + 1
            yield _line(run.name(state.identity), Curve(episodes[::step], strengths[::step]))


def _line(name: str, curve: Curve) -> Series:
    return Series(name, Band(curve.x, curve.y, curve.y, curve.y))
