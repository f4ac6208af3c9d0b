"""The profit sharing plan with variance (thesis 3.4.3 c), and its hybrids (3.4.3 e, f; 5.4.3)."""

import math

from saga.engine.credit.bucket_brigade import ADAPTIVELY, BY_BID, set_strength
from saga.engine.credit.epochal import average_in
from saga.engine.credit.scheme import Scheme
from saga.engine.jit import inlined, kernel, observable
from saga.engine.records import Records
from saga.engine.rules.arrays import PlanHead, RuleHead


@inlined
def _note_payoff(head: RuleHead, payoff: float, rate: float) -> None:
    head.expected = head.expected * (1 - rate) + rate * payoff
    surprise = head.expected - payoff
    head.variance = head.variance * (1 - rate) + rate * surprise * surprise


@inlined
def _mean_less_variance(head: RuleHead, payoff: float, rate: float, trace: float) -> float:
    _note_payoff(head, payoff, rate)
    return float(head.expected - rate * head.variance)


@inlined
def _towards_mean_less_deviation(head: RuleHead, payoff: float, rate: float, trace: float) -> float:
    _note_payoff(head, payoff, rate)
    return average_in(head, head.expected - math.sqrt(head.variance), rate, trace)


@observable
@kernel
def share_profit(
    heads: Records[RuleHead], plan: PlanHead, payoff: float, rate: float, caution: float
) -> None:
    """Move each rule that the episode used towards its mean payoff less `caution` deviations."""
    for rule in range(plan.first, plan.first + plan.count):
        head = heads[rule]
        if head.uses:
            _note_payoff(head, payoff, rate)
            estimate = head.expected - caution * math.sqrt(head.variance)
            set_strength(head, average_in(head, estimate, rate, 1.0))


PSPV = Scheme("pspv", revaluation=_mean_less_variance)
PSPV_ABBA1 = Scheme("pspv-abba1", BY_BID, _towards_mean_less_deviation)
BA_PSPV_ABBA1 = Scheme("ba-pspv-abba1", BY_BID, _towards_mean_less_deviation, traced=True)
PSPV_ADAPTIVE = Scheme("pspv-adaptive", ADAPTIVELY, _towards_mean_less_deviation)
