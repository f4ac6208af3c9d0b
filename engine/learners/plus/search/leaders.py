"""Who leads the search: the champion or, for a while when that is stuck, a rival grown afresh."""

from saga.engine.jit import kernel
from saga.engine.learners.plus import champion
from saga.engine.learners.plus.champion import BASE, CHAMPION, CHILD
from saga.engine.learners.plus.search import archive
from saga.engine.learners.plus.search.sampling import deviation, resample
from saga.engine.learners.plus.search.screening import (
    BETTER,
    BRIEFLY,
    NO_WORSE,
    may_be_a_fluke,
    start_screening,
)
from saga.engine.learners.plus.search.state import RIVAL, SEARCHING, SIMPLIFYING, Search
from saga.engine.operators.plan_level import copy_plan
from saga.engine.rules.arrays import NOTHING, TAG_SLOT

CHALLENGE_LENGTH = 3  # in ordinary screenings


@kernel
def take_up_leader(search: Search) -> None:
    """Forget what was under way for the last leader, and favour this one's sensors."""
    rules, state, relevance = search.workspace.game.rules, search.state, search.relevance
    leader = search.workspace.game.plans[state.leader]
    search.archive.live, state.offspring = False, 0
    state.newcomers = search.workspace.operator_state.identities
    for sensor in range(len(relevance)):
        relevance[sensor] = 1.0
    for rule in range(leader.first, leader.first + leader.count):
        for slot in range(TAG_SLOT + 1, rules.heads[rule].conditions):
            if rules.conditions[rule, slot].sensor < len(relevance):
                relevance[rules.conditions[rule, slot].sensor] = 1.0 + len(relevance) / 4


@kernel
def _promote_child(search: Search) -> None:
    game, state, trial = search.workspace.game, search.state, search.screening
    if state.leader == CHAMPION:
        for head in game.rules.heads[game.plans[CHILD].first :][: game.plans[CHILD].count]:
            if head.origin.identity >= champion.PROVISIONAL:
                head.strength = 0.0  # until it is weighed
        champion.promote(search.workspace, search.champion_state, game.plans[CHILD], trial.tally)
        state.shrunk_at = state.effort
        search.model.exploration.was_promoted |= trial.distilled
        if trial.kind == BETTER and not may_be_a_fluke(search):
            state.gained_at = state.effort
    else:
        copy_plan(game.rules, search.workspace.operator_state, game.plans[RIVAL], game.plans[CHILD])
    take_up_leader(search)
    if trial.better or trial.worse:
        resample(search)
    if state.phase == SIMPLIFYING:
        search.cursor.changed = True
    else:
        state.may_simplify = True
    if trial.kind == BETTER:
        state.leader_gained_at, state.children = state.effort, 0
        state.proof = max(state.proof, trial.played)


@kernel
def end_screening(search: Search, won: bool) -> None:
    game, state = search.workspace.game, search.state
    if won and search.screening.kind == BRIEFLY:
        archive.make_elite(search, game.plans[CHILD], state.top)
    elif won:
        if state.seeds_tried < search.champion_state.seeds:
            champion.rebase(search.workspace, game.plans[CHILD])
        _promote_child(search)
    elif search.screening.distilled and search.model.exploration.bins:
        search.model.exploration.turn_at *= 2  # the grid may be too coarse to help
    elif state.phase == SIMPLIFYING:
        search.cursor.variant += 1
    state.seeds_tried = min(state.seeds_tried + 1, search.champion_state.seeds)


@kernel
def challenge(search: Search, plan: int) -> None:
    """Screen a whole other plan against the leader. If that is solved, only a shorter will do."""
    game = search.workspace.game
    copy_plan(game.rules, search.workspace.operator_state, game.plans[CHILD], game.plans[plan])
    if search.state.solved:
        if game.plans[CHILD].count < game.plans[CHAMPION].count:
            start_screening(search, NO_WORSE, NOTHING)
        return
    start_screening(search, BETTER, NOTHING)
    # It took long to make, so its screening may be long too, and one unlucky case must not end it.
    trial = search.screening
    trial.limit = min(CHALLENGE_LENGTH * trial.limit, len(search.sample))
    trial.stake, trial.horizon = deviation(search.sampling), trial.limit / 2


@kernel
def change_is_due(search: Search) -> bool:
    state, parameters = search.state, search.parameters
    idle = state.effort - state.leader_gained_at
    climbed = state.leader_gained_at - state.leading_since
    return bool(
        parameters.rivals and idle > max(parameters.leader_patience * state.patience, climbed)
    )


@kernel
def change_leader(search: Search) -> None:
    """Start a rival from the seed or from nothing; or go back, and let it challenge."""
    game, state = search.workspace.game, search.state
    state.rival_waits = state.leader == RIVAL
    state.leader = CHAMPION if state.rival_waits else RIVAL
    if state.leader == RIVAL:
        copy_plan(game.rules, search.workspace.operator_state, game.plans[RIVAL], game.plans[BASE])
    state.leading_since = state.leader_gained_at = state.effort
    state.phase, state.children = SEARCHING, 0
    take_up_leader(search)
    resample(search)
