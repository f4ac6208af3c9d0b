"""The operators set off by two rules that act together with the same actions (thesis 5.4.4.1)."""

from saga.engine import conditions
from saga.engine.conditions.interval import is_constant
from saga.engine.dice import below, coin
from saga.engine.jit import inlined, kernel
from saga.engine.operators.checks import action_check, condition_check
from saga.engine.operators.nursery import (
    Nursery,
    adopt,
    enabled,
    revise,
    start_draft,
    take_census,
    term,
)
from saga.engine.records import Record, assign
from saga.engine.rules.arrays import MESSAGE, NOTHING, TAG_SLOT, copy_condition, find_condition
from saga.engine.runs.events import Operator
from saga.engine.runs.log import note_rule


@kernel
def _draft_from_pair(nursery: Nursery, rule: int, mate: int, closing: bool) -> bool:
    """Draft `rule` with one condition closed towards, or opened from, the mate's on that sensor."""
    rules, dice = nursery.game.rules, nursery.desk.dice
    draft = start_draft(nursery, rule)
    rules.heads[draft].origin.mate = rules.heads[mate].version
    count = int(rules.heads[draft].conditions)
    first = below(dice, count)
    for step in range(count):
        own = term(nursery, draft, (first + step) % count)
        slot = find_condition(rules, mate, int(own.condition.sensor))
        if slot == NOTHING:
            continue
        other = term(nursery, mate, slot)
        if own.condition.negated or other.condition.negated:
            continue
        if is_constant(own.condition) and is_constant(other.condition):
            is_message = own.condition.kind == MESSAGE
            game = nursery.game
            reading = (
                game.messages[0, 0] if is_message else game.board.readings[own.condition.sensor]
            )
            if closing and conditions.close_towards(own, other, reading, dice):
                return True
            if not closing and conditions.open_from(own, other, reading, dice):
                return True
    return False


@kernel
def closing_interval(nursery: Nursery, plan: Record, one: int, other: int, high: float) -> None:
    """Add a copy of one rule, with a condition widened towards the other's."""
    if _draft_from_pair(nursery, one, other, True) or _draft_from_pair(nursery, other, one, True):
        adopt(nursery, plan, Operator.CLOSING_INTERVAL, high, NOTHING)


@kernel
def opening_interval(nursery: Nursery, one: int, other: int, low: float) -> None:
    """Narrow a condition of one rule away from the other's."""
    if _draft_from_pair(nursery, one, other, False):
        revise(nursery, one, Operator.OPENING_INTERVAL, low)
    elif _draft_from_pair(nursery, other, one, False):
        revise(nursery, other, Operator.OPENING_INTERVAL, low)


@kernel
def _mix(nursery: Nursery, one: int, other: int) -> int:
    """Draft a child that has each of its parents' tuples by the toss of a coin."""
    rules, dice = nursery.game.rules, nursery.desk.dice
    draft = start_draft(nursery, one)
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
    nursery: Nursery, plan: Record, one: int, other: int, high: float, ousted: int
) -> None:
    """Add a child of two rules. Without ACTION_CHECK, one with conflicting actions is lost."""
    rules, desk = nursery.game.rules, nursery.desk
    draft = _mix(nursery, one, other)
    repeated = enabled(desk, Operator.CONDITION_CHECK) and condition_check(rules, draft, desk.dice)
    conflicted = action_check(rules, nursery.game.tables.conflicts, draft, desk.dice)
    if conflicted and not enabled(desk, Operator.ACTION_CHECK):
        return
    child = adopt(nursery, plan, Operator.CROSSOVER, high, ousted)
    if child != NOTHING and repeated:
        note_rule(nursery.log, rules.heads[child], Operator.CONDITION_CHECK, 0.0)
    if child != NOTHING and conflicted:
        note_rule(nursery.log, rules.heads[child], Operator.ACTION_CHECK, 0.0)


@inlined
def trigger(nursery: Nursery, plan: Record) -> None:
    """Draw two of the rules that act now, and apply the operator that their strengths call for."""
    game, desk = nursery.game, nursery.desk
    count = game.referee.candidates
    place = below(desk.dice, count)
    one = game.candidates[place].rule
    other = game.candidates[(place + 1 + below(desk.dice, count - 1)) % count].rule
    if game.rules.heads[one].doing != game.rules.heads[other].doing:
        return
    if game.rules.heads[one].strength < game.rules.heads[other].strength:
        one, other = other, one
    stronger, weaker = game.rules.heads[one].strength, game.rules.heads[other].strength
    census = take_census(game.rules, (plan,))
    high, low = census.mean + census.deviation, census.mean - census.deviation

    if weaker > high and coin(desk.dice):
        if enabled(desk, Operator.CLOSING_INTERVAL):
            closing_interval(nursery, plan, one, other, high)
    elif weaker > high or (stronger > high and weaker < low):
        if enabled(desk, Operator.CROSSOVER):
            crossover(nursery, plan, one, other, high, other if weaker < low else NOTHING)
    elif stronger < low and enabled(desk, Operator.OPENING_INTERVAL):
        opening_interval(nursery, other, one, low)
