"""Who leads the search: the champion or, for a while when that is stuck, a rival grown afresh."""

from saga.engine.jit import kernel
from saga.engine.learners.plus import champion
from saga.engine.learners.plus.champion import BASE, CHAMPION, CHILD
from saga.engine.learners.plus.search import archive, racing
from saga.engine.learners.plus.search.racing import BETTER, GLANCE, NO_WORSE
from saga.engine.learners.plus.search.state import RIVAL, SEARCHING, TIDYING, Search
from saga.engine.operators.plan_level import copy_plan
from saga.engine.rules.arrays import NOTHING, TAG_SLOT

TURN_PATIENCE = 0.04  # the share of all its patience that the search has with one leader
CHALLENGE_LENGTH = 3  # in ordinary races


@kernel
def take_up_leader(search: Search) -> None:
    """Forget what was under way for the last leader, and favour this one's sensors."""
    rules, clock, relevance = search.workspace.game.rules, search.clock, search.relevance
    leader = search.workspace.game.plans[clock.leader]
    search.archive.live, clock.brood, clock.newcomers = (
        False,
        0,
        search.workspace.operator_state.identities,
    )
    for sensor in range(len(relevance)):
        relevance[sensor] = 1.0
    for rule in range(leader.first, leader.first + leader.count):
        for slot in range(TAG_SLOT + 1, rules.heads[rule].conditions):
            if rules.conditions[rule, slot].sensor < len(relevance):
                relevance[rules.conditions[rule, slot].sensor] = 1.0 + len(relevance) / 4


@kernel
def _promote_child(search: Search) -> None:
    game, clock, race = search.workspace.game, search.clock, search.race
    if clock.leader == CHAMPION:
        champion.crown(search.workspace, search.court, game.plans[CHILD], race.tally)
        clock.shrunk_at = clock.effort
        search.atlas.survey.heeded |= race.charted
        if race.kind == BETTER and not racing.may_be_a_fluke(search):
            clock.gained_at = clock.effort
    else:
        copy_plan(game.rules, search.workspace.operator_state, game.plans[RIVAL], game.plans[CHILD])
    take_up_leader(search)
    if race.better or race.worse:
        racing.resample(search)
    if clock.phase == TIDYING:
        search.cursor.changed = True
    else:
        clock.untidy = True
    if race.kind == BETTER:
        clock.leader_gained_at, clock.children = clock.effort, 0
        clock.proof = max(clock.proof, race.played)


@kernel
def end_race(search: Search, won: bool) -> None:
    game, clock = search.workspace.game, search.clock
    if won and search.race.kind == GLANCE:
        archive.make_walker(search, game.plans[CHILD], clock.top)
    elif won:
        if clock.seeds_tried < search.court.seeds:
            champion.rebase(search.workspace, game.plans[CHILD])
        _promote_child(search)
    elif search.race.charted and search.atlas.survey.bins:  # the grid may be too coarse to help
        search.atlas.survey.turn_at *= 2
    elif clock.phase == TIDYING:
        search.cursor.variant += 1
    clock.seeds_tried = min(clock.seeds_tried + 1, search.court.seeds)


@kernel
def challenge(search: Search, plan: int) -> None:
    """Race a whole other plan against the leader. If that is solved, only a shorter will do."""
    game = search.workspace.game
    copy_plan(game.rules, search.workspace.operator_state, game.plans[CHILD], game.plans[plan])
    if search.clock.solved:
        if game.plans[CHILD].count < game.plans[CHAMPION].count:
            racing.start_race(search, NO_WORSE, NOTHING)
        return
    racing.start_race(search, BETTER, NOTHING)
    # It took long to make, so its race may be long too, and one unlucky case must not end it.
    race = search.race
    race.limit = min(CHALLENGE_LENGTH * race.limit, len(search.sample))
    race.stake, race.horizon = racing.deviation(search.sampling), race.limit / 2


@kernel
def leader_is_stuck(search: Search) -> bool:
    clock = search.clock
    idle = clock.effort - clock.leader_gained_at
    climbed = clock.leader_gained_at - clock.leading_since
    return bool(idle > max(TURN_PATIENCE * clock.patience, climbed))


@kernel
def change_leader(search: Search) -> None:
    """Start a rival from the seed or from nothing; or go back, and let it challenge."""
    game, clock = search.workspace.game, search.clock
    clock.rival_waits = clock.leader == RIVAL
    clock.leader = CHAMPION if clock.rival_waits else RIVAL
    if clock.leader == RIVAL:
        copy_plan(game.rules, search.workspace.operator_state, game.plans[RIVAL], game.plans[BASE])
    clock.leading_since = clock.leader_gained_at = clock.effort
    clock.phase, clock.children = SEARCHING, 0
    take_up_leader(search)
    racing.resample(search)
