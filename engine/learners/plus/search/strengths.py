"""A rule's strength: the champion's mean payoff in its audit, less that without the rule.

After an audit episode, its case is played again without each rule that acted in it.
"""

from saga.engine.dice import AUDIT
from saga.engine.history.log import snapshot
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import CHAMPION, close_episode, play_counting, take_seat
from saga.engine.learners.plus.search.state import ABLATED, Search
from saga.engine.operators.plan_level import copy_plan
from saga.engine.operators.workspace import remove_rule

MOST_CASES, CASES_A_STEP = 200, 10


@kernel
def start_weighing(search: Search) -> None:
    """Take up the audit episode that has just been played."""
    game, weighing = search.workspace.game, search.weighing
    champion, cases = game.plans[CHAMPION], search.workspace.log.counters.audit.episodes
    # Under `bid`, strengths are the author's, and decide how a seed plays.
    if (
        weighing.is_off
        or not champion.ordered
        or cases > min(MOST_CASES, search.champion_state.cases)
    ):
        return
    if cases == 1:
        for place in range(champion.count):
            search.added[place] = 0.0
    weighing.left, weighing.payoff = champion.count, game.board.turn.payoff[0]
    _go_on(search)


@kernel
def weigh_next(search: Search) -> None:
    workspace, weighing = search.workspace, search.weighing
    game, log, ablated = workspace.game, workspace.log, workspace.game.plans[ABLATED]
    weighing.left -= 1
    copy_plan(game.rules, workspace.operator_state, ablated, game.plans[CHAMPION])
    remove_rule(game.rules, workspace.operator_state, ablated, ablated.first + weighing.left)
    take_seat(game, log, ABLATED)
    play_counting(game, AUDIT, log.counters.audit.episodes - 1)
    search.added[weighing.left] += weighing.payoff - game.board.turn.payoff[0]
    log.counters.trial_episodes += 1
    search.champion_state.audit_moves += game.board.turn.moves
    close_episode(game, log, search.champion_state)
    _go_on(search)


@kernel
def _go_on(search: Search) -> None:
    """Pass over the rules that did not act. After the last, set the strengths if it is time."""
    game, log, weighing = search.workspace.game, search.workspace.log, search.weighing
    champion, heads = game.plans[CHAMPION], game.rules.heads
    while weighing.left and not heads[champion.first + weighing.left - 1].uses:
        weighing.left -= 1
    # Where cases are few they are the hall's members, and a mean over some of them would mislead.
    cases, every = log.counters.audit.episodes, search.champion_state.cases
    if not weighing.left and cases % (every if every <= MOST_CASES else CASES_A_STEP) == 0:
        for place in range(champion.count):
            heads[champion.first + place].strength = search.added[place] / cases
        snapshot(log, game.rules, champion, CHAMPION)
