"""Two bold changes to CHILD's numeric bounds, for when each episode is dear."""

import math

from saga.engine.dice import below, chance, uniform
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import CHILD, change, is_written
from saga.engine.learners.plus.search.aiming import (
    acting_rule,
    give_other_action,
    insert,
    other_row,
    tell_apart,
)
from saga.engine.learners.plus.search.state import Search
from saga.engine.operators.workspace import start_draft, start_orphan, term
from saga.engine.rounding import shortened
from saga.engine.rules.arrays import LINEAR, LIST, NOTHING, TAG_SLOT
from saga.engine.rules.conditions.interval import cut_between, is_constant
from saga.engine.rules.plan import DEFAULT_STRENGTH

FIRST_SHARE, OUTWARD_SHARE = 0.7, 0.55


@kernel
def _face_outwards(search: Search, draft: int, row: int) -> None:
    """Make the draft act wherever a real number is about as far from zero as on a move."""
    tested, dice = term(search.workspace, draft, TAG_SLOT + 1), search.workspace.operator_state.dice
    condition, domain = tested.condition, tested.domain
    if condition.kind == LINEAR and is_constant(condition) and not domain.whole:
        value = search.readings[row, condition.sensor].value
        cut = shortened(value * (1.0 - 0.7 * uniform(dice)), 1)
        condition.low = cut if value > 0 else min(domain.low, cut)
        condition.high = max(domain.high, cut) if value > 0 else cut


@kernel
def _mirror(search: Search, draft: int) -> bool:
    """Make the draft do the opposite on the other side of zero, if there are such opposites."""
    game, tested = search.workspace.game, term(search.workspace, draft, TAG_SLOT + 1)
    condition, action = tested.condition, game.rules.actions[draft, 0]
    domain = game.tables.actions[action.name]
    two_sided = tested.domain.low == -tested.domain.high and tested.domain.span_low < 0
    is_number = condition.kind == LINEAR and is_constant(condition)
    if not (is_number and two_sided and domain.kind in (LINEAR, LIST)):
        return False
    condition.low, condition.high = 0.0 - condition.high, 0.0 - condition.low
    ends = domain.count - 1.0 if domain.kind == LIST else domain.low + domain.high
    action.value = ends - action.value
    return bool(action.sensor == NOTHING and math.isfinite(action.value))


@kernel
def threshold_rule(search: Search) -> None:
    """Act otherwise whenever one sensor passes a threshold: mostly both ways, before all else."""
    workspace, parent = search.workspace, search.state.parent
    dice = search.workspace.operator_state.dice
    row = int(parent.first) + below(dice, int(parent.moves))
    draft = start_orphan(workspace, DEFAULT_STRENGTH)
    give_other_action(search, draft, row)
    tell_apart(search, draft, row, other_row(search, row))
    has_test = workspace.game.rules.heads[draft].conditions > 1
    if has_test and chance(dice, OUTWARD_SHARE):
        _face_outwards(search, draft, row)
    first = workspace.game.plans[CHILD].first
    above = first if chance(dice, FIRST_SHARE) else acting_rule(search, row)
    insert(search, above, Operator.NEW_RULE)
    if has_test and chance(dice, search.parameters.p_mirror) and _mirror(search, draft):
        insert(search, above, Operator.NEW_RULE)


@kernel
def _draw_handover(search: Search) -> int:
    """Draw a move on which a rule took over from another, so that long stretches count once."""
    first, chosen, seen = int(search.state.parent.first), NOTHING, 0
    for row in range(first, first + search.state.parent.moves):
        if row == first or search.steps[row].identity != search.steps[row - 1].identity:
            seen += 1
            chosen = chosen if below(search.workspace.operator_state.dice, seen) else row
    return chosen


@kernel
def hold_back(search: Search) -> None:
    """Make a rule wait: move one of its bounds past the reading at which it began to act."""
    workspace, rules = search.workspace, search.workspace.game.rules
    dice = search.workspace.operator_state.dice
    row = _draw_handover(search)
    rule = acting_rule(search, row)
    if rule == NOTHING or rules.heads[rule].conditions == 1:
        return
    if is_written(rules.heads[rule], search.champion_state) and not search.state.lone_change:
        return
    draft = start_draft(workspace, rule)
    held = term(workspace, draft, TAG_SLOT + 1 + below(dice, rules.heads[draft].conditions - 1))
    condition, domain = held.condition, held.domain
    if condition.kind != LINEAR or condition.negated or not is_constant(condition):
        return
    low, high = max(condition.low, domain.span_low), min(condition.high, domain.span_high)
    kept = low + (high - low) * uniform(dice)
    kept = (kept + 0.5) // 1.0 if domain.whole else kept
    reading = search.readings[row, condition.sensor].value
    if condition.low <= kept < reading <= condition.high:
        condition.high = cut_between(domain, kept, reading, dice)
    elif condition.low <= reading < kept <= condition.high:
        condition.low = cut_between(domain, kept, reading, dice)
    change(workspace, search.champion_state, rule, Operator.REDUCE_BOUNDS)
