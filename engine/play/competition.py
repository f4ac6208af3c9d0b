"""Which matching rules act and post their messages (thesis 5.4.2 c)."""

import numpy as np

from saga.engine.dice import Dice, uniform
from saga.engine.jit import inlined, kernel, observable
from saga.engine.play.game import Candidate, Game, ranking
from saga.engine.play.matching import SIEVED_FROM, first_fit, match, match_many, place_bid, propose
from saga.engine.records import Array, Records, assign
from saga.engine.rules.arrays import PlanHead

_FRESH_SHARE, _FEW = 1e-3, 12


@inlined
def _outranks(candidate: Candidate, rule: int, bid: float) -> bool:
    return bool((candidate.bid > bid) | (candidate.bid == bid) & (candidate.rule < rule))


@inlined
def rank(candidates: Array, count: int) -> None:
    """Sort by bid, with ties to the earlier rule. A Shell sort is quick on few, and in place."""
    gap = count // 3 + 1
    while gap:
        for last in range(gap, count):
            place, hole = last, candidates[np.uint64(last)]
            rule, bid = hole.rule, hole.bid
            while place >= gap:
                above = candidates[np.uint64(place - gap)]
                if _outranks(above, rule, bid):
                    break
                hole.rule, hole.bid = above.rule, above.bid
                place, hole = place - gap, above
            hole.rule, hole.bid = rule, bid
        gap = gap // 3 + 1 if gap > 1 else 0


@inlined
def _is_ranked(candidates: Records[Candidate], count: int) -> bool:
    in_order = True
    for place in range(1, count):
        above, below = candidates[np.uint64(place - 1)], candidates[np.uint64(place)]
        in_order &= _outranks(above, below.rule, below.bid)
    return in_order


@kernel
def _rank_plan(game: Game, plan: PlanHead) -> None:
    order = game.order[ranking(game)]
    for place in range(plan.count):
        place_bid(order[place], place, game.rules.heads[plan.first + place])
    rank(order, plan.count)
    game.ranked[ranking(game)] = plan.count


@inlined
def match_and_rank(game: Game, plan: PlanHead) -> None:
    """List a frozen plan's matching rules by their bids.

    Those seldom change, so a large plan is matched in the order in which it was last ranked. That
    may be out of date, or another plan's, and then costs time but changes nothing.
    """
    if plan.count < SIEVED_FROM:
        match(game, plan, False)
    else:
        match_many(game, plan, game.ranked[ranking(game)] == plan.count)
    if game.play_state.candidates > _FEW:
        if _is_ranked(game.candidates, game.play_state.candidates):
            return
        _rank_plan(game, plan)
    rank(game.candidates, game.play_state.candidates)


@inlined
def _four_bids(candidates: Records[Candidate], at: int) -> float:
    """Additions that do not wait for each other run side by side."""
    first, second = candidates[at].bid + candidates[at + 1].bid, candidates[at + 2].bid
    return float(first + (second + candidates[at + 3].bid))


@inlined
def _sum_of_bids(candidates: Records[Candidate]) -> float:
    total, whole = 0.0, len(candidates) & ~3
    for at in range(0, whole, 4):
        total += _four_bids(candidates, at)
    for candidate in candidates[whole:]:
        total += candidate.bid
    return total


@inlined
def _where_it_stops(candidates: Records[Candidate], ball: float) -> int:
    at, last = 0, len(candidates) - 1
    while at + _FEW < last and ball >= _four_bids(candidates, at):
        at, ball = at + 4, ball - _four_bids(candidates, at)
    for candidate in candidates[at : at + 4 if at + _FEW < last else last]:
        ball -= candidate.bid
        at += ball >= 0  # a branch here could never be predicted
    return at


@inlined
def trade_places(one: Candidate, other: Candidate) -> None:
    one.rule, one.bid, other.rule, other.bid = other.rule, other.bid, one.rule, one.bid


@kernel
def auction(candidates: Records[Candidate], count: int, sure: int, places: int, dice: Dice) -> None:
    """Move `places` candidates to the front by roulette on their bids. The first `sure` stay."""
    total = summed = 0.0
    for place in range(sure, places):
        if total <= summed * _FRESH_SHARE:  # what subtraction has left of it is mostly rounding
            total = summed = _sum_of_bids(candidates[place:count])
        drawn = place + _where_it_stops(candidates[place:count], uniform(dice) * total)
        total -= candidates[drawn].bid
        trade_places(candidates[place], candidates[drawn])


@inlined
def _choose(game: Game, rule: int) -> bool:
    """Add a rule's actions to those chosen, unless one of them conflicts."""
    chosen, turn = game.board.chosen, game.board.turn
    count = turn.chosen
    for slot in range(game.rules.heads[rule].actions):
        action, is_new = propose(game, rule, slot), True
        for place in range(turn.chosen):
            taken = chosen[place]
            if (taken.name, taken.value, taken.bits) == (action.name, action.value, action.bits):
                is_new = False
            elif game.tables.conflicts[taken.name, action.name]:
                return False
        if is_new:
            assign(chosen[count], action)
            count += 1
    turn.chosen = count
    return True


@observable
@inlined
def resolve(game: Game, plan: PlanHead) -> None:
    """Go down the ranked candidates, keep those that can act, and post their messages.

    A rule with the same actions as the last one kept can act too, and most have.
    """
    seat, acting, agreed = game.board.turn.seat, 0, np.uint64(0)
    if not game.play_state.candidates:
        game.seats[seat].uncovered += not game.play_state.cycle
        return
    game.board.turn.chosen = 0  # only the last cycle's actions are taken
    for place in range(game.play_state.candidates):
        rule, bid = game.candidates[place].rule, game.candidates[place].bid
        actor, head = game.candidates[acting], game.rules.heads[rule]
        if (acting and head.doing == agreed) or _choose(game, rule):
            actor.rule, actor.bid, agreed = rule, bid, head.doing
            if acting < plan.messages or head.actions or plan.ordered:
                assign(actor.heard, game.messages[seat, first_fit(game, head)])
            acting += 1
    game.play_state.candidates = acting

    game.seats[seat].messages = 1 if plan.ordered else min(acting, plan.messages)
    for place in range(game.seats[seat].messages):
        heard, head = game.candidates[place].heard, game.rules.heads[game.candidates[place].rule]
        game.messages[seat, place].bits = head.message_bits | heard.bits & head.message_keep
        game.messages[seat, place].wild = heard.wild & head.message_keep
