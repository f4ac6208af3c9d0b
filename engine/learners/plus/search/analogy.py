"""Doing in one situation what a plan already does in another, which takes several rules at once."""

from saga.engine.dice import below
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.learners.plus.search.aiming import (
    acting_rule,
    give_other_action,
    insert,
    other_row,
    reads_otherwise,
)
from saga.engine.learners.plus.search.state import PARENT, Search
from saga.engine.learners.plus.search.traces import recall
from saga.engine.operators.workspace import start_draft, term
from saga.engine.play.matching import holds
from saga.engine.rules import conditions
from saga.engine.rules.arrays import NOTHING, TAG_SLOT, Rules, drop_condition
from saga.engine.rules.measures import blank_condition, condition_digest


@kernel
def _slot_sharing(rules: Rules, rule: int, model: int, slot: int) -> int:
    """Give the slot in which a rule has one of a model's conditions, or NOTHING."""
    for own in range(rules.heads[rule].conditions):
        if condition_digest(rules, rule, own) == condition_digest(rules, model, slot):
            return own
    return NOTHING


@kernel
def _copy_kin(search: Search, model: int, slot: int, row: int, other: int) -> None:
    workspace, game = search.workspace, search.workspace.game
    dice = search.workspace.operator_state.dice
    parent, sensor, kin = game.plans[PARENT], int(game.rules.conditions[model, slot].sensor), 0
    for rule in range(parent.first, parent.first + parent.count):
        kin += _slot_sharing(game.rules, rule, model, slot) != NOTHING
    if kin < 2:
        return
    here, there = search.readings[row, sensor], search.readings[other, sensor]
    odd_one, luck = below(dice, kin + 1), dice.state
    for rule in range(parent.first, parent.first + parent.count):
        shared = _slot_sharing(game.rules, rule, model, slot)
        if shared == NOTHING:
            continue
        draft = start_draft(workspace, rule)
        drop_condition(game.rules, draft, shared)
        made = term(workspace, draft, blank_condition(game.rules, game.tables, draft, sensor))
        dice.state = luck  # so that every copy draws the same condition
        if not conditions.separate(made, here, there, dice):
            return
        kin -= 1
        if kin == odd_one:
            give_other_action(search, draft, row)
        insert(search, acting_rule(search, row), Operator.NEW_RULE)


@kernel
def analogy(search: Search, row: int) -> None:
    """Copy the rules that one condition keeps from a move, with one that holds there instead.

    Most often, one of the copies also gets another action.
    """
    game, dice = search.workspace.game, search.workspace.operator_state.dice
    parent, other = game.plans[PARENT], other_row(search, row)
    model = parent.first + below(dice, parent.count)
    if not parent.count or game.rules.heads[model].conditions == 1:
        return
    slot = TAG_SLOT + 1 + below(dice, game.rules.heads[model].conditions - 1)
    sensor = int(game.rules.conditions[model, slot].sensor)
    recall(search, row)
    differs = sensor < search.readings.shape[1] and reads_otherwise(search, sensor, row, other)
    if differs and not holds(game, model, slot):
        _copy_kin(search, model, slot, row, other)
