"""Choosing a parent, breeding children from it, and judging each on one case."""

import math

from saga.engine.dice import below, chance
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import BASE, CHILD
from saga.engine.learners.plus.search import archive
from saga.engine.learners.plus.search.mutations import mutate
from saga.engine.learners.plus.search.racing import BETTER, GLANCE, NO_WORSE, bar, start_race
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

BROOD = 6
CHILD_EFFORT = 10
MOST_EXPLORING = 0.85  # the share of parents from the archive, when the leader is long stuck
CHILDREN_TO_HALF_OF_THAT = 100
SEED_SHARE = 0.5  # of the parents of a young search


@kernel
def _bad_case(search: Search) -> int:
    """Draw one of the cases on which the leader does worst."""
    count, worst = search.sampling.count, NOTHING
    for _ in range(2):
        case = below(search.workspace.operator_state.dice, count)
        while search.sampling.faults and search.sample[case].payoff >= search.clock.top:
            case = (case + 1) % count
        if worst == NOTHING or search.sample[case].payoff < search.sample[worst].payoff:
            worst = case
    return worst


@kernel
def _stuck(search: Search) -> float:
    """Give the archive's share of parents. Real numbers and varied payoffs offer a slope."""
    clock = search.clock
    share = MOST_EXPLORING * clock.children / (clock.children + CHILDREN_TO_HALF_OF_THAT)
    return float(share * (1 - MOST_EXPLORING * clock.real_share * (search.sampling.faults > 0)))


@kernel
def choose_parent(search: Search) -> None:
    """Take the leader on a bad case or, the longer that has not helped, a stepping stone."""
    game, clock, dice = search.workspace.game, search.clock, search.workspace.operator_state.dice
    ordered_leader = clock.leader if game.plans[clock.leader].ordered else BASE
    # An early, small gain can hide the seed's real mistake, so the seed itself has children too.
    from_seed = search.court.seeds and clock.phase != SHRINKING
    from_seed = from_seed and chance(dice, SEED_SHARE * youth(clock))
    clock.exploring = clock.phase == SHRINKING or (not from_seed and chance(dice, _stuck(search)))
    clock.brood, clock.job = BROOD, REPLAY
    if clock.exploring:
        if archive.is_dry(search.archive):
            afresh = search.archive.live and search.archive.restarts % 2 == 0
            archive.restart(search, BASE if afresh else ordered_leader, _bad_case(search))
        archive.draw_parent(search)
        clock.parent_case = search.archive.focus
        return
    is_leader = not (from_seed and clock.gained_at)
    parent = game.plans[ordered_leader if is_leader else BASE]
    copy_plan(game.rules, search.workspace.operator_state, game.plans[PARENT], parent)
    clock.parent_case, clock.frontier = _bad_case(search), 0
    if is_leader and search.sample[clock.parent_case].whole:  # its episode is traced already
        assign(clock.parent, search.sample[clock.parent_case])
        clock.job = NO_JOB


@kernel
def replay_parent(search: Search) -> None:
    clock = search.clock
    play(search, PARENT, clock.parent_case, clock.parent, 0, clock.trace_rows)
    if clock.exploring and search.archive.walker_payoff == -math.inf:  # it is the archive's root
        search.archive.walker_payoff = clock.parent.payoff
        archive.shelve_if_new(search, search.workspace.game.plans[PARENT], clock.parent)


@kernel
def breed(search: Search) -> None:
    """Make a child. Only one that would act otherwise than its parent needs an episode."""
    game, clock = search.workspace.game, search.clock
    child, parent = game.plans[CHILD], game.plans[PARENT]
    clock.effort += CHILD_EFFORT + parent.count
    clock.brood -= 1
    clock.children += 1
    search.archive.children += clock.exploring
    if not clock.parent.moves:
        return
    copy_plan(game.rules, search.workspace.operator_state, child, parent)
    mutate(search)
    for rule in range(child.first, child.first + child.count):
        game.rules.heads[rule].uses = 0
    if not acts_alike(search, CHILD, clock.parent):
        clock.job = PROBE
    elif clock.exploring and clock.parent.payoff >= search.archive.walker_payoff:
        assign(clock.probe, clock.parent)
        _judge(search, False)


@kernel
def probe_child(search: Search) -> None:
    clock, rows = search.clock, search.clock.trace_rows
    play(search, CHILD, clock.parent_case, clock.probe, rows, rows if clock.exploring else 0)
    _judge(search, True)


@kernel
def _judge(search: Search, played: bool) -> None:
    """Keep a child that got somewhere new, and race one that beat the leader on its case."""
    game, clock = search.workspace.game, search.clock
    child, case, payoff = game.plans[CHILD], clock.parent_case, clock.probe.payoff
    outwalks = False
    if clock.exploring:
        archive.drop_unused(search, child)
        if played:
            archive.shelve_if_new(search, child, clock.probe)
        outwalks = archive.outwalks(search, child, payoff)
    if clock.phase == SHRINKING and payoff >= clock.top:
        smaller = size_of(game.rules, child) < size_of(game.rules, game.plans[clock.leader])
        if smaller or outwalks:
            start_race(search, NO_WORSE if smaller else GLANCE, case)
        return
    if outwalks:
        archive.make_walker(search, child, payoff)
    if payoff > search.sample[case].payoff + 2 * bar(search):
        start_race(search, BETTER, case)
