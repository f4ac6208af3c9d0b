"""Which matching rules act and post their messages (thesis 5.4.2 c)."""

from saga.engine.dice import uniform
from saga.engine.jit import inlined, kernel, observable
from saga.engine.play.game import Game
from saga.engine.play.matching import propose
from saga.engine.records import Array, Record, assign


@inlined
def _outranks(one: Record, other: Record) -> bool:
    return bool(one.bid > other.bid or (one.bid == other.bid and one.rule < other.rule))


@inlined
def rank(candidates: Array, count: int) -> None:
    """Sort by bid, with ties to the earlier rule. A Shell sort is quick on few, and in place."""
    gap = count // 3 + 1
    while gap:
        for place in range(gap, count):
            assign(candidates[-1], candidates[place])
            while place >= gap and _outranks(candidates[-1], candidates[place - gap]):
                assign(candidates[place], candidates[place - gap])
                place -= gap
            assign(candidates[place], candidates[-1])
        gap = gap // 3 + 1 if gap > 1 else 0


@kernel
def auction(candidates: Array, count: int, sure: int, places: int, dice: Record) -> None:
    """Move `places` candidates to the front by roulette on their bids. The first `sure` stay."""
    for place in range(sure, places):
        total = 0.0
        for rival in range(place, count):
            total += candidates[rival].bid
        winner, ball = place, uniform(dice) * total - candidates[place].bid
        while ball >= 0 and winner < count - 1:
            winner += 1
            ball -= candidates[winner].bid
        assign(candidates[-1], candidates[place])
        assign(candidates[place], candidates[winner])
        assign(candidates[winner], candidates[-1])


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
        if _choose(game, game.candidates[place].rule):
            assign(game.candidates[acting], game.candidates[place])
            acting += 1
    game.referee.candidates = acting

    game.seats[seat].messages = 1 if plan.ordered else min(acting, plan.messages)
    for place in range(game.seats[seat].messages):
        heard, head = game.candidates[place].heard, game.rules.heads[game.candidates[place].rule]
        game.messages[seat, place].bits = head.message_bits | heard.bits & head.message_keep
        game.messages[seat, place].wild = heard.wild & head.message_keep
