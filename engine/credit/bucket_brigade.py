"""Bucket brigades (thesis 3.3.3, 3.4.1, 3.4.2): rules pay those that acted before them."""

from saga.engine.credit.scheme import Scheme, Sharing
from saga.engine.jit import inlined, kernel, observable
from saga.engine.records import Array, Records
from saga.engine.rules.arrays import PlanHead, RuleHead
from saga.engine.rules.measures import LEAST_STRENGTH

BY_BID, ADAPTIVELY = Sharing(power=1.0), Sharing(adaptive=True)

BBA = Scheme("bba", Sharing(equally=True))
ABBA1 = Scheme("abba1", BY_BID)
ABBA2 = Scheme("abba2", Sharing(power=-1.0))
ADAPTIVE = Scheme("adaptive", ADAPTIVELY)


@kernel
def constant_of_adaptation(form: float, lowest: float, top: float) -> float:
    """From 1, which favours specific rules while a plan fails, to -1 once it always succeeds."""
    return (
        min(max(1.0 - 2.0 * (form - lowest) / (top - lowest), -1.0), 1.0) if top > lowest else 1.0
    )


@observable
@inlined
def set_strength(head: RuleHead, strength: float) -> None:
    """Learning changes nothing of a locked rule, not even its strength."""
    if not head.locked:
        head.strength = max(strength, LEAST_STRENGTH)


@inlined
def claim(head: RuleHead, equally: bool) -> float:
    return 1.0 if equally else float(head.strength * head.share)


@inlined
def total_claim(heads: Records[RuleHead], earners: Array, count: int, equally: bool) -> float:
    total = 0.0
    for place in range(count):
        head = heads[earners[place]]
        total += claim(head, equally) if head.uses else 0.0
    return total


@observable
@inlined
def pay(heads: Records[RuleHead], earners: Array, count: int, amount: float, equally: bool) -> None:
    """Share an amount among the first `count` earners, equally or by strength times `share`.

    A slot that has not been used in this episode holds a newborn, in place of the earner.
    """
    total = total_claim(heads, earners, count, equally)
    for place in range(count):
        head = heads[earners[place]]
        if head.uses:
            set_strength(head, head.strength + amount * (claim(head, equally) / total))


@observable
@inlined
def bid_of(head: RuleHead, coefficient: float) -> float:
    """A rule with many conditions has a specificity over 1, but never bids more than it has."""
    return float(min(coefficient * head.specificity, 1.0) * head.strength)


@observable
@inlined
def levy_life_tax(heads: Records[RuleHead], plan: PlanHead, rate: float) -> None:
    for head in heads[plan.first :][: plan.count]:
        set_strength(head, head.strength * (1.0 - rate))
