"""Keeping `pinned` rules ahead of everything that learning makes.

A rule leads if it is a pinned one, or an unchanged seed rule that came before a pinned one.
"""

import math

from saga.engine.jit import kernel
from saga.engine.operators.workspace import OperatorState, shift_rule
from saga.engine.play.competition import trade_places
from saga.engine.play.game import Game
from saga.engine.play.matching import bid_by
from saga.engine.rounding import shortened
from saga.engine.rules.arrays import NOTHING, PlanHead, Rules

STRENGTH_DIGITS = 4


@kernel
def mark_leaders(rules: Rules, plan: PlanHead) -> None:
    """Find the leaders of a seed plan, as it was written. Each `lead` holds a rule's place."""
    last_pinned, lowest_bid = NOTHING, math.inf
    for rule in range(plan.first, plan.first + plan.count):
        if rules.heads[rule].pinned:
            last_pinned, lowest_bid = rule, min(lowest_bid, bid_by(rules.heads[rule]))
    plan.has_pinned = last_pinned != NOTHING
    for rule in range(plan.first, plan.first + plan.count):
        head = rules.heads[rule]
        leads = rule <= last_pinned if plan.ordered else bid_by(head) >= lowest_bid
        head.lead = head.lead if leads else NOTHING


@kernel
def defer_to_pinned(game: Game, plan: PlanHead) -> int:
    """Change this move's bids so that only leaders can outrank a pinned rule.

    Move the pinned candidates to the front, and give their number.
    """
    candidates, pinned, ceiling = game.candidates, 0, math.inf
    for place in range(game.play_state.candidates):
        if game.rules.heads[candidates[place].rule].pinned:
            ceiling = min(ceiling, candidates[place].bid / 2)
            trade_places(candidates[place], candidates[pinned])
            pinned += 1
    for place in range(game.play_state.candidates):
        lead = game.rules.heads[candidates[place].rule].lead
        if plan.ordered:
            candidates[place].bid = 0.0 if lead == NOTHING else 1.0 / (1 + lead)
        elif lead == NOTHING:
            candidates[place].bid = min(candidates[place].bid, ceiling)
    return pinned


@kernel
def put_leaders_first(rules: Rules, operator_state: OperatorState, plan: PlanHead) -> None:
    """Order a `select first` plan: its leaders as they were written, then the rest."""
    for rule in range(plan.first + 1, plan.first + plan.count):
        lead, place = rules.heads[rule].lead, rule
        while (
            lead != NOTHING and place > plan.first and not 0 <= rules.heads[place - 1].lead <= lead
        ):
            place -= 1
        if place < rule:
            shift_rule(rules, operator_state, rule, place)


@kernel
def underbid_pinned(rules: Rules, plan: PlanHead) -> None:
    """Scale down the strengths of a `select bid` plan's followers until none outbids a pin."""
    lowest_pinned, highest_follower = math.inf, 0.0
    for rule in range(plan.first, plan.first + plan.count):
        head = rules.heads[rule]
        if head.pinned:
            lowest_pinned = min(lowest_pinned, bid_by(head))
        elif head.lead == NOTHING and not head.locked:
            highest_follower = max(highest_follower, bid_by(head))
    ceiling = lowest_pinned / 2 / (plan.messages if plan.totals else 1)  # they may bid together
    if highest_follower > ceiling:
        for rule in range(plan.first, plan.first + plan.count):
            if rules.heads[rule].lead == NOTHING and not rules.heads[rule].locked:
                rules.heads[rule].strength *= ceiling / highest_follower


@kernel
def ready_for_export(rules: Rules, plan: PlanHead) -> None:
    """Make a copy of a plan exactly what would be exported, so that this is what gets tried."""
    if plan.has_pinned and not plan.ordered:
        underbid_pinned(rules, plan)
    for rule in range(plan.first, plan.first + plan.count):
        head = rules.heads[rule]
        if not head.locked:
            head.strength = shortened(head.strength, STRENGTH_DIGITS)
