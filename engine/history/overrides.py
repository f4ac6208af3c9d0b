"""The written rules that a run's best plan overrides, each with the evidence that allowed it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from saga.engine.common.numbers import estimate_text
from saga.engine.common.plurals import counted
from saga.engine.common.sides import A
from saga.engine.history.description import Attachment

OVERRIDDEN = "overridden"  # the kind of attachment. The latest holds the whole list
DEFAULT_MOVE = "the default move"  # stands for a rule where none of the seed's matched


@dataclass(frozen=True)
class Override:
    """A seed's rule that the best plan changes, shadows or drops, and the race that it won."""

    rule: str  # its label, or its place as "rule 3"
    text: str
    episode: int  # when the race ended
    cases: int
    changed: int  # the cases in which the two plans acted differently
    gain: float  # in mean payoff
    error: float  # half of the gain's 95% interval, or 0 if every case was played

    def __str__(self) -> str:
        gain = estimate_text(self.gain, (self.gain - self.error, self.gain + self.error))
        return (
            f"{self.rule}{f' ({self.text})' * bool(self.text)}: the change gained {gain} an "
            f"episode over {counted(self.cases, 'paired case')}, and acted in {self.changed:,}"
        )


def attachment_of(overrides: Iterable[Override], episode: int, side: str = A) -> Attachment:
    return Attachment(OVERRIDDEN, episode, [asdict(each) for each in overrides], side)
