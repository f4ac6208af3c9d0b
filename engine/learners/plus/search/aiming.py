"""Conditions and actions made to fit traced moves."""

import math

from saga.engine.dice import Dice, below, chance, coin, uniform
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.plus.champion import CHILD, slot_of
from saga.engine.learners.plus.search.state import Search
from saga.engine.learners.plus.search.traces import recall
from saga.engine.operators.random_rules import give_random_action
from saga.engine.operators.workspace import adopt, fold_last_condition, shift_rule, term
from saga.engine.play.matching import holds
from saga.engine.rounding import shortened
from saga.engine.rules import conditions
from saga.engine.rules.arrays import (
    CYCLIC,
    LINEAR,
    NOTHING,
    TAG_SLOT,
    ActionRow,
    ConditionRow,
    Domain,
    drop_condition,
)
from saga.engine.rules.conditions.interval import cut_between, reduced
from saga.engine.rules.measures import blank_condition

ACTION_DRAWS = 4


@kernel
def acting_rule(search: Search, row: int) -> int:
    """Give the child's copy of the rule that acted on a move, or NOTHING."""
    game = search.workspace.game
    return slot_of(game.rules, game.plans[CHILD], search.steps[row].identity)


@kernel
def insert(search: Search, above: int, operator: Operator) -> None:
    """Put the draft just above a rule of the child, or last if that is NOTHING."""
    workspace, child = search.workspace, search.workspace.game.plans[CHILD]
    rule = adopt(workspace, child, operator, 0.0, NOTHING) if child.count < child.room else NOTHING
    if rule != NOTHING and above != NOTHING:
        shift_rule(workspace.game.rules, workspace.operator_state, rule, above)


@kernel
def reads_otherwise(search: Search, sensor: int, row: int, other: int) -> bool:
    """Say whether a sensor has a value on one move that it does not have on another."""
    here, there = search.readings[row, sensor], search.readings[other, sensor]
    return (here.value != there.value or here.bits != there.bits) and not math.isnan(here.value)


@kernel
def conditions_hold(search: Search, rule: int, row: int) -> bool:
    recall(search, row)
    game = search.workspace.game
    for slot in range(game.rules.heads[rule].conditions):  # noqa: SIM110 - numba has no all()
        if not holds(game, rule, slot):
            return False
    return True


@kernel
def other_row(search: Search, row: int) -> int:
    """Draw a move to contrast with one of the parent's: its own, or the leader's elsewhere."""
    dice, parent = search.workspace.operator_state.dice, search.state.parent
    other = search.sample[below(dice, search.sampling.traced)]
    if coin(dice) or not other.moves:
        return int(parent.first) + below(dice, int(parent.moves))
    move = min(row - parent.first, other.moves - 1) if coin(dice) else below(dice, int(other.moves))
    return int(other.first + move)


@kernel
def _telling_sensor(search: Search, row: int, other: int) -> int:
    """Draw a sensor that reads differently on two moves, favouring those already of use."""
    chosen, total = NOTHING, 0.0
    for sensor in range(search.readings.shape[1]):
        if reads_otherwise(search, sensor, row, other):
            total += search.relevance[sensor]
            if uniform(search.workspace.operator_state.dice) * total < search.relevance[sensor]:
                chosen = sensor
    return chosen


@kernel
def _sensor_like(search: Search, kind: int, avoided: int) -> int:
    """Draw a numeric sensor of a type, or NOTHING."""
    sensor = below(search.workspace.operator_state.dice, search.readings.shape[1])
    domain = search.workspace.game.tables.sensors[sensor]
    fits = domain.kind == kind and sensor != avoided and domain.span_low <= domain.span_high
    return sensor if fits and kind in (LINEAR, CYCLIC) else NOTHING


@kernel
def _separate_by_variable(search: Search, condition: ConditionRow, row: int, other: int) -> bool:
    """Bound a linear sensor by another, if their difference tells two moves apart."""
    sensor, dice, readings = condition.sensor, search.workspace.operator_state.dice, search.readings
    variable = _sensor_like(search, LINEAR, int(sensor)) if condition.kind == LINEAR else NOTHING
    if variable == NOTHING:
        return False
    here = readings[row, sensor].value - readings[row, variable].value
    there = readings[other, sensor].value - readings[other, variable].value
    there = 0.0 if here and coin(dice) else there  # most often it matters only which is larger
    if not abs(here - there) > 0:
        return False
    domain = search.workspace.game.tables.sensors[sensor]
    offset = cut_between(domain, here, there, dice)
    exactly = here == offset and coin(dice)
    condition.low, condition.high = domain.low, domain.high
    if here > there or exactly:
        condition.low_sensor, condition.low = variable, offset
    if here < there or exactly:
        condition.high_sensor, condition.high = variable, offset
    return True


@kernel
def tell_apart(search: Search, rule: int, row: int, other: int) -> bool:
    """Give a rule a condition that holds on one move and not on another, if there is one."""
    workspace, game = search.workspace, search.workspace.game
    dice = search.workspace.operator_state.dice
    sensor = _telling_sensor(search, row, other)
    heard, unheard = search.steps[row].heard, search.steps[other].heard
    if heard.bits != unheard.bits and (sensor == NOTHING or chance(dice, 0.1)):
        return conditions.separate(term(workspace, rule, TAG_SLOT), heard, unheard, dice)
    slot = blank_condition(game.rules, game.tables, rule, sensor) if sensor != NOTHING else NOTHING
    if slot == NOTHING:
        return False
    made = term(workspace, rule, slot)
    compares = chance(dice, search.parameters.p_compare_sensors)
    if compares and _separate_by_variable(search, made.condition, row, other):
        return True
    here, there = search.readings[row, sensor], search.readings[other, sensor]
    if not conditions.separate(made, here, there, dice):
        drop_condition(game.rules, rule, slot)
        return False
    fold_last_condition(workspace, rule)
    return True


@kernel
def nudged(domain: Domain, value: float, dice: Dice) -> float:
    """Move a number by a step of any size: down from half its span, or from its own size."""
    span = domain.span_high - domain.span_low
    step = (span if span > 0 else 1.0) * 0.5 * 10.0 ** (-3.0 * uniform(dice) ** 2)
    if value and not domain.whole and coin(dice):
        step = abs(value) * 10.0 ** (-1.3 * uniform(dice) ** 2)
    step = float(math.ceil(step)) if domain.whole else shortened(step, 1)
    return shortened(value + (step if coin(dice) else -step), 12)


@kernel
def set_value(action: ActionRow, domain: Domain, value: float) -> None:
    """Set a numeric action's constant or offset."""
    if domain.kind == CYCLIC:
        value = shortened(reduced(domain, value), 12)
    elif action.sensor == NOTHING:
        value = min(max(value, domain.low), domain.high)
    action.value = value


@kernel
def give_other_action(search: Search, rule: int, row: int) -> None:
    """Give a rule an action, if possible not the one that was taken on a move."""
    game, dice = search.workspace.game, search.workspace.operator_state.dice
    taken = search.steps[row].action
    action = game.rules.actions[rule, 0]
    for _ in range(ACTION_DRAWS):
        give_random_action(game.rules, game.tables, rule, dice)
        domain = game.tables.actions[action.name]
        if domain.kind in (LINEAR, CYCLIC):
            value = action.value if domain.whole else shortened(action.value, 2)
            if chance(dice, 0.3):
                action.sensor = _sensor_like(search, domain.kind, NOTHING)
            if action.sensor != NOTHING and domain.kind == LINEAR:
                value = 0.0 if coin(dice) else nudged(domain, 0.0, dice)
            elif domain.kind == LINEAR and coin(dice):  # the best is often an extreme
                value = domain.span_low if coin(dice) else domain.span_high
            set_value(action, domain, value)
        if (action.name, action.value, action.bits) != (taken.name, taken.value, taken.bits):
            return
