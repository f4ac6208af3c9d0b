"""Which matching rules act and post their messages (thesis 5.4.2 c)."""

import numpy as np

from saga.engine.dice import uniform
from saga.engine.jit import inlined, kernel, observable
from saga.engine.play.game import Game
from saga.engine.play.matching import first_fit, propose
from saga.engine.records import Array, Record, assign

_FRESH_SHARE, _FEW = 1e-3, 12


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
                if (above.bid > bid) | (above.bid == bid) & (above.rule < rule):
                    break
                hole.rule, hole.bid = above.rule, above.bid
                place, hole = place - gap, above
            hole.rule, hole.bid = rule, bid
        gap = gap // 3 + 1 if gap > 1 else 0


@kernel
def _rank_few(candidates: Array, count: int) -> None:
    rank(candidates, count)  # compiled once here, rather than inlined at every use


@kernel
def _leaders_decide(game: Game, places: int) -> bool:
    """Rank just the best few candidates. Say whether the order of the rest can change nothing."""
    heads, candidates = game.rules.heads, game.candidates[: game.referee.candidates]
    _rank_few(candidates, places)
    last, any_acts = candidates[places - 1], False
    for rival in candidates[places:]:
        if rival.bid > last.bid:  # in a tie it is the later rule
            last.rule, last.bid, rival.rule, rival.bid = rival.rule, rival.bid, last.rule, last.bid
            _rank_few(candidates, places)
    for candidate in candidates:
        any_acts |= heads[candidate.rule].actions > 0
    best = heads[candidates[0].rule]
    are_one = game.referee.one_action and best.actions > 0
    for leader in candidates[:places]:
        are_one &= heads[leader.rule].doing == best.doing
    return bool(are_one or not any_acts)


@inlined
def rank_matches(game: Game, plan: Record) -> None:
    """Rank what `match` has listed, as far as play depends on it."""
    is_long = game.referee.candidates > _FEW + plan.messages
    if not (is_long and _leaders_decide(game, int(plan.messages))):
        rank(game.candidates, game.referee.candidates)


@inlined
def _four_bids(candidates: Array, at: int) -> float:
    """Additions that do not wait for each other run side by side."""
    first, second = candidates[at].bid + candidates[at + 1].bid, candidates[at + 2].bid
    return float(first + (second + candidates[at + 3].bid))


@inlined
def _sum_of_bids(candidates: Array) -> float:
    total, whole = 0.0, len(candidates) & ~3
    for at in range(0, whole, 4):
        total += _four_bids(candidates, at)
    for candidate in candidates[whole:]:
        total += candidate.bid
    return total


@inlined
def _where_it_stops(candidates: Array, ball: float) -> int:
    at, last = 0, len(candidates) - 1
    while at + _FEW < last and ball >= _four_bids(candidates, at):
        at, ball = at + 4, ball - _four_bids(candidates, at)
    for candidate in candidates[at : at + 4 if at + _FEW < last else last]:
        ball -= candidate.bid
        at += ball >= 0  # a branch here could never be predicted
    return at


@kernel
def auction(candidates: Array, count: int, sure: int, places: int, dice: Record) -> None:
    """Move `places` candidates to the front by roulette on their bids. The first `sure` stay."""
    total = summed = 0.0
    for place in range(sure, places):
        if total <= summed * _FRESH_SHARE:  # what subtraction has left of it is mostly rounding
            total = summed = _sum_of_bids(candidates[place:count])
        drawn = place + _where_it_stops(candidates[place:count], uniform(dice) * total)
        front, winner = candidates[place], candidates[drawn]
        total -= winner.bid
        front.rule, front.bid, winner.rule, winner.bid = (
            winner.rule,
            winner.bid,
            front.rule,
            front.bid,
        )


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
def resolve(game: Game, plan: Record) -> None:
    """Go down the ranked candidates, keep those that can act, and post their messages."""
    seat, acting = game.board.turn.seat, 0
    if not game.referee.candidates:
        game.seats[seat].uncovered += not game.referee.cycle
        return
    game.board.turn.chosen = 0  # only the last cycle's actions are taken
    for place in range(game.referee.candidates):
        rule, bid = game.candidates[place].rule, game.candidates[place].bid
        if _choose(game, rule):
            actor, heard = game.candidates[acting], first_fit(game, game.rules.heads[rule])
            actor.rule, actor.bid = rule, bid
            assign(actor.heard, game.messages[seat, heard])
            acting += 1
    game.referee.candidates = acting

    game.seats[seat].messages = 1 if plan.ordered else min(acting, plan.messages)
    for place in range(game.seats[seat].messages):
        heard, head = game.candidates[place].heard, game.rules.heads[game.candidates[place].rule]
        game.messages[seat, place].bits = head.message_bits | heard.bits & head.message_keep
        game.messages[seat, place].wild = heard.wild & head.message_keep
