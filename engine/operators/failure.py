"""The operators that mend a rule used in an unsuccessful episode (thesis 5.4.4.2 b).

Each finds the game's readings as they were when the rule acted.
"""

import math

from saga.engine.dice import below, coin
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.operators.random_rules import give_random_action, randomise_value
from saga.engine.operators.workspace import Workspace, revise, start_draft, term
from saga.engine.rules import conditions
from saga.engine.rules.arrays import MESSAGE, NOTHING, TAG_SLOT, Reading, find_condition
from saga.engine.rules.conditions import pattern
from saga.engine.rules.measures import blank_condition


@kernel
def action_change(workspace: Workspace, rule: int, very_low: float) -> None:
    """Replace a rule's actions by a random one, or change the value of one that has a value."""
    rules, tables, dice = workspace.game.rules, workspace.game.tables, workspace.operator_state.dice
    draft = start_draft(workspace, rule)
    action = rules.actions[draft, below(dice, int(rules.heads[draft].actions))]
    if rules.heads[draft].actions and not tables.actions[action.name].order and coin(dice):
        randomise_value(action, tables.actions[action.name], dice)
    else:
        give_random_action(rules, tables, draft, dice)
    revise(workspace, rule, Operator.ACTION_CHANGE, very_low)


@kernel
def uncouple(workspace: Workspace, rule: int, heard: Reading) -> None:
    """Set one place of a rule's tag against the message that it heard."""
    pattern.exclude(
        term(workspace, start_draft(workspace, rule), TAG_SLOT),
        heard,
        workspace.operator_state.dice,
    )
    revise(workspace, rule, Operator.UNCOUPLE, 0.0)


@kernel
def condition_adding(workspace: Workspace, rule: int, mean: float) -> None:
    """Make a rule test one more sensor, for just the value that it had."""
    game, sensor, found = workspace.game, NOTHING, 0
    for untested in range(len(game.board.readings)):
        missing = math.isnan(game.board.readings[untested].value)
        if not missing and find_condition(game.rules, rule, untested) == NOTHING:
            found += 1
            sensor = untested if below(workspace.operator_state.dice, found) == 0 else sensor
    if sensor == NOTHING:
        return
    draft = start_draft(workspace, rule)
    slot = blank_condition(game.rules, game.tables, draft, sensor)
    if slot != NOTHING:
        conditions.pinpoint(term(workspace, draft, slot), game.board.readings[sensor])
        revise(workspace, rule, Operator.CONDITION_ADDING, mean)


@kernel
def reduce_bounds(workspace: Workspace, rule: int, heard: Reading) -> None:
    """Make one condition shut out what it saw. The tag is one of them (Table 5.5)."""
    draft, dice = start_draft(workspace, rule), workspace.operator_state.dice
    count = int(workspace.game.rules.heads[draft].conditions)
    readings = workspace.game.board.readings
    first = below(dice, count)
    for step in range(count):
        slot = (first + step) % count
        narrowed = term(workspace, draft, slot)
        if slot == TAG_SLOT:
            changed = pattern.exclude(narrowed, heard, dice)
        elif narrowed.condition.kind == MESSAGE:
            continue
        elif narrowed.condition.negated:
            changed = conditions.admit(narrowed, readings[narrowed.condition.sensor])
        else:
            changed = conditions.exclude(narrowed, readings[narrowed.condition.sensor], dice)
        if changed:
            revise(workspace, rule, Operator.REDUCE_BOUNDS, 0.0)
            return
