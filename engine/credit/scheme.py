"""What a credit scheme is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from saga.engine.rules.arrays import RuleHead


class Sharing(NamedTuple):
    """How a bucket brigade divides a payment: by strength times specificity to the `power`."""

    power: float = 0.0
    adaptive: bool = False  # the power is the constant of adaptation instead
    equally: bool = False  # neither strength nor specificity counts


# A kernel that gives a new strength to a rule that an episode used. It takes the rule's head, the
# payoff, the rate of learning and the rule's trace.
Revaluation = Callable[[RuleHead, float, float, float], float]


@dataclass(frozen=True)
class Scheme:
    """A bucket brigade during each episode, a revaluation after it, or both."""

    name: str
    sharing: Sharing | None = None
    revaluation: Revaluation | None = None
    traced: bool = False  # the trace says how often and how lately the rule acted; else it is 1
