"""Laying a result out once, for both `print` and Jupyter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import singledispatch
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element, tostring

from saga.engine.analysis.comparison import Comparison, comparison_lines, comparison_rows
from saga.engine.analysis.outcome import run_rows
from saga.engine.analysis.wording import score_text
from saga.engine.common.numbers import number_text
from saga.engine.common.plurals import counted
from saga.engine.experiments.comparing import comparisons, findings, median_rows
from saga.engine.experiments.reports.markup import tag
from saga.engine.experiments.results import Results
from saga.engine.export import export
from saga.engine.notebook.plots import Plot, plot
from saga.engine.play.tally import Score
from saga.engine.rules.plan import Plan
from saga.engine.runs.reader import Run

MOST_LINES = 200  # of a plan in Jupyter, which slows with every one
_LEFT = "text-align:left"  # Jupyter sets cells to the right


class Lines(NamedTuple):
    text: str


@dataclass(frozen=True)
class Rows:
    rows: Sequence[Sequence[str]]
    has_headings: bool = False


Part: TypeAlias = str | Lines | Rows | Plot


@singledispatch
def parts_of(result: object) -> Iterator[Part]:
    yield repr(result)


@parts_of.register
def _plan(plan: Plan) -> Iterator[Part]:
    try:
        yield Lines(export(plan, plan.schema)) if plan.schema else repr(plan)
    except KeyError:  # it has been given a rule for some other world
        yield repr(plan)


@parts_of.register
def _score(score: Score) -> Iterator[Part]:
    text = score_text(score)
    yield f"{text[:1].upper()}{text[1:]}."
    if score.uncovered_moves:
        yield f"No rule matched on {score.uncovered_moves:,} of {counted(score.moves, 'move')}."
    if score.figures:
        yield Rows([(name, number_text(mean)) for name, mean in score.figures.items()])


@parts_of.register
def _run(run: Run) -> Iterator[Part]:
    yield Rows(run_rows(run))
    if best := run.best():
        yield from parts_of(best.plan)
        yield plot(run, strengths=False)


@parts_of.register
def _comparison(comparison: Comparison) -> Iterator[Part]:
    yield Rows(comparison_rows(comparison), has_headings=True)
    yield from comparison_lines(comparison)


@parts_of.register
def _sweep(results: Results) -> Iterator[Part]:
    yield results.title
    yield from findings(comparisons(results))
    yield Rows(median_rows(results), has_headings=True)


def as_text(result: object) -> str:
    texts = (_text(part) for part in parts_of(result) if not isinstance(part, Plot))
    return "\n\n".join(texts)


def _text(part: str | Lines | Rows) -> str:
    if isinstance(part, Rows):
        widths = [max(map(len, column)) for column in zip(*part.rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in part.rows)
    return part.text.rstrip() if isinstance(part, Lines) else part


def as_html(result: object) -> str:
    # The classes keep MathJax from reading a user's dollar signs as a formula.
    whole = tag("div", *map(_element, parts_of(result)), class_="tex2jax_ignore mathjax_ignore")
    return tostring(whole, encoding="unicode", method="html")


def _element(part: Part) -> Element:
    if isinstance(part, Plot):
        return part.element
    if isinstance(part, Lines):
        lines = part.text.splitlines()
        if len(lines) > MOST_LINES:
            lines[MOST_LINES:] = [f"# {len(lines) - MOST_LINES:,} more lines, which print shows"]
        return tag("pre", "\n".join(lines))
    if isinstance(part, str):
        return tag("p", part)
    rows = []
    for number, row in enumerate(part.rows):
        kind = "th" if part.has_headings and not number else "td"
        rows.append(tag("tr", *(tag(kind, cell, style=_LEFT) for cell in row)))
    return tag("table", *rows)
