"""Choosing a parent, breeding children from it, and judging each on one case."""

import math

from saga.engine.dice import below, chance
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import BASE, CHILD
from saga.engine.learners.plus.search import archive
from saga.engine.learners.plus.search.mutations import mutate
from saga.engine.learners.plus.search.screening import (
    BETTER,
    BRIEFLY,
    NO_WORSE,
    bar,
    start_screening,
)
from saga.engine.learners.plus.search.state import (
    NO_JOB,
    PARENT,
    PROBE,
    REPLAY,
    SHRINKING,
    Search,
    youth,
)
from saga.engine.learners.plus.search.traces import acts_alike, play
from saga.engine.operators.plan_level import copy_plan
from saga.engine.records import assign
from saga.engine.rules.arrays import NOTHING
from saga.engine.rules.measures import size_of

CHILD_EFFORT = 10
SLOPE_DISCOUNT = 0.85


@kernel
def _bad_case(search: Search) -> int:
    """Draw one of the cases on which the leader does worst."""
    count, worst = search.sampling.count, NOTHING
    for _ in range(2):
        case = below(search.workspace.operator_state.dice, count)
        while search.sampling.faults and search.sample[case].payoff >= search.state.top:
            case = (case + 1) % count
        if worst == NOTHING or search.sample[case].payoff < search.sample[worst].payoff:
            worst = case
    return worst


@kernel
def _stuck(search: Search) -> float:
    """Give the archive's share of parents. Real numbers and varied payoffs offer a slope."""
    state, parameters = search.state, search.parameters
    half_way = parameters.stuck_children
    share = parameters.p_archive_parent * state.children / (state.children + half_way)
    return float(share * (1 - SLOPE_DISCOUNT * state.real_share * (search.sampling.faults > 0)))


@kernel
def choose_parent(search: Search) -> None:
    """Take the leader on a bad case or, the longer that has not helped, a stepping stone."""
    game, state, dice = search.workspace.game, search.state, search.workspace.operator_state.dice
    ordered_leader = state.leader if game.plans[state.leader].ordered else BASE
    # An early, small gain can hide the seed's real mistake, so the seed itself has children too.
    from_seed = search.champion_state.seeds and state.phase != SHRINKING
    from_seed = from_seed and chance(dice, search.parameters.p_seed_parent * youth(state))
    wants_archive = state.phase == SHRINKING or (not from_seed and chance(dice, _stuck(search)))
    state.from_archive = wants_archive and search.parameters.archive
    state.offspring, state.job = search.parameters.offspring, REPLAY
    if state.from_archive:
        if archive.is_dry(search):
            afresh = search.archive.live and search.archive.restarts % 2 == 0
            archive.restart(search, BASE if afresh else ordered_leader, _bad_case(search))
        archive.draw_parent(search)
        state.parent_case = search.archive.focus
        return
    is_leader = not (from_seed and state.gained_at)
    parent = game.plans[ordered_leader if is_leader else BASE]
    copy_plan(game.rules, search.workspace.operator_state, game.plans[PARENT], parent)
    state.parent_case, state.frontier = _bad_case(search), 0
    if is_leader and search.sample[state.parent_case].whole:  # its episode is traced already
        assign(state.parent, search.sample[state.parent_case])
        state.job = NO_JOB


@kernel
def replay_parent(search: Search) -> None:
    state = search.state
    play(search, PARENT, state.parent_case, state.parent, 0, state.trace_rows)
    if state.from_archive and search.archive.elite_payoff == -math.inf:  # it is the archive's root
        search.archive.elite_payoff = state.parent.payoff
        archive.add_if_novel(search, search.workspace.game.plans[PARENT], state.parent)


@kernel
def breed(search: Search) -> None:
    """Make a child. Only one that would act otherwise than its parent needs an episode."""
    game, state = search.workspace.game, search.state
    child, parent = game.plans[CHILD], game.plans[PARENT]
    state.effort += CHILD_EFFORT + parent.count
    state.offspring -= 1
    state.children += 1
    search.archive.children += state.from_archive
    if not state.parent.moves:
        return
    copy_plan(game.rules, search.workspace.operator_state, child, parent)
    mutate(search)
    for rule in range(child.first, child.first + child.count):
        game.rules.heads[rule].uses = 0
    if not acts_alike(search, CHILD, state.parent):
        state.job = PROBE
    elif state.from_archive and state.parent.payoff >= search.archive.elite_payoff:
        assign(state.probe, state.parent)
        _judge(search, False)


@kernel
def probe_child(search: Search) -> None:
    state, rows = search.state, search.state.trace_rows
    play(search, CHILD, state.parent_case, state.probe, rows, rows if state.from_archive else 0)
    _judge(search, True)


@kernel
def _judge(search: Search, played: bool) -> None:
    """Keep a child that got somewhere new, and screen one that beat the leader on its case."""
    game, state = search.workspace.game, search.state
    child, case, payoff = game.plans[CHILD], state.parent_case, state.probe.payoff
    replaces_elite = False
    if state.from_archive:
        archive.drop_unused(search, child)
        if played:
            archive.add_if_novel(search, child, state.probe)
        replaces_elite = archive.replaces_elite(search, child, payoff)
    if state.phase == SHRINKING and payoff >= state.top:
        smaller = size_of(game.rules, child) < size_of(game.rules, game.plans[state.leader])
        if smaller or replaces_elite:
            start_screening(search, NO_WORSE if smaller else BRIEFLY, case)
        return
    if replaces_elite:
        archive.make_elite(search, child, payoff)
    if payoff > search.sample[case].payoff + 2 * bar(search):
        start_screening(search, BETTER, case)
