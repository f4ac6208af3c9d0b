"""The rule auction of a large plan, held without finding all the rules that match.

Rules are drawn from the whole plan, by their bids, and only those drawn are tested. Passing over
those that fail leaves exactly the auction's chances. Few fail, since it is the rules that match
that get paid. If too many do, the remaining places are auctioned in the usual way.
"""

from saga.engine.credit.assignment import Credit, pay_deferred_tax
from saga.engine.dice import Dice, below, uniform
from saga.engine.jit import inlined, kernel
from saga.engine.play.competition import trade_places
from saga.engine.play.game import Game
from saga.engine.play.matching import match, matches, place_bid
from saga.engine.play.sieve import marks_now
from saga.engine.play.sum_tree import draw_point, reweigh, set_weight, weigh_all, weight_of
from saga.engine.rules.arrays import PlanHead

FEWEST_RULES, RULES_A_PLACE = 64, 12  # with fewer, matching them all is quicker
DRAWS_A_PLACE, RULES_A_DRAW = 8, 10  # it gives up after whichever allows more draws
REST = 2  # and is not tried again until this many times the plan's rules have been listed


@kernel
def _sort_by_group(game: Game, plan: PlanHead) -> None:
    heads, starts, game.play_state.grouped = game.rules.heads, game.auction.starts, True
    for group in range(len(starts)):
        starts[group] = 0
    for head in heads[plan.first :][: plan.count]:
        starts[head.group] += 1
    for group in range(1, len(starts)):
        starts[group] += starts[group - 1]
    for rule in range(plan.first, plan.first + plan.count):
        starts[heads[rule].group] -= 1
        game.auction.members[starts[heads[rule].group]] = rule


@inlined
def _any_of_its_group(game: Game, rule: int, marks: int, dice: Dice) -> int:
    """Draw evenly among the matching rules of a matching rule's group."""
    starts, group = game.auction.starts, game.rules.heads[rule].group
    while True:
        mate = game.auction.members[starts[group] + below(dice, starts[group + 1] - starts[group])]
        if mate == rule or matches(game, mate, marks):
            return int(mate)
        game.play_state.rest += 1  # where few of a large group match, listing them is quicker


@inlined
def _award(game: Game, rule: int, won: int) -> bool:
    """Give a rule the next place, unless it has one."""
    is_new = True
    for winner in game.candidates[:won]:
        is_new &= winner.rule != rule
    place_bid(game.candidates[won], rule, game.rules.heads[rule])
    return is_new


@inlined
def _has_lapsed(
    credit: Credit, game: Game, plan: PlanHead, rule: int, point: int, dice: Dice
) -> bool:
    """Say whether a rule's point is beyond what its bid is now worth, after taxes."""
    if point + 1 <= weight_of(game, rule) * credit.terms.discount:  # it cannot owe more than that
        return False
    pay_deferred_tax(credit, game.rules.heads[rule], rule - plan.first)
    return point + uniform(dice) >= weight_of(game, rule)


@inlined
def _draw(credit: Credit, game: Game, plan: PlanHead, dice: Dice) -> int:
    """Put winners first among the candidates, and give their number.

    Passing a point on to any of its group gives each rule the chances of its group's mean bid.
    """
    by_group = credit.terms.group_bids
    marks, aside, won, count = marks_now(game, plan), game.auction.aside, 0, 0
    for _ in range(max(DRAWS_A_PLACE * plan.messages, plan.count // RULES_A_DRAW)):
        rule, point = draw_point(game, plan, dice)
        if _has_lapsed(credit, game, plan, rule, point, dice):
            set_weight(game, plan, rule, int(weight_of(game, rule)) + 1)
            continue
        if not matches(game, rule, marks):
            is_spent = True
        elif _award(game, _any_of_its_group(game, rule, marks, dice) if by_group else rule, won):
            is_spent, won = False, won + 1
        else:
            is_spent = not by_group
        if won == plan.messages:
            break
        if is_spent:  # a winner keeps its weight until then, since most are not drawn twice
            set_weight(game, plan, rule, 0)
            aside[count], count = rule, count + 1
    reweigh(game, plan, aside[:count])
    return won


@kernel
def _list_after(game: Game, plan: PlanHead, won: int) -> None:
    """List all the rules that match, with those that have won a place first."""
    winners, candidates = game.auction.aside[:won], game.candidates
    for place in range(won):
        winners[place] = candidates[place].rule
    match(game, plan, False)
    for place in range(won):
        for listed in candidates[place : game.play_state.candidates]:
            if listed.rule == winners[place]:
                trade_places(candidates[place], listed)
                break


@kernel
def _hold_sampled_auction(credit: Credit, game: Game, plan: PlanHead, dice: Dice) -> int:
    play_state, won = game.play_state, 0
    if play_state.rest < plan.count:
        if not play_state.weighed:
            weigh_all(game, plan)
            if credit.terms.group_bids:
                _sort_by_group(game, plan)
        play_state.rest = 0
        won = play_state.candidates = _draw(credit, game, plan, dice)
        if won == plan.messages:
            return won
        play_state.rest = (1 + REST) * plan.count
        play_state.weighed = False  # taxes may be the cause
    _list_after(game, plan, won)
    play_state.rest -= play_state.candidates
    return won


@inlined
def call_bidders(credit: Credit, game: Game, plan: PlanHead, dice: Dice) -> int:
    """List the candidates for an auction, and say how many, at the front, have already won it."""
    is_large = plan.count >= max(FEWEST_RULES, RULES_A_PLACE * plan.messages)
    if is_large and credit.terms.draws_auction and not (plan.ordered or plan.has_pinned):
        return _hold_sampled_auction(credit, game, plan, dice)
    match(game, plan, False)
    return 0
