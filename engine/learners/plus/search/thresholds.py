"""Two bold changes to CHILD's numeric bounds, for when each episode is dear."""

import math

from saga.engine.conditions.interval import cut_between, is_constant
from saga.engine.dice import below, coin, uniform
from saga.engine.jit import kernel
from saga.engine.learners.plus.court import CHILD, change, slot_of
from saga.engine.learners.plus.search.aiming import give_other_action, other_row, tell_apart
from saga.engine.learners.plus.search.state import Search
from saga.engine.operators.nursery import adopt, shift_rule, start_draft, start_orphan, term
from saga.engine.rules.arrays import LINEAR, LIST, NOTHING, TAG_SLOT
from saga.engine.rules.plan import DEFAULT_STRENGTH
from saga.engine.runs.events import Operator


@kernel
def _put_first(search: Search) -> None:
    nursery, child = search.nursery, search.nursery.game.plans[CHILD]
    if child.count < child.room:
        rule = adopt(nursery, child, Operator.NEW_RULE, 0.0, NOTHING)
        if rule != NOTHING:
            shift_rule(nursery.game.rules, nursery.desk, rule, child.first)


@kernel
def _mirror(search: Search, draft: int) -> bool:
    """Make the draft do the opposite on the other side of zero, if there are such opposites."""
    game, tested = search.nursery.game, term(search.nursery, draft, TAG_SLOT + 1)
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
def reflex(search: Search) -> None:
    """Act otherwise, before all else, whenever one sensor passes a threshold; often both ways."""
    nursery, parent, dice = search.nursery, search.clock.parent, search.nursery.desk.dice
    row = int(parent.first) + below(dice, int(parent.moves))
    draft = start_orphan(nursery, DEFAULT_STRENGTH)
    give_other_action(search, draft, row)
    tell_apart(search, draft, row, other_row(search, row))
    _put_first(search)
    if nursery.game.rules.heads[draft].conditions > 1 and coin(dice) and _mirror(search, draft):
        _put_first(search)


@kernel
def _draw_handover(search: Search) -> int:
    """Draw a move on which a rule took over from another, so that long stretches count once."""
    first, chosen, seen = int(search.clock.parent.first), NOTHING, 0
    for row in range(first, first + search.clock.parent.moves):
        if row == first or search.steps[row].identity != search.steps[row - 1].identity:
            seen += 1
            chosen = chosen if below(search.nursery.desk.dice, seen) else row
    return chosen


@kernel
def hold_back(search: Search) -> None:
    """Make a rule wait: move one of its bounds past the reading at which it began to act."""
    nursery, rules, dice = search.nursery, search.nursery.game.rules, search.nursery.desk.dice
    row = _draw_handover(search)
    rule = slot_of(rules, nursery.game.plans[CHILD], search.steps[row].identity)
    if rule == NOTHING or rules.heads[rule].conditions == 1:
        return
    if rules.heads[rule].origin.identity < search.court.seed_rules and not search.clock.lone_change:
        return
    draft = start_draft(nursery, rule)
    held = term(nursery, draft, TAG_SLOT + 1 + below(dice, rules.heads[draft].conditions - 1))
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
    change(nursery, search.court, rule, Operator.REDUCE_BOUNDS)
