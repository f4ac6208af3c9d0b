"""The profit sharing plan with variance, as SAGA blends it with the brigade (thesis 5.4.3)."""

import math

from saga.engine.credit.bucket_brigade import set_strength
from saga.engine.jit import kernel, observable
from saga.engine.records import Array, Record


@observable
@kernel
def share_profit(heads: Array, plan: Record, payoff: float, rate: float, caution: float) -> None:
    """Move each rule that the episode used towards its mean payoff less `caution` deviations."""
    for rule in range(plan.first, plan.first + plan.count):
        head = heads[rule]
        if head.uses:
            head.expected = head.expected * (1 - rate) + rate * payoff
            surprise = head.expected - payoff
            head.variance = head.variance * (1 - rate) + rate * surprise * surprise
            estimate = head.expected - caution * math.sqrt(head.variance)
            set_strength(head, head.strength * (1 - rate) + rate * estimate)
