"""Rules by which our runs agree with a published figure, or do not. Each states itself."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from saga.engine.experiments.comparing import compare, estimate_text, number_text
from saga.engine.experiments.results import Cell
from saga.engine.experiments.statistics import RISK, Estimate, fisher, mean_of, median_of
from saga.engine.play.tally import wilson

Cells = Mapping[str, Cell]


class Verdict(NamedTuple):
    ours: str  # our figure, in words
    agrees: bool | None  # None if there is nothing to agree with
    estimate: Estimate = Estimate(math.nan)  # to draw...
    mark: float = math.nan  # ...beside the published value


class Agreement(NamedTuple):
    stated: str
    judge: Callable[[Cells], Verdict]


def typical(cell: str, figure: str, published: float, up_to: float | None = None) -> Agreement:
    """For a figure from one published run, which the source may only place in a range."""
    up_to = published if up_to is None else up_to

    def judge(cells: Cells) -> Verdict:
        values = np.sort(cells[cell].values(figure))
        rank = max(int((len(values) + 1) * RISK / 2), 1)
        low, high, median = values[rank - 1], values[-rank], median_of(values).value
        ours = f"median {number_text(median)}, runs from {number_text(low)} to {number_text(high)}"
        agrees = bool(low <= up_to and published <= high)
        return Verdict(ours, agrees, Estimate(median, low, high), (published + up_to) / 2)

    stated = (
        "The published run lies within the range of ours or, from 79 runs on, their middle 95%. "
        "By chance alone, one run in ten lies outside the range of 20."
    )
    return Agreement(stated, judge)


def like_a_mean(cell: str, figure: str, published: float, of: int, rounding: float) -> Agreement:
    """For a published mean of a few runs, which is itself uncertain."""

    def judge(cells: Cells) -> Verdict:
        values = cells[cell].values(figure)
        mean = mean_of(values)
        reach = (mean.high - mean.value) * math.sqrt(1 + len(values) / of) + rounding
        return Verdict(estimate_text(mean), abs(mean.value - published) <= reach, mean, published)

    stated = f"The published mean lies where a mean of {of} more of our runs would, 19 times in 20."
    return Agreement(stated, judge)


def near(cell: str, figure: str, published: float, within: float) -> Agreement:
    stated = f"Our mean is within {number_text(within)} of {number_text(published)}."
    return _mean(cell, figure, stated, lambda m: abs(m.value - published) <= within, published)


def between(cell: str, figure: str, low: float = -math.inf, high: float = math.inf) -> Agreement:
    limits = [f"at least {number_text(low)}"] * (low > -math.inf)
    limits += [f"at most {number_text(high)}"] * (high < math.inf)
    stated = f"Our mean is {' and '.join(limits)}."
    return _mean(cell, figure, stated, lambda mean: low <= mean.value <= high)


def shown(cell: str, figure: str) -> Agreement:
    """For a figure of ours that has none to match, such as a baseline."""
    return _mean(cell, figure, "", None)


def unjudged(agreement: Agreement) -> Agreement:
    """For a comparison that no source has made, or that is judged elsewhere."""
    return Agreement("", lambda cells: agreement.judge(cells)._replace(agrees=None))


def _mean(
    cell: str,
    figure: str,
    stated: str,
    holds: Callable[[Estimate], bool] | None,
    mark: float = math.nan,
) -> Agreement:
    def judge(cells: Cells) -> Verdict:
        mean = mean_of(cells[cell].values(figure))
        return Verdict(estimate_text(mean), holds(mean) if holds else None, mean, mark)

    return Agreement(stated, judge)


def exceeds(cell: str, other: str, figure: str) -> Agreement:
    """For a claim that one cell's figure is higher than another's."""

    def judge(cells: Cells) -> Verdict:
        found = compare(cells[cell], cells[other], figure)
        first, second = (number_text(_middle(cells[name], figure)) for name in (cell, other))
        ours = f"{first} against {second}; {found.evidence}"
        return Verdict(ours, found.is_real and found.direction > 0, found.difference, 0.0)

    return Agreement("Repeat for repeat it is higher, by Wilcoxon's test at 5%.", judge)


def no_higher(cell: str, other: str, figure: str) -> Agreement:
    """For a claim that a change gains nothing."""

    def judge(cells: Cells) -> Verdict:
        verdict = exceeds(cell, other, figure).judge(cells)
        return verdict._replace(agrees=not verdict.agrees)

    stated = "Wilcoxon's test at 5% does not find it higher. A small gain could go unseen."
    return Agreement(stated, judge)


def _middle(cell: Cell, figure: str) -> float:
    values = cell.values(figure)
    return (mean_of if np.isfinite(values).all() else median_of)(values).value


def ratio(cell: str, other: str, figure: str, low: float, high: float) -> Agreement:
    """For a claim that one cell's figure is so many times another's."""

    def judge(cells: Cells) -> Verdict:
        first, second = (mean_of(cells[name].values(figure)) for name in (cell, other))
        times = first.value / second.value if second.value else math.nan
        ours = f"{number_text(times)} times: {estimate_text(first)} against {estimate_text(second)}"
        return Verdict(ours, low <= times <= high)

    return Agreement(f"The ratio of our means is from {low:g} to {high:g}.", judge)


def _successes(cell: Cell, figure: str) -> tuple[int, int]:
    values = cell.values(figure)
    return int(np.sum(values > 0)), len(values)


def tally(cell: str, figure: str) -> Agreement:
    """For a count of our runs whose figure is above 0, with none to match."""

    def judge(cells: Cells) -> Verdict:
        ours, tried = _successes(cells[cell], figure)
        share = Estimate(ours / tried, *wilson(ours / tried, tried))
        return Verdict(f"{ours} of {tried}", None, share)

    return Agreement("", judge)


def count(cell: str, figure: str, published: int, of: int) -> Agreement:
    """For a published count of trials that succeeded. Ours succeed if their figure is above 0."""

    def judge(cells: Cells) -> Verdict:
        ours, tried = _successes(cells[cell], figure)
        agrees = fisher(ours, tried, published, of) > RISK
        return tally(cell, figure).judge(cells)._replace(agrees=agrees, mark=published / of)

    return Agreement("The two counts could come from one rate, by Fisher's test at 5%.", judge)
