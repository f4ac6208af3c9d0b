"""Stepping stones: plans that, on one case, were the first or quickest to get somewhere.

This is what finds a goal that pays nothing on the way. Each time the archive runs dry it starts
again, from another plan, on another case, and with another idea of what counts as somewhere new.
"""

import math

import numpy as np

from saga.engine.dice import below, blend, chance
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import BASE
from saga.engine.learners.plus.search.state import (
    ARCHIVED,
    ELITE,
    PARENT,
    Outcome,
    Search,
)
from saga.engine.operators.plan_level import copy_plan, take_after
from saga.engine.operators.workspace import move_rule, remove_rule
from saga.engine.rules.arrays import CYCLIC, LINEAR, NOTHING, PlanHead
from saga.engine.rules.measures import size_of

FEWEST_BINS, MOST_EXACT_VALUES, LONGEST_HISTORY = 4, 1024, 3
TOURNAMENT = 3


@kernel
def restart(search: Search, root: int, focus: int) -> None:
    archive, game = search.archive, search.workspace.game
    archive.live, archive.focus, archive.oldest = True, focus, archive.entries
    archive.restarts += 1
    archive.children = archive.fresh_at = 0
    archive.elite_payoff = -math.inf
    copy_plan(game.rules, search.workspace.operator_state, game.plans[ELITE], game.plans[root])


@kernel
def is_dry(search: Search) -> bool:
    """Later restarts get longer, in case the way is long."""
    archive, parameters = search.archive, search.parameters
    stretch = 1.0 + math.sqrt(archive.restarts) / 2
    stale = archive.children - archive.fresh_at > parameters.archive_patience * stretch
    old = archive.children > parameters.archive_lifetime * stretch
    return bool(not archive.live or stale or old)


@kernel
def _cell(search: Search, row: int) -> np.uint64:
    """Hash what was sensed on a move, with real numbers put into a few bins."""
    bins, key = FEWEST_BINS << search.archive.restarts % 4, np.uint64(0)
    for sensor in range(search.readings.shape[1]):
        domain, reading = search.workspace.game.tables.sensors[sensor], search.readings[row, sensor]
        value, span = reading.value, domain.span_high - domain.span_low
        exact = domain.whole and span <= MOST_EXACT_VALUES
        if domain.kind in (LINEAR, CYCLIC) and not exact:
            value = value / span * bins
        cell = math.floor(value) if abs(value) < 2.0**62 else 1 << 62
        key = (key + np.uint64(np.int64(cell ^ reading.bits))) * np.uint64(0x9E3779B97F4A7C15)
    return key


@kernel
def _first_novelty(search: Search, outcome: Outcome) -> int:
    """Note where an episode went. Give its first move to a cell not reached so soon before."""
    first, history = NOTHING, 1 + search.archive.restarts % LONGEST_HISTORY
    before = earlier = np.uint64(0)
    for move in range(outcome.moves):
        row = outcome.first + move
        here = _cell(search, row)
        key = blend(here, search.archive.restarts)
        key = blend(key ^ before, 0) if history > 1 else key
        key = blend(key ^ earlier, 0) if history > 2 else key
        earlier, before = before, blend(here, search.steps[row].action.name)
        seen = search.novelty[key % np.uint64(len(search.novelty))]
        if seen.key != key or move < seen.move:
            seen.key, seen.move = key, move
            first = move if first == NOTHING else first
    return first


@kernel
def drop_unused(search: Search, plan: PlanHead) -> None:
    """Rid a plan of the new rules that had no part in the episode that it has just played."""
    rules = search.workspace.game.rules
    for rule in range(plan.first + plan.count - 1, plan.first - 1, -1):
        head = rules.heads[rule]
        if not head.uses and head.origin.identity >= search.state.newcomers:
            remove_rule(rules, search.workspace.operator_state, plan, rule)


@kernel
def add_if_novel(search: Search, plan: PlanHead, outcome: Outcome) -> None:
    frontier = _first_novelty(search, outcome)
    if frontier == NOTHING:
        return
    archive, game = search.archive, search.workspace.game
    storage, entry = game.plans[ARCHIVED], search.entries[archive.entries % len(search.entries)]
    entry.start, entry.count, entry.frontier, entry.tries = archive.stored, plan.count, frontier, 0
    for rule in range(plan.first, plan.first + plan.count):
        move_rule(
            game.rules,
            search.workspace.operator_state,
            storage.first + archive.stored % storage.room,
            rule,
        )
        archive.stored += 1
    archive.entries += 1
    archive.fresh_at = archive.children
    archive.oldest = max(archive.oldest, archive.entries - len(search.entries))
    while (
        search.entries[archive.oldest % len(search.entries)].start < archive.stored - storage.room
    ):
        archive.oldest += 1


@kernel
def replaces_elite(search: Search, plan: PlanHead, payoff: float) -> bool:
    """Say whether a plan does as well as the elite, and is no longer. Such plans drift on."""
    game, archive = search.workspace.game, search.archive
    if payoff != archive.elite_payoff:
        return bool(payoff > archive.elite_payoff)
    elite = game.plans[ELITE]
    if size_of(game.rules, plan) <= size_of(game.rules, elite):
        return True
    return bool(plan.count == elite.count and chance(search.workspace.operator_state.dice, 0.2))


@kernel
def make_elite(search: Search, plan: PlanHead, payoff: float) -> None:
    game, archive = search.workspace.game, search.archive
    if payoff > archive.elite_payoff or plan.count < game.plans[ELITE].count:
        archive.fresh_at = archive.children
    archive.elite_payoff = payoff
    copy_plan(game.rules, search.workspace.operator_state, game.plans[ELITE], plan)


@kernel
def draw_parent(search: Search) -> None:
    """Make PARENT the elite or, more often, a stepping stone that has had few children."""
    archive, game = search.archive, search.workspace.game
    operator_state = search.workspace.operator_state
    parent, storage, stones = (
        game.plans[PARENT],
        game.plans[ARCHIVED],
        archive.entries - archive.oldest,
    )
    at_top = search.state.knows_top and archive.elite_payoff >= search.state.top
    share = search.parameters.p_elite_parent
    if not stones or chance(operator_state.dice, 1 - share if at_top else share):
        copy_plan(game.rules, operator_state, parent, game.plans[ELITE])
        search.state.frontier = 0
        return
    chosen = NOTHING
    for _ in range(TOURNAMENT):
        rival = (archive.oldest + below(operator_state.dice, stones)) % len(search.entries)
        if chosen == NOTHING or search.entries[rival].tries < search.entries[chosen].tries:
            chosen = rival
    entry = search.entries[chosen]
    entry.tries += 1
    take_after(parent, game.plans[BASE])
    parent.count, search.state.frontier = entry.count, entry.frontier
    for place in range(entry.count):
        slot = storage.first + (entry.start + place) % storage.room
        move_rule(game.rules, operator_state, parent.first + place, slot)
