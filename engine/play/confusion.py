"""How a plan's answers compare with a table's."""

from collections.abc import Sequence
from dataclasses import dataclass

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
    def score(self) -> Score:
        """The accuracy as a win rate, with its interval."""
        rows, right, unanswered = self.rows, self.right, sum(row[-1] for row in self.counts)
        spread = WIN_PAYOFF**2 * right * (rows - right) / rows
        sums = {"episodes": rows, "moves": rows, "wins": right, "uncovered": unanswered}
        return summarise(sums | {"payoff": WIN_PAYOFF * right, "spread": spread}, True, None)
