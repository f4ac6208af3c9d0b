"""Comparing cells seed by seed, and saying in plain words what that shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from saga.engine.common.plurals import counted, listed
from saga.engine.experiments.results import Cell, Results
from saga.engine.experiments.statistics import RISK, Estimate, holm, median_of, signed_rank

MOST_NAMED = 30


class Yardstick(NamedTuple):
    title: str
    meaning: str
    more_is_better: bool = True


YARDSTICKS = {
    "frozen_payoff": Yardstick("frozen payoff", "The best plan's mean payoff on fresh episodes."),
    "frozen_win_rate": Yardstick("frozen win rate", "The share of those episodes that it won."),
    "online_payoff": Yardstick("on-line payoff", "The mean payoff of all episodes of learning."),
    "wins": Yardstick("wins", "Episodes won while learning."),
    "first_win": Yardstick("episodes to the first win", "Trials count as episodes.", False),
    "episodes": Yardstick("episodes", "How many were played before the run ended.", False),
    "rules": Yardstick("rules", "The size of the best plan.", False),
}
_OF_A_KNAPSACK = {
    "best_so_far": Yardstick("best so far", "The value of the best packing that fitted."),
    "on-line": Yardstick("on-line performance", "The mean value of all the packings tried."),
    "off-line": Yardstick("off-line performance", "The mean of the best so far, over the trial."),
}


def _yardstick(figure: str) -> Yardstick:
    return (YARDSTICKS | _OF_A_KNAPSACK).get(figure) or Yardstick(figure.replace("_", " "), "")


def title_of(figure: str) -> str:
    return _yardstick(figure).title


def meaning_of(figure: str) -> str:
    yardstick = _yardstick(figure)
    return yardstick.meaning + " Fewer is better." * (not yardstick.more_is_better)


def number_text(value: float) -> str:
    """Spell a figure to three digits, or whole if it has more before the point."""
    if not math.isfinite(value):
        return "-" if math.isnan(value) else "never"
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value + 0.0:.3g}"


def estimate_text(estimate: Estimate) -> str:
    value, low, high = map(number_text, estimate)
    return value if low == high else f"{value} ({low} to {high})"


@dataclass(frozen=True)
class Comparison:
    """A figure of one cell less that of another, on the seeds that both have."""

    cell: Cell
    baseline: Cell
    figure: str
    higher: int  # seeds
    lower: int
    equal: int
    difference: Estimate  # the median
    direction: int  # 1 if the cell's is higher, on the whole, and -1 if lower
    p: float  # already raised, to allow for...
    family: int = 1  # ...this many comparisons

    @property
    def is_real(self) -> bool:
        return self.p <= RISK

    @property
    def is_better(self) -> bool:
        return (self.direction > 0) == _yardstick(self.figure).more_is_better

    @property
    def verdict(self) -> str:
        pairs = self.higher + self.lower + self.equal
        if self.is_real:
            return "really better" if self.is_better else "really worse"
        if pairs and pairs == self.equal:
            return "the same on every seed"
        is_hopeless = 2.0 ** (1 - pairs) * self.family > RISK
        return "too few seeds to tell" if is_hopeless else "could be chance"

    @property
    def evidence(self) -> str:
        counts = f"higher on {counted(self.higher, 'seed')}, lower on {self.lower:,}"
        parts = [counts + f", equal on {self.equal:,}" * bool(self.equal)]
        if not math.isnan(self.difference.value):
            parts.append(f"median difference {estimate_text(self.difference)}")
        return "; ".join([*parts, f"p = {self.p:.2g}" if self.p >= 1e-6 else "p < 0.000001"])


def compare(cell: Cell, baseline: Cell, figure: str) -> Comparison:
    ours, theirs = cell.column(figure), baseline.column(figure)
    paired = ~(np.isnan(ours) | np.isnan(theirs))
    ours, theirs = ours[paired], theirs[paired]
    # Two runs that both never won are equal.
    differences = np.subtract(ours, theirs, out=np.zeros(len(ours)), where=ours != theirs)
    p, direction = signed_rank(differences)
    higher, lower, equal = (int(np.sum(np.sign(differences) == sign)) for sign in (1, -1, 0))
    median = median_of(differences) if np.isfinite([ours, theirs]).all() else Estimate(math.nan)
    return Comparison(cell, baseline, figure, higher, lower, equal, median, direction, p)


def comparisons(results: Results, baseline: Cell | None = None) -> list[Comparison]:
    """Hold every cell against one, by default the first, on each figure that the sweep compares.

    The chance that any difference at all is wrongly called real is at most RISK.
    """
    baseline = baseline or results.cells[0]
    others = [cell for cell in results.cells if cell.job != baseline.job]
    found = [compare(cell, baseline, figure) for cell in others for figure in results.compared]
    found = [each for each in found if each.higher + each.lower + each.equal]
    # Where no seed differs nothing can be called real, so that needs no allowance.
    tested = [place for place, each in enumerate(found) if each.higher + each.lower]
    for place, p in zip(tested, holm([found[place].p for place in tested]), strict=True):
        found[place] = replace(found[place], p=p, family=len(tested))
    return found


def findings(found: Sequence[Comparison]) -> list[str]:
    """Sum comparisons up: a sentence for each cell that really differs, and one for the rest."""
    by_cell: dict[str, list[Comparison]] = {}
    for each in found:
        by_cell.setdefault(each.cell.name, []).append(each)
    sentences, same, unclear = [], list[str](), list[str]()
    for name, own in by_cell.items():
        sides: dict[str, list[str]] = {}
        for each in sorted(own, key=lambda each: each.verdict):
            if each.is_real:
                sides.setdefault(each.verdict, []).append(title_of(each.figure))
        if sides:
            than = f'than "{found[0].baseline.name}"'
            hows = (
                f"{side} {than} in {listed(titles, most=MOST_NAMED)}"
                for side, titles in sides.items()
            )
            sentences.append(f'"{name}" is {", but ".join(hows)}.')
        else:
            (unclear if any(each.higher + each.lower for each in own) else same).append(f'"{name}"')
    if same:
        sentences.append(f"Nothing differs on any seed for {listed(same, most=MOST_NAMED)}.")
    if unclear and any(each.verdict == "could be chance" or each.is_real for each in found):
        sentences.append(
            f"The differences for {listed(unclear, most=MOST_NAMED)} could be chance. More seeds "
            "would show a smaller one."
        )
    elif unclear:
        needed = math.ceil(1 + math.log2(max(each.family for each in found) / RISK))
        sentences.append(f"There are too few seeds to tell. It takes at least {needed}.")
    return sentences
