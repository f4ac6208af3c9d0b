"""Epochal schemes (thesis 3.4.3 a, b, d): rules move towards the payoff of their episodes."""

from saga.engine.credit.bucket_brigade import BY_BID
from saga.engine.credit.scheme import Scheme
from saga.engine.jit import inlined
from saga.engine.rules.arrays import RuleHead


@inlined
def average_in(head: RuleHead, payoff: float, rate: float, trace: float) -> float:
    return float(head.strength * (1 - rate) + trace * rate * payoff)


SEA = Scheme("sea", revaluation=average_in)
BA = Scheme("ba", revaluation=average_in, traced=True)
BA_ABBA1 = Scheme("ba-abba1", BY_BID, average_in, traced=True)
