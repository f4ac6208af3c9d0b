"""The operators that mend a rule used in an unsuccessful episode (thesis 5.4.4.2 b).

Each finds the game's readings as they were when the rule acted.
"""

import math

from saga.engine import conditions
from saga.engine.conditions import pattern
from saga.engine.dice import below, coin
from saga.engine.jit import kernel
from saga.engine.operators.nursery import Nursery, revise, start_draft, term
from saga.engine.operators.random_rules import give_random_action, randomise_value
from saga.engine.records import Record
from saga.engine.rules.arrays import MESSAGE, NOTHING, TAG_SLOT, find_condition
from saga.engine.rules.measures import blank_condition, sensor_conditions
from saga.engine.runs.events import Operator


@kernel
def action_change(nursery: Nursery, rule: int, very_low: float) -> None:
    """Replace a rule's actions by a random one, or change the value of one that has a value."""
    rules, tables, dice = nursery.game.rules, nursery.game.tables, nursery.desk.dice
    draft = start_draft(nursery, rule)
    action = rules.actions[draft, below(dice, int(rules.heads[draft].actions))]
    if rules.heads[draft].actions and not tables.actions[action.name].order and coin(dice):
        randomise_value(action, tables.actions[action.name], dice)
    else:
        give_random_action(rules, tables, draft, dice)
    revise(nursery, rule, Operator.ACTION_CHANGE, very_low)


@kernel
def uncouple(nursery: Nursery, rule: int, heard: Record) -> None:
    """Set one place of a rule's tag against the message that it heard."""
    pattern.exclude(term(nursery, start_draft(nursery, rule), TAG_SLOT), heard, nursery.desk.dice)
    revise(nursery, rule, Operator.UNCOUPLE, 0.0)


@kernel
def condition_adding(nursery: Nursery, rule: int, mean: float) -> None:
    """Make a rule test one more sensor, for just the value that it had."""
    game, sensor, found = nursery.game, NOTHING, 0
    for untested in range(len(game.board.readings)):
        missing = math.isnan(game.board.readings[untested].value)
        if not missing and find_condition(game.rules, rule, untested) == NOTHING:
            found += 1
            sensor = untested if below(nursery.desk.dice, found) == 0 else sensor
    if sensor == NOTHING:
        return
    draft = start_draft(nursery, rule)
    slot = blank_condition(game.rules, game.tables, draft, sensor)
    if slot != NOTHING:
        conditions.pinpoint(term(nursery, draft, slot), game.board.readings[sensor])
        revise(nursery, rule, Operator.CONDITION_ADDING, mean)


@kernel
def reduce_bounds(nursery: Nursery, rule: int) -> None:
    """Make one condition shut out the value that its sensor had."""
    draft, dice = start_draft(nursery, rule), nursery.desk.dice
    count = sensor_conditions(nursery.game.rules.heads[draft])
    first = below(dice, count)
    for step in range(count):
        narrowed = term(nursery, draft, TAG_SLOT + 1 + (first + step) % count)
        if narrowed.condition.kind == MESSAGE:
            continue
        reading = nursery.game.board.readings[narrowed.condition.sensor]
        if narrowed.condition.negated:
            changed = conditions.admit(narrowed, reading)
        else:
            changed = conditions.exclude(narrowed, reading, dice)
        if changed:
            revise(nursery, rule, Operator.REDUCE_BOUNDS, 0.0)
            return
