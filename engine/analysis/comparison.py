"""Plans on the same cases: how each differs from the first, and where."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from saga.engine.analysis.accuracy import baseline_text
from saga.engine.analysis.episodes import Played, Player, in_steps
from saga.engine.analysis.survey import Progress
from saga.engine.analysis.worth import Gain, gain_of
from saga.engine.catalogue.tables.world import Table
from saga.engine.common.numbers import estimate_text, number_text, percent_text
from saga.engine.common.plurals import counted
from saga.engine.common.showing import Shown
from saga.engine.records import Array
from saga.engine.rules.plan import Plan
from saga.engine.runs.holding_out import confusion_in
from saga.engine.worlds.world import World

MOST_CASES, CASES_SHOWN = 10, 3


class CaseGap(NamedTuple):
    """A case's payoffs under the first plan and another, and the first move on which they part."""

    case: int
    first: float
    other: float
    parts_at: int | None  # None if that is beyond what a replay traces


@dataclass(frozen=True)
class Difference:
    """A plan's results less the first plan's."""

    payoff: Gain
    win_rate: Gain | None  # None in a world that cannot be won
    figures: Mapping[str, Gain]  # over the cases in which both plans have the figure
    better: int  # cases
    worse: int
    cases: tuple[CaseGap, ...]  # those that differ most, largest first

    @property
    def sentence(self) -> str:
        """Say how it stands, to follow the plan's name."""
        mean, interval = self.payoff.mean, self.payoff.interval
        if not (self.better or self.worse):
            return "is paid the same in every case"
        counts = f"better in {counted(self.better, 'case')} and worse in {self.worse:,}"
        if mean == 0 or not interval or interval[0] <= 0 <= interval[1]:
            return f"is not clearly better or worse: {self.payoff.text()}; {counts}"
        size = estimate_text(abs(mean), interval)
        return f"is {'better' if mean > 0 else 'worse'} by {size} an episode; {counts}"


@dataclass(frozen=True)
class Comparison(Shown):
    """`played` has an item for each plan, and `differences` for each after the first."""

    names: tuple[str, ...]
    plans: tuple[Plan, ...]
    played: tuple[Played, ...]
    differences: tuple[Difference, ...]
    is_exact: bool  # every case of the world was played
    baseline: str = ""  # of a table: what the commonest answer gets

    def figures(self, place: int) -> dict[str, Gain]:
        """Give the mean of each of the world's figures under a plan."""
        figures = self.played[place].figures.items()
        return {name: gain_of(each[~np.isnan(each)], self.is_exact) for name, each in figures}


def comparison_rows(comparison: Comparison) -> list[list[str]]:
    """Lay out a table with a column for each plan, under a row of their names."""
    scores, differences = [each.score for each in comparison.played], comparison.differences
    rows = [
        ["", *comparison.names],
        ["Rules", *(f"{len(plan.rules):,}" for plan in comparison.plans)],
        ["Mean payoff", *(estimate_text(s.mean_payoff, s.payoff_interval) for s in scores)],
        ["Difference", "", *(each.payoff.text() for each in differences)],
    ]
    if scores[0].win_rate is not None:
        rows.append(["Wins", *(percent_text(s.win_rate or 0, s.win_interval) for s in scores)])
    means = [comparison.figures(place) for place in range(len(scores))]
    for name in dict.fromkeys(name for figures in means for name in figures):
        cells = [estimate_text(m[name].mean, m[name].interval) if name in m else "" for m in means]
        changes = (
            each.figures[name].text() if name in each.figures else "" for each in differences
        )
        rows += [[name, *cells], ["  difference", "", *changes]]
    return rows


def gap_text(gap: CaseGap) -> str:
    parting = "" if gap.parts_at is None else f", parting at move {gap.parts_at + 1:,}"
    return f"{number_text(gap.other)} against {number_text(gap.first)}{parting}"


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    count = len(comparison.played[0].payoffs)
    cases = "every case that there is" if comparison.is_exact else counted(count, "shared case")
    if comparison.baseline:
        yield f"On these rows, {comparison.baseline}."
    yield f"Against {comparison.names[0]}, over {cases}, with 95% margins:"
    for name, difference in zip(comparison.names[1:], comparison.differences, strict=True):
        yield f"{name} {difference.sentence}."
        yield from (f"  case {g.case}: {gap_text(g)}" for g in difference.cases[:CASES_SHOWN])


def _parting(one: Player, other: Player, case: int) -> int | None:
    first, second = one.action_digests(case), other.action_digests(case)
    shared = min(len(first), len(second))
    return next(map(int, np.flatnonzero(first[:shared] != second[:shared])), None)


def _difference(players: Sequence[Player], first: Played, other: Played, exact: bool) -> Difference:
    gains: Array = other.payoffs - first.payoffs
    wins = gain_of(other.won.astype(float) - first.won, exact)
    figures = {}
    for name in (name for name in first.figures if name in other.figures):
        changes = other.figures[name] - first.figures[name]
        if len(known := changes[~np.isnan(changes)]):
            figures[name] = gain_of(known, exact)
    widest = np.argsort(-np.abs(gains), kind="stable")[:MOST_CASES].tolist()
    one, another = players
    gaps = tuple(
        CaseGap(n, float(first.payoffs[n]), float(other.payoffs[n]), _parting(one, another, n))
        for n in widest
        if gains[n]
    )
    better, worse = int((gains > 0).sum()), int((gains < 0).sum())
    win_rate = None if first.score.win_rate is None else wins
    return Difference(gain_of(gains, exact), win_rate, figures, better, worse, gaps)


def compare_plans(
    plans: Sequence[Plan],
    world: World,
    episodes: int | None = None,
    seed: int = 1,
    on_progress: Progress = lambda share: None,
    names: Sequence[str] = (),
) -> Comparison:
    """Play each plan on the cases of `score`."""
    players = [Player(plan, world, seed) for plan in plans]
    played = tuple(
        player.played(episodes, in_steps(on_progress, place, len(plans)))
        for place, player in enumerate(players)
    )
    exact = len(played[0].payoffs) == world.cases
    differences = tuple(
        _difference((players[0], player), played[0], other, exact)
        for player, other in zip(players[1:], played[1:], strict=True)
    )
    names = names or [f"plan {place + 1}" for place in range(len(plans))]
    cases = range(len(played[0].payoffs))
    baseline = (
        baseline_text(confusion_in(plans[0], world, cases)) if isinstance(world, Table) else ""
    )
    return Comparison(tuple(names), tuple(plans), played, differences, exact, baseline)
