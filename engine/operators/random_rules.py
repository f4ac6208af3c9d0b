"""Rules and actions drawn at random (thesis 5.4.1)."""

from saga.engine.bits import random_bits
from saga.engine.dice import Dice, below
from saga.engine.jit import kernel
from saga.engine.rules import conditions
from saga.engine.rules.arrays import (
    CYCLIC,
    LINEAR,
    NOTHING,
    PATTERN,
    TAG_SLOT,
    ActionRow,
    Domain,
    Rules,
    Tables,
    find_condition,
)
from saga.engine.rules.conditions.interval import random_number
from saga.engine.rules.conditions.term import term_at
from saga.engine.rules.measures import blank_condition, blank_rule


@kernel
def randomise_value(action: ActionRow, domain: Domain, dice: Dice) -> None:
    action.sensor, action.value, action.bits = NOTHING, 0.0, 0
    if domain.kind == PATTERN:
        action.bits = random_bits(dice, domain.count)
    elif domain.kind in (LINEAR, CYCLIC):
        action.value = random_number(domain, dice)
    else:
        action.value = 1 if domain.order else below(dice, domain.count)


@kernel
def give_random_action(rules: Rules, tables: Tables, rule: int, dice: Dice) -> None:
    """Replace all of a rule's actions by one."""
    action = rules.actions[rule, 0]
    rules.heads[rule].actions, action.name = 1, below(dice, len(tables.actions))
    randomise_value(action, tables.actions[action.name], dice)


@kernel
def write_random_rule(rules: Rules, tables: Tables, rule: int, dice: Dice) -> None:
    """Draw a tag, a message, an action, and from one sensor to as many as there are."""
    sensors = len(tables.sensors) - 1
    blank_rule(rules, tables, rule)
    conditions.randomise(term_at(rules, tables, rule, TAG_SLOT), dice)
    rules.heads[rule].message_bits = random_bits(dice, tables.sensors[sensors].count)
    give_random_action(rules, tables, rule, dice)
    for _ in range(min(1 + below(dice, sensors), sensors)):
        sensor = below(dice, sensors)
        has_span = tables.sensors[sensor].span_low <= tables.sensors[sensor].span_high
        if has_span and find_condition(rules, rule, sensor) == NOTHING:
            slot = blank_condition(rules, tables, rule, sensor)
            conditions.randomise(term_at(rules, tables, rule, slot), dice)
