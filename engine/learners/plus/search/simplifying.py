"""Every way to make the leader a little simpler, one after another.

Each edit takes CHILD, a copy of the leader, and says whether it applied. A rule's variants of an
edit are numbered, so that a cursor of three numbers can walk through them all.
"""

from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import CHILD, change, is_written
from saga.engine.learners.plus.search.aiming import set_value
from saga.engine.learners.plus.search.state import Search
from saga.engine.operators.pins import put_leaders_first
from saga.engine.operators.plan_level import copy_plan
from saga.engine.operators.repair import restore_best
from saga.engine.operators.workspace import remove_rule, start_draft, term
from saga.engine.rules import conditions
from saga.engine.rules.arrays import (
    CYCLIC,
    LINEAR,
    NOTHING,
    RuleHead,
    drop_condition,
    find_condition,
)
from saga.engine.rules.conditions.interval import is_constant, rounder, set_bounds

# A quick pass stops before WIDEN: the later edits seldom lose, so their screenings are long.
RESTORE, DROP_RULE, MERGE, DROP_CONDITION, DROP_MESSAGE, WIDEN, ROUND, DONE = range(8)
ROUNDINGS = 6


@kernel
def _effect(head: RuleHead) -> tuple[object, ...]:
    return head.doing, head.message_bits, head.message_keep, head.off


@kernel
def _merge(search: Search, rule: int, other: int) -> bool:
    """Make the draft cover all that two rules do, and remove the other."""
    workspace, rules = search.workspace, search.workspace.game.rules
    draft = int(workspace.operator_state.draft)
    own, theirs = rules.heads[rule], rules.heads[other]
    if other == rule or _effect(own) != _effect(theirs):
        return False
    if theirs.locked or is_written(theirs, search.champion_state):
        return False
    apart = 0
    for slot in range(own.conditions - 1, -1, -1):
        mine = term(workspace, draft, slot)
        facing = find_condition(rules, other, int(mine.condition.sensor))
        if facing == NOTHING or not conditions.join(mine, term(workspace, other, facing)):
            drop_condition(rules, draft, slot)
            apart += 1
    if apart > 1:  # they are not neighbours
        return False
    rules.heads[draft].origin.mate = theirs.version
    change(workspace, search.champion_state, rule, Operator.CLOSING_INTERVAL)
    remove_rule(rules, workspace.operator_state, workspace.game.plans[CHILD], other)
    return True


@kernel
def _widen(search: Search, slot: int, upper: bool) -> None:
    """Move one bound of the draft to the end of its domain."""
    widened = term(search.workspace, int(search.workspace.operator_state.draft), slot)
    condition, domain = widened.condition, widened.domain
    if condition.kind == LINEAR and is_constant(condition) and not condition.negated:
        if upper:
            condition.high = max(condition.high, domain.high)
        else:
            condition.low = min(condition.low, domain.low)


@kernel
def _round(search: Search, place: int, upper: bool, step: int) -> None:
    """Round one number of the draft. Its actions' places follow those of its conditions."""
    game, draft = search.workspace.game, int(search.workspace.operator_state.draft)
    if place >= game.rules.heads[draft].conditions:
        action = game.rules.actions[draft, place - game.rules.heads[draft].conditions]
        domain = game.tables.actions[action.name]
        if domain.kind in (LINEAR, CYCLIC) and upper:
            set_value(action, domain, rounder(domain, action.value, step))
        return
    rounded = term(search.workspace, draft, place)
    condition, domain = rounded.condition, rounded.domain
    low, high = condition.low, condition.high
    is_open = (high if upper else low) in (domain.low, domain.high)
    if condition.kind not in (LINEAR, CYCLIC) or is_open:
        return
    low, high = (low, rounder(domain, high, step)) if upper else (rounder(domain, low, step), high)
    if condition.kind == LINEAR and low > high and condition.low_sensor == condition.high_sensor:
        return
    if is_constant(condition):
        set_bounds(rounded, low, high, 0.0)
    else:
        condition.low, condition.high = low, high


@kernel
def _variants(search: Search, edit: int, rule: int) -> int:
    """Count the ways to apply an edit to a rule."""
    head = search.workspace.game.rules.heads[rule]
    if edit == RESTORE:
        return int(head.strayed)
    if head.locked or (
        is_written(head, search.champion_state) and not (edit == ROUND and head.strayed)
    ):
        return 0
    if edit == DROP_CONDITION:
        return int(head.conditions)
    if edit == MERGE:
        return int(search.workspace.game.plans[search.state.leader].count)
    if edit == WIDEN:
        return 2 * int(head.conditions)
    return 2 * ROUNDINGS * int(head.conditions + head.actions) if edit == ROUND else 1


@kernel
def _apply(search: Search, edit: int, rule: int, variant: int) -> bool:
    workspace = search.workspace
    rules, child = workspace.game.rules, workspace.game.plans[CHILD]
    draft, before = start_draft(workspace, rule), rules.heads[rule].digest
    if edit == DROP_RULE:
        remove_rule(rules, workspace.operator_state, child, rule)
        return True
    if edit == MERGE:
        return _merge(search, rule, child.first + variant)
    if edit == RESTORE:
        restore_best(workspace, rule)
    elif edit == DROP_CONDITION:
        drop_condition(rules, draft, variant)
        change(workspace, search.champion_state, rule, Operator.CONDITION_DROPPING)
    elif edit == DROP_MESSAGE:
        rules.heads[draft].message_bits = rules.heads[draft].message_keep = 0
        change(workspace, search.champion_state, rule, Operator.MESSAGE_CHANGE)
    elif edit == WIDEN:
        _widen(search, variant // 2, variant % 2 == 1)
        change(workspace, search.champion_state, rule, Operator.EXTEND_BOUNDS)
    else:
        number, step = divmod(variant, ROUNDINGS)
        _round(search, number // 2, number % 2 == 1, step)
        change(workspace, search.champion_state, rule, Operator.ROUND_NUMBERS)
    return bool(rules.heads[rule].digest != before)


@kernel
def start_simplifying(search: Search, thorough: bool) -> None:
    cursor = search.cursor
    cursor.edit = cursor.rule = cursor.variant = 0
    cursor.changed, cursor.thorough = False, thorough


@kernel
def next_edit(search: Search) -> bool:
    """Make CHILD the next simpler plan to try, or say that a whole pass has found none.

    The cursor is left on the edit. The caller moves it on only if the child loses.
    """
    game, cursor = search.workspace.game, search.cursor
    operator_state = search.workspace.operator_state
    leader, child = game.plans[search.state.leader], game.plans[CHILD]
    copy_plan(game.rules, operator_state, child, leader)
    while True:
        if cursor.edit == (DONE if cursor.thorough else WIDEN):
            if not cursor.changed:
                return False
            cursor.edit, cursor.changed = RESTORE, False
        # From the last rule up, so that of two rules that do one job the later goes.
        rule = child.first + child.count - 1 - cursor.rule
        if cursor.rule >= child.count:
            cursor.edit, cursor.rule, cursor.variant = cursor.edit + 1, 0, 0
        elif cursor.variant >= _variants(search, cursor.edit, rule):
            cursor.rule, cursor.variant = cursor.rule + 1, 0
        elif _apply(search, cursor.edit, rule, cursor.variant):
            cursor.written = is_written(game.rules.heads[rule], search.champion_state)
            if child.has_pinned and child.ordered:
                put_leaders_first(game.rules, operator_state, child)
            return True
        else:
            cursor.variant += 1
