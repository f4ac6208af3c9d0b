"""Charts as SVG, in the colours of Okabe and Ito, which colour-blind readers can tell apart."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from saga.engine.experiments.comparing import number_text
from saga.engine.experiments.jobs import Curve
from saga.engine.experiments.reports.markup import tag
from saga.engine.experiments.results import Band
from saga.engine.experiments.statistics import Estimate
from saga.engine.records import Array

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888")
WIDTH, HEIGHT = 512, 270
LEFT, RIGHT, TOP, BOTTOM = 58, WIDTH - 24, 8, HEIGHT - 40
BAR_WIDTH = 150


class Series(NamedTuple):
    name: str
    band: Band
    runs: Sequence[Curve] = ()  # drawn faintly, in place of the band


class Scale(NamedTuple):
    """Takes values from `low` to `high` to places from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def fitting(cls, values: Array, start: float, end: float) -> "Scale":
        finite = values[np.isfinite(values)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
        low = 0.0 if 0 < low < high / 4 else low
        return cls(low, high if high > low else low + max(1.0, abs(low) / 10), start, end)

    def __call__(self, values: Array | float) -> Array:
        return np.asarray(np.interp(values, self[:2], self[2:])).round(1)

    def ticks(self) -> Array:
        """Give round values, three to seven of them."""
        power = 10.0 ** math.floor(math.log10((self.high - self.low) / 6))
        step = next(n * power for n in (1, 2, 5, 10) if (self.high - self.low) / (n * power) <= 6)
        return np.arange(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1) * step


def line_chart(
    title: str, series: Sequence[Series], x_title: str, mark: float | None = None
) -> Element:
    """Draw medians in their bands. `mark` is a published level, drawn dashed."""
    heights = [y for s in series for y in (s.band.low, s.band.high, *(run.y for run in s.runs))]
    across = Scale.fitting(np.concatenate([each.band.x for each in series]), LEFT, RIGHT)
    up = Scale.fitting(np.concatenate([*heights, [] if mark is None else [mark]]), BOTTOM, TOP)

    def points(x: Array, y: Array) -> str:
        drawn = np.isfinite(y)
        return " ".join(f"{a:g},{b:g}" for a, b in zip(across(x[drawn]), up(y[drawn]), strict=True))

    shapes, lines, keys = _axes(across, up, x_title), [], []
    for place, (name, (x, low, median, high), runs) in enumerate(series):
        colour = COLOURS[place % len(COLOURS)]
        for run in runs:
            shapes.append(tag("polyline", points=points(*run), stroke=colour, opacity=0.3))
        if not runs:
            outline = f"{points(x, low)} {points(x[::-1], high[::-1])}"
            shapes.append(tag("polygon", points=outline, fill=colour, opacity=0.16))
        line = {"points": points(x, median), "stroke": colour, "stroke_width": 2}
        lines.append(tag("polyline", tag("title", name), **line))
        keys.append(tag("span", tag("span", "■ ", style=f"color:{colour}"), name, class_="key"))
    if mark is not None:
        level = f"M{LEFT} {up(mark)}H{RIGHT}"
        lines.append(tag("path", d=level, stroke="currentColor", stroke_dasharray="5 4"))
        keys.append(tag("span", f"- - published: {number_text(mark)}", class_="key"))
    box = f"0 0 {WIDTH} {HEIGHT}"
    picture = tag("svg", *shapes, *lines, viewBox=box, fill="none", role="img", aria_label=title)
    return tag("figure", tag("figcaption", tag("b", title), *keys), picture)


def _axes(across: Scale, up: Scale, x_title: str) -> list[Element]:
    def text(words: str, x: object, y: object, anchor: str) -> Element:
        return tag("text", words, x=x, y=y, text_anchor=anchor, fill="currentColor")

    grid = [f"M{LEFT} {y}H{RIGHT}" for y in up(up.ticks())]
    grid += [f"M{x} {TOP}V{BOTTOM + 4}" for x in across(across.ticks())]
    return [
        tag("path", d="".join(grid), stroke="#8883"),
        *(text(f"{tick:,.12g}", LEFT - 6, up(tick) + 4, "end") for tick in up.ticks()),
        *(text(f"{tick:,.12g}", across(tick), BOTTOM + 17, "middle") for tick in across.ticks()),
        text(x_title, (LEFT + RIGHT) / 2, HEIGHT - 5, "middle"),
    ]


def interval_bars(estimates: Sequence[Estimate], mark: float = math.nan) -> list[Element]:
    """Draw each estimate as a dot on its interval, all to one scale, for a column of a table."""
    scale = Scale.fitting(np.append(np.ravel(estimates), mark), 5, BAR_WIDTH - 5)
    bars = []
    for value, low, high in estimates:
        shapes = [tag("path", d=f"M0 7H{BAR_WIDTH}", stroke="#8884")]
        if not math.isnan(low):
            span = f"M{scale(low)} 7H{scale(high)}"
            shapes.append(tag("path", d=span, stroke=COLOURS[0], stroke_width=3))
        if not math.isnan(value):
            shapes.append(tag("circle", cx=scale(value), cy=7, r=4, fill=COLOURS[0]))
        if not math.isnan(mark):
            shapes.append(tag("path", d=f"M{scale(mark)} 0V14", stroke=COLOURS[1], stroke_width=2))
        bars.append(tag("svg", *shapes, width=BAR_WIDTH, height=14, aria_hidden="true"))
    return bars
