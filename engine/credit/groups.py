"""Group credit (Sanchis et al., section 3): the rules of one tag share what each of them earns."""

from saga.engine.credit.bucket_brigade import claim, set_strength, total_claim
from saga.engine.jit import kernel, observable
from saga.engine.play.game import Candidate
from saga.engine.records import Array, Record, Records
from saga.engine.rules.arrays import PlanHead, RuleHead


class TagGroup(Record):
    """The rules with one tag. `due` waits for the episode's end; the rest is counted on demand."""

    members: int
    strength: float
    due: float


@kernel
def sum_up(groups: Records[TagGroup], heads: Records[RuleHead], plan: PlanHead) -> None:
    """Count each group's rules that are on, and add up their strengths."""
    for group in groups:
        group.members, group.strength = 0, 0.0
    for head in heads[plan.first :][: plan.count]:
        if not head.off:
            groups[head.group].members += 1
            groups[head.group].strength += head.strength


@kernel
def pool(
    groups: Records[TagGroup],
    heads: Records[RuleHead],
    earners: Array,
    count: int,
    amount: float,
    equally: bool,
) -> None:
    """Divide an amount as `pay` would, but put each earner's part by for its group."""
    total = total_claim(heads, earners, count, equally)
    for rule in earners[:count]:
        if heads[rule].uses:
            groups[heads[rule].group].due += amount * (claim(heads[rule], equally) / total)


@kernel
def level_bids(
    groups: Records[TagGroup], heads: Records[RuleHead], candidates: Records[Candidate]
) -> None:
    """Give each candidate the mean bid of its group's, so that none outbids one of its own."""
    for group in groups:
        group.members, group.strength = 0, 0.0
    for candidate in candidates:
        group = groups[heads[candidate.rule].group]
        group.members, group.strength = group.members + 1, group.strength + candidate.bid
    for candidate in candidates:
        group = groups[heads[candidate.rule].group]
        candidate.bid = group.strength / group.members


@observable
@kernel
def pay_groups(groups: Records[TagGroup], heads: Records[RuleHead], plan: PlanHead) -> None:
    """Share what each group is due equally among its rules, whether they acted or not."""
    sum_up(groups, heads, plan)
    for head in heads[plan.first :][: plan.count]:
        if not head.off:
            set_strength(head, head.strength + groups[head.group].due / groups[head.group].members)
    for group in groups:
        group.due = 0.0
