"""Comparing cells on the same random seeds, and saying in plain words what that shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from saga.engine.common.plurals import counted, listed
from saga.engine.experiments.measures import OWN_FIGURE
from saga.engine.experiments.results import Cell, Results
from saga.engine.experiments.statistics import (
    RISK,
    Estimate,
    enough_repeats,
    fewest_repeats,
    holm,
    median_of,
    signed_rank,
)

MOST_NAMED = 30
_SHOWN = "frozen_payoff", "online_payoff", "wins", "first_win"  # if not all fit
FINAL_SCORE = "frozen_payoff"


class Yardstick(NamedTuple):
    title: str
    meaning: str
    more_is_better: bool = True


YARDSTICKS = {
    "frozen_payoff": Yardstick(
        "frozen payoff", "The final score: the best plan's mean payoff on fresh episodes."
    ),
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
    if figure.startswith(OWN_FIGURE):
        return Yardstick(figure.removeprefix(OWN_FIGURE), "The world's own, in the frozen score.")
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
    return f"{value:,.0f}" if abs(value) >= 99.95 else _to_digits(value, 3)


def _to_digits(value: float, digits: int) -> str:
    return np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")


def estimate_text(estimate: Estimate) -> str:
    value, low, high = map(number_text, estimate)
    return value if low == high else f"{value} ({low} to {high})"


@dataclass(frozen=True)
class Comparison:
    """A figure of one cell less that of another, on the random seeds that both have."""

    cell: Cell
    baseline: Cell
    figure: str
    higher: int  # repeats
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
            return "the same in every repeat"
        return (
            "too few repeats to tell" if pairs < fewest_repeats(self.family) else "could be chance"
        )

    @property
    def evidence(self) -> str:
        counts = f"higher in {counted(self.higher, 'repeat')}, lower in {self.lower:,}"
        parts = [counts + f", equal in {self.equal:,}" * bool(self.equal)]
        if not math.isnan(self.difference.value):
            parts.append(f"median difference {estimate_text(self.difference)}")
        p = f"p = {_to_digits(self.p, 2)}" if self.p >= 1e-6 else "p < 0.000001"
        return "; ".join([*parts, p])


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
    # Where no repeat differs nothing can be called real, so that needs no allowance.
    tested = [place for place, each in enumerate(found) if each.higher + each.lower]
    for place, p in zip(tested, holm([found[place].p for place in tested]), strict=True):
        found[place] = replace(found[place], p=p, family=len(tested))
    return found


def median_rows(results: Results) -> list[list[str]]:
    """Give headings, and then each cell's medians."""
    fits = len(results.compared) <= len(_SHOWN)
    figures = [
        figure
        for figure in results.compared
        if (fits or figure in _SHOWN) and any(len(cell.values(figure)) for cell in results.cells)
    ]
    rows = [["", "Medians (95% intervals)", *map(title_of, figures)]]
    for number, cell in enumerate(results.cells, 1):
        medians = (estimate_text(median_of(cell.values(figure))) for figure in figures)
        rows.append([str(number), cell.name, *medians])
    return rows


def repeats_text(repeats: int, family: int) -> str:
    """Say, before an experiment starts, what so many repeats of so many comparisons can show."""
    fewest, enough = fewest_repeats(family), enough_repeats(family)
    if repeats < fewest:
        start = f"That is too few to call any difference real, which takes {fewest} repeats."
    else:
        start = f"It takes {fewest} repeats to call any difference real."
    return f"{start} One as large as the spread between repeats is usually found with {enough}."


def findings(found: Sequence[Comparison]) -> list[str]:
    """Sum comparisons up in sentences: the final score first, and then the other figures."""
    final = [each for each in found if each.figure == FINAL_SCORE]
    others = [each for each in found if each.figure != FINAL_SCORE]
    if not final:
        return _by_cell(others)
    return [*_final_scores(final), *_by_cell([each for each in others if each.is_real])]


def _final_scores(found: Sequence[Comparison]) -> list[str]:
    """Give a sentence for each cell that really differs, the best first, and one for each rest."""
    base, sentences = f'"{found[0].baseline.name}"', []
    for each in sorted(found, key=lambda each: -each.difference.value):
        if each.is_real:
            how = (
                f"is {each.verdict} than {base}: the difference is {estimate_text(each.difference)}"
            )
            sentences.append(f'In the final score, "{each.cell.name}" {how}.')
    needed = fewest_repeats(max(each.family for each in found))
    for verdict in dict.fromkeys(each.verdict for each in found if not each.is_real):
        names = listed([f'"{c.cell.name}"' for c in found if c.verdict == verdict], most=MOST_NAMED)
        said = {
            "could be chance": f"any difference of {names} from {base} could be chance. More "
            "repeats would show a smaller one",
            "too few repeats to tell": f"there are too few repeats to tell {names} from {base}. "
            f"It takes at least {needed}",
            "the same in every repeat": f"no repeat of {names} differs from {base}",
        }
        sentences.append(f"In the final score, {said[verdict]}.")
    return sentences


def _by_cell(found: Sequence[Comparison]) -> list[str]:
    """Give a sentence for each cell that really differs, and one for the rest."""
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
        sentences.append(f"Nothing differs in any repeat for {listed(same, most=MOST_NAMED)}.")
    if unclear and any(each.verdict == "could be chance" or each.is_real for each in found):
        sentences.append(
            f"The differences for {listed(unclear, most=MOST_NAMED)} could be chance. More repeats "
            "would show a smaller one."
        )
    elif unclear:
        needed = fewest_repeats(max(each.family for each in found))
        sentences.append(f"There are too few repeats to tell. It takes at least {needed}.")
    return sentences
