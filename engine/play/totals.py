"""`resolve=total` (thesis 3.3.3): the rules that want the same actions bid for them together."""

from saga.engine.jit import inlined, kernel
from saga.engine.play.game import Game
from saga.engine.records import assign
from saga.engine.rules.arrays import PlanHead


@inlined
def put_first(game: Game, place: int) -> None:
    """Move a candidate to the front, where it wins every conflict. The rest keep their order."""
    candidates = game.candidates
    assign(candidates[-1], candidates[place])
    for hole in range(place, 0, -1):
        assign(candidates[hole], candidates[hole - 1])
    assign(candidates[0], candidates[-1])


@kernel
def vote(game: Game, plan: PlanHead) -> None:
    """Keep as many ranked candidates as the message list holds, and add up their bids by action.

    The best rule for the actions with the highest total goes first. A tie goes to the better rule.
    """
    heads, candidates = game.rules.heads, game.candidates
    count = game.play_state.candidates = min(game.play_state.candidates, plan.messages)
    winner, highest = 0, 0.0
    for place in range(count):
        head, total = heads[candidates[place].rule], 0.0
        for ally in range(place, count):
            total += candidates[ally].bid if heads[candidates[ally].rule].doing == head.doing else 0
        if head.actions and total > highest:
            winner, highest = place, total
    if winner:
        put_first(game, winner)
