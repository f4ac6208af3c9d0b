"""NO_MATCH (thesis 5.4.2 b): when no rule matches, widen the nearest until it does."""

import math

from saga.engine.dice import Dice, below, chance
from saga.engine.history.events import Operator
from saga.engine.jit import kernel
from saga.engine.operators.group_constraint import keep_in_group
from saga.engine.operators.random_rules import give_random_action
from saga.engine.operators.workspace import (
    Workspace,
    adopt,
    revise,
    start_draft,
    start_orphan,
    term,
)
from saga.engine.play.game import Game
from saga.engine.play.matching import can_act, holds
from saga.engine.rules import conditions
from saga.engine.rules.arrays import MESSAGE, NOTHING, TAG_SLOT, PlanHead, drop_condition

ACTION_DRAWS = 50  # before concluding that nothing can be done on this move


@kernel
def _holds(game: Game, rule: int, slot: int) -> bool:
    return holds(game, rule, slot)  # compiled once here, rather than inlined at every use


@kernel
def _can_act(game: Game, rule: int) -> bool:
    return can_act(game, rule)


@kernel
def _nearest(game: Game, plan: PlanHead, dice: Dice) -> int:
    """Find the rule with the greatest share of conditions that hold; those that can act first."""
    nearest, best, ties = NOTHING, -1.0, 0
    for rule in range(plan.first, plan.first + plan.count):
        head, held = game.rules.heads[rule], 0
        if head.off:
            continue
        for slot in range(head.conditions):
            held += holds(game, rule, slot)
        closeness = held / head.conditions + 2.0 * (not head.guarded or _can_act(game, rule))
        if closeness > best:
            best, ties = closeness, 0
        if closeness == best:
            ties += 1
            nearest = rule if below(dice, ties) == 0 else nearest
    return nearest


@kernel
def widen_to_match(workspace: Workspace, rule: int) -> None:
    """Make every condition hold now. One that cannot be widened enough is dropped."""
    game, dice = workspace.game, workspace.operator_state.dice
    for slot in range(game.rules.heads[rule].conditions - 1, -1, -1):
        if _holds(game, rule, slot):
            continue
        failing = term(workspace, rule, slot)
        if failing.condition.kind == MESSAGE:
            seat = game.board.turn.seat
            reading = game.messages[seat, below(dice, game.seats[seat].messages)]
        else:
            reading = game.board.readings[failing.condition.sensor]
        if not math.isnan(reading.value):
            if failing.condition.negated:
                conditions.exclude(failing, reading, dice)
            else:
                conditions.admit(failing, reading)
        if not _holds(game, rule, slot):
            drop_condition(game.rules, rule, slot)


@kernel
def no_match(
    workspace: Workspace, plan: PlanHead, p_new_action: float, strength: float, replaces: bool
) -> int:
    """Give the slot of the rule that now matches, or NOTHING. A locked rule is only copied."""
    game, dice = workspace.game, workspace.operator_state.dice
    parent = _nearest(game, plan, dice)
    draft = (
        start_orphan(workspace, strength) if parent == NOTHING else start_draft(workspace, parent)
    )
    widen_to_match(workspace, draft)

    if parent == NOTHING or chance(dice, p_new_action) or not _can_act(game, draft):
        for _ in range(ACTION_DRAWS):
            give_random_action(game.rules, game.tables, draft, dice)
            if _can_act(game, draft):
                break
        else:
            return NOTHING
    if workspace.operator_state.constraint:
        keep_in_group(game.rules, game.tables, draft, workspace.operator_state.constraint)
        if not (_holds(game, draft, TAG_SLOT) and _can_act(game, draft)):
            return NOTHING  # no rule of the group could cover this move
    head = game.rules.heads[draft]
    if replaces and parent != NOTHING and not head.locked:
        revise(workspace, parent, Operator.NO_MATCH, head.strength)
        return parent
    head.strength = strength
    return adopt(workspace, plan, Operator.NO_MATCH, 0.0, NOTHING)
