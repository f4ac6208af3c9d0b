"""The operators set off by two rules that act together with the same actions (thesis 5.4.4.1)."""

from saga.engine.dice import below, coin
from saga.engine.history.events import Operator
from saga.engine.history.log import note_rule
from saga.engine.jit import inlined, kernel
from saga.engine.operators.checks import action_check, condition_check
from saga.engine.operators.workspace import (
    Workspace,
    adopt,
    enabled,
    revise,
    start_draft,
    take_census,
    term,
)
from saga.engine.records import assign
from saga.engine.rules import conditions
from saga.engine.rules.arrays import (
    MESSAGE,
    NOTHING,
    TAG_SLOT,
    PlanHead,
    copy_condition,
    find_condition,
)
from saga.engine.rules.conditions.interval import is_constant


@kernel
def _draft_from_pair(workspace: Workspace, rule: int, mate: int, closing: bool) -> bool:
    """Draft `rule` with one condition closed towards, or opened from, the mate's on that sensor."""
    rules, dice = workspace.game.rules, workspace.operator_state.dice
    draft = start_draft(workspace, rule)
    rules.heads[draft].origin.mate = rules.heads[mate].version
    count = int(rules.heads[draft].conditions)
    first = below(dice, count)
    for step in range(count):
        own = term(workspace, draft, (first + step) % count)
        slot = find_condition(rules, mate, int(own.condition.sensor))
        if slot == NOTHING:
            continue
        other = term(workspace, mate, slot)
        if own.condition.negated or other.condition.negated:
            continue
        if is_constant(own.condition) and is_constant(other.condition):
            is_message = own.condition.kind == MESSAGE
            game = workspace.game
            reading = (
                game.messages[0, 0] if is_message else game.board.readings[own.condition.sensor]
            )
            if closing and conditions.close_towards(own, other, reading, dice):
                return True
            if not closing and conditions.open_from(own, other, reading, dice):
                return True
    return False


@kernel
def closing_interval(
    workspace: Workspace, plan: PlanHead, one: int, other: int, high: float
) -> None:
    """Add a copy of one rule, with a condition widened towards the other's."""
    if _draft_from_pair(workspace, one, other, True) or _draft_from_pair(
        workspace, other, one, True
    ):
        adopt(workspace, plan, Operator.CLOSING_INTERVAL, high, NOTHING)


@kernel
def opening_interval(workspace: Workspace, one: int, other: int, low: float) -> None:
    """Narrow a condition of one rule away from the other's."""
    if _draft_from_pair(workspace, one, other, False):
        revise(workspace, one, Operator.OPENING_INTERVAL, low)
    elif _draft_from_pair(workspace, other, one, False):
        revise(workspace, other, Operator.OPENING_INTERVAL, low)


@kernel
def _mix(workspace: Workspace, one: int, other: int) -> int:
    """Draft a child that has each of its parents' tuples by the toss of a coin."""
    rules, dice = workspace.game.rules, workspace.operator_state.dice
    draft = start_draft(workspace, one)
    child, mate = rules.heads[draft], rules.heads[other]
    child.origin.mate, child.strength = mate.version, (child.strength + mate.strength) / 2
    if coin(dice):
        copy_condition(rules, draft, TAG_SLOT, other, TAG_SLOT)
    if coin(dice):
        child.message_bits, child.message_keep = mate.message_bits, mate.message_keep
    child.conditions, child.actions = TAG_SLOT + 1, 0
    for parent in (one, other):
        for slot in range(TAG_SLOT + 1, rules.heads[parent].conditions):
            if coin(dice) and child.conditions < rules.conditions.shape[1]:
                copy_condition(rules, draft, int(child.conditions), parent, slot)
                child.conditions += 1
        for slot in range(rules.heads[parent].actions):
            # Both parents advocate these actions, so the child has at least the first one's.
            if parent == one or coin(dice):
                assign(rules.actions[draft, child.actions], rules.actions[parent, slot])
                child.actions += 1
    return draft


@kernel
def crossover(
    workspace: Workspace, plan: PlanHead, one: int, other: int, high: float, ousted: int
) -> None:
    """Add a child of two rules. Without ACTION_CHECK, one with conflicting actions is lost."""
    rules, operator_state = workspace.game.rules, workspace.operator_state
    draft = _mix(workspace, one, other)
    repeated = enabled(operator_state, Operator.CONDITION_CHECK) and condition_check(
        rules, draft, operator_state.dice
    )
    conflicted = action_check(rules, workspace.game.tables.conflicts, draft, operator_state.dice)
    if conflicted and not enabled(operator_state, Operator.ACTION_CHECK):
        return
    child = adopt(workspace, plan, Operator.CROSSOVER, high, ousted)
    if child != NOTHING and repeated:
        note_rule(workspace.log, rules.heads[child], Operator.CONDITION_CHECK, 0.0)
    if child != NOTHING and conflicted:
        note_rule(workspace.log, rules.heads[child], Operator.ACTION_CHECK, 0.0)


@inlined
def trigger(workspace: Workspace, plan: PlanHead) -> None:
    """Draw two of the rules that act now, and apply the operator that their strengths call for."""
    game, operator_state = workspace.game, workspace.operator_state
    count = game.play_state.candidates
    place = below(operator_state.dice, count)
    one = game.candidates[place].rule
    other = game.candidates[(place + 1 + below(operator_state.dice, count - 1)) % count].rule
    if game.rules.heads[one].doing != game.rules.heads[other].doing:
        return
    if game.rules.heads[one].strength < game.rules.heads[other].strength:
        one, other = other, one
    stronger, weaker = game.rules.heads[one].strength, game.rules.heads[other].strength
    census = take_census(game.rules, (plan,))
    high, low = census.mean + census.deviation, census.mean - census.deviation

    if weaker > high and coin(operator_state.dice):
        if enabled(operator_state, Operator.CLOSING_INTERVAL):
            closing_interval(workspace, plan, one, other, high)
    elif weaker > high or (stronger > high and weaker < low):
        if enabled(operator_state, Operator.CROSSOVER):
            crossover(workspace, plan, one, other, high, other if weaker < low else NOTHING)
    elif stronger < low and enabled(operator_state, Operator.OPENING_INTERVAL):
        opening_interval(workspace, other, one, low)
