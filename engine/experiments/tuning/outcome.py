"""What a tuning found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from saga.engine.experiments.comparing import YARDSTICKS, comparisons, findings
from saga.engine.experiments.results import Results
from saga.engine.experiments.tuning.genes import Gene
from saga.engine.experiments.tuning.meta_ea import Member, Population
from saga.engine.history.description import Setup


class Step(NamedTuple):
    """One evaluation, and the population after it."""

    member: Member
    seed: int
    best: Member
    median: Member
    error: str | None


@dataclass(frozen=True)
class Tuning:
    folder: Path
    setup: Setup  # of the winner's runs
    winner: Mapping[str, str]  # the value of each parameter that was searched
    goal: str
    genes: Sequence[Gene]
    steps: Sequence[Step]
    population: Population
    confirmation: Results  # the settings as given and, if it differs from them, the winner

    def score(self, member: Member) -> float:
        """Give the goal's figure in a member's run. It is infinite if the run failed."""
        return member.fitness[0] * (1 if YARDSTICKS[self.goal].more_is_better else -1)

    @property
    def verdict(self) -> list[str]:
        """Say in sentences whether the winner held up."""
        if len(self.confirmation.cells) == 1:
            return ["The settings as given won: the search found nothing better."]
        return findings(comparisons(self.confirmation))
