"""How a plan's answers compare with a table's."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from saga.engine.play.tally import Score, summarise
from saga.engine.worlds.world import WIN_PAYOFF


@dataclass(frozen=True)
class Confusion:
    """`counts[true][answered]` by place in `classes`. One more column counts unanswered rows."""

    classes: Sequence[str]
    counts: Sequence[Sequence[int]]

    @property
    def rows(self) -> int:
        return sum(map(sum, self.counts))

    @property
    def right(self) -> int:
        return sum(row[place] for place, row in enumerate(self.counts))

    @property
    def accuracy(self) -> float:
        return self.right / self.rows

    @property
    def balanced_accuracy(self) -> float:
        """The mean share that is right of each class that has rows."""
        return fmean(row[place] / sum(row) for place, row in enumerate(self.counts) if any(row))

    @property
    def commonest(self) -> str:
        return self.classes[max(range(len(self.counts)), key=lambda place: sum(self.counts[place]))]

    @property
    def commonest_accuracy(self) -> float:
        """The accuracy of always giving the commonest answer."""
        return max(map(sum, self.counts)) / self.rows

    @property
    def never_predicted(self) -> list[str]:
        """The classes that have rows, and are no row's answer."""
        return [
            name
            for place, name in enumerate(self.classes)
            if any(self.counts[place]) and not any(row[place] for row in self.counts)
        ]

    @property
    def figures(self) -> dict[str, float | list[str]]:
        """What stands beside every accuracy."""
        names = "balanced_accuracy", "commonest_accuracy", "never_predicted"
        return {name: getattr(self, name) for name in names}

    @property
    def score(self) -> Score:
        """The accuracy as a win rate, with its interval."""
        rows, right, unanswered = self.rows, self.right, sum(row[-1] for row in self.counts)
        spread = WIN_PAYOFF**2 * right * (rows - right) / rows
        sums = {"episodes": rows, "moves": rows, "wins": right, "uncovered": unanswered}
        return summarise(sums | {"payoff": WIN_PAYOFF * right, "spread": spread}, True, None)
