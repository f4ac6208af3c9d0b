"""How the rules that match compete while they learn (thesis 3.3.3, 5.4.2 c)."""

from saga.engine.credit.assignment import Credit, update_bids
from saga.engine.credit.groups import level_bids
from saga.engine.dice import Dice, uniform
from saga.engine.jit import inlined, kernel
from saga.engine.operators.pins import defer_to_pinned
from saga.engine.play.competition import auction, rank, resolve
from saga.engine.play.game import Game
from saga.engine.play.matching import place_bid
from saga.engine.play.totals import put_first, vote
from saga.engine.rules.arrays import PlanHead


@kernel
def _draw_action(game: Game, dice: Dice) -> None:
    """A roulette on the rules' bids gives each action the chance of its total."""
    total, last = 0.0, game.play_state.candidates - 1
    for place in range(last + 1):
        total += game.candidates[place].bid
    winner, ball = 0, uniform(dice) * total - game.candidates[0].bid
    while ball >= 0 and winner < last:
        winner += 1
        ball -= game.candidates[winner].bid
    put_first(game, winner)


@inlined
def compete(credit: Credit, game: Game, plan: PlanHead, won: int, dice: Dice) -> None:
    """Auction the places on the message list, but for the first `won`. Then resolve conflicts."""
    update_bids(credit, game, plan)
    terms, play_state = credit.terms, game.play_state
    pinned = defer_to_pinned(game, plan) if plan.has_pinned else 0
    places = max(plan.messages, pinned)
    if not plan.ordered and terms.draws_auction and play_state.candidates > places:
        is_level = terms.group_bids and not pinned
        if is_level:
            level_bids(credit.groups, game.rules.heads, game.candidates[: play_state.candidates])
        auction(game.candidates, play_state.candidates, won + pinned, places, dice)
        play_state.candidates = places
        for winner in game.candidates[: places if is_level else 0]:
            place_bid(winner, winner.rule, game.rules.heads[winner.rule])
    if plan.has_pinned or not plan.ordered:
        rank(game.candidates, play_state.candidates)
    if not (plan.ordered or pinned) and play_state.candidates > 1:
        play_state.candidates = min(play_state.candidates, places)
        if terms.draws_conflict:
            _draw_action(game, dice)
        elif plan.totals:
            vote(game, plan)
    resolve(game, plan)
